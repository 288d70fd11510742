"""A stored table must be what today's code gives."""

import json
from pathlib import Path

import numpy as np
import pytest

from learnability import experiments
from learnability.experiments.tables import to_json

RESULTS = Path(__file__).parents[2] / "book" / "results"
STATISTICS = ["mean", "sd", "se", "trials", "first"]
SIMULATED = [name for name in experiments.names() if not experiments.get(name).needs_data]


def cheap_slice(settings, cpu_seconds, budget=0.5):
    """The first trial of as many of the cheapest settings as fit the budget, and at least one."""
    cost = np.array(cpu_seconds) / [setting["trials"] for setting in settings]
    order = np.argsort(cost, kind="stable")
    count = max(1, np.searchsorted(np.cumsum(cost[order]), budget))
    return [settings[i] | {"trials": 1} for i in order[:count]]


def by_label(table, labels):
    def key(row):
        return tuple(f"{v:.6g}" if isinstance(v, int | float) else v for v in row)

    rows = table.reindex(columns=labels).astype(object).itertuples(index=False)
    return dict(zip(map(key, rows), table["first"], strict=True))


@pytest.mark.parametrize("name", experiments.names())
def test_table_was_made_at_the_published_size(name):
    stored = experiments.read_table(RESULTS / f"{name}.csv")
    assert stored.attrs["settings"] == json.loads(to_json(experiments.get(name).published))


@pytest.mark.parametrize("name", SIMULATED)
def test_rerunning_a_slice_gives_the_stored_values(name):
    stored = experiments.read_table(RESULTS / f"{name}.csv")
    settings = cheap_slice(experiments.get(name).published, stored.attrs["cpu_seconds"])
    fresh = experiments.run(name, settings=settings, seed=stored.attrs["seed"])
    labels = stored.columns.drop(STATISTICS)
    then, now = by_label(stored, labels), by_label(fresh, labels)
    # Processors round differently, most of all in single precision; a changed formula or
    # random stream moves a value by far more.
    expected = [then[key] for key in now]
    np.testing.assert_allclose(list(now.values()), expected, rtol=2e-3, atol=2e-4)
