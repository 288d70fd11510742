"""Checks on sizes and on Gram matrices."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_symmetric, as_vector, check_indexes
from .._checks import check_integer
from .._types import Array

#: Beyond this, double precision starts to lose the fluctuations of K on which the tests rest.
MAX_SIZE = 10**12
#: A Gram matrix of this many rows takes 800 MB.
MAX_ROWS = 10_000


def check_sizes(n: int, d: int, *, max_n: int = MAX_SIZE) -> tuple[int, int]:
    """Return the numbers of samples and features as ints."""
    n, d = check_integer("n", n), check_integer("d", d, at_least=2)
    if n > max_n or d > MAX_SIZE:
        raise ValueError(f"n can be at most {max_n:,} and d at most {MAX_SIZE:,}.")
    return n, d


def check_gram(K: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return a symmetric matrix and one label for each of its rows, as finite floats."""
    check_indexes(K=K, y=y)
    K = as_symmetric(K, "K, the Gram matrix X @ X.T,")
    return K, as_vector(y, "y", len(K))


def check_data(K: ArrayLike, y: ArrayLike, d: int, *, spare: int) -> tuple[Array, Array, Array]:
    """Return K, y and K's Cholesky factor, for data with at least n + ``spare`` features."""
    K, y = check_gram(K, y)
    n, d = check_sizes(len(y), d, max_n=MAX_ROWS)
    if d < n + spare:
        raise ValueError(f"With n = {n}, this likelihood ratio needs d >= {n + spare}, not {d}.")
    try:
        return K, y, np.linalg.cholesky(K)
    except np.linalg.LinAlgError:
        raise ValueError(
            "K must be positive definite: the rows of X must be independent."
        ) from None


def check_signs(y: Array) -> None:
    """Refuse labels other than -1 and +1."""
    if not (np.abs(y) == 1).all():
        raise ValueError("The labels y must be -1 or +1.")
