"""Traps, coverage and level, by seeded simulation."""

import numpy as np
import pytest

import learnability as lb
from learnability.simulate import classification_model, regression_model
from tests.estimator.simulation import (
    SEED,
    assert_centred,
    assert_covers,
    assert_level,
    assert_rare,
    mean,
    misses,
    repeat,
)

pytestmark = pytest.mark.usefixtures("few_permutations")


def test_trap_sample_centring():
    def draw(rng):
        X, y = rng.normal(size=(40, 1600)), rng.normal(size=40)
        return X - X.mean(axis=0), y - y.mean()

    results = repeat(30, draw)
    assert_covers(results, 0)
    assert_level(results)
    assert not any(result.conclusive for result in results)


def test_trap_duplicates():
    def draw(rng):
        rows = np.r_[0:95, 0:5]
        return rng.normal(size=(95, 300))[rows], rng.normal(size=95)[rows]

    results = repeat(30, draw)
    assert_covers(results, 0)
    assert_level(results)


def test_trap_units_and_trap_sorted_rows():
    def draw(rng):
        X, y = regression_model(150, 0.5, rng=rng).sample(150, rng)
        X[:, :3] *= 1000
        return X[np.argsort(y)], np.sort(y)

    results = repeat(30, draw)
    assert_centred(results, 0.5)
    assert_covers(results, 0.5)


@pytest.mark.parametrize("strong", [False, True])
def test_trap_signal_in_weak_or_strong_directions(strong):
    spectrum, remls = np.where(np.arange(400) < 40, 1, 0.1), []

    def draw(rng):
        model = regression_model(
            400, 0.5, spectrum=spectrum, signal=(spectrum == 1) == strong, rng=rng
        )
        X, y = model.sample(250, rng)
        remls.append(lb.baselines.reml(X, y))
        return X, y

    results = repeat(20, draw)
    assert_covers(results, 0.5)
    assert_centred(results, 0.5, bias=abs(np.mean(remls) - 0.5) / 2)


@pytest.mark.parametrize("h", [0, 1])
def test_trap_estimate_at_an_end(h):
    results = repeat(25, lambda rng: regression_model(200, h, rng=rng).sample(100, rng))
    assert_covers(results, h)
    assert min(result.standard_error for result in results) > 0.02


def test_noise_that_grows_with_the_row_is_not_signal():
    remls = []

    def draw(rng):
        scale = rng.chisquare(5, 150) ** -0.5
        X, y = scale[:, None] * rng.normal(size=(150, 250)), scale * rng.normal(size=150)
        remls.append(lb.baselines.reml(X, y))
        return X, y

    results = repeat(20, draw)
    assert_covers(results, 0)
    assert mean(results) < np.mean(remls) / 2


def test_class_labels_on_rows_of_unequal_size():
    def draw(rng):
        X = rng.normal(size=(200, 200))
        return X * np.exp(rng.normal(size=(200, 1)) / 2), X[:, 0] > 0

    # For a row r z and the label sign(z_1), h = (2 / π) (E r)² / E r².
    results = repeat(20, draw)
    assert_centred(results, 2 / np.pi * np.exp(-1 / 4), bias=0.05)
    assert_covers(results, 2 / np.pi * np.exp(-1 / 4))


def test_the_intervals_cover_and_would_not_if_they_were_a_fifth_narrower():
    shapes = [(150, 40), (100, 100), (400, 20)]
    draws = [
        lambda rng, n=n, d=d: regression_model(d, 0.6, rotate=False, rng=rng).sample(n, rng)
        for n, d in shapes
    ]
    results = [result for draw in draws for result in repeat(300, draw)]
    assert_covers(results, 0.6)
    with pytest.raises(AssertionError):
        assert_rare(misses(results, 0.6, narrowing=0.8))


