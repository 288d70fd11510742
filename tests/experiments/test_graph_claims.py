"""The graph scorecard's verdicts follow from the tables."""

import shutil
from pathlib import Path

import pytest

from learnability.experiments import read_table, scorecard, write_table

RESULTS = Path(__file__).parents[2] / "book" / "results"


@pytest.mark.parametrize(
    ("name", "factor", "claim"),
    [
        ("gl-fig1", 0.8, "as the authors' program samples it"),
        ("gl-fig6", 1.2, "a subgraph of weights"),
        ("gl-fig3", 0.1, "chi-squared test is unreliable"),
        ("gl-fig5", 0.8, "on dense graphs"),
        ("gl-oregon", 1.01, "between the Oregon weeks"),
        ("gl-eeg", 0.9, "mean -ln p between the EEG classes"),
    ],
)
def test_a_spoilt_table_changes_the_verdict(tmp_path, name, factor, claim):
    shutil.copytree(RESULTS, tmp_path, dirs_exist_ok=True)
    table = read_table(RESULTS / f"{name}.csv")
    table["mean"] *= factor
    write_table(table, tmp_path / f"{name}.csv")
    before, after = (
        next(c for c in scorecard(f)["graphs"] if claim in c.claim) for f in (RESULTS, tmp_path)
    )
    assert (before.verdict, after.verdict) == ("reproduced", "differs")
