"""The public questions: how much can be explained, at what error, and from how many samples."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import check_columns
from .._checks import check_between
from .._types import Array, Seed
from .error_rates import error_rate
from .fit import Fit, fit
from .inputs import check_sample
from .learning_curve import learning_curve
from .limits import samples_for_margin
from .quantiles import Interval, interval, moments
from .results import MARGIN, ClassificationError, ExplainedVariance, Forecast

#: The data cannot answer when the 95% interval for h is wider than this.
WIDEST = 0.5


def explained_variance(
    X: Any,
    y: Any,
    *,
    covariance: Any = None,
    X_unlabeled: Any = None,
    covariates: Any = None,
    groups: Any = None,
    standardize: bool = True,
    screen_rows: bool = True,
    nan_policy: str = "raise",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> ExplainedVariance:
    r"""Estimate the R² that the best linear predictor would reach with unlimited data.

    The target is :math:`h = \beta^\top \Sigma \beta / \operatorname{Var}(y)`, and it can be
    estimated from far too few samples to learn :math:`\beta` (Kong and Valiant 2018). The method
    averages the restricted likelihood over the ways in which the signal may favour strong or weak
    directions of :math:`\Sigma`. Features that are strong enough to be seen one by one are
    fitted first. With n far above d the answer tends to the adjusted R².

    Parameters
    ----------
    X : array, data frame, sparse matrix, memory map or Dask array, of shape (n, d)
        Numeric features. The smaller of n and d may be 15,000 at most.
    y : array or series of length n
        Numeric labels.
    covariance : array of shape (d, d), optional
        The features' true covariance. With it, nothing is assumed about where the signal lies.
    X_unlabeled : array of shape (m, d), optional
        Further rows from the same population, used to even out the spectrum.
    covariates : array, series or data frame with n rows, optional
        Columns to remove from X and y first; h is then a share of the variance that they leave.
        Text and categorical columns get an indicator for each level. They may be collinear.
    groups : array or series of length n, optional
        The subject, line or batch of each row. The answer is then for a new group.
    standardize : bool
        Divide each column by the size of its typical deviation, so that units do not matter.
    screen_rows : bool
        Leave out copies and wild rows, and group rows that nearly repeat. All are reported.
    nan_policy : {"raise", "omit"}
        Whether a missing value is an error, or its row is left out and reported.
    confidence_level : float
        The probability with which the interval is meant to contain h.
    rng : int or numpy.random.Generator, optional
        Seeds the permutations of the test. The estimate does not depend on it.

    Returns
    -------
    ExplainedVariance
        With ``estimate``, ``confidence_interval``, ``standard_error``, ``pvalue``, ``conclusive``,
        ``cross_validation`` and an account of what was left out.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(600, 1000))
    >>> y = X.sum(axis=1) / np.sqrt(1000) + rng.normal(size=600)  # h = 1/2
    >>> result = explained_variance(X, y, rng=rng)
    >>> low, high = result.confidence_interval
    >>> 0.2 < low < 0.5 < high < 0.8 and result.pvalue < 0.01
    True
    """
    level = _check_options(X, covariance, X_unlabeled, confidence_level)
    sample = check_sample(X, y, covariates, nan_policy, groups, screen_rows)
    found = fit(sample, rng, covariance, X_unlabeled, standardize)
    return _explained(found, _account(found, level), level)


def classification_error(
    X: Any,
    y: Any,
    *,
    covariance: Any = None,
    X_unlabeled: Any = None,
    covariates: Any = None,
    groups: Any = None,
    standardize: bool = True,
    screen_rows: bool = True,
    nan_policy: str = "raise",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> ClassificationError:
    r"""Estimate the error rate that the best linear classifier would reach with unlimited data.

    We estimate h for the labels coded as 0 and 1. If each class is a normal cloud, h and the class
    share fix the error. So they do under a logistic model, by Kong and Valiant's (2018) map
    :math:`F_g`, extended to unbalanced classes. The interval allows for both, and for the way in
    which the pilot's own cross-validated error departs from them.

    Parameters
    ----------
    y : array or series of length n
        Any two labels: numbers, booleans or text.
    covariates : array, series or data frame with n rows, optional
        Columns that the classifier may use beside X. The p-value then tests what X adds to them.
    X, covariance, X_unlabeled, groups, standardize, screen_rows, nan_policy, confidence_level, rng
        As for `explained_variance`.

    Returns
    -------
    ClassificationError

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(600, 300))
    >>> y = np.where(X[:, 0] + rng.logistic(size=600) / 2 > 0, "ill", "well")  # error 0.222
    >>> low, high = classification_error(X, y, rng=rng).confidence_interval
    >>> 0.1 < low < 0.222 < high < 0.35
    True
    """
    level = _check_options(X, covariance, X_unlabeled, confidence_level)
    sample = check_sample(X, y, covariates, nan_policy, groups, screen_rows, two_classes=True)
    found = fit(sample, rng, covariance, X_unlabeled, standardize)
    share, error = float(found.sample.labels.mean()), error_rate(found)
    account = _account(found, level)
    account["cross_validation"] = error.cross_validated
    return ClassificationError(
        **account,
        **_estimate(found, error.estimate, error.quantiles, level),
        baseline_error=min(share, 1 - share),
        classes=sample.classes,
        explained_variance=error.h,
    )


def forecast(
    X: Any,
    y: Any,
    sample_sizes: ArrayLike,
    *,
    covariance: Any = None,
    X_unlabeled: Any = None,
    covariates: Any = None,
    groups: Any = None,
    standardize: bool = True,
    screen_rows: bool = True,
    nan_policy: str = "raise",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> Forecast:
    """Forecast, from a pilot, the test R² of tuned ridge regression at other training sizes.

    Random-matrix theory gives ridge's test error from the spectrum, the signal's place in it and
    h. We minimise it over the penalty, for each draw from the posterior of `explained_variance`,
    and make the curve agree with the pilot's own cross-validation.
    Ridge is taken to see the features as the estimator does: on a common scale, unless
    ``standardize=False``, and whitened if ``covariance`` or ``X_unlabeled`` is given.

    Parameters
    ----------
    sample_sizes : int or sequence of int
        The training sizes. With groups, they count rows in groups like the pilot's.
    X, y, covariance, X_unlabeled, covariates, groups
        As for `explained_variance`.
    standardize, screen_rows, nan_policy, confidence_level, rng
        As for `explained_variance`.

    Returns
    -------
    Forecast
        With the arrays ``estimate``, ``low`` and ``high``.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(600, 1000))
    >>> y = X.sum(axis=1) / np.sqrt(1000) + rng.normal(size=600)
    >>> curve = forecast(X, y, [600, 6000, 60_000], rng=rng)
    >>> bool(curve.estimate[0] < 0.25 < curve.estimate[1] < curve.ceiling.estimate)
    True
    """
    level = _check_options(X, covariance, X_unlabeled, confidence_level)
    sizes = _check_sizes(sample_sizes)
    sample = check_sample(X, y, covariates, nan_policy, groups, screen_rows)
    found = fit(sample, rng, covariance, X_unlabeled, standardize)
    estimate, low, high = learning_curve(found, sizes, level)
    account = _account(found, level)
    return Forecast(
        **account,
        sample_sizes=sizes,
        estimate=estimate,
        low=low,
        high=high,
        ceiling=_explained(found, account, level),
    )


def _explained(found: Fit, account: dict[str, Any], level: float) -> ExplainedVariance:
    fields = _estimate(found, found.estimate, found.quantiles, level)
    return ExplainedVariance(**account, **fields)


def _estimate(found: Fit, estimate: float, quantiles: Array, level: float) -> dict[str, Any]:
    """The fields of a result that describe one uncertain number."""
    low, high = interval(quantiles, level)
    return {
        "estimate": estimate,
        "confidence_interval": Interval(min(low, estimate), max(high, estimate)),
        "standard_error": moments(quantiles)[1],
        "pvalue": found.pvalue,
        "_quantiles": quantiles,
    }


def _account(found: Fit, level: float) -> dict[str, Any]:
    """The fields of a result that describe the data and whether they suffice."""
    constant = found.pilot.constant_columns()
    sample, units, d = found.sample, found.ridge.units, int(np.sum(~constant))
    low, high = interval(found.quantiles, 0.95)
    _, doubtful, hopeful = (interval(view, 0.95).high for view in found.views)
    covariates = sample.basis.shape[1] - 1
    # An uneven spectrum can leave the interval wider than the plan for an even one.
    needed = max(samples_for_margin(d, MARGIN) + covariates, units * (high - low) / 2 / MARGIN)
    return {
        "confidence_level": level,
        "conclusive": high - low <= WIDEST,
        "open_ceiling": hopeful - doubtful > MARGIN / 2,
        "cross_validation": found.ridge.score,
        "samples_needed": int(needed),
        "n_samples": len(sample.labels),
        "n_groups": units,
        "n_features": d,
        "n_covariates": covariates,
        "omitted_rows": sample.omitted_rows,
        "duplicate_rows": sample.duplicate_rows,
        "outlying_rows": sample.outlying_rows,
        "repeated_rows": sample.repeated_rows,
        "strong_columns": found.strong,
        "constant_columns": tuple(np.flatnonzero(constant).tolist()),
    }


def _check_options(X: Any, covariance: Any, unlabeled: Any, confidence_level: float) -> float:
    check_columns(X=X, covariance=covariance, X_unlabeled=unlabeled)
    return check_between("confidence_level", confidence_level, 0, 1, strict=True)


def _check_sizes(sample_sizes: ArrayLike) -> Array:
    sizes = np.atleast_1d(sample_sizes)
    numeric = sizes.dtype.kind in "iuf" and sizes.ndim == 1 and sizes.size
    if not (numeric and np.all((sizes >= 1) & (sizes <= 1e18))):
        raise ValueError(
            f"sample_sizes must be finite numbers of at least 1, not {sample_sizes!r}."
        )
    return np.round(sizes).astype(np.int64)
