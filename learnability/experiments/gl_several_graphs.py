"""Ghoshdastidar and von Luxburg's Figures 1, 3 and 4: two or more graphs a group."""

import math
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.stats import binom

from .._types import Array
from ..bounds import success_cap
from ..graphs import bootstrap, minimax, published, spectra
from . import gl_shared as gl
from .catalogue import Experiment, Rng, Rows, grid
from .claims import ALPHA, Claim, Claims, rate, select
from .gl_shared import ALTERNATIVE, EPSILONS, NULL, PAPER, SIZES, SLIDES
from .tables import read_table

#: Asymp-Normal's power at (n, m), read from the paper's Figure 1.
FIGURE_1 = {(500, 2): 0.22, (1000, 2): 0.74, (500, 4): 0.74}


def pair_counts(n: int) -> tuple[int, int]:
    """How many vertex pairs lie within a block, and how many between the blocks."""
    between = (n // 2) * (n - n // 2)
    return n * (n - 1) // 2 - between, between


def draw_gram(rng: Rng, n: int, m: int, P: Array, Q: Array) -> Array:
    """The shared-edge counts of m graphs from each model, drawn as bits, 64 pairs to a word."""
    within, between = pair_counts(n)
    bits = np.block(
        [[_bits(rng, p[0, 0], m, within), _bits(rng, p[0, 1], m, between)] for p in (P, Q)]
    )
    return np.array([np.bitwise_count(bits & row).sum(axis=1, dtype=int) for row in bits])


def _bits(rng: Rng, p: float, rows: int, count: int) -> Array:
    # OR with fair bits takes a probability q to (1 + q)/2 and AND takes it to q/2, so twenty
    # rounds spell out p in binary, last digit first, to within one in two million.
    words = np.zeros((rows, count // 64 + 1), dtype=np.uint64)
    for digit in reversed(f"{round(p * 2**20):020b}"):
        combine = np.bitwise_or if digit == "1" else np.bitwise_and
        combine(words, rng.bit_generator.random_raw(words.shape), out=words)
    words[:, -1] &= np.uint64(2 ** (count % 64) - 1)
    return words


def spectral_rejects(first: Array, second: Array, rng: Rng) -> bool:
    """Boot-Spectral's decision for equal groups, stopping once ten shuffles have reached T."""
    pooled = np.concatenate([first, second])
    total = sum(pooled)
    observed, *shuffled = bootstrap.splits(
        bootstrap.shuffles(len(first), len(second), 200, rng), len(pooled)
    )

    @cache
    def norm(split: tuple[int, ...]) -> float:
        # The statistic's denominator is the same for every split. Three digits are enough here:
        # a permutation test is valid for any statistic that treats all splits alike.
        half = sum(graph for graph, sign in zip(pooled, split, strict=True) if sign > 0)
        return spectra.spectral_norm(np.float32(2 * half - total), 1e-2)

    reached = shuffled.count(observed)
    for split in shuffled:
        if (reached + 0.5) / 200 > ALPHA:
            break
        reached += split != observed and norm(split) >= norm(observed)
    return (reached + 0.5) / 200 <= ALPHA


def several_graphs(
    rng: Rng,
    *,
    tests: tuple[str, ...],
    n: int,
    m: int,
    epsilon: float,
    density: float = 1,
    sampler: str = "authors",
) -> Rows:
    """The tests of Figures 1 and 4; ``tests`` holds "frobenius", "spectral" or both."""
    P, Q = gl.models(epsilon, density, sampler)
    if "frobenius" in tests:  # These two see the graphs only through their Gram matrix.
        gram = draw_gram(rng, n, m, P, Q)
        T = published.frobenius_statistic(gram, bootstrap.shuffles(m, m, 200, rng))
        yield {"method": "Asymp-Normal", "value": gl.normal_rejects(T[0])}
        yield {
            "method": "Boot-Frobenius",
            "value": bootstrap.resampled_pvalue(T[0], T[1:]) <= ALPHA,
        }
    if "spectral" in tests:
        first, second = gl.draw_groups(rng, n, m, P, Q)
        yield {"method": "Boot-Spectral", "value": spectral_rejects(first, second, rng)}


@cache
def _binomial(h: int, p: float) -> Array:
    return binom.pmf(np.arange(h + 1), h, p)


def draw_counts(rng: Rng, n: int, h: int, P: Array) -> Array:
    """For each pair, how many of h graphs join it: a multinomial histogram, in random order."""
    histograms = (
        rng.multinomial(k, _binomial(h, p)) for k, p in zip(pair_counts(n), P[0], strict=True)
    )
    return np.concatenate([rng.permutation(np.repeat(np.arange(h + 1.0), c)) for c in histograms])


def many_graphs(rng: Rng, *, n: int, m: int, epsilon: float) -> Rows:
    """Figure 3. Both tests see only the sums of the four half-groups, so m must be even."""
    P, Q = gl.models(epsilon)
    halves = np.array([draw_counts(rng, n, m // 2, model) for model in (P, P, Q, Q)])
    chi2 = published.chi2_statistic(halves[0] + halves[1], halves[2] + halves[3], m, m)
    log_pvalue = published.chi2_log_sf(chi2, halves.shape[1])
    yield {"method": "Asymp-Chi2", "value": bool(log_pvalue <= np.log(ALPHA))}
    T = published.frobenius_statistic(halves @ halves.T, np.arange(4))
    yield {"method": "Asymp-Normal", "value": gl.normal_rejects(float(T))}


FROBENIUS, SPECTRAL, BOTH = [("frobenius",)], [("spectral",)], [("frobenius", "spectral")]
fig1 = partial(grid, n=SIZES, m=[2, 4], epsilon=EPSILONS, sampler=["authors"])
fig4 = partial(grid, n=[500], m=[2, 4, 6, 8, 10], density=gl.DENSITIES, epsilon=EPSILONS)
fewer = partial(grid, m=[2, 4], epsilon=EPSILONS)

# The paper has 1,000 runs everywhere, which Boot-Spectral and the default test are too slow for.
EXPERIMENTS = {
    "gl-fig1": Experiment(
        "Graph tests with two and four graphs a group",
        several_graphs,
        quick=fig1(trials=20, n=[100, 200], tests=BOTH),
        published=fig1(trials=1000, tests=FROBENIUS)
        + fig1(trials=200, tests=SPECTRAL)
        # Four points again, to show what the authors' sampler changes.
        + fig1(trials=1000, n=[500, 1000], epsilon=[0.04], sampler=["nominal"], tests=FROBENIUS),
    ),
    "gl-fig1-default": Experiment(
        "The default graph test with two and four graphs a group",
        gl.default_trial,
        quick=fewer(trials=5, n=[100]),
        published=fewer(trials=100, n=SIZES[:3]) + fewer(trials=20, n=[500]),
    ),
    "gl-fig3": Experiment(
        "The chi-squared test and Asymp-Normal with many graphs a group",
        many_graphs,
        quick=grid(trials=100, n=[50, 100], m=[10, 50, 200], epsilon=EPSILONS),
        published=grid(
            trials=1000, n=[50, 100, 150, 200], m=[10, 20, 50, 100, 200], epsilon=EPSILONS
        ),
    ),
    "gl-fig3-default": Experiment(
        "The default graph test with many graphs a group",
        gl.default_trial,
        quick=fewer(trials=5, n=[50], m=[10]),
        published=fewer(trials=40, n=[50], m=[10, 50, 200])
        + fewer(trials=20, n=[100, 200], m=[10, 50]),
    ),
    "gl-fig4": Experiment(
        "Graph tests as density and group size vary",
        several_graphs,
        quick=fig4(trials=10, n=[100], m=[2, 6], density=[0.25, 4], tests=BOTH),
        published=fig4(trials=1000, tests=FROBENIUS)
        + fig4(trials=60, epsilon=[0.0], tests=SPECTRAL)
        + fig4(trials=25, epsilon=[0.04], tests=SPECTRAL),
    ),
    "gl-fig4-default": Experiment(
        "The default graph test as density and group size vary",
        gl.default_trial,
        quick=fig4(trials=5, n=[100], m=[4], density=[0.25, 1, 4]),
        published=fig4(trials=10, m=[2, 4, 10], density=[0.25, 1, 4]),
    ),
}


def chi2_claims(results: Path) -> Claims:
    table = select(read_table(results / "gl-fig3.csv"), method="Asymp-Chi2", n=200)
    level = {m: rate(table, epsilon=NULL, m=m) for m in (50, 200)}
    power = {m: rate(table, epsilon=ALTERNATIVE, m=m) for m in (10, 200)}
    yield Claim(
        f"{SLIDES}; {PAPER}, Figure 3",
        "The chi-squared test is unreliable with few graphs, and becomes accurate with many.",
        "no figure given",
        f"at n = 200, level {level[50]} with 50 graphs a group and {level[200]} with 200; "
        f"power {power[10]} with 10 and {power[200]} with 200",
        level[50].excess > 3 and level[200].below(level[50]) and power[10].below(power[200]),
        "The level must be too high at m = 50, and level and power must improve with m, each by "
        "three standard errors. Even 200 graphs do not bring the level down to 0.05.",
    )


def normal_claims(results: Path) -> Claims:
    table = select(read_table(results / "gl-fig1.csv"), method="Asymp-Normal")
    power = partial(rate, table, epsilon=ALTERNATIVE, sampler="authors")
    level, small, large = rate(table, epsilon=NULL, m=2), power(n=100, m=2), power(n=1000, m=2)
    yield Claim(
        f"{SLIDES}; {PAPER}, Figure 1",
        "With two graphs a group, the normal test keeps its level and gains power as n grows.",
        "high accuracy; no figure given",
        f"level {level}; power {small} at n = 100 and {large} at n = 1,000",
        level.excess <= 3 and small.below(large),
        "The level must be at most three standard errors above 0.05, and the power must rise by "
        "more than three. The edges here are independent, as the test assumes.",
    )
    thinned = "With 1 - exp(-p) for each probability p."
    stated = (
        "The authors' sampler, MATLAB's sprand, gives fewer edges than asked for, about "
        "1 - exp(-p) in place of p, so the paper understates its own test."
    )
    for sampler, model, cause in [
        ("authors", "as the authors' program samples it", thinned),
        ("nominal", "with its stated edge probabilities", stated),
    ]:
        ours = {(n, m): power(n=n, m=m, sampler=sampler) for n, m in FIGURE_1}
        yield Claim(
            f"{PAPER}, Figure 1",
            f"Asymp-Normal's power at (n, m) = (500, 2), (1000, 2), (500, 4) in the model {model}.",
            ", ".join(map(str, FIGURE_1.values())),
            ", ".join(map(str, ours.values())),
            all(ours[point].matches(value, value) for point, value in FIGURE_1.items()),
            f"Each must be within three standard errors of the difference. {cause}",
        )
    wide, tall = power(n=1000, m=2), power(n=500, m=4)
    yield Claim(
        SLIDES,
        "From two graphs a group, the separation that the normal test needs scales as √(n/m).",
        "a rate, with no constant",
        f"power {wide} at (n, m) = (1000, 2) and {tall} at (500, 4)",
        not wide.below(tall) and not tall.below(wide),
        "These two settings have the same ratio of Frobenius distance to √(n/m), so their powers "
        "must agree within three standard errors.",
    )
    dense = rate(
        read_table(results / "gl-fig4.csv"), method="Asymp-Normal", epsilon=NULL, density=4
    )
    yield Claim(
        SLIDES,
        "Under the null, the statistic for two graphs a group tends to a standard normal variable.",
        "a limit, which implies level 0.05",
        f"level {dense} at n = 500 and density 4",
        abs(dense.excess) <= 3,
        "The level must be within three standard errors of 0.05. The limit's variance is below 1 "
        "unless the graphs are sparse, so the test errs on the safe side.",
    )


def minimax_claims(results: Path) -> Claims:
    """The limits of any test. They are exact, and need no table."""
    n = 1000
    cap = max(
        success_cap(minimax.vertex_signs_chi2(n, m, 0.5, 0.25 * math.sqrt(n / m) / (n - 1)))
        for m in (1, 2, 4, 10)
    )
    yield Claim(
        SLIDES,
        "No test detects a separation much below √(n/m).",
        "a rate, with no constant",
        f"at spectral distance √(n/m)/4, n = 1,000 and m = 1, 2, 4, 10, no test is right more "
        f"than {cap:.3f} of the time (exact)",
        cap < 2 / 3,
        "The cap from the exact chi-squared must be below 2/3.",
    )
    cap = success_cap(minimax.pair_signs_chi2(n, 1, 0.5, 0.25))
    yield Claim(
        SLIDES,
        "Separation well above √(n/m) is detectable for every m ≥ 1, read in the Frobenius norm.",
        "every m ≥ 1",
        f"at m = 1, n = 1,000 and distance about n/4, no test is right more than {cap:.3f} of the "
        "time (exact)",
        cap >= 2 / 3,
        "The cap must allow success 2/3. The slides do not name the norm. The statement holds for "
        "the spectral norm, and for the Frobenius norm from m = 2.",
    )
    m, p, epsilon = 2, 0.5, 0.008
    cap = success_cap(minimax.pair_signs_chi2(n, m, p, epsilon))
    one_pair = math.sqrt(p * (p + epsilon)) + math.sqrt((1 - p) * (1 - p - epsilon))
    affinity = one_pair ** math.comb(n, 2)
    yield Claim(
        SLIDES,
        "With far fewer graphs than vertices, no test is accurate in total variation distance.",
        "m ≪ n",
        f"at n = 1,000 and m = 2, models at total variation above {1 - affinity - 5e-4:.3f} allow "
        f"success at most {cap:.3f} (exact)",
        affinity < 0.01 and cap < 2 / 3,
        "The distance must be above 0.99, by the Hellinger bound, and the cap below 2/3.",
    )


JUDGES = [chi2_claims, normal_claims, minimax_claims]
