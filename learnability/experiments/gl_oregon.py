"""Ghoshdastidar and von Luxburg's Table 5 and Figures 6 and 7: the Oregon router graphs."""

import math
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from scipy import sparse

from .. import datasets
from .._types import Array
from ..graphs import asymp_normal, blockwise, published, two_sample_test
from ..graphs.inputs import Sample, check_graphs
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import ALPHA, Claim, Claims, rate, select
from .gl_shared import PAPER, SLIDES, TOLERANCE, default_test, tw_evidence, tw_threshold
from .tables import read_table

SOURCES = ("Oregon-1", "Oregon-2")

#: The paper's Table 5: -ln p between weeks, above the diagonal.
OREGON_TABLE = (
    (13.7, 25.0, 36.4, 59.6, 77.4, 96.8, 106.2, 135.0),
    (6.5, 15.2, 31.0, 45.7, 61.1, 69.7, 93.4),
    (6.0, 17.9, 29.6, 42.5, 50.2, 71.4),
    (8.5, 17.2, 27.6, 34.9, 54.7),
    (5.3, 12.8, 22.6, 45.7),
    (4.8, 13.0, 31.2),
    (4.7, 18.3),
    (5.6,),
)

oregon = cache(datasets.oregon)


@cache
def oregon_sample() -> Sample:
    """All 18 graphs, week by week: week w has graphs 2w and 2w + 1."""
    graphs = [graph for week in oregon().graphs for graph in week]
    return check_graphs(graphs[:1], graphs[1:])


@cache
def shared_edges() -> Array:
    """How many edges each two of the 18 graphs share."""
    return published.gram_matrix(oregon_sample())


def table5(rng: Rng, *, weeks: int) -> Rows:
    """Asymp-Normal between every two weeks, and with the second week's graphs in the other order.

    Both statistics follow from the numbers of shared edges.
    """
    graphs = oregon().graphs
    for i, j in product(range(weeks), repeat=2):
        measures: dict[str, float] = {}
        for order, step in ("", 1), (", reversed", -1):
            result = asymp_normal(graphs[i], graphs[j][::step])
            measures |= {
                f"statistic{order}": result.statistic,
                f"-ln p{order}": 0 - result.log_pvalue,
            }
        for a, b in (0, 0), (0, 1), (1, 1):
            measures[f"shared {a + 1}-{b + 1}"] = shared_edges()[2 * i + a, 2 * j + b]
        yield from labelled("measure", measures, week=i + 1, other=j + 1)


def table5_default(rng: Rng, *, comparison: str) -> Rows:
    """The default test: week against week, and early against late weeks."""
    weeks = oregon().graphs
    if comparison in SOURCES:  # its first four weeks against its last four
        series = [week[SOURCES.index(comparison)] for week in weeks]
        first, second = series[:4], series[-4:]
    else:
        first, second = (weeks[int(week) - 1] for week in comparison.split(" against "))
    result = two_sample_test(first, second, rng=rng)
    measures = {
        "p": result.pvalue,
        "smallest p": result.smallest_pvalue,
        "concludes": result.conclusive,
    }
    if result.dependence:
        measures |= {f"{name} dispersion": x for name, x in result.dependence.dispersion.items()}
    return labelled("measure", measures)


def symmetric(values: Array, i: Array, j: Array, n: int) -> sparse.csr_array:
    """The symmetric matrix with ``values`` at the pairs (i, j)."""
    return sparse.csr_array((np.tile(values, 2), (np.r_[i, j], np.r_[j, i])), shape=(n, n))


def planted_subgraph(rng: Rng, n: int, k: int, density: float) -> tuple[Array, Array]:
    """k random vertices, in order, and the upper triangle of a random graph on them."""
    return np.sort(rng.choice(n, k, replace=False)), np.triu(rng.random((k, k)) < density, 1)


def plant(graph: sparse.csr_array, vertices: Array, planted: Array) -> sparse.csr_array:
    """A copy of the graph in which the upper triangle ``planted`` replaces the vertices' edges."""
    a, b = np.triu_indices(len(vertices), 1)
    i, j = vertices[a], vertices[b]
    return graph + symmetric(planted[a, b] - graph[i, j], i, j, graph.shape[0])


def planted_statistics(vertices: Array, planted: Array) -> Array:
    """Each week's T against its copy with the upper triangle ``planted`` on the sorted vertices."""
    sample = oregon_sample()
    inside = np.flatnonzero(np.isin(sample.rows, vertices) & np.isin(sample.cols, vertices))
    old = sample.edges[:, inside].toarray()
    new = planted[tuple(np.searchsorted(vertices, [sample.rows[inside], sample.cols[inside]]))]
    # Only pairs among these vertices change. With a₁, a₂ their old edges and w the planted ones,
    # the sums in T have the terms (a₁ ∓ w)(a₂ ∓ w) there.
    both, mixed = (old[::2] * old[1::2]).sum(1), (old[::2] + old[1::2]) @ new
    square, elsewhere = np.sum(planted**2), np.diag(shared_edges(), 1)[::2] - both
    return (both - mixed + square) / np.sqrt(4 * elsewhere + both + mixed + square)


