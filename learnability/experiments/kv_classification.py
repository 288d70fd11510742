"""Kong and Valiant's Figures 1, 5 and 6: the error of the best linear classifier."""

import functools
from pathlib import Path

import numpy as np
from scipy.sparse.linalg import svds

from .. import datasets, links
from .._types import Array
from ..baselines import logistic_regression
from ..estimator import classification_error
from ..kong_valiant import polynomial, prefix_moments
from ..simulate import ClassificationModel, classification_model
from . import kv_shared as kv
from .catalogue import Experiment, Rng, Rows, grid
from .claims import Claim, Claims, find, rmse, select, spread
from .kv_shared import NO_VALUE, PAPER, Sizes, learner_rows
from .tables import read_table


def error_rows(moments: Array, sizes: Sizes, degrees: Sizes, link: str) -> Rows:
    """Algorithm 3, for a spectrum between 0 and 1."""
    for degree in degrees:
        explained = moments[:, : degree - 1] @ polynomial((0, 1), degree)
        for n, error in zip(sizes, links.error_from_h(explained, link=link), strict=True):
            yield {"n": n, "method": f"Algorithm 3, degree {degree}", "value": error}


def default_rows(X: Array, y: Array, sizes: Sizes, rng: Rng) -> Rows:
    """The package's default estimate of the best classifier's error, from the first n rows."""
    for n in sizes:
        result = classification_error(X[:n], y[:n], rng=rng)
        yield {"n": n, "method": "default", "value": result.estimate}


def figure1(rng: Rng, *, points: int) -> Rows:
    """The map F_g from q to the error. Noiseless labels have the largest q."""
    q = np.linspace(0, 1 / np.sqrt(2 * np.pi), points)
    for link in ("logistic", "probit", "linear"):
        for x, error in zip(q, links.error_map(q, link), strict=True):
            yield {"q": round(x, 5), "method": link, "value": error}


def uniform_model(d: int, rng: Rng, *, drawn: bool, rotate: bool = True) -> ClassificationModel:
    """Figure 5's model, whose spectrum is 1/d, ..., 1."""
    spectrum = kv.uniform_spectrum(d, drawn=drawn)
    return classification_model(d, norm=2, spectrum=spectrum, rotate=rotate, rng=rng)


def figure5_rows(model: ClassificationModel, moments: Array, sizes: Sizes) -> Rows:
    """Algorithm 3 with two and three moments, and the truth."""
    yield from error_rows(moments, sizes, (3, 4), "logistic")
    yield from ({"n": n, "method": "truth", "value": model.error} for n in sizes)


def figure5(rng: Rng, *, d: int, sizes: Sizes, parts: list[str]) -> Rows:
    if "estimators" in parts:
        model = uniform_model(d, rng, drawn=False)
        yield from figure5_rows(model, kv.simulate_moments(model, sizes, 4, rng)[1], sizes)
    if "logistic" in parts:
        model = uniform_model(d, rng, drawn=True, rotate=False)
        X, y = model.sample(max(sizes), rng)
        for n in sizes:
            w, _ = logistic_regression(X[:n], y[:n], intercept=False)
            training = np.mean(np.sign(X[:n] @ w) != y[:n])
            yield from learner_rows("logistic", n, training, model.test_error(w))


def figure5_default(rng: Rng, *, d: int, sizes: Sizes) -> Rows:
    model = uniform_model(d, rng, drawn=True)
    X, y = model.sample(max(sizes), rng)
    yield from figure5_rows(model, prefix_moments([(X, y)], 4, sizes), sizes)
    yield from default_rows(X, y, sizes, rng)


@functools.cache
def balanced(data: str) -> tuple[Array, Array]:
    """Equally many digits 0-4 and 5-9, centred, and scaled so that the largest variance is 1."""
    X, digit = datasets.mnist() if data == "MNIST" else datasets.digits_quadratic()
    rng, classes = np.random.default_rng(0), (np.flatnonzero(digit < 5), np.flatnonzero(digit >= 5))
    keep = np.concatenate([rng.permutation(rows)[: min(map(len, classes))] for rows in classes])
    X = X[keep] - X[keep].mean(axis=0)
    X *= np.sqrt(len(X) - 1) / svds(X, 1, return_singular_vectors=False, rng=rng)
    return X, np.where(digit[keep] < 5, 1.0, -1.0)


def figure6_rows(X: Array, y: Array, sizes: Sizes) -> Rows:
    """Algorithm 3 with the paper's linear approximation to F_g."""
    return error_rows(prefix_moments([(X, y)], 13, sizes), sizes, (4, 9, 13), "linear")


