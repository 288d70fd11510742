"""How results read, serialise and draw."""

import dataclasses
import json
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

import learnability as lb


def test_uninformative_data_say_so_and_say_how_many_samples_would_do():
    X, y = lb.simulate.regression_model(10_000, 0.5, rng=0).sample(20, rng=1)
    result = lb.explained_variance(X, y, rng=0)
    low, high = result.confidence_interval
    assert high - low > 0.95
    assert result.samples_needed == pytest.approx(1.96 * np.sqrt(2e4) / 0.1, rel=0.1)
    for each in result, lb.classification_error(X, y > 0, rng=0), lb.forecast(X, y, 100, rng=0):
        assert not each.conclusive
        assert "cannot answer" in repr(each) and "samples would give" in repr(each)


def test_with_no_evidence_the_summary_leads_with_that_and_a_limit():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 400)), rng.normal(size=200)
    result = lb.explained_variance(X, y, rng=0)
    first, second, third, *_ = result.summary().splitlines()
    assert first.startswith("No clear evidence") and f"{result.estimate:.2f}" not in second
    assert f"at most {result.confidence_interval.high:.2f}" in second
    assert f"R² {result.cross_validation:.2f}" in third
    assert "at least" in lb.classification_error(X[:, :50], y > 0, rng=0).summary().splitlines()[1]
    assert lb.forecast(X, y, 1000, rng=0).summary().startswith("No clear evidence")


@pytest.mark.parametrize(("decay", "is_open"), [(0, False), (2, True)])
def test_weak_directions_leave_the_ceiling_open(decay, is_open):
    model = lb.simulate.regression_model(1000, 0.4, spectrum=np.arange(1, 1001.0) ** -decay, rng=0)
    result = lb.explained_variance(*model.sample(200, rng=1), rng=0)
    assert result.open_ceiling == is_open == ("ceiling is open" in result.summary())


def test_intervals_are_nested_and_hold_the_estimate(data):
    results = [lb.explained_variance(*data, confidence_level=c, rng=0) for c in (0.01, 0.8, 0.99)]
    lows, highs = np.transpose([result.confidence_interval for result in results])
    assert 0 <= lows[2] < lows[1] < lows[0] <= results[0].estimate <= highs[0] < highs[1] < highs[2]
    assert results[0].quantile([0.1, 0.9]) == pytest.approx([lows[1], highs[1]])
    assert "80% interval" in results[1].summary()


def test_results_are_frozen_plain_and_drawable(data):
    X, y = data
    for result in (
        lb.explained_variance(X, y, rng=0),
        lb.classification_error(X, np.where(y > 0, "up", "down"), rng=0),
        lb.forecast(X, y, [1000, 10], rng=0),
    ):
        fields = json.loads(json.dumps(result.to_dict(), allow_nan=False))
        assert fields["estimate"] == pytest.approx(result.estimate)
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.estimate = 1
        ax = result.plot()
        drawn = np.concatenate([line.get_xydata().ravel() for line in ax.lines])
        assert np.isin(result.estimate, drawn).all() and ax.get_xlabel() and ax.get_ylabel()
        plt.close(ax.figure)


def test_an_estimate_loads_no_heavy_library():
    script = (
        "import sys, numpy as np, learnability as lb; X = np.random.default_rng(0).random((9, 20));"
        "lb.explained_variance(X[:, 1:], X[:, 0]); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"cvxpy", "matplotlib", "numba", "pandas", "scipy.stats", "sklearn"}
