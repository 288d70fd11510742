"""Kong and Valiant's Figure 4: the unexplained share of wine scores, given the tasting notes.

The published size reads the notes that :func:`learnability.datasets.wine` finds, and needs up to
10 GB of memory for 43,425 of them. The quick one simulates a power-law spectrum in their place.
"""

import functools
from pathlib import Path

import numpy as np
from scipy.linalg import solve

from .. import datasets
from .._types import Array
from ..kong_valiant import prefix_moments
from ..simulate import regression_model
from ..whitening import partial_whitener
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import Claim, Claims, biased, find, rmse, spread
from .kv_shared import NO_VALUE, PAPER, Sizes, default_rows, unexplained_rows
from .tables import read_table

DEGREE = 4
SPECTRUM = (0.5, 1)

#: The share of directions to drop, which leaves the paper's dimensions of 1,950 and 9,000.
DROP = {"first_words": 0.025, "word_pairs": 0.1, "mean": 0, "simulated": 0}


def raw(features: str) -> tuple[Array, Array]:
    """The features before whitening, and the scores."""
    if features == "simulated":
        return regression_model(200, 0.3, spectrum=1 / np.arange(1, 201), rng=0).sample(4000, rng=1)
    return datasets.wine(features=features)


@functools.lru_cache(maxsize=1)
def whitened(features: str) -> tuple[Array, Array, dict[str, Array]]:
    """The notes whitened by their own covariance, as in the paper, the scores, and the losses."""
    X, y = raw(features)
    whitener = partial_whitener(X, low=SPECTRUM[0], drop=DROP[features])
    X = np.vstack([whitener.transform(rows).astype(np.float32) for rows in np.array_split(X, 20)])
    y = (y - y.mean()) / y.std()
    return X, y, full_fits(X, y, np.sum(whitener.matrix**2, axis=0))


def full_fits(X: Array, y: Array, stretch: Array) -> dict[str, Array]:
    """Squared errors of least squares, corrected for overfitting, and of tuned ridge, held out.

    Whitened columns are orthogonal, so a fit is one division a column. Column j has been
    stretched by ``sqrt(stretch[j])``, and the ridge penalty is on the original scale.
    """
    (n, d), squares = X.shape, X**2
    lengths = squares.sum(axis=0, dtype=float)
    penalties = np.r_[0, np.geomspace(1e-3, 1e3, 25)] * np.mean(lengths / stretch)
    inverse = (1 / (lengths[:, None] + np.outer(stretch, penalties))).astype(X.dtype)
    residuals = y[:, None] - X @ ((y.astype(X.dtype) @ X)[:, None] * inverse)
    left_out = (residuals[:, 1:] / (1 - 1 / n - squares @ inverse[:, 1:])) ** 2
    return {
        "truth": residuals[:, 0] ** 2 * n / (n - d - 1),
        "ridge, held out": left_out[:, left_out.mean(axis=0).argmin()],
    }


def published_rows(X: Array, y: Array, sizes: Sizes) -> Rows:
    """Algorithm 2 at each degree."""
    return unexplained_rows(y, prefix_moments([(X, y)], DEGREE, sizes), sizes, SPECTRUM)


def least_squares(X: Array, y: Array) -> float:
    """The unbiased estimator by the normal equations, which whitening makes safe and quick."""
    w = solve(X.T @ X, y.astype(X.dtype) @ X, assume_a="pos", overwrite_a=True)
    return np.sum((y - X @ w) ** 2) / (len(y) - len(w)) / np.mean(y**2)


def figure4(rng: Rng, *, features: str, sizes: Sizes, parts: list[str]) -> Rows:
    X, y, losses = whitened(features)
    total, d = X.shape
    if "truth" in parts:
        # Each trial resamples the notes, so the sd of these rows is their standard error.
        again = rng.integers(total, size=total)
        yield from labelled("method", {k: v[again].mean() for k, v in losses.items()}, d=d, n=total)
    for part in (part for part in parts if part.startswith("estimators")):
        pick = rng.choice(total, max(sizes), replace=part.endswith("with repeats"))
        for row in published_rows(X[pick], y[pick], sizes):
            yield {"d": d} | row | {"method": row["method"] + part.removeprefix("estimators")}
    for method in (part for part in parts if part.startswith("least squares")):
        for n in sizes:
            pick = rng.choice(total, n, replace=method.endswith("with repeats"))
            yield {"d": d, "n": n, "method": method, "value": least_squares(X[pick], y[pick])}


cached_raw = functools.lru_cache(maxsize=1)(raw)


def default_estimator(rng: Rng, *, features: str, sizes: Sizes) -> Rows:
    """It has only the n labelled notes, as they are: no whitening, no bounds on the spectrum."""
    X, y = cached_raw(features)
    pick = rng.choice(len(y), max(sizes), replace=False)
    yield from default_rows(X[pick], y[pick], sizes, rng)