def test_a_few_strong_features_among_very_many():
    def draw(rng):
        X = rng.normal(size=(200, 5000))
        return X, X[:, :3].sum(axis=1) * np.sqrt(0.8 / 3) + rng.normal(0, 0.2**0.5, 200)

    results = repeat(20, draw)
    assert_covers(results, 0.8)
    assert np.mean([sorted(r.strong_columns) == [0, 1, 2] for r in results]) > 0.8
    # From the Gram matrix alone, the standard error would be sqrt(2d) / n = 0.5.
    assert np.median([abs(result.estimate - 0.8) for result in results]) < 0.06


def test_a_label_that_one_of_many_columns_gives_exactly():
    X = np.random.default_rng(SEED).normal(size=(200, 1000))
    result = lb.explained_variance(X, 2 * X[:, 7] + 1, rng=0)
    assert result.strong_columns[0] == 7 and result.confidence_interval.low > 0.999


def test_coin_flips_can_have_an_error_of_one_half():
    results = repeat(
        40,
        lambda rng: (rng.normal(size=(200, 400)), rng.integers(2, size=200)),
        lb.classification_error,
    )
    assert_rare(misses(results, 0.5), 0.075)  # the class share must pass for a half as well
    assert_level(results)


def test_skewed_features_do_not_hide_a_good_classifier():
    rng = np.random.default_rng(SEED)
    X = rng.lognormal(0, 1.5, (200_000, 10))
    chance = 1 / (1 + np.exp(np.clip(3 * (X[:, 1] - X[:, 0]), -50, 50)))
    labels, best = rng.random(len(X)) < chance, np.minimum(chance, 1 - chance).mean()
    pilots = np.arange(6000).reshape(20, 300)
    results = [lb.classification_error(X[rows], labels[rows], rng=rng) for rows in pilots]
    assert_covers(results, best)
    assert_centred(results, best, bias=0.02)
    assert all(r.estimate < r.cross_validation + 0.02 for r in results)


@pytest.mark.parametrize("shape", [(8, 3), (12, 300), (60, 59), (90, 30), (200, 4)])
@pytest.mark.parametrize("h", [0.1, 0.8])
def test_coverage_at_every_shape(shape, h):
    n, d = shape
    assert_covers(repeat(40, lambda rng: regression_model(d, h, rng=rng).sample(n, rng)), h)


@pytest.mark.parametrize("n", [500, 6000])
def test_many_samples_give_adjusted_r2_and_the_classical_error(n):
    X, y = regression_model(20, 0.4, spectrum=np.arange(1, 21.0) ** -3, rng=0).sample(n, rng=1)
    result = lb.explained_variance(X, y, rng=0)
    rss = np.linalg.lstsq(np.c_[np.ones(n), X], y)[1][0]
    h = 1 - rss / (n - 21) / np.var(y, ddof=1)
    assert result.estimate == pytest.approx(h, abs=result.standard_error / 5)
    assert result.standard_error == pytest.approx(2 * np.sqrt(h / n) * (1 - h), rel=0.15)


LABELS = {
    "skewed": lambda rng, n: rng.lognormal(0, 1.5, n),
    "heavy-tailed": lambda rng, n: rng.standard_cauchy(n),
    "rare": lambda rng, n: rng.permutation(n) < n // 10,
}


@pytest.mark.parametrize("labels", LABELS)
def test_level(labels):
    def draw(rng):
        return rng.normal(size=(30, 50)) * rng.lognormal(size=(30, 1)), LABELS[labels](rng, 30)

    assert_level(repeat(120, draw))


def test_the_limiting_pvalue_agrees_with_permutations(monkeypatch):
    rng = np.random.default_rng(3)
    X = rng.exponential(size=(1500, 10))
    y = rng.lognormal(size=1500) + 0.15 * X[:, 0]
    monkeypatch.setattr("learnability.estimator.null_test.PERMUTATIONS", 1999)
    permuted = lb.explained_variance(X, y, rng=0).pvalue
    monkeypatch.setattr("learnability.estimator.rotation.MAX_STORED_ROWS", 100)
    assert 0.005 < permuted < 0.5
    assert lb.explained_variance(X, y).pvalue == pytest.approx(permuted, rel=0.35)


