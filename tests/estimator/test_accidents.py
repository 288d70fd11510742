"""Ordinary blemishes that would otherwise give a confident wrong answer."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse

import learnability as lb

estimate = partial(lb.explained_variance, rng=0)


@pytest.mark.parametrize("rows", [(9,), (9, 20, 21, 41, 50, 77), tuple(range(0, 80, 3))])
@pytest.mark.parametrize("wild", ["features", "labels", "both"])
def test_wild_rows_and_labels_are_left_out(data, rows, wild):
    X, y = data
    chosen = np.isin(np.arange(len(y)), rows)
    factor = np.where(chosen, 1000, 1)
    labels = {"features": y, "labels": np.where(chosen, -999, y), "both": factor * y}[wild]
    features = X if wild == "labels" else factor[:, None] * X
    result, clean = estimate(features, labels), estimate(X[~chosen], y[~chosen])
    assert result.outlying_rows == rows and "outlying row" in result.summary()
    assert result.n_samples == clean.n_samples and clean.outlying_rows == ()
    assert result.estimate == pytest.approx(clean.estimate)
    assert estimate(features, labels, screen_rows=False).n_samples == len(y)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_wild_rows_of_sparse_counts_are_left_out(form):
    rng = np.random.default_rng(0)
    X = rng.poisson(0.02, (250, 1000))
    X[[3, 8]] *= 1000
    assert estimate(form(X), rng.normal(size=250)).outlying_rows == (3, 8)


def test_an_outlier_is_reported_by_its_place_in_the_input():
    rng = np.random.default_rng(0)
    X, y, age = rng.normal(size=(200, 10)), rng.integers(2, size=200), rng.normal(50, 9, 200)
    X[0], X[9], age[30] = np.nan, -999, 9999
    result = lb.classification_error(X, y, covariates=age, nan_policy="omit", rng=0)
    assert (result.omitted_rows, result.outlying_rows) == ((0,), (9, 30))


@pytest.mark.parametrize("carriers", [2, 3, 5])
@pytest.mark.parametrize("d", [1, 2])
def test_the_carriers_of_a_rare_feature_are_no_outliers(carriers, d):
    rng = np.random.default_rng(0)
    X = np.c_[np.arange(200) < carriers, rng.random(200) < 0.5][:, :d]
    assert estimate(X, 50 * X[:, 0] + rng.normal(size=200)).outlying_rows == ()


@pytest.mark.parametrize("far", ["features", "labels"])
def test_a_second_population_is_neither_wild_nor_one_subject(far):
    rng, site = np.random.default_rng(0), 100.0 * (np.arange(300) < 90)
    X, y = rng.normal(size=(300, 20)), rng.normal(size=300)
    result = estimate(X + site[:, None], y) if far == "features" else estimate(X, y + site)
    assert result.n_samples == result.n_groups == 300


def test_rows_with_nothing_in_common_show_no_signal():
    assert estimate(np.eye(100), np.random.default_rng(0).normal(size=100)).pvalue > 0.05


def test_heavy_tails_are_not_wild():
    rng = np.random.default_rng(0)
    for _ in range(30):
        X = rng.lognormal(size=(200, 20)) * rng.lognormal(size=(200, 1))
        assert estimate(X, rng.lognormal(size=200)).outlying_rows == ()


@pytest.mark.parametrize("blemish", ["blank rows", "relabelled copies"])
def test_a_few_disagreements_do_not_shelter_the_duplicates(blemish):
    rng, rows = np.random.default_rng(0), np.r_[0:150, 0:30]
    X, y = rng.normal(size=(150, 300))[rows], rows % 2
    if blemish == "blank rows":
        X[140:146] = 0
    else:
        y[-3:] = 1 - y[-3:]
    result = estimate(X, y)
    assert result.duplicate_rows == tuple(range(150, 180 if blemish == "blank rows" else 177))
    assert result.confidence_interval.low == 0


def test_replicates_with_their_own_class_labels_are_kept():
    rng = np.random.default_rng(0)
    X = np.tile(rng.normal(size=(60, 100)), (2, 1))
    assert estimate(X, rng.integers(2, size=120)).duplicate_rows == ()


@pytest.mark.parametrize("shape", [(150, 100), (200, 10), (5100, 10)])
def test_signal_in_the_difference_of_two_nearly_equal_columns(shape):
    rng = np.random.default_rng(0)
    X, change = rng.normal(size=shape), rng.normal(size=shape[0])
    X[:, 1] = X[:, 0] + change / 1000
    result = estimate(X, 2 * change + rng.normal(size=shape[0]))  # h = 0.8
    low, high = result.confidence_interval
    assert result.pvalue <= 0.01 and 0.5 < low < 0.8 < high


def test_the_classifiers_interval_allows_for_the_covariates_uncertain_effect(few_permutations):
    rng, model = np.random.default_rng(0), lb.simulate.classification_model(1, 2.0, rng=0)
    covered = []
    for _ in range(30):
        age, y = model.sample(300, rng)
        result = lb.classification_error(rng.normal(size=(300, 2)), y, covariates=age, rng=rng)
        low, high = result.confidence_interval
        covered.append(low < model.error < high < low + 0.12)
    assert np.mean(covered) >= 0.95 - 3 * np.sqrt(0.05 * 0.95 / 30)


def test_an_identifier_is_refused_as_a_covariate(data):
    with pytest.raises(ValueError, match="too many levels"):
        estimate(*data, covariates=[f"mouse {i}" for i in range(len(data[1]))])


def test_an_unusually_poor_fit_does_not_prove_that_h_is_zero():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 10)), rng.normal(size=200)
    design = np.c_[np.ones(200), X]
    result = estimate(X, y - design @ np.linalg.lstsq(design, y)[0])
    null_r2 = rng.beta(10 / 2, 189 / 2, size=10_000)
    error = np.std(1 - (1 - null_r2) * 199 / 189)
    assert result.confidence_interval == pytest.approx((0, 1.96 * error), rel=0.2)
