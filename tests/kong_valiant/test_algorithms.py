import itertools
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from learnability.kong_valiant import classification_error, moments, unexplained_variance
from learnability.simulate import classification_model, regression_model

REFERENCE = np.load(Path(__file__).parents[1] / "data" / "inputs.npz")
X, Y, LABELS = REFERENCE["X"], REFERENCE["y"], REFERENCE["labels"]
for array in (X, Y, LABELS):
    array.flags.writeable = False  # So every test here also checks that inputs are left alone.


def assert_centred_on(draws, truth):
    assert abs(np.mean(draws) - truth) < 4 * np.std(draws) / np.sqrt(len(draws))


# From the authors' MATLAB programs (weihaokong/EstimatingLearnability) under Octave 7.3 and GLPK.
@pytest.mark.parametrize(
    ("degree", "variance", "error"),
    [
        (2, 0.9686123374, 0.2337473885),
        (3, 0.7702311764, 0.1187909622),
        (4, 1.2639224799, 0.1479794991),
    ],
)
def test_the_authors_values(degree, variance, error):
    options = {"degree": degree, "spectrum": (0.3, 1), "slack": 2, "grid": 1001, "shuffle": False}
    assert unexplained_variance(X, Y, **options) == pytest.approx(variance, abs=1e-8)
    assert classification_error(X, LABELS, link="linear", **options) == pytest.approx(
        error, abs=1e-8
    )


def test_the_default_is_algorithm_1():
    pairs = [Y[i] * Y[j] * X[i] @ X[j] for j in range(len(Y)) for i in range(j)]
    assert unexplained_variance(X, Y) == pytest.approx(np.mean(Y**2) - np.mean(pairs))


@pytest.mark.parametrize("center", [False, True])
def test_storage_does_not_matter(center, tmp_path):
    run = partial(unexplained_variance, y=Y, degree=4, spectrum=(0.3, 1), center=center, rng=0)
    np.save(tmp_path / "X.npy", X)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    for stored in (
        sparse.csr_array(X),
        sparse.coo_matrix(X),
        np.float32(X),
        mapped,
        pd.DataFrame(X),
    ):
        assert run(stored) == pytest.approx(run(X), abs=1e-5)


def test_units_and_origins_do_not_matter():
    run = partial(unexplained_variance, degree=3, rng=0)
    expected = run(X, Y, spectrum=(0.3, 1), center=True)
    assert run(10 * X + 50, 3 * Y, spectrum=(30, 100)) == pytest.approx(9 * expected)
    assert run(X, Y + 7, spectrum=(0.3, 1)) == pytest.approx(expected)


def test_sample_centring_does_not_invent_signal():
    rng = np.random.default_rng(0)
    model, default, bare = regression_model(400, 0, rng=rng), [], []
    for _ in range(300):
        X, y = model.sample(20, rng)
        X, y = X - X.mean(axis=0), y - y.mean()
        default.append(unexplained_variance(X, y))
        bare.append(unexplained_variance(X, y, center=False))
    assert_centred_on(default, 1)
    assert_centred_on(bare, 19 / 20 - 400 * 19 / 20**3)


@pytest.mark.parametrize("degree", [2, 3])
def test_centring_is_unbiased_when_rows_and_labels_share_a_scale(degree):
    rng, draws = np.random.default_rng(0), []
    for _ in range(300):
        r = np.sqrt(rng.choice([0.2, 1.8], 30))
        X, y = r[:, None] * rng.normal(size=(30, 900)) + 3, r * rng.normal(size=30)
        draws.append(unexplained_variance(X, y, degree=degree, spectrum=(0.9, 1), rng=rng))
    assert_centred_on(draws, 1)


def test_centring_at_degree_2_averages_over_every_pairing():
    rows, y = X[:7], Y[:7]
    terms = [
        (y[i] - y[j]) * (y[k] - y[m]) * (rows[i] - rows[j]) @ (rows[k] - rows[m]) / 4
        for i, j, k, m in itertools.permutations(range(7), 4)
    ]
    found = unexplained_variance(rows, y, center=True)
    assert found == pytest.approx(y.var(ddof=1) - np.mean(terms))


@pytest.mark.parametrize("function", [unexplained_variance, classification_error])
def test_broken_assumptions_are_refused(function):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 400)), rng.integers(2, size=200)
    with pytest.raises(ValueError, match="200 of the 400 rows repeat"):
        function(np.tile(X, (2, 1)), np.tile(y, 2))
    with pytest.raises(ValueError, match="is impossible"):
        function(0.7**0.5 * X + 0.3**0.5 * rng.normal(size=(200, 1)), y)
    with pytest.raises(ValueError, match="different indexes"):
        function(pd.DataFrame(X), pd.Series(y)[::-1])


