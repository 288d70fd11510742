"""Real data sets.

All but :func:`digits_quadratic` and :func:`mouse_connectomes` are downloaded on first use, into
the folder that the environment variable ``LEARNABILITY_DATA`` names, and checked against a hash.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
