"""What Ghoshdastidar and von Luxburg's experiments share: their model, and the tests' decisions.

A trial yields 1 for each test that rejects. The statistics are the package's own; the shortcuts
only avoid work that cannot change a decision, or draw a summary of the graphs directly.
"""

from functools import cache
from typing import Any

import numpy as np

from .._types import Array
from ..graphs import GraphTestResult, blockwise, published, spectra, tracy_widom, two_sample_test
from ..simulate import independent_edges
from .catalogue import Rng, Rows
from .claims import ALPHA

PAPER, SLIDES = "Ghoshdastidar & von Luxburg", "Ghoshdastidar's slides"
SIZES = range(100, 1001, 100)
DENSITIES = (0.25, 0.5, 1, 2, 4)
EPSILONS = NULL, ALTERNATIVE = 0.0, 0.04

#: Eigenvalues to about six digits: ample for a decision, and twice as fast as full precision.
TOLERANCE = 1e-3


def models(epsilon: float, density: float = 1, sampler: str = "authors") -> Array:
    """Each group's 2 x 2 edge probabilities: ``"nominal"``, or as the ``"authors"`` sample them.

    Their curves match a sampler that draws its edges with replacement, and so loses some.
    """
    nominal = density * np.array([[[0.1 + e, 0.05], [0.05, 0.1 + e]] for e in (0, epsilon)])
    return -np.expm1(-nominal) if sampler == "authors" else nominal


def draw_groups(rng: Rng, n: int, m: int, P: Array, Q: Array) -> list[Array]:
    """The graphs themselves, as two (m, n, n) arrays."""
    block = 2 * np.arange(n) // n
    return [independent_edges(p[block][:, block], m, rng=rng) for p in (P, Q)]


def normal_rejects(statistic: float) -> bool:
    """Asymp-Normal's decision."""
    return bool(published.normal_log_pvalue(statistic) <= np.log(ALPHA))


def clustered_tw(A: spectra.Matrix, B: spectra.Matrix, k: int, rng: Rng) -> float:
    """Asymp-TW's statistic, with k blocks found by spectral clustering."""
    labels = blockwise.spectral_blocks(A + B, k, rng, TOLERANCE)
    return blockwise.tw_statistic(A - B, blockwise.block_sums(A, labels), labels, TOLERANCE)


@cache
def tw_threshold() -> float:
    """The statistic from which Asymp-TW rejects."""
    return tracy_widom.quantile(1 - ALPHA / 2)


def tw_evidence(statistic: float) -> float:
    """Asymp-TW's -ln p. As in the authors' table, it stops rising at T = 4, where it is 7.727."""
    return float(np.interp(statistic, *_tw_table()))


@cache
def _tw_table() -> tuple[Array, list[float]]:
    points = np.linspace(tracy_widom.quantile(0.5), 4, 80)
    return points, [-blockwise.tw_log_pvalue(point) for point in points]


def default_test(first: Any, second: Any, rng: Rng, **options: Any) -> GraphTestResult:
    """The package's default test, with few enough resamples to repeat it often."""
    return two_sample_test(first, second, n_resamples=99, rng=rng, **options)


def default_trial(rng: Rng, *, n: int, m: int, epsilon: float, density: float = 1) -> Rows:
    """The default test on the paper's model. With one graph a group it is told of independence."""
    first, second = draw_groups(rng, n, m, *models(epsilon, density))
    result = default_test(first, second, rng, null="edge" if m == 1 else "auto")
    yield {"method": "default", "value": result.pvalue <= ALPHA}
