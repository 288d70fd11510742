import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import learnability as lb
from learnability.estimator.inputs import check_sample
from learnability.estimator.rotation import rotate
from learnability.experiments.planning import draw_added as draw
from learnability.planning.conditional import conditional_test

BASES = pytest.mark.parametrize("base", [20, 110, 200], ids=["small", "below n", "above n"])


def data(base, gain=0.3, case="independent", n=160):
    return draw(np.random.default_rng(0), case, n, base, 15, gain)


def test_with_many_rows_it_is_the_difference_of_adjusted_r_squared():
    A, B, y = data(10, 0.2, "noisy copies", n=3000)
    alone, both = (lb.baselines.least_squares(X, y) for X in (A, np.hstack([A, B])))
    result = lb.added_value(A, B, y, rng=0)
    assert (result.base_estimate, result.estimate) == pytest.approx((alone, both - alone), abs=2e-3)
    assert result.confidence_interval.low < 0.2 < result.confidence_interval.high


@BASES
def test_a_real_gain_is_found(base):
    result = lb.added_value(*data(base, 0.4), rng=0)
    assert result.pvalue < 0.01 and result.conclusive
    assert 0 < result.confidence_interval.low < 0.4 < result.confidence_interval.high


@pytest.mark.parametrize("case", ["copies of the signal", "score of a weak signal"])
def test_level_when_the_new_set_echoes_the_signal_of_a_large_base(case):
    rng, trials, rejections = np.random.default_rng(1), 100, 0
    for _ in range(trials):
        A, B, y = draw(rng, case, 120, 150, 15, 0)
        sample = check_sample(A, y)
        base = rotate(sample)
        rejections += conditional_test(base, B, sample.y, sample.basis).pvalue <= 0.05
    assert rejections <= 0.05 * trials + 2 * np.sqrt(0.05 * trials)


@pytest.mark.parametrize("gain", [0, 0.3])
def test_coverage_on_a_family_that_no_constant_was_set_on(gain):
    """The base and the new set are alternate links of an autoregressive chain."""
    rng, trials, misses = np.random.default_rng(5), 25, 0
    links = np.r_[0:200:2, 1:200:2]
    root = np.linalg.cholesky(0.7 ** np.abs(np.subtract.outer(links, links)))
    for _ in range(trials):
        Z = rng.normal(size=(120, 200))  # its second half is what the new set alone knows
        parts = [half @ rng.choice([-0.1, 0.1], 100) for half in np.hsplit(Z, 2)]
        y = np.sqrt([0.4, gain, 0.6 - gain]) @ [*parts, rng.normal(size=120)]
        low, high = lb.added_value(*np.hsplit(Z @ root.T, 2), y, rng=0).confidence_interval
        misses += not low <= gain <= high
    assert misses <= 0.05 * trials + 2 * np.sqrt(0.05 * trials)


@BASES
def test_a_copy_of_the_base_adds_nothing(base):
    A, _, y = data(base)
    result = lb.added_value(A, 3 * A + 1, y, rng=0)
    assert result.pvalue == 1 and result.confidence_interval.low == 0
    assert result.estimate == pytest.approx(0, abs=0.02)


@BASES
def test_order_units_duplicates_and_storage_do_not_matter(base):
    A, B, y = data(base, 0.1)
    rows = np.r_[np.random.default_rng(2).permutation(160), 0, 1]
    plain = lb.added_value(A, B, y, rng=0)
    other = lb.added_value(
        sparse.csr_array(A[rows] * np.arange(1, base + 1)), 9 - B[rows], 5 * y[rows] + 2, rng=0
    )
    assert other.duplicate_rows == (160, 161)
    for name in ("estimate", "confidence_interval", "pvalue", "base_estimate"):
        assert getattr(other, name) == pytest.approx(getattr(plain, name), abs=1e-4)


def test_a_small_base_may_be_categorical():
    rng = np.random.default_rng(3)
    site = rng.integers(3, size=300)
    new, y = site[:, None] + rng.normal(size=(300, 40)), site + rng.normal(size=300)
    result = lb.added_value(pd.Series(list("abc"))[site].reset_index(drop=True), new, y, rng=0)
    assert result.pvalue > 0.05 and result.base_interval.low < 0.4 < result.base_interval.high


def test_too_few_samples_say_so():
    rng = np.random.default_rng(4)
    result = lb.added_value(*rng.normal(size=(2, 30, 2000)), rng.normal(size=30), rng=0)
    assert not result.conclusive and "cannot tell" in result.summary()
    assert result.confidence_interval.low == 0 and result.confidence_interval.high > 0.7
    ax = result.plot()
    assert tuple(ax.lines[2].get_xdata()) == result.confidence_interval
    plt.close(ax.figure)


@BASES
def test_missing_values(base):
    A, B, y = data(base)
    A[4, 0] = B[7, 1] = np.nan
    result = lb.added_value(A, B, y, nan_policy="omit", rng=0)
    assert result.omitted_rows == (4, 7) and result.n_samples == 158
    with pytest.raises(ValueError, match="X_new.*missing"):
        lb.added_value(A, B, y)
    with pytest.raises(ValueError, match="X_base.*missing"):
        lb.added_value(A, np.nan_to_num(B), y)


def test_bad_input():
    A, B, y = data(20)
    large = np.broadcast_to(0.0, (12_000, 7000))
    for arguments, message in [
        ((A[1:], B, y), "shape of X_base"),
        ((pd.DataFrame(A), pd.DataFrame(B)[::-1], y), "different indexes"),
        ((A, B, 0 * y), "constant"),
        ((large, large, large[:, 0]), "size limit"),
    ]:
        with pytest.raises(ValueError, match=message):
            lb.added_value(*arguments)


@pytest.mark.parametrize("d", [20, 200])
@pytest.mark.parametrize("wild", ["base", "all"])
def test_a_wild_row_is_left_out(d, wild):
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=(250, d)), rng.normal(size=(250, 30))
    y = A.sum(axis=1) * np.sqrt(1.5 / d) + rng.normal(size=250)
    clean = lb.added_value(A[1:], B[1:], y[1:], rng=0)
    for table in (A,) if wild == "base" else (A, B, y):
        table[0] *= 1000
    result = lb.added_value(A, B, y, rng=0)
    assert result.outlying_rows == (0,) and "1 outlying row" in result.summary()
    assert result.base_estimate == pytest.approx(clean.base_estimate)
