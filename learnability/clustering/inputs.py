"""Checks on a graph, on the number of groups and on starting labels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._arrays import as_real
from .._checks import check_integer
from .._types import Array
from ..graphs.inputs import check_graph


def check_adjacency(graph: Any, *, keep_weights: bool = False) -> sparse.csr_array:
    """One undirected graph as a symmetric matrix without loops, in its own vertex order."""
    A = check_graph(graph, "adjacency")
    if (A.data < 0).any():
        raise ValueError("adjacency has negative entries; edge weights must be 0 or more.")
    A.data = A.data / A.data.max(initial=0) if keep_weights else np.ones(A.nnz)
    A.eliminate_zeros()
    A.sort_indices()
    return A


def check_groups(k: int, n: int, items: str, *, at_least: int = 1) -> int:
    """A number of groups that ``n`` items can fill."""
    if check_integer("k", k, at_least=at_least) > n:
        raise ValueError(f"k = {k} is more than the number of {items}, {n}.")
    return int(k)


def check_start(start: ArrayLike, n: int, k: int, *, name: str = "start") -> Array:
    """Labels from which to start an iteration, as an n x k table of 0s and 1s."""
    labels = as_real(start, name)
    if labels.shape != (n,) or not np.isin(labels, np.arange(k)).all():
        raise ValueError(f"{name} must hold {n} labels from 0 to {k - 1}.")
    return np.eye(k)[labels.astype(int)]


def check_size(method: str, n: int, limit: int) -> None:
    """Refuse a problem on which ``method`` would run out of time or memory."""
    if n > limit:
        raise ValueError(
            f"{method} works on an n x n matrix and takes n up to {limit:,}, not {n:,}. "
            "The default method has no such limit."
        )