@pytest.mark.parametrize("shape", [(12, 2000), (40, 3), (500, 2), (100, 100)])
def test_data_that_keep_the_assumptions_are_not_refused(shape):
    rng = np.random.default_rng(0)
    for _ in range(50):
        for X in rng.choice([-1, 1], shape), rng.exponential(size=shape):
            assert np.isfinite(unexplained_variance(X, X[:, 0] + X[:, 1]))


def test_sorted_rows_are_shuffled():
    rng = np.random.default_rng(1)
    model, shuffled, kept = regression_model(10, 0.9, rng=rng), [], []
    run = partial(unexplained_variance, degree=3, spectrum=(0, 1), slack=1, rng=rng)
    for _ in range(200):
        X, y = model.sample(200, rng)
        order = np.argsort(y)
        shuffled.append(run(X[order], y[order]) - run(X, y, shuffle=False))
        kept.append(run(X[order], y[order], shuffle=False) - run(X, y, shuffle=False))
    assert_centred_on(shuffled, 0)
    assert np.mean(kept) > 10 * np.std(kept) / np.sqrt(200)


def test_algorithm_2_finds_the_noise():
    rng = np.random.default_rng(2)
    model = regression_model(50, 0.6, spectrum=np.linspace(1, 4, 50), rng=rng)
    run = partial(unexplained_variance, degree=5, spectrum=(1, 4), rng=rng)
    assert_centred_on([run(*model.sample(400, rng)) for _ in range(100)], 0.4)


@pytest.mark.parametrize(("link", "share"), [("logistic", 0.5), ("probit", 0.5), ("logistic", 0.2)])
def test_algorithm_3_finds_the_best_error(link, share):
    rng = np.random.default_rng(3)
    model = classification_model(20, 1.5, link=link, share=share, rng=rng)
    draws = [classification_error(*model.sample(2000, rng), link=link) for _ in range(40)]
    assert_centred_on(draws, model.error)


def test_any_two_labels_will_do():
    for labels in (np.where(LABELS > 0, "cat", "dog"), LABELS > 0, pd.Series(LABELS + 5)):
        assert classification_error(X, labels) == pytest.approx(classification_error(X, LABELS))


def test_swapping_unbalanced_classes_changes_nothing():
    X, y = classification_model(30, 2, share=0.2, rng=4).sample(500, rng=5)
    assert classification_error(X, -y) == pytest.approx(classification_error(X, y), abs=1e-8)


def test_a_small_unbalanced_sample_is_no_worse_than_guessing():
    rng = np.random.default_rng(6)
    for _ in range(20):
        assert classification_error(rng.normal(size=(100, 20)), np.arange(100) < 30) <= 0.3


def test_labels_of_mixed_types_are_refused():
    with pytest.raises(ValueError, match="mixes labels"):
        classification_error(X, np.array([1, "a"] * 40, dtype=object))


def spoiled(array, value):
    array = array.astype(float)
    array.flat[-1] = value
    return array


@pytest.mark.parametrize("function", [moments, unexplained_variance, classification_error])
@pytest.mark.parametrize(
    ("X", "y", "degree", "message"),
    [
        (X[:, 0], LABELS, 2, "X must be two-dimensional"),
        (X[:, :0], LABELS, 2, "X must be two-dimensional"),
        (X, LABELS[1:], 2, "vector for 80 rows"),
        (X, np.c_[LABELS, LABELS], 2, "y must be a vector"),
        (spoiled(X, np.nan), LABELS, 2, "X contains NaN"),
        (spoiled(X, np.inf), LABELS, 2, "X contains NaN, infinite"),
        (sparse.csr_array(spoiled(X, np.nan)), LABELS, 2, "X contains NaN"),
        (np.ma.masked_less(X, 0), LABELS, 2, "masked"),
        (X * 1j, LABELS, 2, "real numbers"),
        (X.astype(str), LABELS, 2, "real numbers"),
        (X, spoiled(LABELS, np.nan), 2, "y .*NaN"),
        (X, np.ones(80), 2, "constant"),
        (X[:3], [1, -1, 1], 4, "Too few rows: degree 4"),
        (X, LABELS, 1, "degree must be"),
    ],
)
def test_bad_data_names_its_cause(function, X, y, degree, message):
    with pytest.raises(ValueError, match=message):
        function(X, y, degree=degree)


@pytest.mark.parametrize("function", [unexplained_variance, classification_error])
def test_bounds_that_cannot_hold_are_refused(function):
    with pytest.raises(ValueError, match="spectrum must be"):
        function(X, LABELS, spectrum=(1, 0.5))
    for scale in (0.1, 10):
        with pytest.raises(ValueError, match="impossible for X"):
            function(scale * X, LABELS)


def test_three_classes_are_refused():
    with pytest.raises(ValueError, match="exactly two classes, but it has 3"):
        classification_error(X, np.arange(80) % 3)
