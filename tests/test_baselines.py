import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit

from learnability import baselines
from learnability.simulate import regression_model

ESTIMATORS = [baselines.least_squares, baselines.dicker, baselines.haseman_elston, baselines.reml]


def draw(n, d, h=0.6):
    X, y = regression_model(d, h, rng=0).sample(n, rng=1)
    X.flags.writeable = y.flags.writeable = False
    return X, y


def test_least_squares_is_adjusted_r_squared():
    X, y = draw(40, 10)
    design = np.c_[X, np.ones(40)]
    residual = y - design @ np.linalg.pinv(design) @ y
    expected = 1 - residual @ residual / 29 / y.var(ddof=1)
    assert baselines.least_squares(np.c_[X, X[:, 0]], y) == pytest.approx(expected)


def test_dickers_numerator_is_unbiased():
    rng = np.random.default_rng(2)
    model = regression_model(12, 0.6, rng=rng)
    samples = (model.sample(8, rng) for _ in range(5000))
    draws = [baselines.dicker(X + 3, y) * y.var(ddof=1) for X, y in samples]
    assert abs(np.mean(draws) - 0.6) < 4 * np.std(draws) / np.sqrt(5000)


@pytest.mark.parametrize("d", [10, 50])
def test_haseman_elston_is_a_regression_over_pairs(d):
    X, y = draw(30, d)
    pairs = np.triu_indices(30, 1)
    K, products = X @ X.T * 30 / np.sum(X**2), np.outer(y, y) / np.mean(y**2)
    slope = np.linalg.lstsq(K[pairs][:, None], products[pairs])[0][0]
    assert baselines.haseman_elston(X, y, intercept=False) == pytest.approx(slope)


@pytest.mark.parametrize("d", [20, 60])
def test_reml_maximises_the_textbook_likelihood(d):
    X, y = draw(50, d)
    K, ones = X @ X.T / X.var(axis=0, ddof=1).sum(), np.ones(50)

    def deviance(logs):
        V = np.exp(logs[0]) * K + np.exp(logs[1]) * np.eye(50)
        W = np.linalg.inv(V)
        r = y - ones @ W @ y / W.sum()
        return np.linalg.slogdet(V)[1] + np.log(W.sum()) + r @ W @ r

    logs = minimize(deviance, [0, 0]).x
    assert baselines.reml(X, y) == pytest.approx(expit(logs[0] - logs[1]), abs=1e-4)


@pytest.mark.parametrize("d", [100, 150, 1000])
def test_eigenprism_solves_its_cone_program(d):
    X, y = draw(100, d)
    lam, U = np.linalg.eigh(X @ X.T / d)
    w = cp.Variable(100)
    objective = cp.Minimize(cp.maximum(cp.norm(w), cp.norm(cp.multiply(w, lam))))
    size = cp.Problem(objective, [cp.sum(w) == 0, lam @ w == 1]).solve()
    estimate = w.value @ (y @ U) ** 2 / np.mean(y**2)
    result = baselines.eigenprism(X, y, intercept=False, confidence_level=0.5)
    assert result.estimate == pytest.approx(estimate, abs=1e-3)
    expected = np.clip(estimate + np.array([-1, 1]) * 0.67449 * np.sqrt(2) * size, 0, 1)
    assert_allclose(result.confidence_interval, expected, atol=1e-3)
    assert "50% interval" in repr(result)


@pytest.mark.parametrize("d", [10, 50])
def test_bayes_ridge_is_the_conditional_mean(d):
    X, y = draw(30, d)
    prior = 0.6 / d
    expected = prior * X.T @ np.linalg.inv(prior * X @ X.T + 0.4 * np.eye(30)) @ y
    assert_allclose(baselines.bayes_ridge(X, y, noise=0.4, signal=0.6), expected)
    assert_allclose(baselines.bayes_ridge(X, y, noise=0, signal=1), np.linalg.pinv(X) @ y)
    assert not baselines.bayes_ridge(X, y, noise=1, signal=0).any()


@pytest.mark.parametrize(("penalty", "weight"), [(None, 1 / 200), (0.3, 0.3), (0, 0)])
def test_logistic_regression_has_no_gradient_left(penalty, weight):
    X, y = draw(200, 5)
    w, a = baselines.logistic_regression(X, np.where(y > 0.5, "yes", "no"), penalty=penalty)
    residual = expit(X @ w + a) - (y > 0.5)
    assert_allclose(np.r_[residual @ X / 200 + weight * w, residual.mean()], 0, atol=1e-4)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_origins_order_and_the_labels_unit_do_not_matter(estimator):
    X, y = draw(40, 20)
    # Haseman-Elston drops the diagonal, which depends a little on how the intercept is removed.
    rows = slice(None, None, 1 if estimator is baselines.haseman_elston else -1)
    assert estimator(X[rows] + 9, 5 * y[rows] - 3) == pytest.approx(estimator(X, y), abs=1e-6)


@pytest.mark.parametrize("estimator", [*ESTIMATORS, baselines.eigenprism])
def test_bad_data_names_its_cause(estimator):
    X, y = draw(10, 20)
    for arguments, message in [
        ((X, y[1:]), "10 rows"),
        ((X * np.nan, y), "X contains NaN"),
        ((X, 0 * y), "y is constant"),
        ((0 * X, y), "X is constant"),
        ((X[:2], y[:2]), "Too few rows"),
    ]:
        with pytest.raises(ValueError, match=message):
            estimator(*arguments)


@pytest.mark.parametrize("estimator", [baselines.dicker, baselines.eigenprism])
@pytest.mark.parametrize("unit", [0.1, 10])
def test_features_far_from_unit_variance_are_refused(estimator, unit):
    X, y = draw(20, 40)
    with pytest.raises(ValueError, match="assumes identity covariance"):
        estimator(unit * X, y)


@pytest.mark.parametrize(
    "estimator", [baselines.haseman_elston, baselines.reml, baselines.eigenprism]
)
def test_orthogonal_rows_are_refused(estimator):
    with pytest.raises(ValueError, match="orthogonal"):
        estimator(3 * np.eye(10), np.arange(10))


def test_each_side_of_n_equal_d_has_its_estimator():
    with pytest.raises(ValueError, match="Too few rows"):
        baselines.least_squares(*draw(11, 10))
    with pytest.raises(ValueError, match="no more rows than columns"):
        baselines.eigenprism(*draw(12, 10))


@pytest.mark.parametrize("estimator", [baselines.reml, baselines.logistic_regression])
def test_frames_whose_indexes_disagree_are_refused(estimator):
    X, y = regression_model(20, rng=0).sample(40, rng=1)
    with pytest.raises(ValueError, match="different indexes"):
        estimator(pd.DataFrame(X), pd.Series(y > 0)[::-1])
