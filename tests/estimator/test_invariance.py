"""What must not move the answer, and the containers that the data may come in."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import learnability as lb

estimate = partial(lb.explained_variance, rng=0)


def test_offsets_and_units(data, assert_same):
    X, y = data
    rng = np.random.default_rng(0)
    units, offsets = 10 ** rng.uniform(-8, 8, X.shape[1]), 1e5 * rng.normal(size=X.shape[1])
    assert_same(estimate((X + offsets) * units, 1e6 - 7 * y), estimate(X, y))


def test_row_and_column_order(data, assert_same):
    X, y = data
    y = y + 3 * np.random.default_rng(0).normal(size=len(y))  # a p-value above its floor
    assert_same(estimate(X[np.argsort(y), ::-1], np.sort(y)), estimate(X, y))


def test_duplicated_rows_count_once(data, assert_same):
    X, y = data
    result = estimate(np.vstack([X, X[:7]]), np.concatenate([y, y[:7]]))
    assert_same(result, estimate(X, y))
    assert result.duplicate_rows == tuple(range(len(y), len(y) + 7))
    assert result.n_samples == len(y) and "7 duplicate rows" in result.summary()


def test_duplicated_genotypes_with_binary_labels_count_once():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(60, 200), dtype=np.int8), rng.integers(2, size=60)
    assert lb.classification_error(np.tile(X, (3, 1)), np.tile(y, 3)).n_samples == 60


@pytest.mark.parametrize("flips", [0, 0.2])
def test_rows_that_repeat_by_chance_are_kept(flips):
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(500, 6))
    y = (X[:, 0] & X[:, 1]) ^ (rng.random(500) < flips)
    assert estimate(X, y).n_samples == 500


def test_replicates_with_their_own_noise_are_kept(data):
    X, y = data
    noise = np.random.default_rng(0).normal(size=2 * len(y))
    assert estimate(np.tile(X, (2, 1)), np.tile(y, 2) + noise).n_samples == 2 * len(y)


@pytest.mark.parametrize("extra", [2, 400])
def test_constant_columns(data, assert_same, extra):
    X, y = data
    result = estimate(np.hstack([np.full((len(y), extra), 0.1), X]), y)
    assert_same(result, estimate(X, y))
    assert result.constant_columns == tuple(range(extra)) and result.n_features == X.shape[1]


def test_containers(data, assert_same, tmp_path, monkeypatch):
    X, y = data
    X = np.round(3 * X / X.std(axis=0)).astype(np.int8)
    expected = estimate(X.astype(float), y)
    monkeypatch.setattr("learnability.estimator.features.BLOCK_ENTRIES", 100)
    monkeypatch.setattr("learnability.estimator.features.SHORTEST_BLOCK", 7)
    np.save(tmp_path / "X.npy", X)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    frames = pd.DataFrame(X), pd.DataFrame(X, dtype="Int64")
    for table in X, X.tolist(), np.asfortranarray(X), mapped, sparse.coo_matrix(X), *frames:
        assert_same(estimate(table, pd.Series(y)), expected)


def test_dask(data, assert_same):
    dask_array = pytest.importorskip("dask.array")
    X, y = data
    assert_same(estimate(dask_array.from_array(X, chunks=(50, 40)), y), estimate(X, y))


@pytest.mark.parametrize("shape", [(100, 900), (600, 100)])
def test_very_sparse(shape, assert_same):
    rng = np.random.default_rng(0)
    X = sparse.random_array(shape, density=0.02, rng=rng, format="csr")
    y, covariates = X @ rng.normal(size=shape[1]) + rng.normal(size=shape[0]), rng.random(shape[0])
    X, y, covariates = sparse.vstack([X, X[:3]]), np.r_[y, y[:3]], np.r_[covariates, covariates[:3]]
    result = estimate(X, y, covariates=covariates)
    assert_same(result, estimate(X.toarray(), y, covariates=covariates))
    assert len(result.duplicate_rows) == 3


def test_single_precision_on_large_data_changes_nothing():
    rng = np.random.default_rng(0)
    X, y = lb.simulate.regression_model(2100, 0.5, rotate=False, rng=rng).sample(1010, rng)
    X -= X.mean(axis=0)
    typical = np.sqrt(np.mean(X**4, axis=0) / np.mean(X**2, axis=0))
    double = estimate(X / typical, y, standardize=False)
    assert estimate(X, y).confidence_interval == pytest.approx(double.confidence_interval, abs=1e-4)


def test_covariates_are_removed_however_they_are_coded(data, assert_same):
    X, y = data
    rng = np.random.default_rng(0)
    group, age = rng.integers(3, size=len(y)), rng.normal(size=len(y))
    expected = estimate(X, y, covariates=np.column_stack([group == 1, group == 2, age]))
    frame = pd.DataFrame(
        {
            "site": np.array(["a", "b", "c"])[group],
            "code": pd.Categorical(group),
            "years": age,
            "days": 365 * age + 9,
            "one": 1,
        }
    )
    effect = 50 * (group == 1) + 9 * age
    result = estimate(np.column_stack([X + effect[:, None], age]), y + effect, covariates=frame)
    assert_same(result, expected)
    assert result.n_covariates == 3 and result.constant_columns == (X.shape[1],)


def test_known_covariance_makes_any_linear_map_irrelevant(data, assert_same):
    X, y = data
    d = X.shape[1]
    A = np.random.default_rng(0).normal(size=(d, d))
    assert_same(estimate(X @ A, y, covariance=A.T @ A), estimate(X, y, covariance=np.eye(d)))


def test_the_same_rng_gives_the_same_result(data):
    X, y = data
    y = np.random.default_rng(0).normal(size=len(y))
    first, again, other = (lb.explained_variance(X, y, rng=seed) for seed in (1, 1, 2))
    assert first.to_dict() == again.to_dict()
    assert first.estimate == other.estimate and first.pvalue != other.pvalue
