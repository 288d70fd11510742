"""Kong and Valiant's Figures 2 and 3: the unexplained share, 1/2, of Gaussian data."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from ..baselines import bayes_ridge
from ..kong_valiant import prefix_moments
from ..simulate import regression_model
from . import kv_shared as kv
from .catalogue import Experiment, Rng, Rows, grid
from .claims import Claim, Claims, biased, find, rmse, select, spread
from .kv_shared import NO_VALUE, PAPER, Sizes, uniform_spectrum
from .tables import read_table

H = 0.5

#: The paper's text gives no sample sizes. Ours run from about the root of d to twice d.
SIZES = {
    1000: (30, 50, 100, 200, 500, 1010, 1100, 1400, 2000),
    10_000: (100, 200, 500, 1000, 2000, 5000, 10_100, 11_000, 14_000, 20_000),
    50_000: (200, 500, 1000, 2000, 5000, 10_000, 25_000, 50_500, 55_000, 70_000, 100_000),
}


def bidiagonal(n: int, d: int, rng: Rng) -> sparse.csr_array:
    """An n x d standard Gaussian matrix, after rotating its rows and all columns but the first.

    Reflections from the left and the right in turn leave two diagonals of chi variables.
    """
    diagonal = np.sqrt(rng.chisquare(n - np.arange(min(n, d))))
    above = np.sqrt(rng.chisquare(d - 1 - np.arange(min(n, d - 1))))
    return sparse.diags_array([diagonal, above], offsets=[0, 1], shape=(n, d), format="csr")


def least_squares_rows(d: int, h: float, sizes: Sizes, rng: Rng) -> Rows:
    """The unbiased estimator on Gaussian data, whose law is the same for every covariance."""
    for n in (n for n in sizes if n > d):
        y = h**0.5 * bidiagonal(n, d, rng)[:, 0].toarray() + (1 - h) ** 0.5 * rng.normal(size=n)
        # In this basis the features span the first d coordinates, and the rest are residuals.
        yield {"n": n, "method": "least squares", "value": np.mean(y[d:] ** 2) / np.mean(y**2)}


def ridge_errors(n: int, d: int, rng: Rng) -> tuple[float, float]:
    """The Bayes predictor's training and test errors, in a basis that starts with beta."""
    X, beta = bidiagonal(n, d, rng), H**0.5 * np.eye(1, d)[0]
    y = X @ beta + (1 - H) ** 0.5 * rng.standard_normal(n)
    w = lsqr(X, y, damp=np.sqrt(d * (1 - H) / H))[0]
    return np.mean((y - X @ w) ** 2), 1 - H + np.sum((w - beta) ** 2)


def figure2(rng: Rng, *, d: int, sizes: Sizes) -> Rows:
    """Isotropic features."""
    y, moments = kv.simulate_moments(regression_model(d, H, rng=rng), sizes, 2, rng)
    yield from kv.unexplained_rows(y, moments, sizes, (1, 1))
    yield from least_squares_rows(d, H, sizes, rng)
    for n in sizes:
        yield from kv.learner_rows("ridge", n, *ridge_errors(n, d, rng))


def figure3(rng: Rng, *, d: int, sizes: Sizes, parts: list[str]) -> Rows:
    """The spectrum is 1/d, ..., 1."""
    if "estimators" in parts:
        model = regression_model(d, H, spectrum=uniform_spectrum(d), rng=rng)
        y, moments = kv.simulate_moments(model, sizes, 5, rng)
        yield from kv.unexplained_rows(y, moments, sizes, (0, 1))
        yield from least_squares_rows(d, H, sizes, rng)
    if "ridge" in parts:
        # Ridge regression is the same in every basis, so the rotation would only cost time.
        spectrum = uniform_spectrum(d, drawn=True)
        model = regression_model(d, H, spectrum=spectrum, rotate=False, rng=rng)
        X, y = model.sample(max(sizes), rng)
        for n in sizes:
            w = bayes_ridge(X[:n], y[:n], noise=1 - H, signal=float(model.beta @ model.beta))
            training = np.mean((y[:n] - X[:n] @ w) ** 2)
            yield from kv.learner_rows("ridge", n, training, model.test_error(w))


