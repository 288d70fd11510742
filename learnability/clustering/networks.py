"""Two small neural networks: one that passes messages on a graph, and an autoencoder."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from .._arrays import as_dense, as_vector, check_indexes
from .._checks import check_integer
from .._types import Array, Seed
from .inputs import check_adjacency, check_start
from .propagation import reverse_edges


def message_passing_network(
    adjacency: Any, weights: Sequence[float], *, layers: int = 40, rng: Seed = None
) -> Array:
    """Score each vertex; the sign of its score says which of two groups it is in.

    Each directed edge carries a number m, at first N(0, 0.1²). In every layer it becomes the sum
    of φ(m) over the other edges into its source, where φ(m) = w₀ tanh(w₁m) minus its mean over all
    edges. A vertex's score is the sum of φ(m) over all its edges.
    """
    return _network(adjacency, layers, np.random.default_rng(rng))(weights)


def network_loss(scores: ArrayLike, labels: ArrayLike) -> float:
    """The mean of ln(1 + exp(-2 y score)), with y = ±1 for labels 0 and 1 in the better order."""
    check_indexes(scores=scores, labels=labels)
    scores = as_vector(scores, "scores", np.shape(scores)[0])
    margins = 2 * scores * (check_start(labels, len(scores), 2, name="labels") @ [-1, 1])
    return float(min(np.logaddexp(0, sign * margins).mean() for sign in (1, -1)))


def train_network(
    examples: Iterable[tuple[Any, ArrayLike]], *, layers: int = 40, rng: Seed = None
) -> tuple[float, float]:
    """Weights for :func:`message_passing_network`, from pairs of a graph and its labels.

    Nelder-Mead minimises the mean :func:`network_loss`, starting from (0.5, 2).
    """
    rng = np.random.default_rng(rng)
    networks = []
    for graph, labels in examples:
        check_indexes(graph=graph, labels=labels)
        networks.append((_network(graph, layers, rng), labels))
    if not networks:
        raise ValueError("examples must hold at least one graph with its labels.")

    def loss(weights: Array) -> float:
        return float(np.mean([network_loss(run(weights), labels) for run, labels in networks]))

    best = minimize(loss, [0.5, 2], method="Nelder-Mead", options={"maxfev": 80}).x
    return float(best[0]), float(best[1])


def linear_autoencoder(X: ArrayLike, width: int, *, steps: int = 500, rng: Seed = None) -> Array:
    """The d x ``width`` weights W that gradient descent finds for ‖X - XWWᵀ‖², with X centred.

    A point's code is its row of XW. The columns of W come to span the top principal components.
    """
    X, rng = as_dense(X), np.random.default_rng(rng)
    n, d = X.shape
    X = X - X.mean(axis=0)
    factors = [X.T @ X] if d <= n else [X.T, X]  # whichever is the cheaper way to apply XᵀX
    probe = rng.standard_normal(d)
    for _ in range(20):  # power iteration: the step must be small beside 1 / top eigenvalue
        probe = np.linalg.multi_dot([*factors, probe / (np.linalg.norm(probe) + 1e-300)])
    step = 0.3 / (np.linalg.norm(probe) + 1e-300)
    W = 0.1 / np.sqrt(d) * rng.standard_normal((d, check_integer("width", width)))
    for _ in range(check_integer("steps", steps)):
        CW = np.linalg.multi_dot([*factors, W])
        W += step * (2 * CW - CW @ (W.T @ W) - W @ (W.T @ CW))
    return W


def _network(adjacency: Any, layers: int, rng: np.random.Generator) -> Callable[[Any], Array]:
    """The network on one graph and from one start, as a function of its weights."""
    A, layers = check_adjacency(adjacency), check_integer("layers", layers)
    n, reverse, start = A.shape[0], reverse_edges(A), rng.normal(0, 0.1, A.nnz)
    target = A.tocoo().row.astype(np.intp)

    def run(weights: Any) -> Array:
        (w0, w1), messages = weights, start
        for _ in range(layers):
            heard = w0 * np.tanh(w1 * messages)
            heard -= heard.sum() / max(A.nnz, 1)  # or every vertex would join the same group
            scores = np.bincount(target, heard, minlength=n)
            messages = (scores[target] - heard)[reverse]
        return scores

    return run