MAIN, CLASSIC = [["truth", "estimators"]], [["least squares", "least squares, with repeats"]]
SIZES = (125, 250, 500, 1000, 2000, 4000, 8000, 16_000)
EXPERIMENTS = {
    "kv-fig4": Experiment(
        "Kong & Valiant, Figure 4: Algorithm 2 on wine tasting notes",
        figure4,
        quick=grid(trials=20, features=["simulated"], sizes=[(50, 100, 200, 400)], parts=MAIN)
        + grid(trials=20, features=["simulated"], sizes=[(250, 300, 400)], parts=CLASSIC),
        published=grid(trials=50, features=["mean"], sizes=[()], parts=[["truth"]])
        + grid(trials=50, features=["first_words"], sizes=[SIZES[:-1]], parts=MAIN)
        + grid(trials=50, features=["first_words"], sizes=[(2100, 2500, 4000)], parts=CLASSIC)
        + grid(
            trials=50,
            features=["first_words"],
            sizes=[(2100,)],
            parts=[["estimators, with repeats"]],
        )
        + grid(trials=50, features=["word_pairs"], sizes=[SIZES[1:]], parts=MAIN)
        + grid(
            trials=5, features=["word_pairs"], sizes=[(10_000, 16_000)], parts=[["least squares"]]
        ),
        needs_data=True,
    ),
    "kv-fig4-default": Experiment(
        "The default estimator on the data of Kong & Valiant's Figure 4",
        default_estimator,
        quick=grid(trials=5, features=["simulated"], sizes=[(50, 100, 200)]),
        published=grid(
            trials=30, features=["first_words", "word_pairs"], sizes=[(250, 500, 1000, 2000)]
        ),
        needs_data=True,
    ),
}


def figure4_claims(results: Path) -> Claims:
    """The ``sd`` of a row from all the notes is its bootstrap standard error."""
    source, table = f"{PAPER}, Figure 4", read_table(results / "kv-fig4.csv")
    notes = f"{table.n.max():,} distinct notes, a subset of a related release"
    yield Claim(
        source,
        "The lengths of the 150,000 tasting notes.",
        "mean 40.1 words, median 39, 95% from 20 to 70",
        "not measured",
        None,
        f"We do not have the paper's release of the data. We used {notes}.",
    )
    for features, name, published in [
        ("first_words", "The first 20 word vectors explain", 0.30),
        ("mean", "The mean word vector explains", 0.34),
        ("word_pairs", "The products of pairs of word vectors explain", 0.53),
    ]:
        row, best = (find(table, name, features=features) for name in ("ridge, held out", "truth"))
        gap = abs(1 - row["mean"] - published)
        yield Claim(
            source,
            f"{name} this share of the scores' variance.",
            f"about {published:.0%}",
            f"{1 - row['mean']:.3f} ± {row.sd:.3f} held out; adjusted R² {1 - best['mean']:.3f}",
            gap < 0.05,
            f"Tuned ridge's leave-one-out R² must be within 0.05 of it; the gap is {gap:.4f}. We "
            f"used {notes}, and ridge learns less from fewer notes.",
        )
    yield Claim(
        source,
        "Dropping 5% of the first words' 2,000 directions leaves 1,950.",
        "1,950",
        f"{0.95 * 2000:,.0f}",
        round(0.95 * 2000) == 1950,
        "By arithmetic. We keep the stated dimension, and so drop 2.5%.",
    )
    for features, n in [("first_words", 1000), ("word_pairs", 4000)]:
        truth = find(table, "truth", features=features)
        two, three = (find(table, f"Algorithm 2, degree {k}", d=truth.d, n=n) for k in (3, 4))
        yield Claim(
            source,
            f"Algorithm 2 estimates the unexplained share well at d = {truth.d:,}, with n < d.",
            NO_VALUE,
            f"at n = {n:,}, {spread(two)} with 2 moments and {spread(three)} with 3; all the "
            f"notes give {truth['mean']:.3f} ± {truth.sd:.3f}",
            min(rmse(two, truth["mean"]), rmse(three, truth["mean"])) < 0.1,
            "The better root mean squared error, at n near d/2, must be below 0.1. Two moments "
            "miss some signal, partly because the labelled notes helped to make the whitener.",
        )
    truth = find(table, "truth", features="first_words")
    distinct, repeats = (find(table, method, d=truth.d, n=2100) for method in CLASSIC[0])
    ours = find(table, "Algorithm 2, degree 3, with repeats", d=truth.d, n=2100)
    before = find(table, "Algorithm 2, degree 3", d=truth.d, n=2000)
    yield Claim(
        source,
        "Near n = d the classic estimator is biased, probably by similar notes; Algorithm 2 is "
        "spared.",
        NO_VALUE,
        f"at d = 1,950, n = 2,100: {spread(distinct)} on distinct notes and {spread(repeats)} with "
        f"repeats, while Algorithm 2 goes from {spread(before)} at n = 2,000 to {spread(ours)}; "
        f"the truth is {truth['mean']:.3f}",
        biased(repeats, truth["mean"], truth.sd)
        and abs(ours["mean"] - before["mean"]) < abs(repeats["mean"] - distinct["mean"]) / 4,
        "The paper's release repeats many notes and ours has no repeats, so we draw notes with "
        "replacement. The classic estimator must then be over four standard errors from the truth, "
        "and the repeats must move Algorithm 2, with 2 moments, less than a quarter as far.",
    )


JUDGES = [figure4_claims]