def beside_default(rng: Rng, *, d: int, sizes: Sizes, isotropic: bool) -> Rows:
    """The package's default estimator and the paper's, on the data of either figure.

    With very few samples the default stays near the middle of [0, 1]. That is also the truth here,
    so the smallest sizes flatter it.
    """
    spectrum = 1.0 if isotropic else uniform_spectrum(d, drawn=True)
    model = regression_model(d, H, spectrum=spectrum, rotate=not isotropic, rng=rng)
    X, y = model.sample(max(sizes), rng)
    degree, limits = (2, (1, 1)) if isotropic else (4, (0, 1))
    yield from kv.unexplained_rows(y, prefix_moments([(X, y)], degree, sizes), sizes, limits)
    yield from kv.default_rows(X, y, sizes, rng)


def variations(rng: Rng, *, d: int, n: int, h: float, spectrum: str) -> Rows:
    """Two things that the text says do not matter: the noise level, and the slack."""
    if spectrum == "identity":
        y, moments = kv.simulate_moments(regression_model(d, h, rng=rng), (n,), 2, rng)
        yield from kv.unexplained_rows(y, moments, (n,), (1, 1))
        return
    model = regression_model(d, h, spectrum=uniform_spectrum(d), rng=rng)
    y, moments = kv.simulate_moments(model, (n,), 4, rng)
    for slack in (1.1, 1.5, 2):
        for row in kv.unexplained_rows(y, moments, (n,), (0, 1), slack):
            yield {"slack": slack} | row


BOTH = [["estimators", "ridge"]]
EXPERIMENTS = (
    {
        "kv-fig2": Experiment(
            "Kong & Valiant, Figure 2: Algorithm 1 on isotropic data",
            figure2,
            quick=grid(trials=20, d=[500], sizes=[(25, 50, 100, 250, 510, 600, 1000)]),
            published=[{"d": d, "sizes": sizes, "trials": 50} for d, sizes in SIZES.items()],
        ),
        "kv-fig3": Experiment(
            "Kong & Valiant, Figure 3: Algorithm 2 when the spectrum is uniform",
            figure3,
            quick=grid(trials=20, d=[300], sizes=[(75, 150, 310, 400, 600)], parts=BOTH),
            published=grid(trials=50, d=[1000], sizes=[SIZES[1000]], parts=BOTH)
            + grid(trials=50, d=[10_000], sizes=[SIZES[10_000]], parts=[["estimators"]])
            + grid(trials=50, d=[50_000], sizes=[SIZES[50_000]], parts=[["estimators"]])
            # Ridge needs every feature drawn, so it has fewer trials and stops at a smaller n.
            + grid(trials=5, d=[10_000], sizes=[SIZES[10_000][:6]], parts=[["ridge"]])
            + grid(trials=3, d=[50_000], sizes=[SIZES[50_000][:4]], parts=[["ridge"]]),
        ),
        "kv-variations": Experiment(
            "Kong & Valiant, sections 4.1 and 4.2: other noise levels and other slacks",
            variations,
            quick=grid(trials=10, d=[300], n=[150], h=[0.5], spectrum=["identity", "uniform"]),
            published=grid(
                trials=50, d=[10_000], n=[2000], h=[0, 0.25, 0.5, 0.75, 1], spectrum=["identity"]
            )
            + grid(trials=50, d=[10_000], n=[5000], h=[0.5], spectrum=["uniform"]),
        ),
    }
    | {
        f"kv-fig{number}-default": Experiment(
            f"The default estimator on the data of Kong & Valiant's Figure {number}",
            partial(beside_default, isotropic=number == 2),
            quick=grid(trials=5, d=[500], sizes=[(50, 100, 250)]),
            published=grid(trials=50, d=[1000], sizes=[(50, 100, 200, 500, 1010)])
            + grid(trials=30, d=[10_000], sizes=[(200, 500, 1000, 2000)])
            + grid(trials=10, d=[50_000], sizes=[(500, 1000, 2000)]),
        )
        for number in (2, 3)
    }
)


