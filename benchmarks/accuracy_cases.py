"""The problems on which the default estimator is scored, each with a known h.

The *spectra* move the signal about in simple spectra. The *varied* cases have other covariances and
labels, and the *edges* are where we expect to lose. All were in view when the prior was chosen.
"""

import dataclasses
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.linalg import toeplitz
from scipy.special import ndtri

import learnability as lb
from learnability._types import Array

Rng = np.random.Generator


@dataclasses.dataclass(frozen=True)
class Problem:
    """One data set, centred with the population's means, and the truth about that population."""

    X: Array
    y: Array
    h: float
    bounds: tuple[float, float]  # the extreme eigenvalues of the covariance


@dataclasses.dataclass(frozen=True)
class Case:
    """A way to draw problems of n samples."""

    set: str
    name: str
    n: int
    draw: Callable[[int, Rng], Problem]
    real: bool = False


def spectral(spectrum: Array, signal: Any, h: float, n: int, rng: Rng, **options: Any) -> Problem:
    """Rotated features with the given spectrum, and fresh coefficients on the given directions."""
    model = lb.simulate.regression_model(
        len(spectrum), h, spectrum=spectrum, signal=signal, rng=rng, **options
    )
    return Problem(*model.sample(n, rng), h, (spectrum.min(), spectrum.max()))


@dataclasses.dataclass(frozen=True)
class Population:
    """Many rows, from which pilots are drawn without replacement."""

    X: Array
    mean: Array
    covariance: Array
    bounds: tuple[float, float]


@cache
def population(name: str) -> Population:
    X = FEATURES[name]()
    mean = X.mean(axis=0, dtype=float)
    blocks = (X[start : start + 5000] - mean for start in range(0, len(X), 5000))
    covariance = np.divide(sum(block.T @ block for block in blocks), len(X))
    s = np.linalg.eigvalsh(covariance)
    return Population(X, mean, covariance, (max(s[0], 0.0), s[-1]))


@cache
def labels(features: str, target: str) -> tuple[Array, float]:
    """Real labels, centred, and their adjusted R² on the whole population."""
    rows, y = population(features), TARGETS[target](features).astype(float)
    y -= y.mean()
    along = np.einsum("ij,i->j", rows.X, y) / len(y)
    beta, _, rank, _ = np.linalg.lstsq(rows.covariance, along, rcond=1e-12)
    return y, 1 - (1 - along @ beta / y.var()) * (len(y) - 1) / (len(y) - 1 - rank)


def observed(features: str, target: str, n: int, rng: Rng) -> Problem:
    """A pilot of real features and real labels."""
    rows, (y, h) = population(features), labels(features, target)
    pilot = rng.choice(len(y), n, replace=False)
    return Problem(rows.X[pilot] - rows.mean, y[pilot], h, rows.bounds)


def planted(features: str, causes: int, h: float, n: int, rng: Rng) -> Problem:
    """A pilot of given features, with a simulated label that depends on a few of them."""
    rows = population(features)
    columns, beta = rng.choice(len(rows.mean), causes, replace=False), rng.normal(size=causes)
    beta *= np.sqrt(h / (beta @ rows.covariance[np.ix_(columns, columns)] @ beta))
    X = rows.X[rng.choice(len(rows.X), n, replace=False)] - rows.mean
    return Problem(X, X[:, columns] @ beta + np.sqrt(1 - h) * rng.normal(size=n), h, rows.bounds)


def _gaussian(covariance: Array) -> Array:
    rows = np.random.default_rng(1).normal(size=(30_000, len(covariance)))
    return rows @ np.linalg.cholesky(covariance).T


def _factors() -> Array:
    rng = np.random.default_rng(2)
    loadings = rng.normal(size=(800, 25)) / np.arange(1, 26) ** 0.5 / 2
    return _gaussian(loadings @ loadings.T + np.diag(rng.uniform(0.5, 1.5, 800)))


def _genotypes() -> Array:
    """Allele counts: two strands, each a thresholded autoregression along the chromosome."""
    strands = _gaussian(toeplitz(0.9 ** np.arange(800)))
    alleles = strands < ndtri(np.random.default_rng(3).uniform(0.02, 0.5, 800))
    return alleles[::2].astype(np.int8) + alleles[1::2]


@cache
def _data(name: str) -> Any:
    loaders: dict[str, Callable[[], Any]] = {
        "MNIST": lb.datasets.mnist,
        "wine notes": lb.datasets.wine,
        "wine notes, mean vector": partial(lb.datasets.wine, features="mean"),
    }
    return loaders[name]()


