"""From what is known about h to the best linear classifier's error.

The map depends on how the features are spread along the direction that matters. In the *clustered*
model each class is a normal cloud. In the *logistic* one the two classes together are, and h cannot
pass a ceiling (2/π for balanced classes). Real data follow neither exactly, so we also see how far
the pilot's cross-validated error lies from what its cross-validated R² would suggest.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from .._types import Array
from ..links import error_from_h
from .fit import Fit, covariates_alone
from .logistic import MOST_ROWS, cross_validated_error
from .quantiles import MIDDLE, SCORES, complement, envelope, moments, product


class ErrorRate(NamedTuple):
    estimate: float
    quantiles: Array
    cross_validated: float
    h: float  # of the features and the covariates together


def clustered_error(h: Any, share: Any) -> Array:
    """The best error for two normal classes of equal covariance, whose labels have this h."""
    h = np.clip(h, 1e-40, 1 - 1e-12)
    gap = np.sqrt(h / (1 - h) / (share * (1 - share)))  # the centres' Mahalanobis distance
    shift = np.log(share / (1 - share)) / gap
    return share * ndtr(-gap / 2 - shift) + (1 - share) * ndtr(-gap / 2 + shift)


def error_rate(found: Fit) -> ErrorRate:
    """The estimate starts from the clustered model; the interval allows for both."""
    labels, n = found.sample.labels, found.ridge.units
    errors = found.ridge.errors * (found.sample.y @ labels)
    wrong = cross_validated_error(found.pilot)
    rarer = min(labels.mean(), 1 - labels.mean())
    reached = max(1 - np.mean(errors**2) / labels.var(), 0)
    departure = (wrong + 1 / n) / (clustered_error(reached, rarer) + 1 / n)

    left = complement(covariates_alone(found.sample))
    likely, cautious = (1 - product(left, complement(h)) for h in (found.views[0], found.quantiles))
    shares = _proportion(rarer, SCORES, n).clip(rarer / 10, 0.5)
    clustered = clustered_error(cautious, shares)
    logistic = (
        error_from_h(cautious, rarer) * clustered / (clustered_error(cautious, rarer) + 1e-12)
    )
    # The nearer ridge already is to the ceiling, the more its departure says about the best.
    h = moments(likely)[0]
    own = clustered_error(likely, shares) * departure ** (reached / max(h, reached, 1e-9))
    # The departure rests on a count of mistakes, which has its own error.
    tested = min(n, MOST_ROWS)
    blur = (_proportion(wrong, SCORES, tested) - wrong) / (wrong + 1 / n)
    counted = np.maximum(own[MIDDLE] + (own[MIDDLE] + 1 / n) * blur, 0)
    # The best classifier is no worse than the pilot's, or than naming the commoner class.
    most = np.minimum(_proportion(wrong, np.sqrt(2) * np.maximum(SCORES, 0), tested), shares)
    views = np.minimum([own, clustered, logistic, clustered * departure, counted], most)
    estimate = min(moments(views[0])[0], rarer)
    return ErrorRate(estimate, envelope(views[0], views[1:]), wrong, h)


def _proportion(observed: float, scores: Array, n: int) -> Array:
    """Wilson's limits for a proportion."""
    reach = scores * np.sqrt(observed * (1 - observed) / n + (scores / (2 * n)) ** 2)
    return (observed + scores**2 / (2 * n) + reach) / (1 + scores**2 / n)
