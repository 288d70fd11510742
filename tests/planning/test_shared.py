import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse, stats

import learnability as lb
from learnability.estimator.inputs import check_sample
from learnability.estimator.rotation import rotate
from learnability.experiments.planning import draw_shared as draw
from learnability.planning.similarity import measure


def data(similarity, d=150, n=400, case="plain", h=0.8):
    return draw(np.random.default_rng(0), case, n, d, similarity, h)


@pytest.mark.parametrize("d", [5, 150, 250])
@pytest.mark.parametrize(
    ("similarity", "verdict"), [(1, "similar"), (0, "different"), (-1, "different")]
)
def test_verdicts(d, similarity, verdict):
    result = lb.shared_model(*data(similarity, d), rng=0)
    assert result.verdict == verdict and result.conclusive
    assert result.estimate == pytest.approx(similarity, abs=0.3)


@pytest.mark.parametrize(("d", "case"), [(8, "unequal sizes and noise"), (120, "plain")])
def test_the_pivot_is_standard_normal(d, case):
    rng, trials, pivots = np.random.default_rng(1), 200, []
    for _ in range(trials):
        X1, y1, X2, y2 = draw(rng, case, 160, d, 0.5, 0.5)
        second = np.arange(160) >= len(y1)
        sample = check_sample(np.vstack([X1, X2]), np.r_[y1, y2], second)
        found = measure(rotate(sample), sample.y, second)
        pivots.append((found.cross - 0.5 * found.within) / found.error(1, -0.5))
    assert abs(np.mean(pivots)) < 4 * stats.sem(pivots)
    assert np.std(pivots) == pytest.approx(1, abs=4 / np.sqrt(2 * trials))


def test_coverage_when_a_few_strong_directions_dominate_the_estimate():
    rng, trials, misses = np.random.default_rng(2), 80, 0
    spectrum, second = np.r_[np.full(4, 60), np.ones(746)], np.arange(300) >= 150
    for _ in range(trials):
        # In whitened coordinates the two models are perpendicular, so their similarity is 0.
        models = np.linalg.qr(np.sqrt(spectrum)[:, None] * rng.normal(size=(750, 2))).Q
        Z = rng.normal(size=(300, 750))
        y = np.where(second, *(Z @ models).T) + 0.3 * rng.normal(size=300)
        sample = check_sample(Z * np.sqrt(spectrum), y, second)
        rotation = rotate(sample, standardize=False)
        _, low, high = measure(rotation, sample.y, second).interval(0.95)
        misses += not low <= 0 <= high
    assert misses <= 0.05 * trials + 2 * np.sqrt(0.05 * trials)


def test_with_many_rows_differently_distributed_features_do_not_count():
    result = lb.shared_model(*data(1, 4, 12_000, "shifted features"), rng=0)
    assert result.verdict == "similar" and result.confidence_interval.low > 0.99


def test_unequal_noise_alone_does_not_make_the_models_differ():
    rng = np.random.default_rng(3)
    X, beta = rng.normal(size=(360, 200)), rng.normal(size=200) / 14
    y = X @ beta + rng.normal(0, np.repeat([5, 0.3], [60, 300]))
    assert lb.shared_model(X[:60], y[:60], X[60:], y[60:], rng=0).verdict != "different"


def test_noiseless_labels():
    X1, y1, X2, y2 = data(1, 5, h=1)
    assert lb.shared_model(X1, y1, X2, y2, rng=0).verdict == "similar"
    assert lb.shared_model(X1, y1, X2, -y2, rng=0).verdict == "different"


def test_a_doubled_model_is_different():
    X1, y1, X2, y2 = data(1, 5, 2000)
    result = lb.shared_model(X1, y1, X2, 2 * y2, rng=0)
    assert result.verdict == "different" and result.estimate == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("d", "h"), [(5000, 0.5), (10, 0)])
def test_it_cannot_tell_without_samples_or_without_signal(d, h):
    result = lb.shared_model(*data(1, d, 80, h=h), rng=0)
    assert result.verdict == "cannot tell" and not result.conclusive
    assert result.confidence_interval == (-1, 1) and "cannot tell" in result.summary()
    assert json.loads(json.dumps(result.to_dict()))["estimate"] is None
    ax = result.plot()
    assert list(ax.lines[0].get_xdata()) == [-1, 1]
    plt.close(ax.figure)


@pytest.mark.parametrize("d", [10, 200])
def test_intercepts_common_units_order_and_storage_do_not_matter(d):
    X1, y1, X2, y2 = data(0.7, d, 240)
    units = np.arange(1, d + 1)
    plain = lb.shared_model(X1, y1, X2, y2, rng=0)
    other = lb.shared_model(
        sparse.csr_array(X2[::-1] * units), 3 * y2[::-1], X1 * units + 40, 3 * y1 - 7, rng=0
    )
    for name in ("estimate", "confidence_interval", "pvalue"):
        assert getattr(other, name) == pytest.approx(getattr(plain, name), abs=2e-3)


def test_missing_and_shared_rows_are_reported():
    X1, y1, X2, y2 = data(1, 10, 100)
    X2[0], y2[0], y2[1], X1[2, 0] = X1[0], y1[0], np.nan, np.nan
    result = lb.shared_model(X1, y1, X2, y2, nan_policy="omit", rng=0)
    assert (result.omitted_rows, result.duplicate_rows) == ((2, 51), (50,))
    assert result.n_samples == (49, 48)
    with pytest.raises(ValueError, match="First data set.*missing"):
        lb.shared_model(X1, y1, X2, y2)


def test_bad_input():
    X1, y1, X2, y2 = data(1, 10, 100)
    for arguments, message in [
        ((X1, y1, X2[:, 1:], y2), "same columns"),
        ((pd.DataFrame(X1), y1, pd.DataFrame(X2).iloc[:, ::-1], y2), "same columns"),
        ((pl.DataFrame(X1), y1, pl.DataFrame(X2)[:, ::-1], y2), "same columns"),
        ((X1, y1, X2, 0 * y2), "Second data set.*constant"),
        ((X1, y1, X2[:10], y2[:10]), "at least 20"),
        ((X1, y1, X1, y1), "50 duplicates"),
    ]:
        with pytest.raises(ValueError, match=message):
            lb.shared_model(*arguments)
