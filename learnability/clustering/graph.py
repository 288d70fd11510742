"""Find the groups in a graph, knowing only how many there are."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .._checks import check_choice
from .._types import Array, Seed
from ..graphs.spectra import eigenpairs
from .embedding import directions
from .inputs import check_adjacency, check_groups
from .labels import in_order, kmeans, round_vectors
from .propagation import refine
from .textbook import sdp_relaxation, textbook_vectors

METHODS = ("auto", "bethe-hessian", "non-backtracking", "adjacency", "sdp")

#: A sweep of belief propagation takes 2 x edges x k² steps. Above this many, it is left out.
MAX_SWEEP = 2e8


def cluster_graph(
    adjacency: Any,
    k: int,
    *,
    method: str = "auto",
    assortative: bool | None = None,
    rng: Seed = None,
) -> Array:
    """Divide the vertices of an undirected graph into ``k`` groups.

    Parameters
    ----------
    adjacency
        A dense or sparse matrix, a pandas table or a networkx graph. Loops are ignored. Only the
        default method reads edge weights, which must not be negative.
    k
        The number of groups.
    method
        The default shares the groups among the connected components, clusters each by the
        eigenvectors of a degree-normalised Bethe Hessian, and refines the labels by belief
        propagation in a degree-corrected block model that it learns. The textbook methods are
        ``"bethe-hessian"``, ``"non-backtracking"``, ``"adjacency"`` and ``"sdp"``.
    assortative
        Whether edges fall mostly within the groups (``True``) or between them (``False``). By
        default the graph's spectrum decides.
    rng
        Seeds the eigensolver and k-means.

    Returns
    -------
    numpy.ndarray
        A label from 0 to k - 1 for each row, or for each vertex of ``list(graph)``. A graph
        without groups is divided too: :func:`graph_cluster_test` asks whether there are any.

    Examples
    --------
    >>> import networkx as nx
    >>> cluster_graph(nx.barbell_graph(4, 0), 2, rng=0)
    array([0, 0, 0, 0, 1, 1, 1, 1])
    """
    check_choice("method", method, METHODS)
    check_choice("assortative", assortative, (None, True, False))
    A, rng = check_adjacency(adjacency, keep_weights=method == "auto"), np.random.default_rng(rng)
    n = A.shape[0]
    k = check_groups(k, n, "vertices")
    if k in (1, n) or not A.nnz:
        return np.arange(n) % k
    if method == "auto":
        return in_order(_by_component(A, k, assortative, rng))
    if assortative is None:
        largest = _components(A)[1] == 0
        assortative = directions(A[largest][:, largest], 2, None, rng).values[1] > 0
    if method == "sdp":
        vectors = eigenpairs(sdp_relaxation(A, k, assortative=assortative), k - 1, rng)[1]
    else:
        vectors = textbook_vectors(A, k, method, 1 if assortative else -1, rng)
    return in_order(round_vectors(vectors, k, rng))


def _components(A: sparse.csr_array) -> tuple[Array, Array]:
    """The components' sizes, largest first, and the place in that list of each vertex's own."""
    # In a symmetric matrix the strong components are the ordinary ones, and need no transpose.
    component = connected_components(A, connection="strong")[1]
    sizes = np.bincount(component)
    order = np.argsort(-sizes, kind="stable")
    return sizes[order], np.argsort(order)[component]


def _by_component(
    A: sparse.csr_array, k: int, assortative: bool | None, rng: np.random.Generator
) -> Array:
    """Share the k groups among the components, and cluster those that get more than one."""
    sizes, component = _components(A)
    dense = np.bincount(component, np.diff(A.indptr)) > 2 * sizes  # has two cycles or more
    # A sparse graph has many tiny components, which are not its groups.
    major = (sizes > 1) & (sizes >= sizes[0] / np.where(dense, 10 * k, 4))
    if major.sum() >= k:
        return np.where(major, np.cumsum(major) - 1, 0)[component] % k

    # Each major component has one group. The rest go to the clearest further eigenvectors; a
    # small dense component comes after those that stand out, and any other comes last.
    spare = k - major.sum()
    # Loops over neighbours run much faster when rows of one length come together.
    order = np.argsort(-np.diff(A.indptr), kind="stable")
    vertices = {i: order[component[order] == i] for i in np.flatnonzero(major)}
    graphs = {i: _subgraph(A, own) for i, own in vertices.items()}
    found = {i: directions(graph, spare + 1, assortative, rng) for i, graph in graphs.items()}
    minor = np.flatnonzero(~major)
    bids = [own.excess[1:] for own in found.values()] + [np.where(dense[minor], 0, -np.inf)]
    bidders = [np.full(own.excess.size - 1, i) for i, own in found.items()] + [minor]
    winners = np.concatenate(bidders)[np.argsort(-np.concatenate(bids), kind="stable")[:spare]]
    groups = major + np.bincount(winners, minlength=sizes.size)

    labels = (np.cumsum(groups) - groups)[component]
    for i in np.flatnonzero(groups > 1):
        labels[vertices[i]] += _split(graphs[i], found[i].vectors[:, : groups[i]], rng)
    unplaced = groups[component] == 0
    labels[unplaced] = np.bincount(labels[~unplaced]).argmax()  # the best guess: the largest group
    return labels


def _subgraph(A: sparse.csr_array, vertices: Array) -> sparse.csr_array:
    """A component, with its n/2 heaviest edges capped: they are too few to hold groups together."""
    A = A[vertices][:, vertices].T.tocsr()  # transposing sorts the indices
    A.data = np.minimum(A.data / np.partition(A.data, -vertices.size)[-vertices.size], 1)
    return A


def _split(A: sparse.csr_array, vectors: Array, rng: np.random.Generator) -> Array:
    k = vectors.shape[1]
    # A row's length reflects its vertex's degree, and its direction the group.
    rows = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-300)
    if k == 2:  # the rows lie on an arc, so their principal axis orders them
        rows = rows @ np.linalg.eigh(np.cov(rows.T))[1][:, 1:]
    labels = kmeans(rows, k, rng)
    return labels if A.nnz * k**2 > MAX_SWEEP else refine(A, labels, k)
