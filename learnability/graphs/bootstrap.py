"""Boot-Frobenius and Boot-Spectral, the published tests that shuffle whole graphs."""

import math
from collections.abc import Hashable, Iterable
from functools import cache

import numpy as np

from .._checks import check_integer
from .._types import Array, Seed
from .combine import ranks
from .inputs import Graphs
from .published import PublishedTestResult, check_groups, compared, frobenius_statistic, gram_matrix
from .spectra import spectral_norm


def boot_frobenius(
    first: Graphs,
    second: Graphs,
    *,
    n_resamples: int = 200,
    nodes: Iterable[Hashable] | None = None,
    rng: Seed = None,
) -> PublishedTestResult:
    """Boot-Frobenius: Asymp-Normal's statistic T, calibrated by shuffling whole graphs.

    With T* the statistic after a shuffle, p = (#{T* ≥ T} + 0.5) / ``n_resamples``, at most 1
    (Ghoshdastidar and von Luxburg, 2018). Two graphs a group have too few shuffles to reject.

    Parameters
    ----------
    first, second
        At least two unweighted graphs each. If the sizes differ, the statistic compares equally
        many from the start of each group.
    n_resamples
        The number of shuffles.
    nodes
        All the vertex labels, if some graphs leave out their isolated vertices.
    rng
        Seeds the shuffles.
    """
    sample = check_groups("boot_frobenius", first, second, nodes)
    orders = shuffles(sample.m1, sample.m2, check_integer("n_resamples", n_resamples), rng)
    gram = gram_matrix(sample)
    values = np.array([frobenius_statistic(gram, order) for order in orders])
    return resampled("Boot-Frobenius", values[0], resampled_pvalue(values[0], values[1:]))


def boot_spectral(
    first: Graphs,
    second: Graphs,
    *,
    n_resamples: int = 200,
    nodes: Iterable[Hashable] | None = None,
    rng: Seed = None,
) -> PublishedTestResult:
    """Boot-Spectral: the spectral norm of the groups' difference, calibrated by shuffling graphs.

    The statistic is ‖ΣA - ΣB‖ / √(largest row sum of ΣA + ΣB). The p-value and the arguments
    are those of :func:`boot_frobenius`.
    """
    sample = check_groups("boot_spectral", first, second, nodes)
    orders = shuffles(sample.m1, sample.m2, check_integer("n_resamples", n_resamples), rng)

    @cache  # small groups have few distinct splits
    def statistic(split: tuple[int, ...]) -> float:
        difference, total = np.array(split) @ sample.edges, np.abs(split) @ sample.edges
        degrees = sum(np.bincount(end, total, sample.n) for end in (sample.rows, sample.cols))
        return spectral_norm(sample.matrix(difference)) / math.sqrt(np.max(degrees, initial=1))

    values = np.array([statistic(split) for split in splits(orders, sample.m1 + sample.m2)])
    return resampled("Boot-Spectral", values[0], resampled_pvalue(values[0], values[1:]))


def shuffles(m1: int, m2: int, count: int, rng: Seed) -> Array:
    """The graphs compared, one order a row: as observed, then after each of ``count`` shuffles."""
    orders = np.random.default_rng(rng).permuted(np.tile(np.arange(m1 + m2), (count, 1)), axis=1)
    return np.vstack([compared(m1, m2), orders[:, : 2 * min(m1, m2)]])


def splits(orders: Array, graphs: int) -> list[tuple[int, ...]]:
    """Each order as a sign for every graph (0 if unused). Mirror images get the same signs."""
    signs = np.zeros((len(orders), graphs), dtype=int)
    np.put_along_axis(signs, orders, np.repeat([1, -1], orders.shape[1] // 2), axis=1)
    signs *= np.take_along_axis(signs, orders.min(axis=1, keepdims=True), axis=1)
    return [tuple(row) for row in signs.tolist()]


def resampled_pvalue(observed: float, draws: Array) -> float:
    """(#{T* ≥ T} + 0.5) / b, at most 1. A draw within rounding of T counts as a tie."""
    return min(1.0, (int(ranks(observed, draws, 1e-9)) + 0.5) / len(draws))


def resampled(test: str, statistic: float, pvalue: float) -> PublishedTestResult:
    """The result of a resampling test, whose p-value is never 0."""
    return PublishedTestResult(test, float(statistic), pvalue, math.log(pvalue))
