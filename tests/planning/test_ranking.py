import json
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import learnability as lb
from learnability.planning.ranking import _rank_intervals


@pytest.fixture(scope="module")
def pilot():
    rng = np.random.default_rng(0)
    strong, weak, idle = rng.normal(size=(3, 600, 30))
    y = (1.5 * strong + 0.9 * weak).sum(axis=1) / np.sqrt(30) + rng.normal(size=600)
    return {"idle": idle, "strong": strong, "weak": weak}, y


def test_clear_differences_give_exact_ranks(pilot):
    result = lb.rank_features(*pilot, rng=0)
    assert result.order == ("strong", "weak", "idle") and result.best == "strong"
    assert list(result.rank_intervals.values()) == [(1, 1), (2, 2), (3, 3)]
    alone = lb.explained_variance(pilot[0]["weak"], pilot[1], rng=0)
    assert result.estimates["weak"].to_dict() == alone.to_dict()
    assert json.loads(json.dumps(result.to_dict()))["best"] == "strong"


def test_equal_sets_are_not_ordered(pilot):
    sets, y = pilot
    result = lb.rank_features({**sets, 7: sparse.csr_array(-sets["strong"])}, y, rng=0)
    assert result.best is None and "cannot tell" in result.summary()
    assert result.rank_intervals["strong"] == result.rank_intervals[7] == (1, 2)


@pytest.mark.parametrize(("gap", "rank"), [(2.3, (1, 2)), (2.5, (1, 1))])
def test_each_comparison_allows_for_the_number_of_pairs(gap, rank):
    """Three sets make six ordered pairs, so a gap must exceed 2.39 of its standard errors."""
    fits = [SimpleNamespace(quantile=stats.norm(mean, 0.5**0.5).ppf) for mean in (gap, 0, -9)]
    assert _rank_intervals(fits, 0.95)[0] == rank


def test_noise_rarely_produces_a_winner():
    rng, trials = np.random.default_rng(1), 20
    winners = 0
    for _ in range(trials):
        sets = {d: rng.normal(size=(40, d)) for d in (3, 30, 3000)}
        winners += lb.rank_features(sets, rng.normal(size=40), rng=0).best is not None
    assert winners <= 0.05 * trials + 2 * np.sqrt(0.05 * trials)


def test_incomplete_rows_leave_every_set(pilot):
    sets, y = {name: X.copy() for name, X in pilot[0].items()}, pd.Series(pilot[1], dtype="Float64")
    sets["weak"][3, 0], sets["idle"][8, 1], y[9] = np.nan, np.nan, pd.NA
    result = lb.rank_features(sets, y, nan_policy="omit", rng=0)
    assert {fit.omitted_rows for fit in result.estimates.values()} == {(3, 8, 9)}
    assert y.isna().sum() == 1
    with pytest.raises(ValueError, match="Feature set 'idle'.*missing"):
        lb.rank_features(sets, pilot[1])


def test_names_stay_text(pilot):
    names = [r"$\broken{$", "<b>bold</b>", "_hidden"]
    result = lb.rank_features(dict(zip(names, pilot[0].values(), strict=True)), pilot[1], rng=0)
    ax = result.plot()
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()] == list(result.order)
    assert "<b>" not in result._repr_html_()
    plt.close(ax.figure)


def test_bad_input(pilot):
    sets, y = pilot
    frame = pd.DataFrame(sets["weak"])
    for bad, message in [
        (list(sets.values()), "must map"),
        ({"one": frame}, "two or more"),
        ({"a": frame, "b": frame[::-1]}, "different indexes"),
        ({"a": frame, "b": sets["idle"][:50]}, "Feature set 'b'.*50 rows"),
    ]:
        with pytest.raises(ValueError, match=message):
            lb.rank_features(bad, y)
