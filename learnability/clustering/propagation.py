"""Belief propagation for block models.

The model joins i and j at a rate proportional to ``activity[i] * activity[j] * W[a, b]``, where a
and b are their groups and W is the *affinity*. Messages are stored in the order of the adjacency
matrix's entries: entry (i, j) holds what j tells i.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import logsumexp

from .._arrays import check_indexes
from .._checks import check_between, check_integer
from .._compiled import compiled
from .._result import Result
from .._types import Array, Seed
from .inputs import check_adjacency, check_groups, check_start

#: Affinities are raised to this, so that one impossible edge cannot rule out every label.
FLOOR = 1e-12


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Beliefs(Result):
    """Where belief propagation stopped.

    Attributes
    ----------
    marginals : ``(n, k) array``
        For each vertex, the probability of each group.
    bethe_score
        The Bethe estimate of (1/n) ln L, where L is the likelihood ratio against a graph without
        groups, counting the labellings near this fixed point. Uninformative beliefs score 0.
    sweeps
        How many passes over the vertices were made.
    converged
        Whether the marginals settled.
    """

    marginals: Array
    bethe_score: float
    sweeps: int
    converged: bool

    @property
    def labels(self) -> Array:
        """The most probable group of each vertex."""
        return self.marginals.argmax(axis=1)

    def summary(self) -> str:
        return (
            f"Belief propagation {'converged' if self.converged else 'had not converged'} after "
            f"{self.sweeps} sweeps, with Bethe score {self.bethe_score:+.4f}."
        )


def belief_propagation(
    adjacency: Any,
    k: int,
    *,
    lam: float,
    start: ArrayLike | None = None,
    known: Mapping[int, int] | None = None,
    max_sweeps: int = 200,
    tol: float = 1e-6,
    rng: Seed = None,
) -> Beliefs:
    """Approximate the posterior of a block model with ``k`` equal groups and known ``lam``.

    This is the algorithm of Decelle, Krzakala, Moore and Zdeborová (2011). The message from i to j
    is ψ(a) ∝ exp(-cλ(k S(a) - 1)) ∏ [1 + λ(k ψ'(a) - 1)], over the messages ψ' from i's other
    neighbours; c is the mean degree and S the mean marginal. Edge weights are ignored.

    Messages start nearly uniform, or certain of the labels in ``start``. Vertices are updated in
    random order until the marginals' mean L1 change in a sweep is below ``tol``. ``known`` maps
    some vertices' row numbers to labels that are held fixed, which the score does not allow for.

    >>> import learnability as lb
    >>> adjacency, truth = lb.simulate.planted_partition(2000, 2, c=5, lam=0.8, rng=0)
    >>> beliefs = belief_propagation(adjacency, 2, lam=0.8, rng=0)
    >>> lb.clustering.overlap(truth, beliefs.labels) > 0.85, beliefs.bethe_score > 0
    (True, True)
    """
    check_indexes(adjacency=adjacency, start=start)
    A, rng = check_adjacency(adjacency), np.random.default_rng(rng)
    n = A.shape[0]
    k = check_groups(k, n, "vertices", at_least=2)
    lam, tol = check_between("lam", lam, -1 / (k - 1), 1), check_between("tol", tol, 0, 1)
    marginals = rng.uniform(0.9, 1.1, (n, k)) if start is None else check_start(start, n, k)
    marginals /= marginals.sum(axis=1, keepdims=True)
    fixed = np.array(list(known or {}), dtype=np.intp)
    if not np.isin(fixed, np.arange(n)).all():
        raise ValueError(f"known must have row numbers from 0 to {n - 1} as its keys.")
    marginals[fixed] = check_start(list((known or {}).values()), fixed.size, k, name="known")
    free = np.setdiff1d(np.arange(n), fixed, assume_unique=True)
    W = np.maximum(1 - lam + k * lam * np.eye(k), FLOOR)
    messages, indptr, reverse = marginals[A.indices], A.indptr.astype(np.intp), reverse_edges(A)
    activity, prior = np.full(n, max(A.nnz, FLOOR) / n), np.full(k, 1 / k)
    sweeps, change, two = 0, np.inf, k == 2 or None
    while sweeps < check_integer("max_sweeps", max_sweeps) and change >= tol:
        order = rng.permutation(free)
        change, _ = _sweep(indptr, reverse, messages, marginals, W, prior, activity, order, two)
        sweeps += 1
    score = _bethe_score(A, reverse, messages, marginals, W)
    return Beliefs(marginals, score, sweeps, bool(change < tol))


def refine(A: sparse.csr_array, labels: Array, k: int) -> Array:
    """Improve labels by belief propagation in a degree-corrected model that is learnt on the way.

    Each sweep is followed by an expectation-maximisation step for the affinities and the groups'
    sizes. The sweeps ignore weights. The new labels are kept only if they use every group and fit
    no worse, counting the fits to the edges and to their weights together.
    """
    n, marginals = labels.size, np.eye(k).take(labels, axis=0)
    A = _without_misfits(A / A.data.mean(), marginals)
    order, degrees, ones = np.arange(n), np.diff(A.indptr).astype(float), np.ones(n)
    messages, two = marginals.take(A.indices, axis=0), k == 2 or None
    indptr, reverse = A.indptr.astype(np.intp), reverse_edges(A)
    graphs = A.sign(), A
    pairs, before = marginals.T @ (graphs[0] @ marginals), sum(_fit(M, marginals) for M in graphs)
    for _ in range(60 if A.nnz else 0):
        W, prior = _affinity(pairs), ones @ marginals / n + FLOOR
        change, pairs = _sweep(indptr, reverse, messages, marginals, W, prior, degrees, order, two)
        if change < 5e-3:
            break
    found = np.where(degrees > 0, marginals.argmax(axis=1), labels)
    members = np.eye(k).take(found, axis=0)
    after = sum(_fit(M, members) for M in graphs)
    return found if (ones @ members).all() and after >= before else labels


def _fit(A: sparse.csr_array, members: Array) -> float:
    """Twice the log-likelihood that the groups gain over a model of the degrees alone."""
    pairs = members.T @ (A @ members)
    return float(np.sum(pairs * np.log(_affinity(pairs))))


def _without_misfits(A: sparse.csr_array, members: Array) -> sparse.csr_array:
    """Cut off each vertex whose edges are n times likelier under no group than under any.

    The model would force a hub with friends everywhere into one group, and mislead all of them.
    """
    counts = A.sign() @ members
    evidence = np.log(_affinity(members.T @ counts)) @ counts.T
    fits = evidence.max(axis=0) >= -np.log(len(members))
    if fits.all():
        return A
    keep = sparse.diags_array(fits.astype(float))
    return (keep @ A @ keep).sorted_indices()


def _affinity(pairs: Array) -> Array:
    """Edge counts between groups, over the counts that their degrees alone would give."""
    pairs = pairs + pairs.T + 1 / len(pairs)  # a fraction of an edge more, so that none is 0
    return pairs * pairs.sum() / np.outer(pairs.sum(axis=0), pairs.sum(axis=0))


def reverse_edges(A: sparse.csr_array) -> Array:
    """For each stored entry (i, j) of a sorted symmetric matrix, the position of (j, i)."""
    return sparse.csr_array((np.arange(A.nnz), A.indices, A.indptr), shape=A.shape).tocsc().data


def _bethe_score(
    A: sparse.csr_array, reverse: Array, messages: Array, marginals: Array, W: Array
) -> float:
    (n, k), shares = marginals.shape, marginals.mean(axis=0)
    c, factors = A.nnz / n, messages @ W
    into_vertex = sparse.csr_array((A.data, np.arange(A.nnz), A.indptr), shape=(n, A.nnz))
    vertices = logsumexp(into_vertex @ np.log(factors) - c * (W @ shares - 1), b=1 / k, axis=1)
    edges = np.log(np.einsum("ea,ea->e", factors, messages[reverse]))  # each edge appears twice
    return float(vertices.mean() - edges.sum() / (2 * n) + c / 2 * (shares @ W @ shares - 1))


@compiled(fastmath=True, error_model="numpy")
def _sweep(
    indptr: Array,
    reverse: Array,
    messages: Array,
    marginals: Array,
    W: Array,
    prior: Array,
    activity: Array,
    order: Array,
    two: bool | None,
) -> tuple[float, Array]:
    """Update each vertex's marginal and outgoing messages in place.

    Returns the marginals' mean change, and the expected edge counts between the groups. ``two`` is
    True for two groups and otherwise None, so that numba compiles a faster version for two.
    """
    n, k = len(marginals), len(W) if two is None else 2
    factors = np.empty((np.diff(indptr).max(), k))
    belief, product, volume, pairs = np.empty(k), np.empty(k), np.zeros(k), np.zeros((k, k))
    log_prior, total, change = np.log(prior), activity.sum(), 0.0
    for i in range(n):
        for a in range(k):
            volume[a] += activity[i] * marginals[i, a] / total
    for i in order:
        first, degree = indptr[i], indptr[i + 1] - indptr[i]
        top = -1e300
        for a in range(k):
            log_belief, product[a] = log_prior[a], 1.0
            for b in range(k):  # the non-edges act together, as one field
                log_belief -= activity[i] * W[a, b] * volume[b]
            for e in range(degree):
                factor = 0.0
                for b in range(k):
                    factor += W[a, b] * messages[first + e, b]
                factors[e, a] = factor
                product[a] *= factor
                if e % 16 == 15:  # take a logarithm before the product can underflow
                    log_belief += np.log(product[a])
                    product[a] = 1.0
            belief[a] = log_belief + np.log(product[a])
            top = max(top, belief[a])
        norm = 0.0
        for a in range(k):
            belief[a] = np.exp(max(belief[a] - top, -200.0))  # subnormal numbers are slow
            norm += belief[a]
        for a in range(k):
            belief[a] /= norm
            change += abs(belief[a] - marginals[i, a])
            volume[a] += activity[i] * (belief[a] - marginals[i, a]) / total
            marginals[i, a] = belief[a]
        for e in range(degree):
            norm = 0.0
            for a in range(k):
                product[a] = belief[a] / factors[e, a]  # leave out what this neighbour said
                norm += product[a]
            for a in range(k):
                messages[reverse[first + e], a] = product[a] / norm
                for b in range(k):
                    pairs[a, b] += product[a] * messages[first + e, b]
    return change / n, pairs * W
