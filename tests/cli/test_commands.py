"""The commands give the library's answers, and fail in one line."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import learnability as lb
from learnability.cli import main

EXAMPLES = Path(__file__).parents[2] / "book" / "examples"
GRAPHS = ["compare-graphs", EXAMPLES / "controls", EXAMPLES / "patients", "--threshold", 0.3]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def answer(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    data = json.loads(result.stdout)
    return data, data.pop("used")


@pytest.fixture
def pilot(tmp_path):
    """A table with no signal, written to pilot.csv in a temporary folder."""
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 12))).add_prefix("x")
    table = table.rename(columns={"x0": "y"})
    table.to_csv(tmp_path / "pilot.csv", index=False)
    return table, tmp_path / "pilot.csv"


def test_estimate_is_the_librarys(pilot):
    table, path = pilot
    X = np.ascontiguousarray(table.iloc[:, 2:])
    data, used = answer("estimate", path, "--target", "Y", "--covariates", "x1", "--seed", 3)
    expected = lb.explained_variance(X, table.y, covariates=table.x1, rng=3).to_dict()
    assert data.keys() == expected.keys()
    for name in "estimate", "confidence_interval", "pvalue", "n_features", "n_covariates":
        assert data[name] == pytest.approx(expected[name])
    assert used["rows"] == list(range(2, 42)) and used["features"] == list(table)[2:]

    options = ["--forecast", "50,500", "--confidence", 0.8, "--no-standardise", "--drop", "x1"]
    data, _ = answer("estimate", path, "--target", "y", *options)
    expected = lb.forecast(X, table.y, [50, 500], confidence_level=0.8, standardize=False, rng=0)
    assert data["forecast"]["high"] == pytest.approx(expected.high)
    assert data["estimate"] == pytest.approx(expected.ceiling.estimate)


def test_groups_are_named_or_found(pilot):
    table, path = pilot
    table = table.iloc[np.arange(120) % 40].assign(y=np.random.default_rng(0).normal(size=120))
    table.assign(line=table.index).to_csv(path, index=False)
    named, used = answer("estimate", path, "--target", "y", "--groups", "line")
    expected = lb.explained_variance(table.iloc[:, 1:], table.y, groups=table.index.astype(str))
    assert named["estimate"] == pytest.approx(expected.estimate) and "line" not in used["features"]
    unnamed = "estimate", path, "--target", "y", "--drop", "line"
    assert named["n_groups"] == answer(*unnamed)[0]["n_groups"] == 40
    assert answer(*unnamed, "--no-screen-rows")[0]["n_groups"] == 120


def test_classes_in_words_or_numbers(pilot):
    table, path = pilot
    expected = lb.classification_error(table.iloc[:, 1:], table.y > 0, rng=0)
    for labels, options in (["ill", "well"], []), ([1, 2], ["--classify"]):
        table.assign(y=np.take(labels, table.y > 0)).to_csv(path, index=False)
        data, _ = answer("estimate", path, "--target", "y", *options)
        assert data["classes"] == labels
        assert data["estimate"] == pytest.approx(expected.estimate)


def test_the_report_says_what_was_used(pilot):
    table, path = pilot
    table.loc[3, "y"] = np.nan
    table.loc[9] = table.loc[8]
    table.rename(columns={"x1": "<b>\x1b[2J$x$"}).to_csv(path)
    result = run("estimate", path, "--target", "y")
    assert result.exit_code == 0  # with or without evidence
    for line in (
        "No clear evidence",
        "Rows used (38): 2-4, 6-10, 12-41",
        "Rows left out (no target): 5",
        "Rows left out (a repeat of another row): 11",
        "Features used (11): <b> [2J$x$, x2",
        "Columns left out (counts the rows): column 1",
    ):
        assert line in result.stdout


def test_compare_graphs_is_the_librarys():
    def read(path):
        edges = pd.read_csv(path)
        return nx.from_pandas_edgelist(edges[edges.weight > 0.3])

    groups = [[read(path) for path in sorted(folder.iterdir())] for folder in GRAPHS[1:3]]
    nodes = (EXAMPLES / "regions.txt").read_text().split()
    options = {"paired": True, "n_resamples": 99, "rng": 2}
    data, used = answer(*GRAPHS, "--paired", "--resamples", 99, "--seed", 2)
    assert data == lb.graphs.two_sample_test(*groups, nodes=nodes, **options).to_dict()
    assert list(used["first"].values()) == [graph.number_of_edges() for graph in groups[0]]
    assert "R05" in run(*GRAPHS).stdout.partition("Vertices that differ")[2].splitlines()[0]


def test_plots_keep_names_as_text_and_overwrite_only_when_asked(tmp_path):
    for group in "controls", "patients":
        (tmp_path / group).mkdir()
        for path in (EXAMPLES / group).iterdir():
            (tmp_path / group / path.name).write_text(path.read_text().replace("R05", r"$\no$<b>"))
    plot = tmp_path / "plot.svg"
    command = [GRAPHS[0], tmp_path / "controls", tmp_path / "patients", *GRAPHS[3:], "--plot", plot]
    plot.write_text("mine")
    assert run(*command).exit_code == 2 and plot.read_text() == "mine"
    assert run(*command, "--overwrite").exit_code == 0  # As mathematics, \no would be an error.
    assert r"\no" in plot.read_text() and "<b>" not in plot.read_text()


@pytest.mark.parametrize("command", ["estimate", "compare-graphs"])
def test_a_failed_plot_loses_neither_the_old_picture_nor_the_result(pilot, monkeypatch, command):
    def fill_the_disk(figure, path, **options):
        Path(path).write_text("half a picture")
        raise OSError(28, "No space left on device")

    arguments = [command, pilot[1], "--target", "y"] if command == "estimate" else GRAPHS
    (plot := pilot[1].with_name("plot.png")).write_text("mine")
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fill_the_disk)
    result = run(*arguments, "--plot", plot, "--overwrite")
    assert result.exit_code == 1 and "plot.png: No space left" in result.stderr
    assert result.stdout == run(*arguments).stdout
    assert plot.read_text() == "mine" and set(plot.parent.iterdir()) == {plot, pilot[1]}


def test_a_copy_of_a_graph_is_pointed_out(tmp_path):
    (copy := tmp_path / "copy.csv").write_text((GRAPHS[1] / "scan1.csv").read_text())
    _, used = answer(*GRAPHS[:2], copy, *GRAPHS[3:], "--resamples", 19)
    assert used["notes"] == {"the same edges as an earlier graph, so perhaps a copy": [str(copy)]}


def test_graphs_are_paired_by_name(tmp_path):
    for group, name in ("controls", "sub-0{}_ses-1.csv"), ("patients", "Sub-{}_ses-2.txt"):
        (tmp_path / group).mkdir()
        for k in range(1, 9):
            text = (EXAMPLES / group / f"scan{k}.csv").read_text()
            (tmp_path / group / name.format(k)).write_text(text)
    command = [GRAPHS[0], tmp_path / "controls", tmp_path / "patients", *GRAPHS[3:]]
    assert answer(*command, "--paired")[0] == answer(*GRAPHS, "--paired")[0]
    (command[2] / "Sub-3_ses-2.txt").rename(command[2] / "Sub-9_ses-2.txt")
    refusal = run(*command, "--paired").stderr
    assert all(word in refusal for word in ("sub-03", "Sub-9", "--paired-in-order"))
    assert "sub-03_ses-1.csv with Sub-4_ses-2.txt" in run(*command, "--paired-in-order").stdout


ONE_EACH = [GRAPHS[0], GRAPHS[1] / "scan1.csv", GRAPHS[2] / "scan1.csv", *GRAPHS[3:]]
ESTIMATE = ["estimate", EXAMPLES / "pilot.csv", "--target"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["estimate", "absent.csv", "--target", "y"], 2, "does not exist"),
        (ESTIMATE[:2], 2, "--target"),
        (["--nonsense"], 2, "--nonsense"),
        ([*ESTIMATE, "yeild"], 1, "Did you mean 'yield'?"),
        ([*ESTIMATE, "yield", "--keep", "nothing"], 1, "no column 'nothing'"),
        ([*ESTIMATE, "yield", "--classify"], 1, "two classes"),
        ([*ESTIMATE, "site", "--forecast", "500"], 1, "numeric target"),
        ([*ESTIMATE, "yield", "--forecast", "many"], 2, "sample sizes"),
        ([*ESTIMATE, "yield", "--plot", "plot.csv"], 2, ".png"),
        (ONE_EACH, 1, "--null edge"),
        (["reproduce", "no-such"], 2, "No experiment"),
    ],
)
def test_errors_are_one_line(arguments, code, words):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (code, "")
    assert len(result.stderr.splitlines()) == 1 and words in result.stderr


def test_reproduce_lists_the_experiments():
    listed = [line.split()[0] for line in run("reproduce").stdout.splitlines()]
    assert listed == lb.experiments.names()


@pytest.fixture
def counting(monkeypatch):
    """Replaces the book's experiments by two that only report their size."""

    def trial(rng, *, n):
        yield {"value": n}

    sizes = (lb.experiments.grid(trials=2, n=[n]) for n in (1, 5))
    experiment = lb.experiments.Experiment("Counting", trial, *sizes)
    monkeypatch.setattr(
        sys.modules[lb.experiments.reproduce.__module__], "get", lambda _: experiment
    )
    monkeypatch.setattr(lb.experiments, "names", lambda: ["one", "two"])


