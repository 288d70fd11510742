"""What the experiments on Kong and Valiant's figures share.

The paper counts a polynomial's terms, and we count its degree: "3 moments" is degree 4. We have its
text and not its plots, so most claims are in words. Their rules and thresholds are ours.

To simulate 50,000 Gaussian features, we draw them in a basis in which almost every entry is zero.
The estimators do not depend on the basis, so their laws are exactly those of the full simulation.
"""

import dataclasses
import math
from typing import TypeAlias

import numpy as np
import pandas as pd

import learnability as lb

from .._types import Array
from ..kong_valiant.chains import extend_chains
from .catalogue import Rng, Rows, labelled
from .claims import Claim, rmse, spread

Model: TypeAlias = lb.simulate.RegressionModel | lb.simulate.ClassificationModel
Sizes: TypeAlias = tuple[int, ...]

PAPER, NO_VALUE = "Kong & Valiant", "no value in the text"

#: Above this dimension, simulations use ``rotated_moments`` instead of drawing every feature.
DRAWN_UP_TO = 2000
BLOCK = 32


def uniform_spectrum(d: int, *, drawn: bool = False) -> Array:
    """The spectrum 1/d, 2/d, ..., 1, or six values that stand in if the features are not drawn.

    They are Gauss's quadrature nodes, repeated in proportion to his weights, so the first eleven
    moments agree up to rounding. The means and variances of the estimates up to degree 5 depend on
    the spectrum through its first ten.
    """
    if drawn or d <= DRAWN_UP_TO:
        return np.arange(1, d + 1) / d
    nodes, weights = np.polynomial.legendre.leggauss(6)
    ends = np.round(d * np.cumsum(weights) / 2).astype(int)
    return np.repeat((nodes + 1) / 2, np.diff(ends, prepend=0))


def simulate_moments(model: Model, sizes: Sizes, degree: int, rng: Rng) -> tuple[Array, Array]:
    """Labels, and the moment estimates from the first n samples for each n in ``sizes``."""
    if len(model.spectrum) > DRAWN_UP_TO:
        return rotated_moments(model, sizes, degree, rng)
    X, y = model.sample(max(sizes), rng)
    return y, lb.kong_valiant.prefix_moments([(X, y)], degree, sizes)


def rotated_moments(model: Model, sizes: Sizes, degree: int, rng: Rng) -> tuple[Array, Array]:
    """The labels, and ``prefix_moments``, for a spectrum with a few much-repeated values.

    Within an eigenspace, a block of rows meets only beta, the running sums of the one-pass
    algorithm, and itself. So we take as a basis beta, then the sums, then one new direction for
    each row, along which that row has all its remaining length: a chi variable.
    """
    levels, level_of, counts = np.unique(model.spectrum, return_inverse=True, return_counts=True)
    signal = np.sqrt(np.bincount(level_of, model.direction**2))
    n, k = max(sizes), degree - 1
    reduced = dataclasses.replace(model, spectrum=levels, direction=signal, signs=None)
    along_beta, y = reduced.sample(n, rng)
    sums, terms = np.zeros((k, len(levels), 1 + k + BLOCK)), []
    for start in range(0, n, BLOCK):
        i = np.arange(min(BLOCK, n - start))
        rows = np.tril(rng.standard_normal((len(levels), len(i), 1 + k + BLOCK)), k)
        rows[:, i, 1 + k + i] = np.sqrt(rng.chisquare(counts[:, None] - 1 - k - i))
        rows *= np.sqrt(levels)[:, None, None]
        rows[:, :, 0] = along_beta[start + i].T
        terms.append(extend_chains(sums.reshape(k, -1), np.hstack(list(rows)), y[start + i], n))
        # Turn the basis so that the sums again lie in the k coordinates after beta's.
        triangles = np.asarray(np.linalg.qr(sums[:, :, 1:].transpose(1, 2, 0), "r"))
        sums[:, :, 1 : 1 + k] = triangles.transpose(2, 0, 1)
        sums[:, :, 1 + k :] = 0
    rescale = [[math.comb(n, j) / math.comb(m, j) for j in range(2, degree + 1)] for m in sizes]
    return y, np.cumsum(np.concatenate(terms), axis=0)[np.array(sizes) - 1] * rescale


def unexplained_rows(
    y: Array, moments: Array, sizes: Sizes, spectrum: tuple[float, float], slack: float = 1.5
) -> Rows:
    """Algorithm 1, or 2 at each degree, with the labels scaled to a mean square of 1."""
    for degree in range(2, moments.shape[1] + 2):
        method = "Algorithm 1" if spectrum == (1, 1) else f"Algorithm 2, degree {degree}"
        a = lb.kong_valiant.polynomial(spectrum, degree, slack=slack)
        for n, explained in zip(sizes, moments[:, : degree - 1] @ a, strict=True):
            yield {"n": n, "method": method, "value": 1 - explained / np.mean(y[:n] ** 2)}


def learner_rows(name: str, n: int, training: float, test: float) -> Rows:
    """A learner's two errors."""
    return labelled("method", {f"{name}, training": training, f"{name}, test": test}, n=n)


def default_rows(X: Array, y: Array, sizes: Sizes, rng: Rng) -> Rows:
    """The package's default estimate of the unexplained share, from the first n rows."""
    for n in sizes:
        result = lb.explained_variance(X[:n], y[:n], rng=rng)
        yield {"n": n, "method": "default", "value": 1 - result.estimate}


def better_with_d(source: str, table: pd.DataFrame, method: str, truth: float) -> Claim:
    """The claim that Figures 2 and 5 share."""
    rows = table[(table.method == method) & (2 * table.n == table.d)]
    errors = rmse(rows, truth)
    return Claim(
        source,
        "The larger the dimension, the better the estimate from fewer samples than dimensions.",
        NO_VALUE,
        "; ".join(f"d = {row.d:,}: {spread(row)}" for _, row in rows.iterrows()) + " at n = d/2",
        all(np.diff(errors) < 0),
        f"The root mean squared error at n = d/2 must fall as d grows ({method}): it is "
        f"{', '.join(f'{error:.3f}' for error in errors)}.",
    )
