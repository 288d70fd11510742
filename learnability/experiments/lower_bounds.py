"""Kong and Valiant's lower bounds: the best test, and the paper's, on the hard instances."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit

from .. import bounds
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import Claim, Claims, find, shown
from .tables import read_table

SIGNAL = 0.99

#: A data set's ln L, and whether each test says "signal".
Round = tuple[float, dict[str, bool]]


def score(play: Callable[..., Round], rng: Rng, **setting: object) -> Rows:
    """Each test's success on one data set from each hypothesis, scored in two ways.

    "counted" is the share of right answers. "posterior" is the probability, given the data, that
    the answer is right: it has the same mean and a fraction of the variance, but trusts L.
    """
    rounds = {planted: play(rng, planted, **setting) for planted in (False, True)}
    for method in rounds[False][1]:
        counted = np.mean([says[method] == planted for planted, (_, says) in rounds.items()])
        posterior = np.mean([expit(ln if says[method] else -ln) for ln, says in rounds.values()])
        yield from labelled("score", {"counted": counted, "posterior": posterior}, method=method)


def regression(rng: Rng, planted: bool, d: int, ratio: float) -> Round:
    """Theorems 1 and 8: isotropic regression data, with n = ratio √d."""
    K, y = bounds.regression_instance(round(ratio * d**0.5), d, SIGNAL * planted, rng=rng)
    log_ratio = bounds.regression_log_ratio(K, y, d, SIGNAL)
    return log_ratio, {"best": log_ratio > 0, "pairs": bounds.pair_mean(K, y) > SIGNAL / 2}


def classification(rng: Rng, planted: bool, d: int, ratio: float) -> Round:
    """Theorem 9: isotropic classification data."""
    K, y = bounds.classification_instance(round(ratio * d**0.5), d, planted=planted, rng=rng)
    log_ratio = bounds.classification_log_ratio(K, y, d, draws=512, rng=rng)
    # The statistic's mean is 2/π for a halfspace and 0 for coins.
    return log_ratio, {"best": log_ratio > 0, "pairs": bounds.pair_mean(K, y) > 1 / np.pi}


def covariance(rng: Rng, planted: bool, labels: str, d: int, gamma: float) -> Round:
    """Theorems 3 and 6: the covariance is unknown, and n = gamma (d + 1)."""
    signs = labels == "signs"
    K, y = bounds.covariance_instance(round(gamma * (d + 1)), d, planted=planted, rng=rng)
    y = np.sign(y) if signs else y
    log_ratio = bounds.covariance_log_ratio(K, y, d, signs=signs, rng=rng)
    return log_ratio, {
        "best": log_ratio > 0,
        "pairs": bounds.pair_mean(K, y) > (1 / np.pi if signs else 1 / 2),
        # Without labels: has K = XX' got d - 1 degrees of freedom, or d?
        "no labels": bounds.covariance_log_ratio(K, 0 * y, d - 1) > 0,
    }


RATIOS = [0.5, 1.0, 1.5, 2.0, 3.0, 4.0]
GAMMAS = [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95]
isotropic = partial(
    Experiment,
    quick=grid(trials=100, d=[100], ratio=[0.5, 1.0, 2.0]),
    published=grid(trials=4000, d=[100], ratio=RATIOS)
    + grid(trials=600, d=[10**4], ratio=RATIOS)
    + grid(trials=100, d=[10**6], ratio=RATIOS[:2]),
)
EXPERIMENTS = {
    "bounds-regression": isotropic(
        "Noise or linear signal? Success against n / sqrt(d)", partial(score, regression)
    ),
    "bounds-classification": isotropic(
        "Coin flips or a halfspace? Success against n / sqrt(d)", partial(score, classification)
    ),
    "bounds-covariance": Experiment(
        "Unknown covariance: success against n / d",
        partial(score, covariance),
        quick=grid(trials=100, labels=["real", "signs"], d=[99], gamma=[0.5, 0.9]),
        published=grid(trials=2000, labels=["real", "signs"], d=[99], gamma=GAMMAS)
        + grid(trials=50, labels=["real", "signs"], d=[999], gamma=GAMMAS),
    ),
}


def theorem_claims(results: Path) -> Claims:
    """Each theorem, judged by the exact cap and by the best test's counted success."""

    def judge(
        theorem: str, claim: str, limit: float, name: str, chi2: float, d: int, **labels: object
    ) -> Claim:
        row = find(
            read_table(results / f"bounds-{name}.csv"), "best", score="counted", d=d, **labels
        )
        cap = bounds.success_cap(chi2)
        return Claim(
            f"Kong & Valiant, {theorem}",
            claim,
            f"success at most {limit:.2f}",
            f"at n = 50, d = {d:,} the cap on any test is {cap:.3f}, and the best test scores "
            + shown(row),
            cap <= limit and row["mean"] <= cap + 3 * row.se,
            "The cap from the exact chi-squared must be within the published figure, and the best "
            "test no more than three standard errors above the cap.",
        )

    claim = "With c√d samples, no test tells pure noise from an almost noiseless linear signal."
    chi2 = bounds.regression_chi2(50, 10_000, SIGNAL)
    yield judge("Theorems 1 and 8", claim, 2 / 3, "regression", chi2, 10_000, ratio=0.5)
    chi2 = bounds.covariance_chi2(50, 99)
    for theorem, y, f in (
        ("Theorem 3", "real", "linear function"),
        ("Theorem 6", "signs", "halfspace"),
    ):
        claim = f"With unknown covariance and cd samples, no test tells noise from an exact {f}."
        yield judge(theorem, claim, 2 / 3, "covariance", chi2, 99, labels=y, gamma=0.5)
    claim = "With √d/2 samples, no test tells coin flips from an exact halfspace."
    chi2 = bounds.classification_chi2(50, 10_000)
    yield judge("Theorem 9", claim, 0.77, "classification", chi2, 10_000, ratio=0.5)


JUDGES = [theorem_claims]
