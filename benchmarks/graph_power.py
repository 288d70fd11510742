"""The change ε that each graph test detects with 80% power at the 5% level.

Each figure is a probit fit to adaptive trials on one of ``simulate.GRAPH_ALTERNATIVES``; it is
infinite if the test mostly misses the largest ε that is tried, and extrapolated if it is finite but
larger than that. ``ratio`` is a method's separation divided by ours. Ours is the default with 199
resamples (``null="edge"`` at m = 1).

No published test for one graph a group holds its level, so each is given an oracle's threshold:
the 95% point of its statistic, at rank 2, over 1,000 draws from the true null. Boot-Spectral gets
one too at m = 10, in place of its 200 slow shuffles. Asymp-Chi2 is left out because it does not
hold its level at these sizes. About twelve minutes on one core.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import product

import numpy as np
from scipy import optimize, sparse, special

from learnability import graphs, simulate
from learnability._types import Array
from learnability.experiments.claims import ALPHA
from learnability.experiments.gl_several_graphs import spectral_rejects
from learnability.experiments.gl_shared import TOLERANCE, clustered_tw
from learnability.graphs import low_rank, spectra

from .harness import record

Test = Callable[[Array, Array, np.random.Generator], bool]

#: The largest ε of each alternative, and the trials for each figure. Close contests get more.
ALTERNATIVES = {
    "paper": (0.2, 120),
    "balanced": (0.05, 120),
    "sparse": (1.6, 120),
    "hidden": (0.05, 400),
    "diffuse": (0.05, 400),
}


def default(first: Array, second: Array, rng: np.random.Generator) -> bool:
    null = "edge" if len(first) == 1 else "auto"
    result = graphs.two_sample_test(first, second, null=null, n_resamples=199, rng=rng)
    return result.pvalue <= ALPHA


def statistic(method: str, first: Array, second: Array, rng: np.random.Generator) -> float:
    A, B = (sparse.csr_array(sum(group), dtype=float) for group in (first, second))
    if method == "Boot-Spectral":
        return spectra.spectral_norm(A - B, TOLERANCE) / math.sqrt((A + B).sum(axis=1).max())
    if method == "Asymp-TW":
        return clustered_tw(A, B, 2, rng)
    distance = low_rank.ase_statistic if method == "Boot-ASE" else low_rank.epa_statistic
    return distance(*(low_rank.fit(graph, 2, rng, TOLERANCE) for graph in (A, B)))


@cache
def with_oracle(method: str, model: str, m: int) -> Test:
    rng = np.random.default_rng(0)
    P, _ = simulate.graph_alternative(model, 0)
    draw = partial(simulate.independent_edges, P, m, rng=rng)
    values = [statistic(method, draw(), draw(), rng) for _ in range(1000)]
    threshold = np.quantile(values, 1 - ALPHA)
    return lambda a, b, rng: bool(statistic(method, a, b, rng) > threshold)


def published_tests(alternative: str, m: int) -> dict[str, Test]:
    model = "sparse" if alternative == "sparse" else "paper"  # the others share one null
    if m == 1:
        names = "Asymp-TW", "Boot-ASE", "Boot-EPA"
        return {f"{name}, oracle": with_oracle(name, model, m) for name in names}
    tests: dict[str, Test] = {
        "Asymp-Normal": lambda a, b, rng: graphs.asymp_normal(a, b).pvalue <= ALPHA,
        "Boot-Frobenius": lambda a, b, rng: graphs.boot_frobenius(a, b, rng=rng).pvalue <= ALPHA,
    }
    if m < 10:
        return tests | {"Boot-Spectral": spectral_rejects}
    return tests | {"Boot-Spectral, oracle": with_oracle("Boot-Spectral", model, m)}


def separation(test: Test, alternative: str, m: int, rng: np.random.Generator) -> dict[str, float]:
    """Walk ε down after a rejection and four times as far up after a miss, then fit the trials."""
    largest, trials = ALTERNATIVES[alternative]

    def rejects(epsilon: float) -> bool:
        P, Q = simulate.graph_alternative(alternative, epsilon, rng=rng)
        first, second = (simulate.independent_edges(R, m, rng=rng) for R in (P, Q))
        return test(first, second, rng)

    if sum(rejects(largest) for _ in range(20)) < 10:
        return {"separation": math.inf, "se": math.nan, "trials": 20}
    centre = largest
    for step in (0.3, 0.3, 0.1, 0.1):  # a coarse approach, which the fit leaves out
        while rejects(centre):
            centre *= math.exp(-step)
        centre = min(centre * math.exp(step), largest)
    tried, outcomes = [], []
    for _ in range(trials):
        tried.append(min(centre * math.exp(rng.uniform(-0.15, 0.15)), largest))
        outcomes.append(rejects(tried[-1]))
        centre = min(centre * math.exp(-0.01 if outcomes[-1] else 0.04), largest)
    estimate, error = probit_fit(np.log(tried), np.array(outcomes))
    return {"separation": math.exp(estimate), "se": math.exp(estimate) * error, "trials": trials}


def probit_fit(x: Array, outcomes: Array) -> tuple[float, float]:
    """The x at which a fitted probit curve reaches 80%, and its standard error."""

    def index(theta: Array) -> Array:
        return special.ndtri(0.8) + np.exp(theta[1]) * (x - theta[0])

    def loss(theta: Array) -> float:
        return -special.log_ndtr(np.where(outcomes, 1, -1) * index(theta)).sum()

    # Bounds keep the fit finite when the outcomes separate. A z-test's slope in ln ε is 2.8.
    bounds = [(None, None), (math.log(2), math.log(30))]
    theta = optimize.minimize(loss, [x.mean(), 1.5], bounds=bounds).x
    z = index(theta)
    weights = np.exp(-(z**2) - special.log_ndtr(z) - special.log_ndtr(-z)) / (2 * np.pi)
    gradient = np.exp(theta[1]) * np.array([-np.ones_like(x), x - theta[0]])
    return float(theta[0]), math.sqrt(np.linalg.inv(gradient * weights @ gradient.T)[0, 0])


def main() -> None:
    rows = []
    for (i, alternative), m in product(enumerate(ALTERNATIVES), (1, 2, 4, 10)):
        tests = {"learnability": default} | published_tests(alternative, m)
        found = {
            method: separation(test, alternative, m, np.random.default_rng([i, m, j]))
            for j, (method, test) in enumerate(tests.items())
        }
        for method, row in found.items():
            ratio = row["separation"] / found["learnability"]["separation"]
            cell = {"alternative": alternative, "m": m, "method": method}
            rows.append(cell | row | {"ratio": ratio})
            print(rows[-1], flush=True)
    record("graph_power", rows)


if __name__ == "__main__":
    main()
