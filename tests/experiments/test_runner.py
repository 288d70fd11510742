import dataclasses
import errno
import os
import time

import numpy as np
import pandas as pd
import pytest

from learnability import experiments
from learnability.experiments import Experiment, grid, read_table, run, runner


def normal_means(before=lambda: None):
    # A closure travels to workers by value, so they need not import this file.
    def trial(rng, *, n):
        before()
        yield {"method": "null", "value": rng.normal(size=n).mean()}
        yield {"method": "None", "value": n}

    return Experiment("Means", trial, grid(trials=20, n=[1, 4]), grid(trials=40, n=[1, 4]))


def test_table_agrees_with_the_law_of_a_mean():
    table = run(normal_means(), settings=grid(trials=2000, n=[1, 16])).query("method == 'null'")
    assert (table["mean"].abs() < 4 * table.se).all()
    np.testing.assert_allclose(table.sd, [1, 1 / 4], rtol=4 / np.sqrt(2 * 2000))
    np.testing.assert_allclose(table.se, table.sd / np.sqrt(2000))


def test_a_trial_depends_only_on_its_seed_setting_and_number():
    whole = run(normal_means()).query("n == 4")
    part = run(normal_means(), settings=grid(trials=1, n=[4]))
    assert part["mean"].tolist() == whole["first"].tolist()
    assert run(normal_means(), seed=1)["mean"][0] != run(normal_means())["mean"][0]


def test_number_of_workers_does_not_matter():
    pd.testing.assert_frame_equal(run(normal_means(), jobs=2), run(normal_means()), rtol=0, atol=0)


def test_dask_cluster_gives_the_same_table_though_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    started, victim = tmp_path / "started", tmp_path / "victim"

    def die_once_midway():
        time.sleep(0.01)
        with started.open("a") as file:
            file.write(".")
        if started.stat().st_size > 15 and not victim.exists():
            victim.write_text(str(os.getpid()))
            os._exit(1)  # No clean-up, as after a kill, on any system.

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        table = run(normal_means(die_once_midway), scheduler=cluster.scheduler_address)
    assert int(victim.read_text()) != os.getpid()
    pd.testing.assert_frame_equal(table, run(normal_means()), rtol=0, atol=0)


@pytest.fixture
def interrupted(monkeypatch, tmp_path):
    """Stops a run at its 26th trial; returns a function that runs again and counts the trials."""
    calls = []

    def stop_once():
        calls.append(1)
        if len(calls) == 26:
            raise KeyboardInterrupt

    def reproduce(**changes):
        experiment = dataclasses.replace(normal_means(stop_once), **changes)
        monkeypatch.setattr(runner, "get", lambda name: experiment)
        before = len(calls)
        experiments.reproduce("means", output=tmp_path, jobs=1, progress=False)
        return len(calls) - before

    with pytest.raises(KeyboardInterrupt):
        reproduce()
    assert not list(tmp_path.glob("*.csv"))
    return reproduce


def test_interrupted_run_resumes(interrupted, tmp_path):
    assert interrupted() == 40 - 25
    table = read_table(tmp_path / "means-quick.csv")
    pd.testing.assert_frame_equal(table, run(normal_means()), rtol=1e-6, check_dtype=False)
    assert table.attrs["settings"] == normal_means().quick
    assert {"seed", "versions", "cpu_seconds"} <= set(table.attrs)
    assert not list(tmp_path.rglob("*.sqlite"))


def test_other_settings_start_afresh(interrupted):
    assert interrupted(quick=grid(trials=20, n=[2, 4])) == 40


def test_other_code_starts_afresh(interrupted, monkeypatch):
    monkeypatch.setattr(runner, "_code_digest", lambda: "edited")
    assert interrupted() == 40


def test_worker_with_other_code_refuses():
    with pytest.raises(RuntimeError, match="other code"):
        runner._run_trials(normal_means().trial, 0, {"n": 1}, [0], 0, "edited")


def test_failed_write_leaves_the_old_table(tmp_path, monkeypatch):
    path = tmp_path / "table.csv"
    path.write_text("old")

    def full_disk(self, text, **options):
        self.write_bytes(text[:5].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(type(path), "write_text", full_disk)
    with pytest.raises(OSError, match=r"No space.*table\.csv'$"):
        experiments.write_table(pd.DataFrame({"a": [1, 2, 3]}), path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_unknown_name_is_refused():
    with pytest.raises(ValueError, match="not 'kv-fig9'"):
        run("kv-fig9")
