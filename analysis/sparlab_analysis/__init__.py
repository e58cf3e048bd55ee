"""From tidy tables and an analysis plan to statistics, figures and a report. __init__.pyi lists the public names."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
