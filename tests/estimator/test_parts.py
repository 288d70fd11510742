"""Each step of the estimator against an independent calculation."""

import itertools

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.special import softmax
from scipy.stats import norm

import learnability as lb
from learnability.estimator import planned_error, samples_for_margin
from learnability.estimator.cross_validation import cross_validate
from learnability.estimator.error_rates import clustered_error
from learnability.estimator.inputs import check_sample
from learnability.estimator.learning_curve import ridge_r2
from learnability.estimator.rotation import rotate
from learnability.estimator.spectrum import Spectrum, fit_spectrum, overlaps


def rotation_of(X, y, covariates=None):
    sample = check_sample(X, y, covariates)
    return rotate(sample, standardize=False)


def test_the_rotation_gives_the_likelihood_of_the_contrasts(data):
    X, y = data
    covariate = np.arange(len(y))
    contrasts = null_space(np.c_[np.ones(len(y)), covariate].T).T
    X_left = contrasts.T @ contrasts @ X
    X_left *= np.sqrt(np.sum(X_left**2, axis=0) / np.sum(X_left**4, axis=0))
    K, e = contrasts @ X_left @ X_left.T @ contrasts.T, contrasts @ y
    n, rotation = len(e), rotate(check_sample(X, y, covariate))
    V, t = np.eye(n) + 1.5 * K * n / np.trace(K), 1 + 1.5 * rotation.eigenvalues
    assert np.log(t).sum() == pytest.approx(np.linalg.slogdet(V)[1])
    assert 1 - rotation.z**2 @ (1 - 1 / t) / n == pytest.approx(e @ np.linalg.solve(V, e) / (e @ e))


@pytest.mark.parametrize("size", [1, 4, 25])
def test_cross_validation_against_refitting(data, size):
    X, y = data
    groups = np.arange(len(y)) // size
    sample = check_sample(X, y, groups=groups)
    found = cross_validate(sample, rotate(sample, standardize=False))
    totals = []
    for penalty in np.append(10 ** np.arange(-4, 4, 0.5), 1e12) * X.var(axis=0, ddof=1).sum():
        errors = []
        for out in (groups == g for g in set(groups)):
            A, mean = X[~out] - X[~out].mean(axis=0), y[~out].mean()
            beta = np.linalg.solve(A.T @ A + penalty * np.eye(X.shape[1]), A.T @ y[~out])
            errors.extend(y[out] - mean - (X[out] - X[~out].mean(axis=0)) @ beta)
        totals.append(np.sum(np.square(errors)))
    assert found.score == pytest.approx(1 - min(totals) / totals[-1], abs=5e-4)


def test_the_posterior_against_exact_bayes():
    """With a flat profile and even noise, draw h and β from their exact posterior."""
    rng, n, d = np.random.default_rng(0), 200, 300
    X, y = lb.simulate.regression_model(d, 0.6, rng=rng).sample(n + 1, rng)
    rotation = rotation_of(X, y)
    lam, z, grid = rotation.eigenvalues, rotation.z, np.linspace(0.001, 0.999, 500)[:, None]
    t = 1 - grid + grid * lam
    weights = softmax(-np.log(t).sum(axis=1) / 2 - n / 2 * np.log(np.sum(z**2 / t, axis=1)))
    h = rng.choice(grid, 4000, p=weights)
    t = 1 - h + h * lam
    noise = (1 - h) * np.sum(z**2 / t, axis=1, keepdims=True) / rng.chisquare(n, (4000, 1))
    signal = rng.normal(h * lam / t * z, np.sqrt(h * lam / t * noise))
    odds = np.mean(signal**2, axis=1) / noise[:, 0]
    result = lb.explained_variance(X, y, covariance=np.eye(d), rng=0)
    assert result.estimate == pytest.approx(np.mean(odds / (1 + odds)), abs=0.02)
    assert result.standard_error == pytest.approx(np.std(odds / (1 + odds)), rel=0.15)


def test_two_levels_and_their_overlaps_are_recovered():
    rng, strong = np.random.default_rng(0), np.arange(800) < 80
    X = rng.normal(size=(400, 800)) * np.where(strong, 3, 1)  # half of the variance is strong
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
    Z = X - X.mean(axis=0)
    K = Z @ Z.T * 6 / np.sum(Z**2)
    A = K @ np.linalg.inv(K + np.eye(7))
    r = np.sum(A**2, axis=1) - np.diag(A) ** 2
    A -= np.diag(np.diag(A)) * 7 / 6
    Y = np.array(list(itertools.permutations(y - y.mean())))
    statistics = np.sum(Y @ A * Y, axis=1) / (Y**2 @ (r + 0.01 * r.mean()))
    exact = np.mean(statistics >= statistics[0])
    error = np.sqrt(exact * (1 - exact) / 200)
    pvalue = lb.explained_variance(X, y, standardize=False, rng=0).pvalue
    assert 0.8 * pvalue == pytest.approx(exact, abs=3 * error)  # its share of the level


def test_the_ridge_formula_against_ridge():
    """Two levels, with all the signal in the weak one."""
    rng, strong = np.random.default_rng(0), np.arange(300) < 30
    variances = np.where(strong, 9.0, 1.0)
    model = lb.simulate.regression_model(300, 0.7, spectrum=variances, signal=~strong, rng=rng)
    reached = []
    for X, y in (model.sample(250, rng) for _ in range(10)):
        penalties = np.geomspace(0.03, 3, 15) * np.mean(X**2) * 300
        fits = (np.linalg.solve(X.T @ X + a * np.eye(300), y @ X) for a in penalties)
        reached.append(1 - min(map(model.test_error, fits)))
    spectrum = Spectrum(np.array([1.0, 9.0]), np.array([0.5, 0.5]), 540)
    formula = ridge_r2(spectrum, np.array([[2.0, 0.0]]), np.array([0.7]), np.array([250]))
    assert formula.item() == pytest.approx(np.mean(reached), abs=np.std(reached) * 1.3)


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
