"""The graph null: whole graphs are exchangeable, whatever the dependence among their edges."""

import itertools
from collections.abc import Iterator

import numpy as np

from .._arrays import dense
from .._types import Array
from .components import BATCH, Pooled


def relabel_graphs(
    pooled: Pooled, n_resamples: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Batches of component statistics and vertex scores, the observed ones first."""
    design, frobenius = pooled.design, Frobenius(pooled)
    # A few graphs say little about how much one vertex's degree varies, so we shrink towards the
    # variance under independent edges, as if that had been seen in twenty more graphs.
    own, dof = design.variance(pooled.incidence @ pooled.edges), (design.size - 1).sum()
    degree_variance = (dof * own + 20 * pooled.w) / (dof + 20)
    splits = design.splits(n_resamples, rng)
    while batch := list(itertools.islice(splits, BATCH)):
        contrasts = design.contrasts(np.array(batch))
        R = (pooled.edges @ contrasts.T).astype(np.float32)
        statistics = pooled.statistics(R)
        if frobenius.exists:
            spread = np.linalg.norm(pooled.v) or 1.0  # keeps the statistic free of units
            statistics = np.vstack([statistics, frobenius.products(contrasts) / spread])
        yield statistics, pooled.vertex_scores(R, degree_variance)


class Frobenius:
    """The unbiased estimate of the squared distance between the groups' mean graphs.

    Expanding |R|² gives products of two graphs. Those of a graph with itself carry its noise, so
    we leave them out and reweight the others. A stratum with fewer than two graphs in a group
    cannot be corrected in this way, and is multiplied only by the other strata.
    """

    def __init__(self, pooled: Pooled) -> None:
        design, self._unit = pooled.design, pooled.unit
        self._observed = design.contrasts(design.observed[None])
        replicated = np.minimum(design.m1, design.m2) > 1
        share = design.m1 * design.m2 / design.size  # R = sum of share * difference in means
        self._weight = share.sum() ** 2 - (share[~replicated] ** 2).sum()
        self.exists = bool(self._weight > 0)
        gram = dense(pooled.edges.T @ pooled.edges)
        np.fill_diagonal(gram, 0)
        same = design.stratum[:, None] == design.stratum
        self._across, self._within = gram * ~same, gram * (same & replicated[design.stratum])
        self._others = [np.maximum(m - 1, 1)[design.stratum] for m in (design.m1, design.m2)]

    def products(self, contrasts: Array) -> Array:
        """The corrected |R|², for each row of ``contrasts``."""
        total = ((contrasts @ self._across + contrasts @ self._within) * contrasts).sum(axis=1)
        for sign, others in zip((1, -1), self._others, strict=True):
            group = np.maximum(sign * contrasts, 0)
            total += (group @ self._within * group / others).sum(axis=1)
        return total

    def estimate(self) -> float | None:
        """The observed estimate of ‖P − Q‖²_F, in which each pair counts twice."""
        if not self.exists:
            return None
        return float(2 * self.products(self._observed)[0] / self._weight) * self._unit * self._unit
