"""The three algorithms: a polynomial's coefficients, times the moments."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_classification, as_regression
from .._types import Array, Seed
from ..links import Link, error_from_h
from .approximation import check_spectrum, polynomial
from .assumptions import CLEARLY, check_bounds, survey
from .chains import Block, accumulate, blocks, check_degree

#: From degree 3, centring averages over this many ways to pair the rows.
PAIRINGS = 16


def unexplained_variance(
    X: Any,
    y: ArrayLike,
    *,
    degree: int = 2,
    spectrum: tuple[float, float] = (1, 1),
    slack: float = 1.5,
    grid: int = 1000,
    center: bool | None = None,
    shuffle: bool = True,
    rng: Seed = None,
) -> float:
    r"""Algorithms 1 and 2: the variance of ``y`` that the best linear predictor leaves.

    Returns :math:`y^\top y / n - \sum_{j=2}^k a_j \hat\mu_j`, with :math:`a` from
    :func:`polynomial` and :math:`\hat\mu` from :func:`moments`. The defaults give Algorithm 1,
    which is for features of identity covariance. The result is in the units of :math:`y^2`, and
    is not clipped: it can be negative, or exceed the variance of ``y``.

    Parameters
    ----------
    X : array, sparse matrix or memory map of shape (n, d)
        Independent rows.
    y : array of shape (n,)
    degree, spectrum, slack, grid
        As in :func:`polynomial`. The paper's "m moments" is ``degree=m + 1``.
    center : bool, optional
        Whether to remove the means, by taking differences of pairs of rows. The paper assumes
        means of zero and does not. By default we do so only if the data contradict the paper:
        ``X`` or ``y`` clearly has another mean, or ``X`` was centred with its sample means, which
        makes its rows dependent.
    shuffle : bool
        Take the rows in a random order. From degree 3, rows sorted by ``y`` bias the moments.
    rng : int or numpy.random.Generator, optional
        Source of that order.

    Examples
    --------
    >>> from learnability.simulate import regression_model
    >>> X, y = regression_model(2000, h=0.7, rng=0).sample(1000, rng=1)
    >>> abs(unexplained_variance(X, y) - 0.3) < 0.15
    True
    """
    X, y = as_regression(X, y)
    a = polynomial(spectrum, check_degree(degree, len(y)), slack=slack, grid=grid)
    total, explained = _decompose(X, y, a, spectrum, center, shuffle, rng)
    return total - explained


def classification_error(
    X: Any,
    y: ArrayLike,
    *,
    degree: int = 2,
    spectrum: tuple[float, float] = (1, 1),
    link: Link = "logistic",
    share: float | None = None,
    slack: float = 1.5,
    grid: int = 1000,
    center: bool | None = None,
    shuffle: bool = True,
    rng: Seed = None,
) -> float:
    r"""Algorithm 3: the error rate of the best linear classifier.

    With the labels coded as -1 and 1, :math:`S = \sum_{j=2}^k a_j \hat\mu_j` estimates
    :math:`4q^2`, and the result is :math:`F_g(\sqrt{\max(S, 0)} / 2)`. The theory is for Gaussian
    features and :math:`P(y = 1 \mid x) = g(\beta^\top x)`.

    Parameters
    ----------
    X : array, sparse matrix or memory map of shape (n, d)
    y : array of shape (n,)
        Any two labels.
    link : str or callable
        ``"logistic"``, ``"probit"``, ``"linear"`` or a function; see :mod:`learnability.links`.
    share : float, optional
        The population's share of the label that sorts last. By default 1/2, as in the paper, unless
        the sample's share is over two standard errors away (4.5 for the linear map); then that.
    degree, spectrum, slack, grid, center, shuffle, rng
        As in :func:`unexplained_variance`.

    Examples
    --------
    >>> from learnability.simulate import classification_model
    >>> model = classification_model(2000, b=2, rng=0)
    >>> abs(classification_error(*model.sample(1000, rng=1)) - model.error) < 0.1
    True
    """
    X, y = as_classification(X, y)
    a = polynomial(spectrum, check_degree(degree, len(y)), slack=slack, grid=grid)
    if share is None:
        # Assuming balance wrongly costs far more than using the sample's share needlessly, so a
        # hint is enough. The linear map has no unbalanced form, and is given up less readily.
        hint = CLEARLY if link == "linear" else 2
        share = float(np.mean(y > 0)) if _off_centre(y, hint) else 0.5
    error_from_h(0, share, link=link)  # A bad link or share is refused before the long part.
    _, explained = _decompose(X, y, a, spectrum, center, shuffle, rng)
    return float(error_from_h(explained / (4 * share * (1 - share)), share, link=link))


def _decompose(
    X: Any, y: Array, a: Array, spectrum: Any, center: bool | None, shuffle: bool, rng: Seed
) -> tuple[float, float]:
    """Estimates of the variance of y, and of the part of it that is explained."""
    (n, d), degree, rng = X.shape, len(a) + 1, np.random.default_rng(rng)
    mean, square = survey(X, y)
    check_bounds(X, *check_spectrum(spectrum))
    if center is None:
        # For independent rows of mean zero, this ratio has expectation 1.
        ratio = n * (mean @ mean) / square
        center = (
            _off_centre(y)
            or ratio > CLEARLY**2
            or (n >= 2 * degree and n * d > 100 and ratio < 1e-6)
        )
    if not center:
        order = rng.permutation(n) if shuffle and degree > 2 else None
        pieces = blocks(X, y if order is None else y[order], order)
        return float(np.mean(y**2)), float(a @ accumulate(pieces, n, d, degree))
    if n < 2 * degree:
        raise ValueError(f"Too few rows: centring at degree {degree} needs {2 * degree}, not {n}.")
    if degree == 2:
        return float(y.var(ddof=1)), float(a[0] * _over_quadruples(X, y - y.mean(), mean))
    orders = [rng.permutation(n) for _ in range(PAIRINGS)] if shuffle else [np.arange(n)]
    moments = [accumulate(_differences(X, y, order), n // 2, d, degree) for order in orders]
    return float(y.var(ddof=1)), float(a @ np.mean(moments, axis=0))


def _differences(X: Any, y: Array, order: Array) -> Iterator[Block]:
    """Differences of disjoint pairs, over √2: independent rows of mean 0, with the same Σ and β.

    Rows that were centred in any other way are at best uncorrelated, which is not enough.
    """
    halves = order[: len(y) // 2 * 2].reshape(-1, 2).T
    origin = np.zeros(X.shape[1])  # which makes sparse rows keep all their columns
    first, second = (blocks(X, y[half], half, origin) for half in halves)
    for (A, columns, a), (B, _, b) in zip(first, second, strict=True):
        yield (A - B) / np.sqrt(2), columns, (a - b) / np.sqrt(2)


def _over_quadruples(X: Any, y: Array, mean: Array) -> float:
    """The second moment of those differences, averaged over every pairing in closed form."""
    n, along, lengths = len(y), np.zeros(len(mean)), []
    for rows, _, labels in blocks(X, y, None, mean):
        along += labels @ rows
        lengths.append(np.vecdot(rows, rows))
    squares = np.concatenate(lengths)
    own = (squares.sum() * (y @ y) / (n - 1) - n * squares @ y**2) / (n - 2)
    return float((along @ along + own) / (n * (n - 3)))


def _off_centre(y: Array, standard_errors: float = CLEARLY) -> bool:
    return bool(abs(y.sum()) > standard_errors * np.linalg.norm(y))
