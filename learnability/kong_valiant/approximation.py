"""The two linear programs of the paper's section 4.1."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from .._checks import check_between, check_integer
from .._types import Array

#: Beyond this the coefficients are so large that rounding them spoils the approximation.
MAX_DEGREE = 16


def polynomial(
    spectrum: tuple[float, float], degree: int, *, slack: float = 1.5, grid: int = 1000
) -> Array:
    r"""Coefficients of :math:`x^2, \dots, x^k` in a polynomial close to :math:`x` on the spectrum.

    After scaling the upper bound to 1, a first linear program finds the least possible
    :math:`\max |p(x) - x|` on a grid. A second minimises :math:`\sum_j 2^j |a_j|` among the
    polynomials whose error is at most ``slack`` times that. Solutions are cached.

    Parameters
    ----------
    spectrum : (float, float)
        Lower and upper bounds on the eigenvalues of the features' covariance.
    degree : int
        The highest power k, from 2 to 16. Once a lower degree is within 1e-9 of :math:`x`, the
        higher coefficients are zero.
    slack : float
        At least 1. The paper has 1.5, and its authors' program 2.
    grid : int
        Number of evenly spaced points. The paper has 1,000, and the program 1,001.

    Examples
    --------
    >>> polynomial((0.3, 1), 3, slack=2).round(3).tolist()
    [1.808, -0.652]
    """
    low, high = check_spectrum(spectrum)
    degree = check_integer("degree", degree, at_least=2)
    check_between("degree", degree, 2, MAX_DEGREE)
    slack = check_between("slack", slack, 1, 1e6)
    grid = check_integer("grid", grid, at_least=2 * degree)
    return _solve(low / high, degree, slack, grid) * high ** -np.arange(1.0, degree)


def check_spectrum(spectrum: Any) -> tuple[float, float]:
    try:
        low, high = map(float, spectrum)
    except (TypeError, ValueError):
        low = high = np.nan
    if not (0 <= low <= high and 0 < high < np.inf):
        raise ValueError(
            "spectrum must be finite bounds (low, high) on the covariance's eigenvalues, with "
            f"0 <= low <= high and high > 0, not {spectrum!r}."
        )
    return low, high


@lru_cache(maxsize=256)
def _solve(low: float, degree: int, slack: float, grid: int) -> Array:
    if low > 1 - 1e-9:
        return np.eye(degree - 1)[0]
    x = np.linspace(low, 1, grid)
    # Powers of x are nearly collinear, so the unknowns multiply x^2 times Chebyshev polynomials.
    for terms in range(1, degree):
        basis = [Chebyshev.basis(j, domain=(low, 1)) for j in range(terms)]
        values = np.column_stack([x**2 * T(x) for T in basis])
        start = np.linalg.lstsq(values, x)[0]
        if np.abs(values @ start - x).max() < 1e-9:
            break
    to_powers = np.zeros((degree - 1, terms))
    for j, T in enumerate(basis):
        to_powers[: j + 1, j] = T.convert(kind=Polynomial).coef
    return to_powers @ _programs(x, values, start, to_powers, slack)


def _programs(x: Array, values: Array, start: Array, to_powers: Array, slack: float) -> Array:
    import cvxpy as cp

    # Solve for the step from the least-squares fit, in units of that fit's error, so that the
    # solver's tolerance is relative to the error however small it is.
    miss = values @ start - x
    unit = np.abs(miss).max()
    step, bound = cp.Variable(len(start)), cp.Variable()
    error = values @ step + miss / unit
    least = cp.Problem(cp.Minimize(bound), [error <= bound, -error <= bound]).solve(cp.SCIPY)

    weighted = 2.0 ** np.arange(len(to_powers))[:, None] * to_powers
    weighted /= np.abs(weighted).max()
    size = cp.norm1(weighted @ step + weighted @ start / unit)
    allowed = max(slack, 1 + 1e-7) * least
    cp.Problem(cp.Minimize(size), [error <= allowed, -error <= allowed]).solve(cp.SCIPY)
    return start + unit * np.asarray(step.value)
