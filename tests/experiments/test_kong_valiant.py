"""The short cuts that make Kong and Valiant's figures affordable, against the long way."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import ks_2samp

import learnability as lb
from learnability.experiments import claims, kv_classification, kv_regression, kv_wine
from learnability.experiments import kv_shared as kv

RESULTS = Path(__file__).parents[2] / "book" / "results"


def judged(folder):
    return lb.experiments.scorecard(folder)["kong_valiant"]


def assert_same_law(first, second):
    first, second = np.reshape(first, (len(first), -1)), np.reshape(second, (len(second), -1))
    assert ks_2samp(first, second).pvalue.min() > 1e-3


@pytest.mark.parametrize("make", [lb.simulate.regression_model, lb.simulate.classification_model])
def test_rotated_moments_have_the_law_of_the_drawn_ones(make, monkeypatch):
    monkeypatch.setattr(kv, "BLOCK", 4)  # Many turns of the basis, and a ragged end.
    rng, sizes = np.random.default_rng(0), (6, 19)
    model = make(60, 0.7, spectrum=np.repeat([0.3, 1], [20, 40]), rng=rng)
    rotated = [kv.rotated_moments(model, sizes, 4, rng)[1] for _ in range(600)]
    drawn = [kv.simulate_moments(model, sizes, 4, rng)[1] for _ in range(600)]
    assert_same_law(rotated, drawn)


def test_rotated_moments_are_unbiased_in_high_dimension():
    rng = np.random.default_rng(1)
    model = lb.simulate.regression_model(3000, 0.5, spectrum=kv.uniform_spectrum(3000), rng=rng)
    draws = np.array([kv.simulate_moments(model, (3000,), 3, rng)[1][0] for _ in range(20)])
    truth = [model.moment(2), model.moment(3)]
    assert np.all(np.abs(draws.mean(axis=0) - truth) < 4 * draws.std(axis=0) / np.sqrt(20))


def test_six_levels_have_the_moments_of_the_uniform_spectrum():
    powers = np.arange(11)[:, None]
    levels, uniform = kv.uniform_spectrum(10_000), kv.uniform_spectrum(10_000, drawn=True)
    assert_allclose(np.sum(levels**powers, axis=1), np.sum(uniform**powers, axis=1), rtol=2e-3)


@pytest.mark.parametrize(("n", "d"), [(5, 12), (14, 10)])
def test_bidiagonal_ridge_has_the_law_of_ridge(n, d):
    rng, drawn = np.random.default_rng(2), []
    model = lb.simulate.regression_model(d, 0.5, rng=rng)
    for _ in range(400):
        X, y = model.sample(n, rng)
        w = lb.baselines.bayes_ridge(X, y, noise=0.5, signal=0.5)
        drawn.append((np.mean((y - X @ w) ** 2), model.test_error(w)))
    assert_same_law([kv_regression.ridge_errors(n, d, rng) for _ in range(400)], drawn)


def test_least_squares_rows_have_the_law_of_least_squares():
    rng = np.random.default_rng(3)
    model = lb.simulate.regression_model(10, 0.7, spectrum=kv.uniform_spectrum(10), rng=rng)
    drawn = [
        lb.baselines.least_squares(*model.sample(16, rng), intercept=False) for _ in range(500)
    ]
    rows = kv_regression.least_squares_rows(10, 0.7, (16,) * 500, rng)
    assert_same_law([1 - row["value"] for row in rows], drawn)


def test_rows_are_the_packages_algorithms():
    X, y = kv_classification.balanced("digits")
    assert y.sum() == 0 and np.linalg.eigvalsh(X @ X.T)[-1] == pytest.approx(len(X) - 1)
    pick = np.random.default_rng(4).permutation(len(y))[:100]
    X, y, options = X[pick], y[pick], {"degree": 4, "center": False, "shuffle": False}
    row = next(kv_classification.figure6_rows(X, y, (60, 100)))
    assert row["value"] == pytest.approx(
        lb.kong_valiant.classification_error(
            X[:60], y[:60], spectrum=(0, 1), link="linear", **options
        )
    )
    X, y = (part[:80] for part in kv_wine.whitened("simulated")[:2])
    *_, row = kv_wine.published_rows(X, y, (80,))
    expected = lb.kong_valiant.unexplained_variance(X, y, spectrum=(0.5, 1), **options)
    assert row["value"] == pytest.approx(expected / np.mean(y**2))


def test_the_fits_to_all_notes_are_least_squares_and_ridge():
    from sklearn.linear_model import RidgeCV

    X, y = kv_wine.raw("simulated")
    white, scores, losses = kv_wine.whitened("simulated")
    unbiased = 1 - lb.baselines.least_squares(X, y)
    assert losses["truth"].mean() == pytest.approx(unbiased, rel=1e-3)
    assert kv_wine.least_squares(white, scores) == pytest.approx(unbiased, rel=1e-3)
    ridge = RidgeCV(alphas=np.geomspace(1, 1e4, 40)).fit(X, scores)
    assert losses["ridge, held out"].mean() == pytest.approx(-ridge.best_score_, rel=1e-3)


def test_rules_count_both_bias_and_spread():
    row = pd.Series({"mean": 0.8, "sd": 0.4, "se": 0.06})
    assert claims.rmse(row, 0.5) == pytest.approx(0.5)
    assert claims.biased(row, 0.5)
    assert not claims.biased(row, 0.5, uncertainty=0.08)


def test_verdicts_follow_the_tables(tmp_path):
    def verdicts(folder):
        return {(claim.source, claim.claim): claim.holds for claim in judged(folder)}

    shutil.copytree(RESULTS, tmp_path, dirs_exist_ok=True)
    for path in RESULTS.glob("kv-*.csv"):
        table = lb.experiments.read_table(path)
        table.loc[table.method.str.startswith("Algorithm"), "mean"] += 0.3
        lb.experiments.write_table(table, tmp_path / path.name)
    true, spoilt = verdicts(RESULTS), verdicts(tmp_path)
    overturned = {
        source for source, claim in true if true[source, claim] and not spoilt[source, claim]
    }
    assert {f"Kong & Valiant, Figure {number}" for number in range(2, 7)} <= overturned


@pytest.mark.parametrize(
    ("name", "method", "column", "change", "claim"),
    [
        ("kv-fig3", "Algorithm 2, degree 4", "sd", 0.2, "With 3 or more moments"),
        ("kv-fig4", "ridge, held out", "mean", 0.1, "The mean word vector"),
        ("kv-fig4", "Algorithm 2, degree 3, with repeats", "mean", -0.04, "Near n = d"),
        ("kv-fig6", "Algorithm 3, degree 9", "sd", 0.02, "More moments"),
    ],
)
def test_a_rule_can_fail(tmp_path, name, method, column, change, claim):
    def holds(folder):
        (verdict,) = (line.holds for line in judged(folder) if line.claim.startswith(claim))
        return verdict

    shutil.copytree(RESULTS, tmp_path, dirs_exist_ok=True)
    table = lb.experiments.read_table(RESULTS / f"{name}.csv")
    table.loc[table.method == method, column] += change
    lb.experiments.write_table(table, tmp_path / f"{name}.csv")
    assert holds(RESULTS) and not holds(tmp_path)
