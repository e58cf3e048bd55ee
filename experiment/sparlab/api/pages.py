"""A report's path, which a notebook shows as the report."""

import html
from pathlib import Path
from typing import TYPE_CHECKING

# Before Python 3.12, only a system's own kind of path can be subclassed.
if TYPE_CHECKING:
    _SystemPath = Path
else:
    _SystemPath = type(Path())


class ReportPath(_SystemPath):
    def _repr_html_(self) -> str | None:
        if self.suffix != ".html" or not self.is_file():
            return None
        # The page has its figures and style within it. A notebook cannot link to a file outside its own folder.
        page = html.escape(self.read_text(encoding="utf-8").replace('href="#', 'href="about:srcdoc#'))
        style = "width: 100%; height: 80vh; border: 0"
        return f'<iframe sandbox title="Report" style="{style}" srcdoc="{page}"></iframe>'