FEATURES: dict[str, Callable[[], Array]] = {
    "MNIST": lambda: _data("MNIST")[0],
    "wine notes": lambda: _data("wine notes")[0],
    "wine notes, mean vector": lambda: _data("wine notes, mean vector")[0],
    "mice": lambda: lb.datasets.mice().X[:, ::5],
    "factors": _factors,
    "equal correlations": lambda: _gaussian(0.3 + 0.7 * np.eye(800)),
    "moving average": lambda: _gaussian(toeplitz(np.maximum(1 - np.arange(800) / 5, 0))),
    "genotypes": _genotypes,
}
TARGETS: dict[str, Callable[[str], Array]] = {
    "0-4 against 5-9": lambda name: _data(name)[1] < 5,
    "odd against even": lambda name: _data(name)[1] % 2,
    "3, 5 and 8 against the rest": lambda name: np.isin(_data(name)[1], (3, 5, 8)),
    "digit's value": lambda name: _data(name)[1],
    "points": lambda name: _data(name)[1],
}


def _real(set: str, features: str, target: str, *sizes: int) -> list[Case]:
    draw = partial(observed, features, target)
    return [Case(set, f"{features}; {target}", n, draw, real=True) for n in sizes]


def spectra() -> list[Case]:
    j = np.arange(1, 1501.0)
    linear, power, steps = j[::-1] / 1500, j**-0.8, np.where(j <= 150, 1, 0.1)
    designs = {
        "identity; everywhere": (np.ones(1500), 1),
        "linear; everywhere": (linear, 1),
        "linear; top fifth": (linear, j <= 300),
        "linear; bottom half": (linear, j > 750),
        "power 0.8; everywhere": (power, 1),
        "power 0.8; top 50": (power, j <= 50),
        "power 0.8; leaning weak": (power, power**-0.5),
        "two levels; the strong tenth": (steps, j <= 150),
        "two levels; the rest": (steps, j > 150),
    }
    return [
        *(
            Case("spectra", name, n, partial(spectral, *design, h))
            for name, design in designs.items()
            for n, h in [(300, 0.3), (750, 0.6)]
        ),
        *_real("spectra", "MNIST", "0-4 against 5-9", 200, 400),
        *_real("spectra", "wine notes", "points", 500, 1000),
    ]


def varied() -> list[Case]:
    j = np.arange(1, 801.0)
    lognormal = np.exp(-ndtri((j - 0.5) / 800))
    steps = np.select([j <= 20, j <= 220], [25, 5], 1.0)
    draws: dict[str, Callable[..., Problem]] = {
        "lognormal; everywhere": partial(spectral, lognormal, 1),
        "lognormal; leaning strong": partial(spectral, lognormal, lognormal),
        "lognormal; leaning weak": partial(spectral, lognormal, lognormal**-0.7),
        "three levels; the middle one": partial(spectral, steps, steps == 5),
        "power 0.5; top tenth": partial(spectral, j**-0.5, j <= 80),
        "power 0.5, skewed; no noise but a square": partial(
            spectral, j**-0.5, 1, features="exponential", residual="quadratic"
        ),
        "factors; every feature": partial(planted, "factors", 800),
        "equal correlations; 5 features": partial(planted, "equal correlations", 5),
        "moving average; 10 features": partial(planted, "moving average", 10),
        "genotypes; 20 features": partial(planted, "genotypes", 20),
    }
    return [
        *(
            Case("varied", name, n, partial(draw, h))
            for name, draw in draws.items()
            for n, h in [(200, 0.4), (450, 0.7)]
        ),
        Case("varied", "mice; 50 features", 300, partial(planted, "mice", 50, 0.5), real=True),
        *_real("varied", "MNIST", "odd against even", 150, 300),
        *_real("varied", "MNIST", "3, 5 and 8 against the rest", 300),
        *_real("varied", "MNIST", "digit's value", 300),
        *_real("varied", "wine notes, mean vector", "points", 80, 200),
    ]


def edges() -> list[Case]:
    j = np.arange(1, 401.0)
    even, power = np.ones(400), 1 / j
    designs = [
        ("identity; no signal", even, 1, 0.0, 200),
        ("power 1; no signal", power, 1, 0.0, 200),
        ("identity; little signal", even, 1, 0.1, 200),
        ("identity; little noise", even, 1, 0.95, 200),
        ("power 1; little noise", power, 1, 0.95, 200),
        ("power 2; weakest half", power**2, j > 200, 0.5, 100),
        ("identity; n = root d", even, 1, 0.9, 20),
        ("identity; n = d", even[:200], 1, 0.5, 200),
        ("power 1; n = 3d", power[:100], j[:100], 0.5, 300),
        ("power 1; n = 20d", power[:20], j[:20], 0.5, 400),
    ]
    return [Case("edges", name, n, partial(spectral, s, f, h)) for name, s, f, h, n in designs]
