"""Algorithms 1 to 3 of Kong and Valiant, *Estimating Learnability in the Sublinear Data Regime*."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
