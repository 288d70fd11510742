"""Each step of the estimator against an independent calculation."""

import itertools

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.stats import norm

import learnability as lb
from learnability.estimator import planned_error, samples_for_margin
from learnability.estimator.error_rates import clustered_error
from learnability.estimator.inputs import check_sample
from learnability.estimator.rotation import rotate
from learnability.estimator.spectrum import fit_spectrum, overlaps


def rotation_of(X, y, covariates=None):
    sample = check_sample(X, y, covariates)
    return rotate(sample, standardize=False)


def test_likelihood_is_that_of_the_contrasts(data):
    X, y = data
    covariate = np.arange(len(y))
    contrasts = null_space(np.c_[np.ones(len(y)), covariate].T).T
    K, e = contrasts @ X @ X.T @ contrasts.T, contrasts @ y
    n, rotation = len(e), rotation_of(X, y, covariate)
    V = np.eye(n) + 1.5 * K * n / np.trace(K)
    direct = -(np.linalg.slogdet(V)[1] + n * np.log(e @ np.linalg.solve(V, e) / (e @ e))) / 2
    ours = log_likelihood(
        1.5 * rotation.eigenvalues, np.ones(rotation.rank), rotation.z**2, rotation
    )
    assert ours[0] == pytest.approx(direct)


@pytest.mark.parametrize("row_spread", [0, 0.4])
def test_two_levels_and_their_overlaps_are_recovered(row_spread):
    rng, strong = np.random.default_rng(0), np.arange(800) < 80
    X = rng.normal(size=(400, 800)) * np.where(strong, 3, 1)  # half of the variance is strong
    X *= rng.lognormal(0, row_spread, (400, 1))
    rotation = rotation_of(X, rng.normal(size=400))
    spectrum = fit_spectrum(rotation)
    high = spectrum.levels > 400 * 3 / 1440  # between the true levels, n / 1440 and 9 n / 1440
    assert spectrum.shares[high].sum() == pytest.approx(0.5, abs=0.03)

    actual = np.sum((rotation.vectors.T @ X[:, strong]) ** 2, axis=1)
    actual /= np.sum((rotation.vectors.T @ X) ** 2, axis=1)
    predicted = overlaps(spectrum, rotation, rotation.eigenvalues)[:, high].sum(axis=1)
    assert np.mean(np.abs(predicted - actual)) < 0.04


def test_pvalue_against_every_permutation():
    X, y = lb.simulate.regression_model(9, 0.9, rng=0).sample(7, rng=3)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    K = Z @ Z.T * 6 / np.sum(Z**2)
    A = K @ np.linalg.inv(K + np.eye(7))
    r = np.sum(A**2, axis=1) - np.diag(A) ** 2
    A -= np.diag(np.diag(A)) * 7 / 6
    Y = np.array(list(itertools.permutations(y - y.mean())))
    statistics = np.sum(Y @ A * Y, axis=1) / (Y**2 @ (r + 0.01 * r.mean()))
    exact = np.mean(statistics >= statistics[0])
    error = np.sqrt(exact * (1 - exact) / min(1999, 200 / exact))
    assert lb.explained_variance(X, y, rng=0).pvalue == pytest.approx(exact, abs=3 * error)


def test_planned_error_has_the_two_classical_limits():
    assert planned_error(1e4, 1e8, 0.3) == pytest.approx(np.sqrt(2e8) / 1e4, rel=0.01)
    assert planned_error(1e6, 10, 0.3) == pytest.approx(2 * 0.7 * np.sqrt(0.3 / 1e6), rel=0.01)
    n = samples_for_margin(5000, 0.1)
    assert planned_error(n - 1, 5000) <= 0.1 / norm.ppf(0.975) < planned_error(n - 2, 5000)


def test_clustered_error_by_integration():
    x, share, gap = np.linspace(-10, 12, 100_001), 0.2, 2.0
    error = np.trapezoid(np.minimum(share * norm.pdf(x - gap), (1 - share) * norm.pdf(x)), x)
    between = share * (1 - share) * gap**2
    assert clustered_error(between / (1 + between), share) == pytest.approx(error)
