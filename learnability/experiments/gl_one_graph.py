"""Ghoshdastidar and von Luxburg's Figures 2 and 5: one graph a group."""

from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ..graphs import low_rank, spectra
from ..simulate import sparse_block_graph
from . import gl_shared as gl
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import ALPHA, Claim, Claims, rate
from .gl_shared import ALTERNATIVE, EPSILONS, NULL, PAPER, SIZES, SLIDES, TOLERANCE
from .tables import read_table


def transposed_ase(a: low_rank.Fit, b: low_rank.Fit) -> float:
    """Boot-ASE's statistic as the authors' program has it, with the rotation transposed."""
    u, _, vt = np.linalg.svd(a.X.T @ b.X)
    return float(np.linalg.norm(a.X - b.X @ (u @ vt)))


LOW_RANK = {
    "Boot-ASE": low_rank.ase_statistic,
    "Boot-ASE, transposed": transposed_ase,
    "Boot-EPA": low_rank.epa_statistic,
}


def low_rank_decisions(
    A: spectra.Matrix, B: spectra.Matrix, rank: int, resamples: int, rng: Rng
) -> Rows:
    """The three low-rank tests on shared draws, stopping once none of them can reject."""
    fits = [low_rank.fit(graph, rank, rng, TOLERANCE) for graph in (A, B)]
    observed = np.array([statistic(*fits) for statistic in LOW_RANK.values()])
    rejects = np.ones(len(LOW_RANK), dtype=bool)
    for model in fits:
        reached = np.zeros(len(LOW_RANK))
        for pair in islice(low_rank.refitted_pairs(model, rng, TOLERANCE), resamples):
            reached += [statistic(*pair) for statistic in LOW_RANK.values()] >= observed
            rejects &= (reached + 0.5) / resamples <= ALPHA
            if not rejects.any():
                break
    return labelled("method", dict(zip(LOW_RANK, rejects, strict=True)))


def one_graph(
    rng: Rng, *, n: int, rank: int, epsilon: float, density: float = 1, resamples: int = 0
) -> Rows:
    """The low-rank bootstraps, or Asymp-TW if there are no ``resamples``."""
    block = 2 * np.arange(n) // n
    A, B = (sparse_block_graph(block, P, rng=rng) for P in gl.models(epsilon, density))
    if resamples:
        yield from low_rank_decisions(A, B, rank, resamples, rng)
    else:
        yield {"method": "Asymp-TW", "value": gl.clustered_tw(A, B, rank, rng) >= gl.tw_threshold()}


fig2 = partial(grid, n=SIZES, rank=[2, 4], epsilon=EPSILONS, resamples=[0])
fig5 = partial(grid, rank=[2], density=gl.DENSITIES, epsilon=EPSILONS, resamples=[0])
fig2_default = partial(grid, m=[1], epsilon=EPSILONS)
fig5_default = partial(grid, m=[1], density=gl.DENSITIES, epsilon=EPSILONS)

# The paper has 1,000 runs everywhere, and 200 resamples.
EXPERIMENTS = {
    "gl-fig2": Experiment(
        "Graph tests with one graph a group",
        one_graph,
        quick=fig2(trials=5, n=[100], resamples=[0, 20]),
        published=fig2(trials=1000)
        + fig2(trials=20, resamples=[20])
        + fig2(trials=20, n=[300], epsilon=[0.0], resamples=[200]),
    ),
    "gl-fig2-default": Experiment(
        "The default graph test with one graph a group",
        gl.default_trial,
        quick=fig2_default(trials=5, n=[100]),
        published=fig2_default(trials=100, n=SIZES[:3]) + fig2_default(trials=20, n=[500, 1000]),
    ),
    "gl-fig5": Experiment(
        "Graph tests with one graph a group, as the density varies",
        one_graph,
        quick=fig5(trials=5, n=[100], density=[0.25, 4], resamples=[0, 20]),
        published=fig5(trials=1000, n=SIZES[:3])
        + fig5(trials=100, n=SIZES[3:])
        + fig5(trials=15, n=[100, 300, 500], resamples=[20]),
    ),
    "gl-fig5-default": Experiment(
        "The default graph test with one graph a group, as the density varies",
        gl.default_trial,
        quick=fig5_default(trials=5, n=[100]),
        published=fig5_default(trials=50, n=[100, 200, 300]),
    ),
}


