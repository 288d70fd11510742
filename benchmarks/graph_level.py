"""How often ``two_sample_test`` rejects a true null at the 5% level.

``kind`` says whether the edges are independent, dependent through random vertex effects of log-SD
``sigma``, or real. One graph a group is tested with ``null="edge"``; the method "edge null" forces
that null elsewhere, to show what the default guards against. With independent edges the test is
exact for any number of resamples, so few are used. One row downloads the Oregon graphs. About ten
minutes on one core.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import Any

import numpy as np

from learnability import datasets, graphs, simulate
from learnability._types import Array
from learnability.experiments.gl_oregon import oregon, toggled, toggled_pairs

from .harness import record

Groups = tuple[Any, Any]
Row = dict[str, Any]

#: Model, vertices, group sizes and trials: the nulls on which some published test fails.
INDEPENDENT = (
    [(name, 300, 1, 1, 2000) for name in simulate.GRAPH_NULLS]
    + [("paper", 100, 2, 2, 2000), ("paper", 100, 4, 4, 1000), ("paper", 100, 10, 10, 2000)]
    + [("dense", 100, 10, 10, 2000), ("paper", 100, 50, 50, 1000), ("paper", 100, 200, 200, 500)]
    + [("paper", 300, 2, 2, 1000), ("dense", 300, 2, 2, 500)]
    + [("paper", 300, 3, 3, 500), ("paper", 300, 2, 10, 1000)]
)
#: Sigma, group sizes and trials.
DEPENDENT = (
    [(sigma, 2, 2, 1500 if sigma == 0.1 else 300) for sigma in (0, 0.05, 0.1, 0.15, 0.2, 0.3)]
    + [(sigma, 4, 4, 500) for sigma in (0, 0.1, 0.3)]
    + [(0.1, 3, 3, 300), (0.1, 1, 2, 300)]
)


def level(samples: Iterable[Groups], resamples: int, null: str = "auto") -> Row:
    rng = np.random.default_rng(0)
    outcomes = []
    for first, second in samples:
        chosen = "edge" if len(first) == len(second) == 1 else null
        result = graphs.two_sample_test(first, second, null=chosen, n_resamples=resamples, rng=rng)
        outcomes.append([result.pvalue <= 0.05, bool(result.differing_vertices), result.conclusive])
    rate, names_a_vertex, conclusive = np.mean(outcomes, axis=0)
    return {
        "method": "learnability" if null == "auto" else "edge null",
        "m1": len(first),
        "m2": len(second),
        "level": rate,
        "se": math.sqrt(rate * (1 - rate) / len(outcomes)),
        "names_a_vertex": names_a_vertex,
        "conclusive": conclusive,
        "trials": len(outcomes),
        "resamples": resamples,
    }


def simulated(P: Array, sigma: float, m1: int, m2: int, trials: int, seed: int) -> Iterator[Groups]:
    rng = np.random.default_rng([1, seed])
    for _ in range(trials):
        if sigma:
            pooled = simulate.dependent_edges(P, m1 + m2, sigma=sigma, rng=rng)
        else:
            pooled = simulate.independent_edges(P, m1 + m2, rng=rng)
        yield pooled[:m1], pooled[m1:]


def toggled_oregon(trials: int) -> Iterator[Groups]:
    """Two copies of a graph; each of 100 random pairs is toggled in one, chosen by a coin."""
    rng, graph = np.random.default_rng(2), oregon().graphs[0][0]
    for _ in range(trials):
        i, j = toggled_pairs(rng, graph.shape[0], 100)
        coin = rng.random(len(i)) < 0.5
        yield [toggled(graph, i[coin], j[coin])], [toggled(graph, i[~coin], j[~coin])]


def within_strains(edges: str, m: int) -> Iterator[Groups]:
    """Mice of one strain: all 35 splits into four and four, or 15 random smaller samples."""
    mice, rng = datasets.mouse_connectomes(edges=edges), np.random.default_rng(3)
    for strain in np.unique(mice.genotype):
        own = mice.graphs[mice.genotype == strain]
        if m == 4:
            for half in islice(combinations(range(8), 4), 35):
                yield own[list(half)], np.delete(own, half, axis=0)
        else:
            for _ in range(15):
                yield tuple(own[rng.choice(8, (2, m), replace=False)])


def rows() -> Iterator[Row]:
    P = simulate.two_blocks(100, density=2)
    for seed, (sigma, m1, m2, trials) in enumerate(DEPENDENT, start=len(INDEPENDENT)):
        labels = {"kind": "dependent", "model": "vertex effects", "n": 100, "sigma": sigma}
        yield labels | level(simulated(P, sigma, m1, m2, trials, seed), 199)
        if m1 == m2 == 2:
            yield labels | level(simulated(P, sigma, m1, m2, 200, seed), 199, "edge")
    for edges in ("all", "strongest"):
        for m in (2, 4):
            labels = {"kind": "real", "model": f"mice of one strain, {edges} edges", "n": 332}
            yield labels | level(within_strains(edges, m), 199)
    for seed, (name, n, m1, m2, trials) in enumerate(INDEPENDENT):
        samples = simulated(simulate.graph_null(name, n=n), 0, m1, m2, trials, seed)
        resamples = 39 if m1 == 4 else 19  # four against four has 35 splits
        yield {"kind": "independent", "model": name, "n": n} | level(samples, resamples)
    labels = {"kind": "independent", "model": "Oregon, 100 toggles", "n": 11806}
    yield labels | level(toggled_oregon(2000), 19)


def main() -> None:
    table = []
    for row in rows():
        print(row, flush=True)
        table.append(row)
    record("graph_level", table)


if __name__ == "__main__":
    main()