def figure6(rng: Rng, *, vary: str, k: int, density: float) -> Rows:
    """Asymp-Normal's -ln p for a planted subgraph, of two kinds on the same vertices.

    The authors' program plants uniform weights, at a density thinned by its sampler. The text
    describes plain edges.
    """
    vertices, edges = planted_subgraph(rng, oregon_sample().n, k, density)
    kept = rng.random((k, k)) < -np.expm1(-density) / density
    weights = edges * kept * rng.random((k, k))
    for planting, planted in {"weights": weights, "edges": edges * 1.0}.items():
        for week, T in enumerate(planted_statistics(vertices, planted), 1):
            yield {"planting": planting, "week": week, "value": -published.normal_log_pvalue(T)}


def figure6_default(rng: Rng, *, k: int, density: float) -> Rows:
    """The default test, with plain edges planted in week 1.

    The two graphs of a week are not replicates, so it should decline to conclude. The edge null,
    which assumes that they are, is run on Oregon-1 alone.
    """
    week = oregon().graphs[0]
    vertices, edges = planted_subgraph(rng, week[0].shape[0], k, density)
    copies = [plant(graph, vertices, edges * 1.0) for graph in week]
    yield {"measure": "default concludes", "value": default_test(week, copies, rng).conclusive}
    one = default_test(week[0], copies[0], rng, null="edge")
    yield {"measure": "edge null rejects", "value": one.pvalue <= ALPHA}


def toggled_pairs(rng: Rng, n: int, count: int) -> tuple[Array, Array]:
    """``count`` random pairs i < j, less the rare repeat or loop, as in the authors' program."""
    i, j = np.unique(np.sort(rng.integers(n, size=(count, 2))), axis=0).T
    return i[i < j], j[i < j]


def toggle(graph: sparse.csr_array, i: Array, j: Array) -> Array:
    """What toggling adds to each pair: 1 where there was no edge, and -1 where there was."""
    return 1 - 2 * graph[i, j] if len(i) else np.zeros(0)


def toggled(graph: sparse.csr_array, i: Array, j: Array) -> sparse.csr_array:
    """A copy of the graph with the pairs (i, j) toggled."""
    return graph + symmetric(toggle(graph, i, j), i, j, graph.shape[0])


@cache
def _block_sums(week: int, source: int) -> Array:
    return blockwise.block_sums(oregon().graphs[week][source], oregon().community)


def toggled_statistic(week: int, source: int, i: Array, j: Array, swap: Array) -> float:
    """T when the pairs (i, j) are toggled in the second copy, or in the first where ``swap``."""
    labels = oregon().community
    change, n = toggle(oregon().graphs[week][source], i, j), len(labels)
    sums = _block_sums(week, source)
    if swap.any():
        sums = sums + blockwise.block_sums(symmetric(change * swap, i, j, n), labels)
    difference = symmetric(np.where(swap, change, -change), i, j, n)
    return blockwise.tw_statistic(difference, sums, labels, TOLERANCE)


def figure7(rng: Rng, *, toggles: int, swapped: bool, weeks: int) -> Rows:
    """Asymp-TW's -ln p when pairs are toggled.

    With ``swapped``, a coin decides which of the two graphs gets each toggled pair's edge. That is
    what the null hypothesis says of such pairs, so a valid test rejects at most 5% of the time.
    """
    i, j = toggled_pairs(rng, len(oregon().community), toggles)
    swap = (rng.random(len(i)) < 0.5) & swapped
    for week, source in product(range(weeks), range(2)):
        T = toggled_statistic(week, source, i, j, swap)
        labels = {"week": week + 1, "source": SOURCES[source]}
        yield labels | {"measure": "-ln p", "value": tw_evidence(T)}
        if week == 0:
            yield labels | {"measure": "rejects", "value": tw_threshold() <= T}


def figure7_default(rng: Rng, *, toggles: int, swapped: bool) -> Rows:
    """The default test, under the edge null, on the first graph."""
    graph = oregon().graphs[0][0]
    i, j = toggled_pairs(rng, graph.shape[0], toggles)
    swap = (rng.random(len(i)) < 0.5) & swapped
    A, B = (toggled(graph, i[side], j[side]) for side in (swap, ~swap))
    yield {"method": "default", "value": default_test(A, B, rng, null="edge").pvalue <= ALPHA}


