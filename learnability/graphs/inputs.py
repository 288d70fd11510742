"""Turn every accepted form of graph into one sparse table, or say what is wrong with it."""

import dataclasses
import sys
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from .._arrays import as_real, check_finite
from .._types import Array

#: One graph, a list of graphs or an (m, n, n) array. A graph is a dense or SciPy sparse
#: adjacency matrix, a networkx graph, or a pandas table with the vertices as index and columns.
Graphs: TypeAlias = Any


@dataclasses.dataclass(frozen=True, eq=False)
class Sample:
    """Two groups of undirected graphs on the same vertices.

    Only the vertex pairs ``rows[e] < cols[e]`` that some graph joins are listed, in sorted order.
    ``edges[l, e]`` is the weight of pair ``e`` in graph ``l``; the first ``m1`` graphs are the
    first group.
    """

    nodes: Sequence[Hashable]
    rows: Array
    cols: Array
    edges: sparse.csr_array
    m1: int

    @property
    def n(self) -> int:
        return len(self.nodes)

    @property
    def m2(self) -> int:
        return self.edges.shape[0] - self.m1

    @property
    def weighted(self) -> bool:
        return bool((self.edges.data != 1).any())

    def total(self, start: int = 0, stop: int | None = None) -> Array:
        """For each listed pair, the sum of its weights in graphs ``start`` to ``stop - 1``."""
        return self.edges[start:stop].sum(axis=0)

    def matrix(self, values: Array) -> sparse.csr_array:
        """The symmetric n x n matrix with ``values`` at the listed pairs."""
        upper = sparse.csr_array((values, (self.rows, self.cols)), shape=(self.n, self.n))
        return upper + upper.T


