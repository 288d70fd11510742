"""The book's own long runs: the default estimator on real data, and the planning tools."""

import dataclasses
import functools
from typing import Any

import numpy as np

from .. import datasets
from .._types import Array
from ..baselines import reml
from ..estimator import explained_variance
from ..planning import added_value, rank_features, required_samples, shared_model
from ..simulate import regression_model
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import ALPHA

ADDED_CASES = (
    "independent",
    "noisy copies",  # of some of the base's columns
    "copies of the signal",  # the same, when those columns hold all of the base's signal
    "shared factors",  # mixtures of a base with ten strong directions
    "power law",  # mixtures of a base with the spectrum j^-0.8, and signal in every direction alike
    "score of a weak signal",  # noisy copies of the true predictor, hidden beneath those ten
    "skewed labels",  # as "noisy copies", with exponential noise
)
SHARED_CASES = (
    "plain",
    "unequal sizes and noise",  # the first has a quarter of the rows, and three times the noise
    "shifted features",  # each column's variance is doubled in one data set and halved in the other
    "power law",  # the spectrum j^-0.8
    "heavy tails",  # Student's t, in the features and in the noise
)
SHARES = {"tied": (0.25, 0.25, 0.25), "spread": (0.05, 0.6, 0.2)}


@functools.cache
def load(data: str) -> tuple[Array, Array]:
    """Features and labels of the rows that have a label. The mice's X chromosome is left out."""
    X: Any
    y: Any
    if data.startswith("mice"):
        mice = datasets.mice()
        X, y = mice.X[:, mice.chromosome != "X"], mice.traits[data.split()[1]].to_numpy()
    elif data == "wheat":
        X, yields = datasets.wheat()
        y = yields[:, 0]
    else:
        X, y = datasets.riboflavin() if data == "riboflavin" else datasets.digits_quadratic()
    return X[~np.isnan(y)], y[~np.isnan(y)]


def heritability(rng: Rng, *, data: str, fraction: float) -> Rows:
    """The default estimator and REML. The quick size's "digits" need no download."""
    X, y = load(data)
    rows = rng.permutation(len(y))[: round(fraction * len(y))]
    result = explained_variance(X[rows], y[rows], rng=rng)
    values = {
        "estimate": result.estimate,
        "low": result.confidence_interval.low,
        "high": result.confidence_interval.high,
        "standard error": result.standard_error,
        "REML": reml(X[rows], y[rows]),
    }
    return labelled("quantity", values, n=len(rows))


def pilot(rng: Rng, *, d: int, margin: float, h: float, decay: float) -> Rows:
    """Whether a pilot of the size that ``required_samples`` asks for delivers its margin."""
    n = required_samples(d, margin=margin)
    model = regression_model(d, h, spectrum=np.arange(1, d + 1) ** -decay, rng=rng)
    result = explained_variance(*model.sample(n, rng), rng=rng)
    yield {"n": n, "measure": "within margin", "value": abs(result.estimate - h) <= margin}
    yield {"n": n, "measure": "half-width", "value": np.ptp(result.confidence_interval) / 2}


def ranking(rng: Rng, *, case: str, n: int) -> Rows:
    """Whether the rank intervals of ``rank_features`` all hold, and it names a winner."""
    shares = np.array(SHARES[case])
    samples = [regression_model(d, 1, rng=rng).sample(n, rng) for d in (20, 150, 600)]
    sets, signals = zip(*samples, strict=True)
    y = np.sqrt(shares) @ signals + np.sqrt(1 - shares.sum()) * rng.standard_normal(n)
    result = rank_features(dict(enumerate(sets)), y, rng=rng)
    # Tied sets may stand in any order, so the interval must allow for all of their ranks.
    holds = [
        first <= 1 + np.sum(shares > shares[i]) and last >= np.sum(shares >= shares[i])
        for i, (first, last) in result.rank_intervals.items()
    ]
    yield {"measure": "ranks hold", "value": all(holds)}
    yield {"measure": "names a winner", "value": result.best is not None}


def draw_added(
    rng: Rng, case: str, n: int, base: int, new: int, gain: float
) -> tuple[Array, Array, Array]:
    """The new features are a linear function of the base plus a fresh part, worth ``gain``."""
    j, copied = np.arange(1, base + 1), min(base, new)
    factors = np.where(j <= 10, base / 10, 1)
    options: dict[str, Any] = {
        "copies of the signal": {"signal": j <= copied, "rotate": False},
        "shared factors": {"spectrum": factors},
        "power law": {"spectrum": j**-0.8, "signal": j**0.8},
        "score of a weak signal": {"spectrum": factors, "signal": j > 10},
    }
    model = regression_model(base, 1, **options.get(case, {}), rng=rng)
    X, y = model.sample(n, rng)
    if case in ("shared factors", "power law"):
        known = X @ rng.standard_normal((base, new)) / np.sqrt(model.spectrum.sum())
    elif case == "score of a weak signal":
        known = np.outer(y, rng.standard_normal(new))
    else:
        known = np.pad(X[:, :copied], [(0, 0), (0, new - copied)]) * (case != "independent")
    noise = "exponential" if case == "skewed labels" else "gaussian"
    fresh, rest = regression_model(new, 2 * gain, residual=noise, rng=rng).sample(n, rng)
    return X, 0.8 * known + 0.6 * fresh, (y + rest) / np.sqrt(2)


