"""The semidefinite relaxation of the best balanced partition."""

from typing import Any

import numpy as np

from .._types import Array
from .inputs import check_adjacency, check_groups, check_size


def sdp_relaxation(adjacency: Any, k: int = 2, *, assortative: bool = True) -> Array:
    """Maximise ⟨A - mean(A), Y⟩ over correlation matrices Y with entries of -1/(k-1) or more.

    A partition gives such a Y, with 1 within its groups and -1/(k-1) between them. The groups of
    the solution are read from its top k - 1 eigenvectors. With ``assortative=False`` the objective
    is minimised. Edge weights are ignored, and the graph may have up to 1,000 vertices.
    """
    import cvxpy as cp

    graph = check_adjacency(adjacency)
    n = graph.shape[0]
    k = check_groups(k, n, "vertices", at_least=2)
    check_size("The semidefinite relaxation", n, 1000)
    A, Y = graph.toarray(), cp.Variable((n, n), PSD=True)
    gain = (A - A.mean()) * (1 if assortative else -1)
    constraints = [cp.diag(Y) == 1] + ([(k - 1) * Y >= -1] if k > 2 else [])
    cp.Problem(cp.Maximize(cp.sum(cp.multiply(gain, Y))), constraints).solve("SCS", eps=1e-3)
    return np.asarray(Y.value)
