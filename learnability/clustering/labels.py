"""From coordinates to labels, and from labels to a score."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from .._arrays import as_codes, check_indexes
from .._types import Array


def overlap(truth: ArrayLike, labels: ArrayLike) -> float:
    """Agreement of ``labels`` with ``truth``, as (accuracy - 1/k) / (1 - 1/k).

    Here k is the number of true groups, and the accuracy is that of the best one-to-one matching
    of the two sets of names. Perfect labels score 1 and random ones about 1/√n. If the true groups
    are unequal, putting everything in one group also scores above 0.

    >>> overlap([0, 0, 1, 1], ["b", "b", "a", "a"]), overlap([0, 0, 1, 1], [0, 1, 0, 1])
    (1.0, 0.0)
    """
    check_indexes(truth=truth, labels=labels)
    n = np.size(truth)
    row, column = as_codes(truth, "truth", n), as_codes(labels, "labels", n)
    if not row.any():
        raise ValueError("truth must have at least two groups.")
    counts, k = sparse.coo_array((np.ones(n), (row, column))).toarray(), row.max() + 1
    accuracy = counts[linear_sum_assignment(counts, maximize=True)].sum() / n
    return float((k * accuracy - 1) / (k - 1))


def kmeans(rows: Array, k: int, rng: np.random.Generator) -> Array:
    """The best of ten runs of k-means. Its centres are fitted to a sample if rows are many."""
    if k == 2 and rows.shape[1] == 1:  # on a line, the best two groups can be found exactly
        return (rows[:, 0] > np.sort(rows[:, 0])[cut_gains(rows).argmax()]).astype(np.intp)
    from sklearn.cluster import KMeans

    size = 1000 * k
    sample = rows[rng.choice(len(rows), size, replace=False)] if len(rows) > 2 * size else rows
    model = KMeans(k, n_init=10, random_state=rng.integers(2**31))
    return model.fit(sample).predict(rows).astype(np.intp)


def cut_gains(values: Array) -> Array:
    """The sum of squares between the two parts, for each way to cut the sorted columns in two."""
    n = len(values)
    sums = np.sort(values - values.mean(axis=0), axis=0).cumsum(axis=0)[:-1]
    sizes = np.arange(1.0, n)[:, None]
    return sums**2 * n / (sizes * (n - sizes))


def round_vectors(vectors: Array, k: int, rng: np.random.Generator) -> Array:
    """Labels from k - 1 informative columns: signs for two groups, and otherwise k-means."""
    return (vectors[:, 0] > 0).astype(np.intp) if k == 2 else kmeans(vectors, k, rng)


def in_order(labels: Array) -> Array:
    """Rename the groups 0, 1, ... in the order of their first members."""
    _, first, index = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[index]
