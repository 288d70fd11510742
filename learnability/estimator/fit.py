"""The one way from a checked sample to what it says about h."""

import contextlib
import dataclasses
from typing import Any

import numpy as np
from scipy.special import ndtr

from .._types import Array, Seed
from . import null_test
from .cross_validation import CrossValidation, cross_validate
from .features import Features
from .inputs import Sample
from .posterior import Posterior, posterior
from .profiles import PRIORS
from .quantiles import SCORES, envelope, moments
from .rotation import rotate_again
from .screening import Pilot, one_from_each_group, prepare
from .strong_features import strong_features

#: How Bonferroni's rule shares the level between four tests. Permutations with ridge's matrix suit
#: a thinly spread signal, and with that of least squares a hidden one. The others are the test of
#: single features, and cross-validation, which can use all the rows of a group.
TEST_SHARES = np.array([0.8, 0.05, 0.1, 0.05])


@dataclasses.dataclass(frozen=True)
class Fit:
    """What a sample says about h."""

    pilot: Pilot
    posterior: Posterior  # from all the features at once, as ridge would use them
    views: Array  # the quantiles of h under each prior
    pvalues: Array  # of the four tests
    strong: tuple[int, ...]  # the columns that were fitted one by one

    @property
    def sample(self) -> Sample:
        return self.pilot.sample

    @property
    def ridge(self) -> CrossValidation:
        return self.pilot.ridge

    @property
    def estimate(self) -> float:
        return moments(self.views[0])[0]

    @property
    def pvalue(self) -> float:
        return min(1.0, float(np.min(self.pvalues / TEST_SHARES)))

    @property
    def quantiles(self) -> Array:
        """The tests assume less than the model does, so no interval excludes 0 without them."""
        doubt = min(self.pvalue / 2, 0.05) * (self.pvalue > 0.01)
        return np.where(ndtr(SCORES) < doubt, 0, envelope(self.views[0], self.views[1:]))


def fit(
    sample: Sample,
    rng: Seed,
    covariance: Any = None,
    unlabeled: Any = None,
    standardize: bool = True,
) -> Fit:
    """Weigh the values of h, for a new row or, if the rows form groups, for a new group."""
    rng, options = np.random.default_rng(rng), (covariance, unlabeled, standardize)
    pilot, whitened = prepare(sample, *options), covariance is not None
    found = _fit_rows(pilot, whitened, rng)
    if pilot.ridge.units == len(pilot.sample.labels):
        return found
    rounds = []
    for subset in one_from_each_group(pilot.sample):
        with contextlib.suppress(ValueError):  # so few rows may leave nothing to explain
            rounds.append(_fit_rows(prepare(subset, *options), whitened, rng))
    uniform = np.tile(ndtr(SCORES), (len(PRIORS), 1))
    silent = dataclasses.replace(found, views=uniform, pvalues=np.ones_like(TEST_SHARES))
    return _for_new_groups(found, rounds or [silent])


def covariates_alone(sample: Sample) -> Array:
    """The quantiles of the covariates' own R²."""
    n, rank = sample.basis.shape
    if rank == 1:
        return np.zeros_like(SCORES)
    features, none = Features(sample.basis[:, 1:], np.arange(n)), np.empty((n, 0))
    alone = dataclasses.replace(sample, features=features, covariates=none, screen=False)
    return fit(alone, 0, standardize=False).quantiles


def _fit_rows(pilot: Pilot, whitened: bool, rng: np.random.Generator) -> Fit:
    """The model itself, which takes the rows to be independent."""
    _, sample, rotation, ridge = pilot
    whole, strong = posterior(sample, rotation, ridge, whitened), strong_features(sample, rotation)
    views = _beside(pilot, strong.columns, whitened) if strong.positions else whole.quantiles()
    views = np.maximum(views, ridge.floor())
    pvalues = np.array([1, 1, strong.pvalue, ridge.pvalue])
    # Permutations are slow, so we skip them if they could not lower the p-value, or are not valid.
    if np.min(pvalues / TEST_SHARES) > 1 / null_test.PERMUTATIONS and ridge.units == len(sample.y):
        pvalues[:2] = null_test.pvalues(sample, rotation, ridge.diagonals, rng)
    return Fit(pilot, whole, views, pvalues, () if pilot.mapped else tuple(strong.positions))


def _beside(pilot: Pilot, strong: Array, whitened: bool) -> Array:
    """The strong features become covariates, and the model describes what they leave."""
    y, rest = pilot.seen.y, pilot.seen.given(strong)
    left = np.sum((y - rest.basis @ (y @ rest.basis)) ** 2)
    if left < 1e-12:
        return np.ones((len(PRIORS), len(SCORES)))
    rotation, explained = rotate_again(pilot.rotation, rest), rest.n * (1 / left - 1)
    ridge = cross_validate(rest, rotation)
    return posterior(rest, rotation, ridge, whitened, (strong.shape[1], explained)).quantiles()


def _for_new_groups(whole: Fit, rounds: list[Fit]) -> Fit:
    """One row a group gives a fair answer, which the other rows then bound on both sides.

    A new group is no easier to predict than a new row of the old groups, and the best predictor is
    no worse on it than ridge is on a group that was left out.
    """
    ridge = whole.ridge
    most = whole.views + np.maximum(ridge.deviations(), 0) * ridge.standard_error
    views = np.minimum(np.mean([each.views for each in rounds], axis=0), most)
    return dataclasses.replace(
        whole,
        posterior=rounds[0].posterior,
        views=np.maximum(views, ridge.floor()),
        pvalues=np.append(rounds[0].pvalues[:-1], ridge.pvalue),
        strong=rounds[0].strong,
    )