def added(rng: Rng, *, case: str, n: int, base: int, new: int, gain: float) -> Rows:
    """Level, power and coverage of ``added_value``. The base set explains half the variance."""
    result = added_value(*draw_added(rng, case, n, base, new, gain), rng=rng)
    low, high = result.confidence_interval
    yield {"measure": "rejects", "value": result.pvalue <= ALPHA}
    yield {"measure": "covers", "value": low <= gain <= high}
    yield {"measure": "estimate", "value": result.estimate}
    yield {"measure": "width", "value": high - low}


def draw_shared(
    rng: Rng, case: str, n: int, d: int, similarity: float, h: float
) -> tuple[Array, Array, Array, Array]:
    """n rows in all, from two models whose predictions have equal variance and this correlation."""
    spectrum = np.arange(1, d + 1) ** -0.8 if case == "power law" else 1.0
    law = "student" if case == "heavy tails" else "gaussian"
    first = regression_model(d, h, spectrum=spectrum, features=law, residual=law, rng=rng)
    other = rng.standard_normal(d) * np.sqrt(spectrum)
    other -= (other @ first.direction) * first.direction
    other *= np.sqrt(1 - similarity**2) / np.linalg.norm(other)
    second = dataclasses.replace(first, direction=similarity * first.direction + other)
    rows = n // 2
    if case == "unequal sizes and noise":
        first, rows = dataclasses.replace(first, noise=3 * first.noise), n // 4
    (X1, y1), (X2, y2) = first.sample(rows, rng), second.sample(n - rows, rng)
    if case == "shifted features":
        scale = np.sqrt(2) ** (-1) ** np.arange(d)
        y1, y2 = y1 + X1 * (scale - 1) @ first.beta, y2 + X2 * (1 / scale - 1) @ second.beta
        X1, X2 = X1 * scale, X2 / scale
    return X1, y1, X2, y2


def shared(rng: Rng, *, case: str, n: int, d: int, similarity: float, h: float) -> Rows:
    """Level, power and coverage of ``shared_model``."""
    result = shared_model(*draw_shared(rng, case, n, d, similarity, h), rng=rng)
    low, high = result.confidence_interval
    yield {"measure": "covers", "value": low <= similarity <= high}
    yield {"measure": "width", "value": high - low}
    for verdict in ("different", "similar", "cannot tell"):
        yield {"measure": verdict, "value": result.verdict == verdict}


EXPERIMENTS = {
    "heritability": Experiment(
        "Explained variance of mouse traits, wheat yield and riboflavin production",
        heritability,
        quick=grid(trials=3, data=["digits"], fraction=[0.05, 0.1]),
        published=grid(
            trials=1, data=["riboflavin", "wheat", "mice cd8", "mice mch"], fraction=[1.0]
        )
        + grid(trials=20, data=["mice cd8"], fraction=[0.05, 0.1, 0.2, 0.4]),
        needs_data=True,
    ),
    "planning-pilot": Experiment(
        "Planned pilots, on the spectrum j^-decay",
        pilot,
        quick=grid(trials=10, d=[200], margin=[0.2], h=[0.4], decay=[0.0]),
        published=grid(trials=100, d=[20], margin=[0.1], h=[0.1, 0.4, 0.8], decay=[0.0, 0.8])
        + grid(trials=100, d=[500], margin=[0.2], h=[0.1, 0.4, 0.8], decay=[0.0, 0.8]),
    ),
    "planning-ranking": Experiment(
        "Ranking three feature sets of 20, 150 and 600 columns",
        ranking,
        quick=grid(trials=10, case=list(SHARES), n=[100]),
        published=grid(trials=100, case=list(SHARES), n=[60, 250]),
    ),
    "planning-added": Experiment(
        "The added value of a feature set",
        added,
        quick=grid(
            trials=10, case=ADDED_CASES[:3], n=[150], base=[200], new=[50], gain=[0.0, 0.25]
        ),
        published=[
            {"case": case, "n": 250, "base": base, "new": 100, "gain": gain, "trials": trials}
            for gain, trials in [(0.0, 150), (0.25, 60)]
            for base, cases in [(30, ADDED_CASES[2::2]), (350, ADDED_CASES)]
            for case in cases
        ],
    ),
    "planning-shared": Experiment(
        "Do two data sets share a model?",
        shared,
        quick=grid(trials=10, case=["plain"], n=[200], d=[120], similarity=[1.0, 0.0], h=[0.6]),
        published=grid(
            trials=150, case=SHARED_CASES, n=[400], d=[20, 450], similarity=[1.0], h=[0.7]
        )
        + grid(trials=50, case=SHARED_CASES, n=[400], d=[20, 450], similarity=[0.5, 0.0], h=[0.7])
        + grid(trials=100, case=["plain"], n=[100], d=[450], similarity=[1.0], h=[0.0, 0.7]),
    ),
}
JUDGES = ()
