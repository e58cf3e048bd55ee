"""The fighting game: the rules of FightingICE 4.5, a character of our own, and opponents. See __init__.pyi."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
