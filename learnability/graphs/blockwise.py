"""Asymp-TW, the test of Ghoshdastidar and von Luxburg (2018) that fits a block model."""

import math
import warnings
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .._arrays import as_codes
from .._checks import check_integer
from .._types import Array, Seed
from . import tracy_widom
from .inputs import Graphs, Sample
from .published import PublishedTestResult, check_pair, from_log_pvalue
from .spectra import TOLERANCE, Matrix, eigenpairs, spectral_norm

#: Asymp-TW keeps a table with a cell for every two blocks.
MAX_BLOCKS = 1000


def asymp_tw(
    first: Graphs,
    second: Graphs,
    *,
    blocks: Any = 2,
    nodes: Iterable[Hashable] | None = None,
    rng: Seed = None,
) -> PublishedTestResult:
    """Asymp-TW: a test of the spectral distance, for one graph a group.

    With P and Q the two graphs' block densities, C = (A - B) / √((n - 1)(P(1 - P) + Q(1 - Q)))
    entry by entry. The statistic is T = n^(2/3) (‖C‖ - 2), and p = min(1, 2(1 - F₁(T))). The level
    is near its nominal value only for dense graphs that do follow a block model.

    Parameters
    ----------
    first, second
        One unweighted graph each.
    blocks
        How many blocks to find by spectral clustering, at most 1,000; or the block of each vertex,
        as a mapping from vertex labels or a sequence in the order of the matrices' rows.
    nodes
        All the vertex labels, if a graph leaves out its isolated vertices.
    rng
        Seeds the clustering.
    """
    sample, A, B = check_pair("asymp_tw", first, second, nodes)
    if np.isscalar(blocks) or blocks is None:
        labels, k = None, min(check_integer("blocks", blocks), sample.n)
    else:
        labels = _given_blocks(blocks, sample, ordered=nodes is not None)
        k = labels.max() + 1
    if k > MAX_BLOCKS:
        raise ValueError(f"asymp_tw takes at most {MAX_BLOCKS:,} blocks, not {k:,}.")
    if labels is None:
        labels = spectral_blocks(A + B, k, np.random.default_rng(rng))
    statistic = tw_statistic(A - B, block_sums(A, labels), labels)
    return from_log_pvalue("Asymp-TW", statistic, tw_log_pvalue(statistic))


def spectral_blocks(
    pooled: Matrix, k: int, rng: np.random.Generator, tolerance: float = TOLERANCE
) -> Array:
    """k-means on the unit rows of the degree-normalised graph's k leading singular vectors."""
    from sklearn.cluster import k_means
    from sklearn.exceptions import ConvergenceWarning

    scale = np.maximum(pooled.sum(axis=1), 1) ** -0.5
    normalised = pooled.copy()
    normalised.data *= scale[pooled.tocoo().row] * scale[pooled.indices]
    _, vectors = eigenpairs(normalised, k, rng, which="LM", tol=tolerance, small=2 * k + 1)
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    points = vectors / np.where(length > 1e-10, length, np.inf)  # isolated vertices stay at 0
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # empty blocks
        return k_means(points, k, n_init=1, random_state=rng.integers(2**32))[1]


def block_sums(matrix: Matrix, labels: Array) -> Array:
    """The sum of a sparse matrix's entries between each two blocks."""
    k = labels.max() + 1
    cell = labels[matrix.tocoo().row] * k + labels[matrix.indices]
    return np.bincount(cell, matrix.data, minlength=k * k).reshape(k, k)


def tw_statistic(
    difference: Matrix, first_sums: Array, labels: Array, tolerance: float = TOLERANCE
) -> float:
    """Asymp-TW's T, from the sparse matrix A - B and the block sums of A."""
    n, sizes = len(labels), np.bincount(labels)
    pairs = np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
    P, Q = first_sums / pairs, (first_sums - block_sums(difference, labels)) / pairs
    # The floor is the authors'. It matters when a block is full in one graph, empty in the other.
    spread = np.maximum(np.sqrt((n - 1) * (P * (1 - P) + Q * (1 - Q))), 1e-5)
    C = difference.copy()
    C.data /= spread[labels[C.tocoo().row], labels[C.indices]]
    return float(n ** (2 / 3) * (spectral_norm(C, tolerance) - 2))


def tw_log_pvalue(statistic: float) -> float:
    """ln min(1, 2(1 - F₁(T))): either end of the spectrum can set the norm."""
    return min(0.0, math.log(2) + float(tracy_widom.log_sf(statistic)))


def _given_blocks(blocks: Any, sample: Sample, ordered: bool) -> Array:
    """The user's blocks, numbered from 0 and in the order of the sample's vertices."""
    if hasattr(blocks, "keys"):
        if missing := [vertex for vertex in sample.nodes if vertex not in blocks]:
            raise ValueError(f"blocks gives no block for vertex {missing[0]!r}.")
        blocks = [blocks[vertex] for vertex in sample.nodes]
    elif not ordered and list(sample.nodes) != list(range(sample.n)):
        raise ValueError("The vertices have labels, so blocks must map each label to its block.")
    return as_codes(blocks, "blocks", sample.n)
