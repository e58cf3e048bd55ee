"""Every use case: data out, typed errors, progress by callback. What is slow to import loads on first use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