def test_reproduce(tmp_path, counting):
    command = ["reproduce", "--jobs", 1, "--output", tmp_path]
    for size, mean in ("quick", 1), ("published", 5):
        path = run(*command, "one", "--size", size).stdout.strip()
        assert lb.experiments.read_table(path)["mean"].tolist() == [mean]
        assert run(*command, "one", "--size", size).exit_code == 2
    assert run(*command, "--all").stdout.split() == [str(tmp_path / "two-quick.csv")]
    assert len(run(*command, "--all", "--overwrite").stdout.split()) == 2


def test_reproduce_on_a_cluster(tmp_path, counting):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        address = cluster.scheduler_address
        result = run("reproduce", "one", "--scheduler", address, "--output", tmp_path)
        assert cluster.scheduler.n_tasks > 0
    assert lb.experiments.read_table(result.stdout.strip())["mean"].tolist() == [1]


def test_a_cluster_that_cannot_be_used_is_one_line(tmp_path, counting, monkeypatch):
    def refusal(address):
        result = run("reproduce", "one", "--scheduler", address, "--output", tmp_path)
        assert result.exit_code == 1 and not list(tmp_path.glob("*.csv"))
        (line,) = result.stderr.splitlines()
        return line

    distributed = pytest.importorskip("distributed")
    client = distributed.Client
    monkeypatch.setattr(
        distributed,
        "Client",
        lambda address, **options: client(address, **options | {"timeout": 0.2}),
    )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # The port is ours, and nothing listens on it.
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        for wrong in f"tcp://{address}", f"tpc://{address}", f"tcp://{address}x":
            assert f"--scheduler {wrong}" in refusal(wrong)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "dask extra" in refusal(address)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "learnability", "estimate", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "--target" in done.stdout and "click" in modules
    assert not modules & {"numpy", "pandas", "scipy", "pyarrow", "matplotlib"}
