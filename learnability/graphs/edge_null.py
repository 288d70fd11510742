"""The edge null: edges are independent, so each pair's edges can be dealt out afresh."""

from collections.abc import Iterator

import numpy as np
from scipy.special import gammaln

from .._compiled import compiled
from .._types import Array
from .components import BATCH, Pooled


def redeal_edges(
    pooled: Pooled, n_resamples: int, rng: np.random.Generator, *, studentise: bool = False
) -> Iterator[tuple[Array, Array]]:
    """Batches of component statistics and vertex scores, the observed ones first.

    To ``studentise`` is to divide count, degree and structure by the same statistics of the
    differences *within* the groups, as an F-test does. Dependence inflates both alike.
    """
    m1, m2 = int(pooled.design.m1[0]), int(pooled.design.m2[0])
    x_observed, y_observed = group_counts(pooled)
    s = x_observed + y_observed
    cdf, mean = _hypergeometric_cdf(m1, m2), (s * m1 / (m1 + m2)).astype(np.float32)
    for start in range(0, n_resamples + 1, BATCH):
        x = rng.random((len(s), min(BATCH, n_resamples + 1 - start)), np.float32)
        _invert(x, s.astype(np.int64), cdf)
        if start == 0:
            x[:, 0] = x_observed
        if studentise:
            within = within_groups(pooled, x, s[:, None] - x, rng, observed=start == 0)
        R = np.subtract(x, mean[:, None], out=x)
        statistics = pooled.statistics(R)
        if studentise:
            # The quarter stops a chance agreement within the groups from looking like a signal.
            statistics[:3] /= within + 0.25
        if min(m1, m2) > 1:
            statistics = np.vstack([statistics, _frobenius(R, s, m1, m2)])
        yield statistics, pooled.vertex_scores(R, pooled.w)


def group_counts(pooled: Pooled) -> tuple[Array, Array]:
    """How many graphs of each group have each edge."""
    first = pooled.design.observed
    return (pooled.edges @ first).astype(np.float32), (pooled.edges @ ~first).astype(np.float32)


def within_groups(
    pooled: Pooled,
    x: Array,
    y: Array,
    rng: np.random.Generator,
    *,
    observed: bool,
    spectral: bool = False,
) -> Array:
    """Statistics of each graph less its group's mean, summed over the graphs.

    Each pair's ``x`` and ``y`` edges are dealt at random to the graphs of the two groups; if
    ``observed``, the first column keeps the real graphs. Under independent edges, each sum of
    squares is on average M - 2 times its counterpart between the groups.
    """
    m1, m2 = int(pooled.design.m1[0]), int(pooled.design.m2[0])
    total = np.zeros((3 + spectral, x.shape[1]))
    for first, size, count in ((0, m1, x), (m1, m2, y)):
        left, mean = count.copy(), count / size
        # The two residuals of a group of two are mirror images, so one does for both.
        graphs, copies = (size - 1, 2) if size <= 2 else (size, 1)
        for graph in range(graphs):
            edge = rng.random(count.shape, np.float32)
            np.less(edge * (size - graph), left, out=edge)
            if observed:
                edge[:, 0] = pooled.edges @ (np.arange(m1 + m2) == first + graph)
            left -= edge
            edge -= mean
            total += copies * pooled.statistics(edge, spectral=spectral)
    return total * m1 * m2 / (m1 + m2)


def _frobenius(R: Array, s: Array, m1: int, m2: int) -> Array:
    """The unbiased estimate of the squared distance, less a constant: a quadratic in R."""
    a, b = 1 / (m1 * (m1 - 1)), 1 / (m2 * (m2 - 1))
    squares = np.einsum("ek,ek->k", R, R, dtype=float)
    linear = (1 - 2 * s / (m1 + m2)) @ R
    value = squares - (a - b) * linear / ((1 / m1 + 1 / m2) ** 2 + a / m1 + b / m2)
    return value / np.sqrt(max(len(s), 1))


def _hypergeometric_cdf(m1: int, m2: int) -> Array:
    """Entry [s, k] is the chance that the first group gets at most k of a pair's s edges."""
    x = np.arange(m1 + 1)
    y = np.arange(m1 + m2 + 1)[:, None] - x
    log_ways = -gammaln(x + 1) - gammaln(m1 - x + 1) - gammaln(y + 1) - gammaln(m2 - y + 1)
    cdf = np.exp(log_ways - log_ways.max(axis=1, keepdims=True)).cumsum(axis=1)
    return (cdf / cdf[:, -1:]).astype(np.float32)


@compiled()
def _invert(uniform: Array, s: Array, cdf: Array) -> None:
    """Overwrite each row of uniform numbers with draws from the law ``cdf[s]``."""
    x = np.empty(uniform.shape[1], np.float32)
    for e in range(len(s)):
        x[:] = 0
        for step in cdf[s[e]]:
            if step == 1:
                break
            for k in range(len(x)):
                x[k] += np.float32(uniform[e, k] >= step)
        for k in range(len(x)):
            uniform[e, k] = x[k]