EXPERIMENTS = {
    "gl-oregon": Experiment(
        "Asymp-Normal between the Oregon weeks",
        table5,
        quick=grid(trials=1, weeks=[3]),
        published=grid(trials=1, weeks=[9]),
        needs_data=True,
    ),
    "gl-oregon-default": Experiment(
        "The default graph test on the Oregon graphs",
        table5_default,
        quick=grid(trials=1, comparison=["1 against 2"]),
        published=grid(trials=1, comparison=["1 against 2", "1 against 9", *SOURCES]),
        needs_data=True,
    ),
    "gl-fig6": Experiment(
        "Asymp-Normal on a subgraph planted in the Oregon graphs",
        figure6,
        quick=grid(trials=5, vary=["density"], k=[118], density=[0.2, 0.4]),
        published=grid(
            trials=100, vary=["density"], k=[118], density=[i / 40 for i in range(8, 17)]
        )
        + [
            {"vary": "size", "k": k, "density": 20 / k, "trials": 100}
            for k in (round(11.806 * i) for i in range(10, 21))
        ],
        needs_data=True,
    ),
    "gl-fig6-default": Experiment(
        "The default graph test on a subgraph planted in the Oregon graphs",
        figure6_default,
        quick=grid(trials=1, k=[118], density=[0.2]),
        published=grid(trials=10, k=[118], density=[0.2, 0.3, 0.4]),
        needs_data=True,
    ),
    "gl-fig7": Experiment(
        "Asymp-TW on the Oregon graphs with a few pairs toggled",
        figure7,
        quick=grid(trials=5, toggles=[25, 100], swapped=[False, True], weeks=[1]),
        published=grid(trials=100, toggles=range(0, 301, 25), swapped=[False], weeks=[9])
        + grid(trials=100, toggles=range(0, 301, 25), swapped=[True], weeks=[1]),
        needs_data=True,
    ),
    "gl-fig7-default": Experiment(
        "The default graph test on the Oregon graph with a few pairs toggled",
        figure7_default,
        quick=grid(trials=2, toggles=[25], swapped=[False, True]),
        published=grid(trials=40, toggles=[25, 100, 200, 300], swapped=[False])
        + grid(trials=150, toggles=[25, 100, 200, 300], swapped=[True]),
        needs_data=True,
    ),
}


def table5_claims(results: Path) -> Claims:
    table = read_table(results / "gl-oregon.csv")
    ours = table.query("measure == '-ln p' and week < other")
    gap = np.abs(ours["mean"] - np.concatenate(OREGON_TABLE)).max()
    yield Claim(
        f"{SLIDES}; {PAPER}, Table 5",
        "Asymp-Normal's -ln p between the Oregon weeks, which rises as they get further apart.",
        "36 values, from 4.7 to 135.0",
        f"from {ours['mean'].min():.1f} to {ours['mean'].max():.1f}; the largest gap is {gap:.2f}",
        gap <= 0.1,
        "All 36 must agree to 0.1. Nothing here is random.",
    )
    itself = table.query("measure == '-ln p, reversed' and week == other")["mean"].min()
    yield Claim(
        f"{SLIDES}; {PAPER}, Table 5",
        "Those values are p-values for a change between two weeks.",
        "every two weeks differ at the 5% level",
        f"each week against itself, in reverse order, has -ln p of at least {math.floor(itself)}",
        itself < -math.log(ALPHA),
        "A week must not differ from itself. Oregon-1 is a subgraph of Oregon-2, so the two are "
        "not replicates.",
    )
    default = read_table(results / "gl-oregon-default.csv")
    pvalue = select(default, measure="p", comparison=SOURCES)["mean"].max()
    yield Claim(
        SLIDES,
        "The Oregon networks change significantly over time.",
        "a conclusion",
        f"first four weeks against last four, within each source: p = {pvalue:.3f} (exact)",
        pvalue <= ALPHA,
        "Relabelling whole graphs must reject at 5% in both sources.",
    )


def perturbation_claims(results: Path) -> Claims:
    table = select(read_table(results / "gl-fig6.csv"), vary="density", density=[0.2, 0.4])
    for planting, cause in [
        ("weights", "This is what the authors' program plants."),
        ("edges", "The program plants uniform weights, which the test finds harder to see."),
    ]:
        # The weeks share their plantings, so averaging them does not shrink the error.
        ends = select(table, planting=planting).groupby("density")[["mean", "se"]].mean()
        yield Claim(
            f"{PAPER}, Figure 6",
            f"Asymp-Normal's -ln p for a subgraph of {planting} planted at density 0.2 and 0.4.",
            "about 1.8 and 4.4",
            " and ".join(f"{mean:.2f} ± {se:.2f}" for mean, se in ends.to_numpy()),
            np.allclose(ends["mean"], [1.8, 4.4], rtol=0, atol=0.2),
            f"Both must agree to 0.2, the accuracy of reading the plot. {cause}",
        )
    table = select(read_table(results / "gl-fig7.csv"), measure="rejects", source="Oregon-1")
    real, control = (rate(table, toggles=100, swapped=s) for s in (False, True))
    yield Claim(
        f"{PAPER}, Figure 7",
        "Asymp-TW's small p-values after toggling a few pairs are evidence of the change.",
        "plots only",
        f"with 100 toggles it rejects {real}, and {control} in a control where the null is true",
        control.below(real),
        "It must reject the change more often than the control, by three standard errors. The "
        "graphs are far too sparse for the Tracy-Widom limit.",
    )


JUDGES = [table5_claims, perturbation_claims]