def test_knowing_the_covariance_finds_signal_in_weak_directions():
    j = np.arange(1, 151)
    model = regression_model(150, 0.6, spectrum=1 / j, signal=j > 50, rng=0)
    unlabeled = model.sample(1500, rng=1)[0]
    alone, helped, told = (
        repeat(20, lambda rng, options=options: (*model.sample(100, rng), options))
        for options in ({}, {"X_unlabeled": unlabeled}, {"covariance": model.covariance()})
    )
    assert_centred(told, 0.6, bias=0.05)
    assert_centred(helped, 0.6, bias=0.08)
    assert_covers(told, 0.6)
    assert_rare(misses(helped, 0.6), 0.08)  # the weakest directions stay weak
    assert mean(alone) < mean(helped) - 0.15


@pytest.mark.parametrize("share", [0.5, 0.15])
def test_classification_error(share):
    model = classification_model(100, 2.0, share=share, rng=0)
    results = repeat(25, lambda rng: model.sample(400, rng), lb.classification_error)
    assert_centred(results, model.error, bias=0.01)
    assert_covers(results, model.error)
    assert np.mean([r.baseline_error for r in results]) == pytest.approx(share, abs=0.035)


def test_two_clouds_are_not_called_separable():
    def draw(rng):
        y = rng.integers(2, size=400)
        return rng.normal(size=(400, 25)) + 1.645 / 5 * (2 * y[:, None] - 1), y

    results = repeat(20, draw, lb.classification_error)  # the best error is Φ(-1.645) = 0.05
    assert_covers(results, 0.05)
    assert_centred(results, 0.05)


def test_the_classifier_may_use_the_covariates():
    model = classification_model(21, 2.0, rotate=False, rng=0)
    X, y = model.sample(2000, rng=1)
    result = lb.classification_error(X[:, 10:], y, covariates=X[:, :10], rng=0)
    together = lb.classification_error(X, y, rng=0)
    assert result.estimate == pytest.approx(together.estimate, abs=together.standard_error)


def test_forecast_matches_tuned_ridge():
    rng, sizes = np.random.default_rng(SEED), [100, 400, 2000]
    model = regression_model(200, 0.6, spectrum=np.arange(1, 201) ** -0.5, rng=rng)

    def reached(size):
        X, y = model.sample(size, rng)
        fits = (np.linalg.solve(X.T @ X + a * np.eye(200), y @ X) for a in np.geomspace(3, 100, 8))
        return 1 - min(map(model.test_error, fits))

    truth = np.array([[reached(size) for size in sizes] for _ in range(10)])
    curves = [lb.forecast(*model.sample(200, rng), sizes, rng=rng) for _ in range(20)]
    forecasts = np.array([curve.estimate for curve in curves])
    error = np.sqrt(truth.var(axis=0) / 10 + forecasts.var(axis=0) / 20)
    lean = np.array([0, 0.03, 0.05])  # the prior expects a signal in stronger directions than this
    assert np.all(np.abs(forecasts.mean(axis=0) - truth.mean(axis=0)) < lean + 3.5 * error)
    for i, value in enumerate(truth.mean(axis=0)):
        assert_rare([not curve.low[i] <= value <= curve.high[i] for curve in curves])
    assert all(np.all((c.low <= c.estimate) & (c.estimate <= c.high)) for c in curves)
    assert np.all(np.diff(forecasts) > 0)


def test_mice_agree_with_gemma(real_data):
    real_data("mice.RData", "mouse_hs1940.fam")
    mice = lb.datasets.mice()
    result = lb.explained_variance(mice.X, mice.traits["cd8"], nan_policy="omit", rng=0)
    assert result.n_samples == 1319
    assert abs(result.estimate - 0.609) < 2 * np.hypot(result.standard_error, 0.033)
    assert result.conclusive and result.repeated_rows == ()  # relatives are not repeats


def test_level_when_rare_rows_are_noisier():
    def draw(rng):
        X = rng.random((100, 10)) < 0.05
        return X, rng.normal(size=100) * np.where(X.any(axis=1), 3, 1)

    assert_level(repeat(150, draw))
