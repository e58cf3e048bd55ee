"""Results that a prompt or a notebook shows as a table."""

from abc import ABC, abstractmethod
from typing import Any


class Summarised(ABC):
    @property
    @abstractmethod
    def summary(self) -> Any:
        """A DataFrame."""

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return str(self.summary.to_html(index=False, float_format="{:.3f}".format))