def figure2_claims(results: Path) -> Claims:
    source, table = f"{PAPER}, Figure 2", read_table(results / "kv-fig2.csv")
    row = find(table, "Algorithm 1", d=50_000, n=5000)
    yield Claim(
        source,
        "Algorithm 1 recovers the unexplained variance accurately from n < d samples.",
        "true value 1/2",
        f"{spread(row)} at d = 50,000, n = 5,000",
        rmse(row, 1 - H) < 0.1 and not biased(select(table, method="Algorithm 1"), 1 - H).any(),
        "The root mean squared error there must be below 0.1, and every mean in the table within "
        "four standard errors of 1/2.",
    )
    yield kv.better_with_d(source, table, "Algorithm 1", 1 - H)
    classic = select(table, method="least squares").groupby("d").sd
    near, far = (find(table, "least squares", d=1000, n=n) for n in (1010, 2000))
    yield Claim(
        source,
        "The classic unbiased estimator's variance grows as n comes down to d.",
        NO_VALUE,
        f"at d = 1,000, {spread(near)} for n = 1,010 and {spread(far)} for n = 2,000",
        all(classic.first() > 2 * classic.last()),
        "At every d, the standard deviation at n = 1.01 d must be over twice that at n = 2 d.",
    )
    yield Claim(
        source,
        "The points plotted in Figures 2 to 6.",
        "in the plots only",
        "the book's figures",
        None,
        "We have only the text, so the sample sizes are our own and no point can be compared.",
    )


def figure3_claims(results: Path) -> Claims:
    source, table = f"{PAPER}, Figure 3", read_table(results / "kv-fig3.csv")
    two, three = (find(table, f"Algorithm 2, degree {k}", d=50_000, n=25_000) for k in (3, 4))
    yield Claim(
        source,
        "With 2 moments (degree 3), Algorithm 2 is significantly biased.",
        "true value 1/2",
        f"{spread(two)} at d = 50,000, n = 25,000",
        biased(two, 1 - H),
        "The mean must be more than four standard errors from 1/2.",
    )
    higher = table[table.method.str.contains("degree [45]") & (table.n < table.d)]
    worst = np.max(np.abs(higher["mean"] - (1 - H)) / higher.sd)
    yield Claim(
        source,
        "With 3 or more moments the bias is negligible beside the variance, and the estimate is "
        "good with n < d.",
        "true value 1/2",
        f"{spread(three)} at d = 50,000, n = 25,000, with 3 moments",
        worst < 0.5 and rmse(three, 1 - H) < 0.1,
        "The root mean squared error there must be below 0.1, and at degrees 4 and 5 every mean "
        f"with n < d within half a standard deviation of 1/2. The farthest is {worst:.2f} away.",
    )


def variation_claims(results: Path) -> Claims:
    source, table = f"{PAPER}, section 4", read_table(results / "kv-variations.csv")
    rows = select(table, method="Algorithm 1")
    errors = rmse(rows, 1 - rows.h)
    yield Claim(
        source,
        "Algorithm 1's results are similar at other noise levels.",
        "any level from 0 to 1",
        "; ".join(f"level {1 - row.h:g}: {spread(row)}" for _, row in rows.iterrows()),
        errors.max() < 2 * errors.min() and not biased(rows, 1 - rows.h).any(),
        "At d = 10,000 and n = 2,000, each mean must be within four standard errors of its level, "
        "and the root mean squared errors within a factor of 2 of each other.",
    )
    rows = select(table, method="Algorithm 2, degree 4")
    errors = rmse(rows, 1 - H)
    yield Claim(
        source,
        "The results are similar whatever the slack of the second linear program.",
        "any slack from 1.1 to 2",
        "; ".join(f"slack {row.slack:g}: {spread(row)}" for _, row in rows.iterrows()),
        errors.max() < 2 * errors.min(),
        "With 3 moments at d = 10,000 and n = 5,000, the root mean squared errors must be within a "
        f"factor of 2. The factor is {errors.max() / errors.min():.1f}: less slack means larger "
        "coefficients, and so more variance.",
    )


JUDGES = [figure2_claims, figure3_claims, variation_claims]
