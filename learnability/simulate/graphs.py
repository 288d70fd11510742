"""Random graphs on a shared set of vertices.

A model is its matrix ``P`` of edge probabilities, which is also the ground truth. The builders
return such matrices and the samplers draw graphs from them.
"""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._arrays import as_real, as_symmetric
from .._checks import check_between, check_choice, check_integer
from .._types import Array, Seed

#: The names that :func:`graph_alternative` takes.
GRAPH_ALTERNATIVES = ("paper", "balanced", "sparse", "hidden", "diffuse")

#: The names that :func:`graph_null` takes.
GRAPH_NULLS = ("paper", "dense", "thin", "uneven degrees", "six blocks")


def independent_edges(P: ArrayLike, m: int = 1, *, rng: Seed = None) -> Array:
    """Draw ``m`` graphs in which pair (i, j) is an edge with probability ``P[i, j]``.

    Returns an (m, n, n) array of 0s and 1s (``int8``), symmetric with an empty diagonal.

    >>> independent_edges(two_blocks(50), 3, rng=0).shape
    (3, 50, 50)
    """
    P, m = _check_probabilities("P", P), check_integer("m", m)
    rng = np.random.default_rng(rng)
    upper = np.triu(np.ones(P.shape, dtype=bool), 1)
    chance = P[upper]
    graphs = np.zeros((m, *P.shape), dtype=np.int8)
    for graph in graphs:
        graph[upper] = graph.T[upper] = rng.random(chance.size) < chance
    return graphs


def dependent_edges(P: ArrayLike, m: int = 1, *, sigma: float, rng: Seed = None) -> Array:
    """Draw ``m`` independent graphs whose edges are dependent, as an (m, n, n) array.

    Each graph has its own vertex activities θ, lognormal with mean 1 and log-SD ``sigma``, and
    edge probabilities ``min(θ[i] θ[j] P[i, j], 1)``. Edges that share a vertex rise and fall
    together. With ``sigma=0`` the edges are independent.
    """
    P, m = _check_probabilities("P", P), check_integer("m", m)
    sigma = check_between("sigma", sigma, 0, 10)
    rng = np.random.default_rng(rng)
    activities = rng.lognormal(-(sigma**2) / 2, sigma, size=(m, len(P)))
    own = (np.minimum(np.outer(theta, theta) * P, 1) for theta in activities)
    return np.concatenate([independent_edges(chance, rng=rng) for chance in own])


def sparse_block_graph(
    labels: ArrayLike, probabilities: ArrayLike, *, rng: Seed = None
) -> sparse.csr_array:
    """Draw one block-model graph, in time and memory linear in its vertices and edges.

    Vertices i and j are joined with probability ``probabilities[labels[i], labels[j]]``,
    independently. The labels run from 0 to k - 1, in any order. The result holds 1.0 for an edge.

    >>> sparse_block_graph([0, 0, 1], [[1, 0], [0, 1]]).toarray()
    array([[0., 1., 0.],
           [1., 0., 0.],
           [0., 0., 0.]])
    """
    chance, labels = _check_probabilities("probabilities", probabilities), as_real(labels, "labels")
    k, n = len(chance), labels.size
    if labels.ndim != 1 or not np.isin(labels, np.arange(k)).all():
        raise ValueError(f"labels must give each vertex a block from 0 to {k - 1}.")
    rng = np.random.default_rng(rng)
    members = [np.flatnonzero(labels == a).astype(np.int32) for a in range(k)]
    edges = []
    for a, b in combinations_with_replacement(range(k), 2):
        # Draw how many cells of the block are edges, then which, without replacement.
        cells = members[a].size * members[b].size
        chosen = rng.choice(cells, rng.binomial(cells, chance[a, b]), replace=False, shuffle=False)
        row, column = np.divmod(chosen, max(members[b].size, 1))
        keep = row < column if a == b else slice(None)
        edges.append((members[a][row[keep]], members[b][column[keep]]))
    i, j = np.concatenate(edges, axis=1)
    return sparse.csr_array((np.ones(2 * i.size), (np.r_[i, j], np.r_[j, i])), shape=(n, n))


