"""The hard instances, sampled as (K, y) without ever forming X.

Both hypotheses look the same after any rotation of the features, so the Gram matrix K = XX' and
the labels y hold all the evidence. Rotate the hidden direction onto the first axis: K is then the
outer product of that one column plus the Gram matrix of d - 1 columns of pure noise.
"""

import numpy as np

from .._checks import check_between
from .._types import Array, Seed
from .inputs import MAX_ROWS, check_sizes


def regression_instance(n: int, d: int, signal: float, *, rng: Seed = None) -> tuple[Array, Array]:
    """Draw ``K, y`` from the instance of Kong and Valiant's Theorems 1 and 8.

    The features are N(0, I) and y = √signal v·x + N(0, 1 - signal), with v uniform on the unit
    sphere. ``signal=0`` is the null, and the paper's alternative is 0.99. Time and memory do not
    grow with d.

    Examples
    --------
    >>> K, y = regression_instance(5, 10**9, 0.99, rng=0)
    >>> K.shape, y.shape
    ((5, 5), (5,))
    """
    n, d = check_sizes(n, d, max_n=MAX_ROWS)
    signal = check_between("signal", signal, 0, 1)
    rng = np.random.default_rng(rng)
    column, noise = rng.standard_normal((2, n))
    return _gram(column, d, rng), np.sqrt(signal) * column + np.sqrt(1 - signal) * noise


def classification_instance(
    n: int, d: int, *, planted: bool, rng: Seed = None
) -> tuple[Array, Array]:
    """Draw ``K, y`` from the instance of Theorem 9.

    The features are N(0, I). The labels are sign(v·x) if ``planted``, and otherwise fair coins.
    """
    K, y = regression_instance(n, d, 1.0 if planted else 0.0, rng=rng)
    return K, np.sign(y)


def covariance_instance(n: int, d: int, *, planted: bool, rng: Seed = None) -> tuple[Array, Array]:
    """Draw ``K, y`` from the instance of Theorem 3; ``np.sign(y)`` gives that of Theorem 6.

    A row (y, x) is N(0, I - vv') if ``planted``, with v uniform on the unit sphere in d + 1
    dimensions, so that y is exactly linear in x. Otherwise it is N(0, I).
    """
    if not planted:
        return regression_instance(n, d, 0.0, rng=rng)
    n, d = check_sizes(n, d, max_n=MAX_ROWS)
    rng = np.random.default_rng(rng)
    weak = rng.beta(1 / 2, d / 2)  # v's first entry, squared: the variance of x's weak direction
    shared = rng.standard_normal(n)
    return _gram(np.sqrt(weak) * shared, d, rng), np.sqrt(1 - weak) * shared


def _gram(column: Array, d: int, rng: np.random.Generator) -> Array:
    """XX' for an X made of ``column`` and d - 1 standard normal columns (Bartlett's method)."""
    rank = min(len(column), d - 1)
    factor = np.tril(rng.standard_normal((len(column), rank)))
    np.fill_diagonal(factor, np.sqrt(rng.chisquare(d - 1 - np.arange(rank))))
    return np.outer(column, column) + factor @ factor.T
