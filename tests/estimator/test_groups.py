"""Rows that share a subject, whether or not the user says so."""

import numpy as np
import pandas as pd
import pytest

import learnability as lb
from tests.estimator.simulation import (
    SEED,
    assert_covers,
    assert_level,
    repeat,
)

pytestmark = pytest.mark.usefixtures("few_permutations")


def subjects(rng, count, size, d, h=0.0, alike=1.0):
    """A subject's rows share ``alike`` of their features' variance, and most of their noise."""
    own, common = rng.normal(size=(count, size, d)), rng.normal(size=(count, 1, d))
    X = (np.sqrt(alike) * common + np.sqrt(1 - alike) * own).reshape(-1, d)
    noise = np.sqrt(0.7) * rng.normal(size=(count, 1)) + np.sqrt(0.3) * rng.normal(
        size=(count, size)
    )
    y = X.sum(axis=1) * np.sqrt(h / d) + np.sqrt(1 - h) * noise.ravel()
    return X, y, {"groups": np.repeat(np.arange(count), size)}


@pytest.mark.parametrize("shape", [(60, 3, 300), (40, 7, 100), (8, 40, 20)])
@pytest.mark.parametrize("h", [0, 0.6])
def test_the_answer_is_for_a_new_group(shape, h):
    results = repeat(20, lambda rng: subjects(rng, *shape, h, alike=0.5))
    assert_covers(results, h)
    assert results[0].n_groups == shape[0] and "for a new one" in results[0].summary()
    if not h:
        assert_level(results)


def test_a_few_large_groups_still_give_an_answer():
    X, y, options = subjects(np.random.default_rng(SEED), 20, 50, 5, h=0.9, alike=0)
    low, high = lb.explained_variance(X, y, **options).confidence_interval
    assert 0.7 < low < high < 1


@pytest.mark.parametrize("shape", [(60, 3, 300), (150, 2, 20), (100, 8, 10)])
@pytest.mark.parametrize("alike", [1, 0.999, 0.99])
def test_repeats_are_found(shape, alike):
    results = repeat(10, lambda rng: subjects(rng, *shape, alike=alike)[:2])
    assert all(r.n_groups < 1.2 * shape[0] and "nearly repeat" in r.summary() for r in results)
    assert_covers(results, 0)


def test_ten_near_copies_among_rows_of_noise():
    def draw(rng):
        rows = rng.normal(size=(200, 1001))[np.r_[0:200, 0:10]] + rng.normal(0, 0.001, (210, 1001))
        return rows[:, 1:], rows[:, 0]

    results = repeat(10, draw)
    assert_covers(results, 0)
    assert {result.repeated_rows for result in results} == {(*range(10), *range(200, 210))}


def panel(rng, people=40, years=7):
    """Fourier features of traits that drift over the years, and labels that ignore them."""
    traits = rng.normal(size=(people, 1, 12)) + rng.normal(0, 0.25, (people, years, 12)).cumsum(1)
    X = np.cos(traits.reshape(-1, 12) @ rng.normal(0, 0.3, (12, 600)) + rng.uniform(0, 7, 600))
    return X, (rng.normal(size=(people, 1)) + rng.normal(0, 0.3, (people, years))).ravel()


def test_people_followed_over_years_are_found():
    results = repeat(15, panel)
    assert_level(results)
    assert all(result.n_groups < 60 for result in results)


@pytest.mark.parametrize(
    "kind", ["siblings", "a smooth curve", "few traits", "one-hot", "words", "blobs"]
)
def test_independent_rows_are_not_grouped(kind):
    rng = np.random.default_rng(SEED)
    X = {
        "siblings": lambda: subjects(rng, 50, 6, 500, alike=0.5)[0],
        "a smooth curve": lambda: np.cos(rng.random((300, 2)) @ rng.normal(0, 6, (2, 200))),
        "few traits": lambda: rng.integers(2, size=(300, 4)),
        "one-hot": lambda: np.eye(30)[rng.integers(30, size=300)],
        "blobs": lambda: subjects(rng, 3, 100, 20, alike=0.97)[0],
        "words": lambda: rng.random((300, 200)) < 0.3 / np.arange(1, 201),
    }[kind]()
    assert lb.explained_variance(X, X[:, 0] + rng.normal(size=300), rng=0).n_groups > 290


def test_a_rare_class_may_be_missing_from_one_row_a_group():
    X, rows = np.random.default_rng(SEED).normal(size=(300, 20)), np.arange(300)
    result = lb.classification_error(X, rows % 97 == 0, groups=rows // 10, rng=0)
    assert result.confidence_interval.low < 4 / 300 < result.confidence_interval.high


def test_twins_in_a_very_long_table_are_refused(monkeypatch):
    monkeypatch.setattr("learnability.estimator.repeats.MAX_SIDE", 1000)
    X, y, options = subjects(np.random.default_rng(SEED), 400, 3, 50, alike=0.999)
    with pytest.raises(ValueError, match="nearly repeat.*groups"):
        lb.explained_variance(X, y)
    assert lb.explained_variance(X, y, **options).n_groups == 400
    assert lb.explained_variance(X, y, screen_rows=False).n_groups == 1200


def test_every_question_takes_groups():
    X, y, options = subjects(np.random.default_rng(SEED), 60, 5, 200, alike=0.6)
    names = pd.Series(options["groups"]).map("line {}".format)
    curve = lb.forecast(X, y, [300, 3000], groups=names, rng=0)
    error = lb.classification_error(X, y > 0, groups=names, rng=0)
    assert curve.n_groups == error.n_groups == 60
    assert curve.estimate[0] < 0.2 and error.cross_validation > 0.3
    assert lb.explained_variance(X, y, rng=0).cross_validation > 0.3  # what the groups prevent
    assert lb.added_value(X[:, :3], X[:, 3:], y, groups=names, rng=0).n_samples == 60
    assert "60 groups" in lb.rank_features({1: X, 2: -X}, y, groups=names, rng=0).summary()
    halves = X[:150], y[:150], X[150:], y[150:]
    assert lb.shared_model(*halves, groups=(names[:150], names[150:])).n_samples == (30, 30)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (np.arange(50) % 3, "only 3 groups"),
        (np.arange(49), "shape of groups"),
        (np.ones((50, 2)), "one column"),
        ([None, *range(49)], "groups has missing"),
    ],
)
def test_bad_groups(groups, message):
    X = np.random.default_rng(0).normal(size=(50, 9))
    with pytest.raises(ValueError, match=message):
        lb.explained_variance(X[:, 1:], X[:, 0], groups=groups)