def one_graph_claims(results: Path) -> Claims:
    figure2, figure5 = (read_table(results / f"gl-fig{k}.csv") for k in (2, 5))
    large = partial(rate, method="Asymp-TW", n=range(700, 1001))
    edge = "The limit needs a mean degree well above n^(2/3); below it the spectrum's edge moves."
    for graphs, density, cause in [
        ("dense graphs (density 2 and 4)", [2, 4], "The model has exactly two blocks."),
        ("sparse graphs (density 1/4)", [0.25], edge),
    ]:
        level, power = (large(figure5, density=density, epsilon=e) for e in (NULL, ALTERNATIVE))
        yield Claim(
            f"{SLIDES}; {PAPER}, Figure 5",
            f"With one graph a group, the Tracy-Widom test is accurate for large n: on {graphs}.",
            "high accuracy; no figure given",
            f"level {level} and power {power}, for n from 700 to 1,000",
            level.excess <= 3 and power.mean > 0.9,
            "The level must be at most three standard errors above 0.05, and the power above 0.9. "
            + cause,
        )
    level = large(figure2, rank=2, epsilon=NULL)
    yield Claim(
        f"{SLIDES}; {PAPER}, Figure 2",
        "The Tracy-Widom test keeps its level for large n in the paper's main model (density 1).",
        "high accuracy; no figure given",
        f"level {level}, for n from 700 to 1,000",
        level.excess <= 3,
        "The level must be at most three standard errors above 0.05. At these sizes the mean "
        "degree is still below n^(2/3).",
    )
    tw, ase, epa = (
        [rate(figure2, method=method, rank=rank, epsilon=NULL) for rank in (2, 4)]
        for method in ("Asymp-TW", "Boot-ASE, transposed", "Boot-EPA")
    )
    yield Claim(
        f"{PAPER}, abstract and Figure 2",
        "The asymptotic tests are in some cases more reliable than the bootstrap tests.",
        "no figure given",
        f"levels at ranks 2 and 4, over all n: Asymp-TW {tw[0]} and {tw[1]}; the authors' Boot-ASE "
        f"{ase[0]} and {ase[1]}; Boot-EPA {epa[0]} and {epa[1]}",
        all(tw[0].below(other[0]) or tw[1].below(other[1]) for other in (ase, epa)),
        "Each bootstrap's level must exceed Asymp-TW's by three standard errors at some rank. "
        "Most of our bootstrap runs have fewer resamples than the paper's 200.",
    )
    hidden = " The program transposes the best rotation, which hides the bootstrap's bias."
    for method, version, cause in [
        ("Boot-ASE, transposed", "as the authors' program computes it", ""),
        ("Boot-ASE", "as it is defined", hidden),
    ]:
        level = rate(figure2, method=method, rank=4, resamples=200)
        yield Claim(
            f"{PAPER}, Figure 2",
            f"At rank 4, Boot-ASE, {version}, seldom rejects a true null.",
            "about 0",
            f"level {level} at n = 300",
            level.excess <= 3,
            f"The level must be at most three standard errors above 0.05.{cause}",
        )
    yield Claim(
        f"{PAPER}, Figures 2 to 5 and 7",
        "The curves, point by point.",
        "plots only",
        "all are redrawn in Chapters 10, 11, 12 and 15, some with fewer runs or sizes",
        None,
        "We have no numerical values for these curves, so we judge only the statements about them.",
    )


JUDGES = [one_graph_claims]