def figure6(rng: Rng, *, data: str, sizes: Sizes, parts: list[str]) -> Rows:
    """On "MNIST", or on scikit-learn's "digits" with quadratic features."""
    X, y = balanced(data)
    order = rng.permutation(len(y))

    def errors(n: int, penalty: float) -> tuple[float, float]:
        w, a = logistic_regression(X[order[:n]], y[order[:n]], penalty=penalty)
        wrong = (np.sign(X @ w + a) != y)[order]
        return wrong[:n].mean(), wrong[n:].mean()

    if "estimators" in parts:
        yield from figure6_rows(X[order[: max(sizes)]], y[order[: max(sizes)]], sizes)
    for n in sizes:
        if "logistic" in parts:
            yield from learner_rows("logistic", n, *errors(n, 1 / n))
        if "unpenalised" in parts:
            yield from learner_rows("unpenalised logistic", n, *errors(n, 0))
        if "truth" in parts:
            yield {"n": n, "method": "truth", "value": np.mean(errors(n, 1 / n))}


def figure6_default(rng: Rng, *, data: str, sizes: Sizes) -> Rows:
    X, y = balanced(data)
    pick = rng.choice(len(y), max(sizes), replace=False)
    yield from figure6_rows(X[pick], y[pick], sizes)
    yield from default_rows(X[pick], y[pick], sizes, rng)


SIZES = (50, 100, 200, 400, 800, 1500, 3000)
BOTH = [["estimators", "logistic"]]
ALONE = [["estimators"]]
EXPERIMENTS = {
    "kv-fig1": Experiment(
        "Kong & Valiant, Figure 1: the error of the best classifier as a function of q",
        figure1,
        quick=grid(trials=1, points=[41]),
        published=grid(trials=1, points=[101]),
    ),
    "kv-fig5": Experiment(
        "Kong & Valiant, Figure 5: Algorithm 3 when the spectrum is uniform",
        figure5,
        quick=grid(trials=20, d=[300], sizes=[(75, 150, 300, 600)], parts=BOTH),
        published=grid(trials=50, d=[1000], sizes=[(50, 100, 200, 500, 1000, 2000)], parts=BOTH)
        + grid(trials=50, d=[10_000], sizes=[(500, 1000, 2000, 5000, 10_000, 20_000)], parts=ALONE)
        # Logistic regression needs every feature drawn, so it has fewer trials and stops earlier.
        + grid(trials=5, d=[10_000], sizes=[(500, 1000, 2000, 5000, 10_000)], parts=[["logistic"]]),
    ),
    "kv-fig5-default": Experiment(
        "The default estimator on the data of Kong & Valiant's Figure 5",
        figure5_default,
        quick=grid(trials=5, d=[300], sizes=[(75, 150, 300)]),
        published=grid(trials=50, d=[1000], sizes=[(50, 100, 200, 500, 1000)])
        + grid(trials=20, d=[10_000], sizes=[(500, 1000, 2000)]),
    ),
    "kv-fig6": Experiment(
        "Kong & Valiant, Figure 6: Algorithm 3 on handwritten digits",
        figure6,
        quick=grid(trials=10, data=["digits"], sizes=[SIZES[:4]], parts=BOTH)
        + grid(trials=1, data=["digits"], sizes=[(1500,)], parts=[["truth"]]),
        published=grid(trials=50, data=["MNIST"], sizes=[SIZES], parts=BOTH)
        + grid(trials=50, data=["MNIST"], sizes=[SIZES[:-1]], parts=[["unpenalised"]])
        + grid(trials=10, data=["MNIST"], sizes=[SIZES[-1:]], parts=[["unpenalised"]])
        + grid(trials=3, data=["MNIST"], sizes=[(50_000,)], parts=[["truth"]]),
        needs_data=True,
    ),
    "kv-fig6-default": Experiment(
        "The default estimator on the data of Kong & Valiant's Figure 6",
        figure6_default,
        quick=grid(trials=5, data=["digits"], sizes=[SIZES[:3]]),
        published=grid(trials=50, data=["MNIST"], sizes=[SIZES[:-1]]),
        needs_data=True,
    ),
}


