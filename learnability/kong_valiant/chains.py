"""The inner loop of the moments, in a file of its own so that numba loads only when it is used.

It checks nothing. The simulations in a rotated basis call it directly.
"""

import numpy as np

from .._compiled import compiled
from .._types import Array


# The flags let sums be reordered for the processor's vector units, but still carry NaN through.
@compiled(fastmath={"reassoc", "contract"})
def extend_chains(sums: Array, rows: Array, y: Array, n: int) -> Array:
    """Add the rows to ``sums``, in place, and return each row's share of each moment of n rows."""
    terms = np.empty((len(y), len(sums)))
    for i in range(len(y)):
        x, t = rows[i], y[i] / n
        for j in range(len(sums)):
            earlier, product = sums[j], 0.0
            for c in range(len(x)):
                product += earlier[c] * x[c]
                earlier[c] += t * x[c]
            # These factors build up 1 / C(n, j + 2); the coefficient itself can overflow.
            t = product * ((j + 2) / (n - j - 1))
            terms[i, j] = t * y[i]
    return terms
