"""The moment estimates, in one pass over the rows and without the Gram matrix.

With L the strictly lower triangle of X X', put t[0] = y and t[j] = L t[j - 1]. Then
y' G^j y = y' t[j], and entry i of t[j] is x_i times the sum of t[j - 1][l] x_l over the earlier
rows l. Those sums, one d-vector for each j, are all that we need to remember.
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._arrays import as_regression, check_finite, dense
from .._checks import check_integer
from .._compiled import compiled
from .._types import Array

#: A few rows as a dense matrix, the columns of X that it holds, and the rows' labels.
Block: TypeAlias = tuple[Array, Array | slice, Array]


def moments(X: Any, y: ArrayLike, degree: int) -> Array:
    r"""Unbiased estimates of :math:`\beta^\top \Sigma^k \beta` for k = 2, ..., ``degree``.

    The estimate of order k is :math:`y^\top G^{k-1} y / \binom{n}{k}`, where :math:`G` is the
    strictly upper triangle of :math:`XX^\top` (the paper's Proposition 5). It takes one pass,
    O(degree n d) time and O(degree d) extra memory.

    Parameters
    ----------
    X : array, sparse matrix or memory map of shape (n, d)
        Independent rows of mean zero. They are used as they are, and in the order given, which
        must not depend on the data. Sums are in double precision whatever the type.
    y : array of shape (n,)
    degree : int
        The highest power of the covariance, from 2 to n.

    Examples
    --------
    >>> moments([[1, 0], [1, 1], [0, 2]], [1, 2, 3], 3).round(3).tolist()
    [4.667, 6.0]
    """
    X, y = as_regression(X, y)
    return accumulate(blocks(X, y), len(y), X.shape[1], check_degree(degree, len(y)))


def prefix_moments(
    stream: Iterable[tuple[Any, ArrayLike]], degree: int, sizes: Iterable[int]
) -> Array:
    """:func:`moments` of the first n rows for every n in ``sizes``, from one pass over a stream.

    Parameters
    ----------
    stream : iterable of (X, y)
        Consecutive blocks of rows, of any heights. Only one is held at a time, and none is asked
        for once ``max(sizes)`` rows have arrived.
    degree : int
    sizes : sequence of int

    Returns
    -------
    array of shape (len(sizes), degree - 1)

    Examples
    --------
    >>> stream = [([[1, 0], [1, 1]], [1, 2]), ([[0, 2]], [3])]
    >>> prefix_moments(stream, 2, [2, 3]).round(3).tolist()
    [[2.0], [4.667]]
    """
    ends = np.array([check_integer("Each size", size) for size in sizes])
    if not len(ends):
        raise ValueError("sizes is empty.")
    degree, n = check_degree(degree, ends.min()), ends.max()
    chains, terms, seen = None, [], 0
    for X, y in stream:
        X, y = as_regression(X, y, varying=False)
        y = y[: n - seen]
        chains = np.zeros((degree - 1, X.shape[1])) if chains is None else chains
        if X.shape[1] != chains.shape[1]:
            raise ValueError(
                f"A block has {X.shape[1]} columns, but the first had {chains.shape[1]}."
            )
        terms += [_advance(chains, block, n) for block in blocks(X, y)]
        if (seen := seen + len(y)) == n:
            # The terms are divided by C(n, k), where a prefix of m rows needs C(m, k).
            i = np.arange(degree)
            ratios = np.cumprod((n - i) / (ends[:, None] - i), axis=1)[:, 1:]
            return np.cumsum(np.concatenate(terms), axis=0)[ends - 1] * ratios
    raise ValueError(f"The stream ended after {seen} rows, short of the largest size, {n}.")


def check_degree(degree: int, n: int) -> int:
    degree = check_integer("degree", degree, at_least=2)
    if n < degree:
        raise ValueError(f"Too few rows: degree {degree} needs at least {degree}, not {n}.")
    return degree


def blocks(
    X: Any, y: Array, order: Array | None = None, origin: Array | None = None
) -> Iterator[Block]:
    """Cut the rows, taken in ``order`` and measured from ``origin``, into small dense blocks."""
    trim = sparse.issparse(X) and origin is None
    width = 16 * X.nnz / X.shape[0] if trim else X.shape[1]
    # A block should fit in the cache. Sparse rows keep only the columns that their block uses.
    height = int(np.clip(2**17 / (width + 1), 1, 96))
    for start in range(0, len(y), height):
        span = slice(start, min(start + height, len(y)))
        rows = X[span if order is None else order[span]]
        columns: Any = slice(None)
        if trim:
            columns, indices = np.unique(rows.indices, return_inverse=True)
            shape = rows.shape[0], len(columns)
            rows = sparse.csr_array((rows.data, indices, rows.indptr), shape=shape)
        rows = np.ascontiguousarray(dense(rows), dtype=float)
        yield rows if origin is None else rows - origin, columns, y[span]


def accumulate(pieces: Iterable[Block], n: int, d: int, degree: int) -> Array:
    """The moments of n rows that arrive in blocks."""
    chains = np.zeros((degree - 1, d))
    return sum((_advance(chains, b, n).sum(axis=0) for b in pieces), np.zeros(degree - 1))


def _advance(chains: Array, block: Block, n: int) -> Array:
    """Add a block to the running sums ``chains``, and return each row's share of each moment."""
    rows, columns, y = block
    sums = np.ascontiguousarray(chains[:, columns])
    terms = extend_chains(sums, rows, y, n)
    chains[:, columns] = sums  # Free for a slice, where sums is a view.
    if not np.isfinite(terms).all():
        check_finite(rows, "X")
        raise ValueError("A moment of this degree overflows; rescale X and y.")
    return terms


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