def two_blocks(n: int, *, epsilon: float = 0.0, density: float = 1.0) -> Array:
    """Edge probabilities of the model in Ghoshdastidar and von Luxburg (2018).

    The first ``n // 2`` vertices form one block and the rest another. A pair is an edge with
    probability ``(0.1 + epsilon) * density`` within a block and ``0.05 * density`` between them.
    """
    same = _same(np.arange(check_integer("n", n, at_least=2)) < n // 2)
    P = density * np.where(same, 0.1 + epsilon, 0.05)
    np.fill_diagonal(P, 0)
    return _check_probabilities("The two-block model with this epsilon and density", P)


def graph_alternative(
    name: str, epsilon: float, *, n: int | None = None, rng: Seed = None
) -> tuple[Array, Array]:
    """Edge probabilities ``(P, Q)`` that differ by ``epsilon`` in one of five ways.

    Unless noted, ``P`` is :func:`two_blocks` and ``n`` is 300. Entries are clipped to [0, 1].

    - ``"paper"``: +ε within the blocks.
    - ``"balanced"``: +ε within the blocks and -ε between them, so counting edges is no use.
    - ``"hidden"``: +ε if i and j have the same parity, otherwise -ε. ``P`` gives no hint of it.
    - ``"diffuse"``: ±ε with an independent sign for each pair, drawn from ``rng``.
    - ``"sparse"``: n = 500, mean degree 8, weights θ[i] ∝ (i + ½)^(-½), and
      ``P = (8/n) θ[i] θ[j] (1 ± 0.6)`` with + for the same parity. ``Q`` has 0.6 - ε.
    """
    check_choice("name", name, GRAPH_ALTERNATIVES)
    epsilon = check_between("epsilon", epsilon, -2, 2)
    n = check_integer("n", (500 if name == "sparse" else 300) if n is None else n, at_least=2)
    parity = np.where(_same(np.arange(n) % 2), 1.0, -1.0)
    if name == "sparse":
        base = 8 / n * _weights(np.arange(n) + 0.5, 0.5)
        return _clip(base * (1 + 0.6 * parity)), _clip(base * (1 + (0.6 - epsilon) * parity))
    P = two_blocks(n)
    if name == "diffuse":
        signs = np.triu(np.random.default_rng(rng).choice([-1.0, 1.0], (n, n)), 1)
        return P, _clip(P + epsilon * (signs + signs.T))
    within = _same(np.arange(n) < n // 2)
    change = {"paper": within, "balanced": 2.0 * within - 1, "hidden": parity}[name]
    return P, _clip(P + epsilon * change)


def graph_null(name: str, *, n: int = 300) -> Array:
    """Edge probabilities of an ordinary model, for measuring a test's level with ``Q = P``.

    - ``"paper"``, ``"dense"``, ``"thin"``: :func:`two_blocks` at density 1, 4 and ¼.
    - ``"uneven degrees"``: that model times θ[i] θ[j], with θ ∝ rank^(-0.35) and mean 1.
    - ``"six blocks"``: six equal blocks, of densities 0.05 to 0.5, and 0.02 between them.
    """
    check_choice("name", name, GRAPH_NULLS)
    P = two_blocks(n, density={"dense": 4, "thin": 0.25}.get(name, 1))
    if name == "uneven degrees":
        return _clip(P * _weights(np.arange(1.0, n + 1), 0.35))
    if name == "six blocks":
        block = 6 * np.arange(n) // n
        return _clip(np.where(_same(block), np.linspace(0.05, 0.5, 6)[block], 0.02))
    return P


def _same(labels: Array) -> Array:
    return labels[:, None] == labels


def _weights(rank: Array, exponent: float) -> Array:
    """The products θ[i] θ[j] of power-law weights with mean 1."""
    theta = rank**-exponent
    return np.outer(theta, theta) / theta.mean() ** 2


def _clip(P: Array) -> Array:
    P = np.clip(P, 0, 1)
    np.fill_diagonal(P, 0)
    return P


def _check_probabilities(name: str, value: ArrayLike) -> Array:
    P = as_symmetric(value, name)
    if not (P.min() >= 0 and P.max() <= 1):
        raise ValueError(f"{name} must have entries between 0 and 1.")
    return P
