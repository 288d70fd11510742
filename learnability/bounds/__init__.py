"""Lower bounds: the hard instances of Kong and Valiant, caps on any test, and the best tests."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
