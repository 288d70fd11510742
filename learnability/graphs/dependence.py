"""Do graphs of the same group differ by more than independent edges allow?"""

from collections.abc import Hashable, Iterable

import numpy as np

from .._types import Seed
from .combine import combine
from .components import BATCH, NAMES, Pooled
from .design import check_design
from .edge_null import group_counts, within_groups
from .inputs import Graphs, check_graphs
from .result import DependenceResult

_BATCHES = 7  # the data and 223 shuffles: enough to reach the 1% level


def dependence_test(
    first: Graphs, second: Graphs, *, nodes: Iterable[Hashable] | None = None, rng: Seed = None
) -> DependenceResult:
    """Test whether each group could be a sample of graphs with independent edges.

    The statistics are the count, degree, structure and spectral components of
    :func:`two_sample_test`, applied to each graph less its group's mean. They are compared with
    up to 223 shuffles of each pair's edges within its group, so the test is valid whether or not
    the groups differ. At least one group needs two graphs.

    Parameters
    ----------
    first, second, nodes, rng
        As for :func:`two_sample_test`. The graphs must be unweighted.

    Returns
    -------
    DependenceResult
    """
    sample = check_graphs(first, second, nodes=nodes, binary_for="dependence_test")
    if sample.m1 == sample.m2 == 1:
        raise ValueError("Dependence cannot be checked with one graph in each group.")
    pooled = Pooled(sample, check_design(sample.m1, sample.m2))
    return diagnose(pooled, np.random.default_rng(rng))


def diagnose(pooled: Pooled, rng: np.random.Generator) -> DependenceResult:
    """The test of :func:`dependence_test`, on checked input."""
    x, y = (np.repeat(count[:, None], BATCH, axis=1) for count in group_counts(pooled))
    statistics = within_groups(pooled, x, y, rng, observed=True, spectral=True)
    for _ in range(_BATCHES - 1):
        if combine(statistics)[1][0] > 0.15:
            break  # Far from significant. Stopping on a large p-value keeps it valid.
        more = within_groups(pooled, x, y, rng, observed=False, spectral=True)
        statistics = np.hstack([statistics, more])
    dispersion = {
        name: float(row[0] / row[1:].mean()) if row[1:].mean() > 1e-6 else 1.0
        for name, row in zip(NAMES, statistics, strict=False)
    }
    return DependenceResult(float(combine(statistics)[1][0]), dispersion)