def figure1_claims(results: Path) -> Claims:
    source, table = f"{PAPER}, Figure 1", read_table(results / "kv-fig1.csv")
    curve = select(table, method="logistic")
    slopes, away = np.diff(curve["mean"]) / np.diff(curve.q), curve["mean"].to_numpy() >= 0.1
    yield Claim(
        source,
        "F_g is one-to-one, and its slope is bounded while the error stays away from 0.",
        NO_VALUE,
        f"slope from {slopes[0]:.2f} to {slopes[away[1:]].min():.2f} down to an error of 0.1",
        slopes.max() < 0 and slopes[away[1:]].min() > -5,
        "Every slope must be negative, and none below -5 where the error is at least 0.1.",
    )
    yield Claim(
        source,
        "The linear approximation to F_g is 1/2 - t.",
        "slope -1",
        f"slope {slopes[0]:.2f} at 0; the line is within "
        f"{np.abs(curve['mean'] - 0.5 + curve.q)[away].max():.3f} down to an error of 0.1",
        abs(slopes[0] + 1) < 0.05,
        "We read that as the tangent at 0, whose slope must then be within 0.05 of -1. The paper "
        "may mean only a rough fit, which the line is.",
    )


def figure5_claims(results: Path) -> Claims:
    source, table = f"{PAPER}, Figure 5", read_table(results / "kv-fig5.csv")
    method = "Algorithm 3, degree 4"
    ours, learner, truth = (
        find(table, name, d=10_000, n=5000) for name in (method, "logistic, test", "truth")
    )
    yield Claim(
        source,
        "Algorithm 3 with 3 moments does well at sizes where logistic regression cannot learn.",
        NO_VALUE,
        f"{spread(ours)} at d = 10,000, n = 5,000; the truth is {truth['mean']:.3f}, and "
        f"logistic regression's test error {spread(learner)}",
        rmse(ours, truth["mean"]) < 0.05 and learner["mean"] > truth["mean"] + 0.1,
        "The root mean squared error must be below 0.05, and the test error over 0.1 above the "
        "truth.",
    )
    yield kv.better_with_d(source, table, method, truth["mean"])


def figure6_claims(results: Path) -> Claims:
    source, table = f"{PAPER}, Figure 6", read_table(results / "kv-fig6.csv")
    truth = find(table, "truth")["mean"]
    yield Claim(
        source,
        "The balanced training set has 58,808 images, 20,404 in each class.",
        "20,404",
        f"{58_808 // 2:,}",
        2 * 20_404 == 58_808,
        "By arithmetic; one digit is misprinted.",
    )
    training, test = (
        find(table, f"unpenalised logistic, {e}", n=1500) for e in ("training", "test")
    )
    yield Claim(
        source,
        "At n = 1,500 unpenalised logistic regression still fits perfectly, and generalises badly.",
        "training error 0",
        f"training error {spread(training)}, test error {spread(test)}; the truth is {truth:.3f}",
        training["mean"] == 0 and test["mean"] > truth + 0.05,
        "Every trial's training error must be 0, and the test error over 0.05 above the truth.",
    )
    three, eight, twelve = (find(table, f"Algorithm 3, degree {k}", n=400) for k in (4, 9, 13))
    yield Claim(
        source,
        "Algorithm 3 gives a reasonable estimate from about 400 images.",
        NO_VALUE,
        f"{spread(eight)} with 8 moments, {spread(three)} with 3; the truth is {truth:.3f}",
        min(rmse(three, truth), rmse(eight, truth)) < 0.05,
        "The better root mean squared error at n = 400 must be below 0.05. Both estimates are too "
        "high, since weak directions hold some of the signal.",
    )
    few, many = (find(table, f"Algorithm 3, degree {k}", n=100) for k in (4, 9))
    yield Claim(
        source,
        "More moments reduce the bias and add little variance.",
        NO_VALUE,
        f"at n = 400, {spread(three)} with 3 moments and {spread(eight)} with 8",
        abs(eight["mean"] - truth) < abs(three["mean"] - truth) and eight.sd < 1.5 * three.sd,
        "At n = 400, 8 moments must be nearer the truth than 3, with under 1.5 times the standard "
        f"deviation. At n = 100 the factor is {many.sd / few.sd:.1f}.",
    )
    fewer = find(table, "Algorithm 3, degree 13", n=200)
    yield Claim(
        source,
        "The estimate is stable even with 12 moments.",
        NO_VALUE,
        f"{spread(twelve)} at n = 400",
        twelve.sd < 0.05,
        f"The standard deviation at n = 400 must be below 0.05. At n = 200 it is {fewer.sd:.2f}.",
    )


JUDGES = [figure1_claims, figure5_claims, figure6_claims]