def check_graphs(
    first: Graphs,
    second: Graphs,
    *,
    nodes: Iterable[Hashable] | None = None,
    binary_for: str | None = None,
) -> Sample:
    """Check two groups of graphs and align their vertices. Loops are ignored.

    Labelled graphs are aligned by label. ``nodes`` lists all their vertices, so that one missing
    from a graph counts as isolated there; it also names the rows of plain matrices.
    ``binary_for`` names a test that cannot take weights.
    """
    groups = _named_graphs(first, "first"), _named_graphs(second, "second")
    graphs = groups[0] | groups[1]
    vertices, matrices = align_vertices({k: _adjacency(g, k) for k, g in graphs.items()}, nodes)
    n = len(vertices)
    uppers = [_upper(matrix, name) for name, matrix in matrices.items()]
    codes = np.concatenate([upper.row.astype(np.int64) * n + upper.col for upper in uppers])
    pairs, columns = np.unique(codes, return_inverse=True)
    starts = np.cumsum([0] + [upper.nnz for upper in uppers])
    weights = np.concatenate([upper.data for upper in uppers])
    edges = sparse.csr_array((weights, columns, starts), shape=(len(graphs), len(pairs)))
    sample = Sample(vertices, pairs // n, pairs % n, edges, len(groups[0]))
    if binary_for and sample.weighted:
        raise ValueError(
            f"{binary_for} needs unweighted graphs, but an edge has weight "
            f"{weights[weights != 1][0]:g}. Threshold the weights to 0 and 1 first."
        )
    return sample


def check_graph(graph: Graphs, name: str) -> sparse.csr_array:
    """One graph as a symmetric sparse matrix without loops, with its vertices in its own order."""
    upper = _upper(_adjacency(graph, name)[0], name).tocsr()
    return upper + upper.T


def _is(graph: Any, library: str, kind: str) -> bool:
    # If the library was never imported, this cannot be one of its objects.
    return library in sys.modules and isinstance(graph, getattr(sys.modules[library], kind))


def _labels(graph: Any) -> list[Hashable] | None:
    """The vertex labels that a graph carries itself."""
    return (
        list(graph)
        if _is(graph, "networkx", "Graph") or _is(graph, "pandas", "DataFrame")
        else None
    )


def _named_graphs(group: Graphs, which: str) -> dict[str, Any]:
    """The graphs of a group, each under the name that error messages give it."""
    shape: tuple[int, ...] = getattr(group, "shape", ())
    if _labels(group) is not None or len(shape) == 2:
        return {which: group}
    if isinstance(group, str | bytes | Mapping) or not isinstance(group, Iterable):
        raise ValueError(
            f"{which} must be a graph or a list of graphs, not {type(group).__name__}."
        )
    if len(shape) == 3 and shape[0] == shape[1] != shape[2]:
        raise ValueError(
            f"{which} has shape {shape}, which looks like (n, n, m). Put the graphs on the first "
            f"axis: np.moveaxis({which}, -1, 0)."
        )
    graphs = list(group)
    if not graphs:
        raise ValueError(f"{which} holds no graphs.")
    if _labels(graphs[0]) is None and np.ndim(graphs[0]) == 1:  # one matrix, as a list of rows
        return {which: graphs}
    return {f"{which}[{i}]": graph for i, graph in enumerate(graphs)}


def align_vertices(
    graphs: Mapping[str, tuple[sparse.coo_array, Sequence[Hashable] | None]],
    nodes: Iterable[Hashable] | None = None,
    *,
    edge_lists: Collection[str] = (),
    order: Callable[[Any], Any] = lambda v: (0, v) if isinstance(v, Integral) else (1, repr(v)),
) -> tuple[Sequence[Any], dict[str, sparse.coo_array]]:
    """The vertices of named (matrix, labels) pairs, and each matrix with its rows in that order.

    Without ``nodes``, the labels are sorted by ``order``, so that a result does not depend on how
    a graph was put together, and only the ``edge_lists`` may omit a vertex.
    """
    labelled = {name: set(own) for name, (_, own) in graphs.items() if own is not None}
    vertices: Sequence[Hashable]
    if nodes is not None:
        vertices = nodes.tolist() if isinstance(nodes, np.ndarray) else list(nodes)
        if repeated := [node for node, count in Counter(vertices).items() if count > 1]:
            raise ValueError(f"nodes= lists {repeated[0]!r} more than once.")
    elif not labelled:
        vertices = range(next(iter(graphs.values()))[0].shape[0])
    elif len(labelled) < len(graphs):
        raise ValueError(
            f"{min(graphs.keys() - labelled)} has no vertex labels but other graphs do. List its "
            "vertices, in the order of its rows, with nodes=."
        )
    else:
        vertices = sorted(set().union(*labelled.values()), key=order)
    n, aligned = len(vertices), {}
    position = {vertex: i for i, vertex in enumerate(vertices)} if labelled else {}
    for name, (matrix, labels) in graphs.items():
        if labels is None and matrix.shape[0] != n:
            raise ValueError(
                f"{name} has {matrix.shape[0]} vertices, not {n}: all the graphs (and nodes=, if "
                "given) must have the same vertex set."
            )
        if labels is not None:
            if extra := labelled[name].difference(position):
                raise ValueError(
                    f"{name} has vertex {min(map(repr, extra))}, which is not in nodes=."
                )
            if nodes is None and name not in edge_lists and len(labels) < n:
                raise ValueError(
                    f"The graphs have different vertex sets: {name} lacks "
                    f"{min(map(repr, position.keys() - labels))}. If a missing vertex is simply "
                    "isolated, list all the vertices with nodes=."
                )
            new = np.array([position[label] for label in labels], dtype=np.int64)
            matrix = sparse.coo_array((matrix.data, (new[matrix.row], new[matrix.col])), (n, n))
        aligned[name] = matrix
    return vertices, aligned


def _adjacency(graph: Any, name: str) -> tuple[sparse.coo_array, list[Hashable] | None]:
    """One graph as a sparse matrix of floats, and the labels of its rows."""
    labels = _labels(graph)
    if _is(graph, "networkx", "Graph"):
        if graph.is_directed():
            raise ValueError(f"{name} is directed; only undirected graphs are supported.")
        graph = _from_networkx(graph, name)
    elif labels is not None:
        graph = _from_pandas(graph, name)
    return _numeric(graph, name), labels


def _from_networkx(graph: Any, name: str) -> Any:
    import networkx as nx

    try:
        return nx.to_scipy_sparse_array(graph, dtype=float) if len(graph) else np.zeros((0, 0))
    except (TypeError, ValueError):
        raise ValueError(f"{name} has an edge whose weight is not a number.") from None


def _from_pandas(table: Any, name: str) -> Any:
    if not (table.index.is_unique and table.columns.is_unique):
        raise ValueError(f"{name} lists a vertex more than once.")
    for own, other in ((table.index, table.columns), (table.columns, table.index)):
        if unshared := own.difference(other, sort=False).tolist():
            raise ValueError(
                f"{name} needs the same labels in its index and its columns, but only one of them "
                f"has {unshared[0]!r}. (Note that 1 and '1' are different labels.)"
            )
    return table.loc[table.columns]


def _numeric(graph: Any, name: str) -> sparse.coo_array:
    """A square matrix of real numbers, as a sparse copy."""
    if not np.shape(graph):
        raise ValueError(f"{name} must be a graph, not {type(graph).__name__}.")
    matrix = as_real(graph, name)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be a square adjacency matrix, but has shape {matrix.shape}.")
    if sparse.issparse(matrix):
        return sparse.coo_array(matrix, dtype=float)
    entries = np.divmod(np.flatnonzero(matrix != 0), len(matrix))
    return sparse.coo_array((matrix[entries].astype(float), entries), shape=matrix.shape)


def _upper(matrix: sparse.coo_array, name: str) -> sparse.coo_array:
    """The non-zero entries above the diagonal of a symmetric matrix."""
    n, off_diagonal = matrix.shape[0], matrix.row != matrix.col
    if n == 0:
        raise ValueError(f"{name} has no vertices.")
    i, j, weights = (values[off_diagonal] for values in (matrix.row, matrix.col, matrix.data))
    check_finite(weights, name)
    codes = np.minimum(i, j).astype(np.int64) * n + np.maximum(i, j)
    pairs, pair = np.unique(codes, return_inverse=True)
    upper, lower = (np.bincount(pair, weights * side, len(pairs)) for side in (i < j, i > j))
    # Computed weights, such as correlations, are symmetric only up to rounding.
    if (np.abs(upper - lower) > 1e-6 * np.abs(upper).max(initial=0)).any():
        raise ValueError(
            f"{name} is not symmetric: it is a directed graph, half of a matrix, or a slice of an "
            "(n, n, m) stack. Only undirected graphs are supported."
        )
    rows, cols = np.array(np.divmod(pairs[upper != 0], n), dtype=np.int32)
    return sparse.coo_array((upper[upper != 0], (rows, cols)), shape=(n, n), dtype=float)
