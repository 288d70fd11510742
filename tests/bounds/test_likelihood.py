import numpy as np
import pytest
from scipy import integrate, special, stats

from learnability import bounds

K3 = np.array([[100.0, 10, -5], [10, 90, 8], [-5, 8, 110]])
Y3 = np.array([1, 0.5, -1.5])


def test_regression_reference_value():
    assert bounds.regression_log_ratio(K3, Y3, 100, 0.99) == pytest.approx(0.1744959942, abs=1e-9)


@pytest.mark.parametrize(("n", "d"), [(1, 7), (4, 10), (94, 100), (300, 400), (50, 10**6)])
def test_regression_without_noise_has_a_closed_form(n, d):
    K, y = bounds.regression_instance(n, d, 1, rng=n)
    exact = (
        n / 2 * np.log(2)
        + special.gammaln(d / 2)
        - special.gammaln((d - n) / 2)
        - np.linalg.slogdet(K)[1] / 2
        + (d - n - 2) / 2 * np.log1p(-y @ np.linalg.solve(K, y))
        + y @ y / 2
    )
    assert bounds.regression_log_ratio(K, y, d, 1 - 1e-13) == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize(("d", "y"), [(7, 0.3), (7, 6.0), (30, -9.0)])
def test_regression_with_one_sample_by_quadrature(d, y):
    def joint(t):  # t is the cosine between x and v, and |x| = 3
        density = (1 - t**2) ** ((d - 3) / 2) / special.beta((d - 1) / 2, 0.5)
        return density * stats.norm.pdf(y, np.sqrt(0.8) * 3 * t, np.sqrt(0.2)) / stats.norm.pdf(y)

    exact = np.log(integrate.quad(joint, -1, 1, epsabs=0)[0])
    assert bounds.regression_log_ratio([[9]], [y], d, 0.8) == pytest.approx(exact, abs=1e-7)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("n", "d"), [(194, 200), (30, 10**12)])
def test_regression_stays_finite_on_null_data(n, d):
    K, y = bounds.regression_instance(n, d, 0, rng=1)
    value = bounds.regression_log_ratio(K, y, d, 0.99)
    assert -1e5 < value < -50 if n > 100 else abs(value) < 1e-3


def test_classification_with_three_samples_has_a_closed_form():
    y = np.array([1, 1, -1])
    scale = y / np.sqrt(K3.diagonal())
    exact = np.log1p(
        2 / np.pi * np.arcsin((K3 * np.outer(scale, scale))[np.triu_indices(3, 1)]).sum()
    )
    assert exact == pytest.approx(0.0453081177, abs=1e-9)
    values = [bounds.classification_log_ratio(K3, y, 100, rng=seed) for seed in range(40)]
    assert np.mean(values) == pytest.approx(exact, abs=4 * stats.sem(values))
    assert np.std(values) < 0.005


def test_classification_far_beyond_root_d():
    n = 40  # with all correlations 1/2, the orthant has probability 1/(n + 1)
    value = bounds.classification_log_ratio(np.eye(n) + 1, np.ones(n), n + 1, draws=2000, rng=0)
    assert value == pytest.approx(n * np.log(2) - np.log(n + 1), abs=0.1)


def test_classification_refuses_an_unreliable_estimate():
    K, y = bounds.classification_instance(300, 300, planted=False, rng=0)
    with pytest.raises(ValueError, match="more draws"):
        bounds.classification_log_ratio(K, y, 300, rng=0)


def test_covariance_is_a_ratio_of_wishart_densities():
    gram = K3 + np.outer(Y3, Y3)
    exact = stats.wishart(99, np.eye(3)).logpdf(gram) - stats.wishart(100, np.eye(3)).logpdf(gram)
    assert bounds.covariance_log_ratio(K3, Y3, 99) == pytest.approx(exact, abs=1e-10)


def regression(n, d, planted, rng):
    data = bounds.regression_instance(n, d, 0.99 * planted, rng=rng)
    return bounds.regression_log_ratio(*data, d, 0.99)


def classification(n, d, planted, rng):
    data = bounds.classification_instance(n, d, planted=planted, rng=rng)
    return bounds.classification_log_ratio(*data, d, draws=32, rng=rng)


def covariance(n, d, planted, rng):
    return bounds.covariance_log_ratio(
        *bounds.covariance_instance(n, d, planted=planted, rng=rng), d
    )


def signs(n, d, planted, rng):
    K, y = bounds.covariance_instance(n, d, planted=planted, rng=rng)
    return bounds.covariance_log_ratio(K, np.sign(y), d, signs=True, draws=32, rng=rng)


@pytest.mark.parametrize(
    ("log_ratio", "n", "d", "success"),
    [
        (regression, 10, 100, 0.638),
        (classification, 10, 100, 0.591),
        (covariance, 50, 99, 0.615),
        (signs, 50, 99, 0.613),
    ],
)
def test_ratio_has_mean_one_and_the_reference_success(log_ratio, n, d, success):
    rng = np.random.default_rng(3)
    null, planted = np.array([[log_ratio(n, d, p, rng) for _ in range(500)] for p in (0, 1)])
    assert np.exp(null).mean() == pytest.approx(1, abs=4 * stats.sem(np.exp(null)))
    # Success is 1 - E min(1, L)/2 under the null, and the same with 1/L under the alternative.
    for values in (null, -planted):
        scores = 1 - np.exp(np.minimum(values, 0)) / 2
        assert scores.mean() == pytest.approx(success, abs=3 * np.hypot(stats.sem(scores), 0.005))


def test_order_of_the_rows_and_sign_of_the_labels_do_not_matter():
    K, y = bounds.regression_instance(12, 40, 0.9, rng=0)
    rows = np.random.default_rng(1).permutation(12)
    for statistic in (
        bounds.pair_mean,
        lambda K, y: bounds.regression_log_ratio(K, y, 40, 0.9),
        lambda K, y: bounds.covariance_log_ratio(K, y, 40),
    ):
        assert statistic(K[np.ix_(rows, rows)], -y[rows]) == pytest.approx(statistic(K, y))


def test_pair_mean():
    assert bounds.pair_mean(K3, Y3) == pytest.approx((5 + 7.5 - 6) / 3)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bounds.regression_log_ratio, (K3, Y3, 8, 0.5), "needs d >= 9"),
        (bounds.regression_log_ratio, (K3, Y3, 100, 1), "strictly between"),
        (bounds.regression_log_ratio, (-K3, Y3, 100, 0.5), "positive definite"),
        (bounds.regression_log_ratio, (np.triu(K3), Y3, 100, 0.5), "symmetric"),
        (bounds.classification_log_ratio, (K3, Y3, 100), "-1 or \\+1"),
        (bounds.covariance_log_ratio, (K3, Y3, 2), "needs d >= 3"),
        (bounds.covariance_log_ratio, (K3, Y3 * np.nan, 9), "finite"),
        (bounds.pair_mean, (K3, Y3[:2]), "vector for 3 rows"),
        (bounds.pair_mean, ([[1]], [1]), "at least 2"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
