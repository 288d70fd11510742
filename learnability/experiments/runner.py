"""Run an experiment's trials, on any number of workers, and summarise them."""

import contextlib
import functools
import hashlib
import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from .._checks import check_choice
from .catalogue import Experiment, Rows, Setting, get
from .tables import keep_order, to_json, versions, write_table

#: A setting's trials go out in at most this many tasks: few enough to be cheap to send, and
#: enough that an interruption loses little.
TASKS_PER_SETTING = 20


def run(
    experiment: str | Experiment,
    *,
    settings: list[Setting] | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: Path | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Run an experiment and return its table.

    Parameters
    ----------
    experiment
        A name from :func:`names`, or your own :class:`Experiment`.
    settings
        From :func:`grid`. The default is the experiment's quick size.
    seed
        A trial's random numbers depend only on this, its setting and its number.
    jobs, scheduler
        The number of local processes (-1 for one a core), or a Dask scheduler's address.
    checkpoint
        A file that keeps finished trials; :func:`reproduce` chooses one.
    progress
        Whether to show a progress bar.

    Returns
    -------
    pandas.DataFrame
        A row for each setting and label, with the ``mean``, standard deviation ``sd`` and
        standard error ``se`` of the values, the number of ``trials``, and the ``first`` value.
    """
    experiment = get(experiment) if isinstance(experiment, str) else experiment
    settings = experiment.quick if settings is None else settings
    total = sum(setting["trials"] for setting in settings)
    with _store(checkpoint) as store, _backend(jobs, scheduler):
        done = set(store.execute("SELECT setting, trial FROM outcomes"))
        tasks = [
            joblib.delayed(_run_trials)(experiment.trial, i, settings[i], ts, seed, _code_digest())
            for i, ts in _batches(settings, done)
        ]
        with tqdm(total=total, initial=len(done), unit="trial", disable=not progress) as bar:
            finished = joblib.Parallel(return_as="generator_unordered", batch_size=1)(tasks)
            try:
                for batch in finished:
                    with store:
                        store.executemany("REPLACE INTO outcomes VALUES (?, ?, ?, ?)", batch)
                    bar.update(len(batch))
            except BaseException as error:
                finished.throw(error)  # joblib stops its workers at once, and raises it again.
        # The order must not depend on who finished first.
        outcomes = pd.read_sql("SELECT * FROM outcomes ORDER BY setting, trial", store)
    table = _summarise(outcomes, settings)
    table.attrs = {
        "title": experiment.title,
        "seed": seed,
        "settings": settings,
        "versions": versions(),
        "cpu_seconds": outcomes.groupby("setting").seconds.sum().round(3).tolist(),
    }
    return table


def reproduce(
    name: str,
    *,
    size: str = "quick",
    output: str | Path = "results",
    jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = True,
) -> Path:
    """Run an experiment at its ``"quick"`` or ``"published"`` size and write its table.

    The table is ``NAME.csv`` in ``output``, or ``NAME-quick.csv``, so that a quick run never
    replaces a full one. An interrupted run resumes, unless settings or code have changed.
    """
    settings = getattr(get(name), check_choice("size", size, ("quick", "published")))
    path = table_path(name, size, output)
    data = sorted(item for item in os.environ.items() if item[0].startswith("LEARNABILITY_"))
    saved = (
        path.parent / ".checkpoints" / f"{name}-{_digest(settings, _code_digest(), data)}.sqlite"
    )
    table = run(
        name, settings=settings, jobs=jobs, scheduler=scheduler, checkpoint=saved, progress=progress
    )
    write_table(table, path)
    saved.unlink()
    return path


def table_path(name: str, size: str, output: str | Path) -> Path:
    """Where :func:`reproduce` writes its table."""
    return Path(output, f"{name}.csv" if size == "published" else f"{name}-quick.csv")


@contextlib.contextmanager
def _store(path: Path | None) -> Iterator[sqlite3.Connection]:
    """Finished trials, in memory if there is no path. SQLite makes each addition atomic."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with contextlib.closing(sqlite3.connect(path or ":memory:")) as store:
            store.execute(
                "CREATE TABLE IF NOT EXISTS outcomes"
                " (setting, trial, seconds, measured, PRIMARY KEY (setting, trial))"
            )
            yield store
    except sqlite3.Error as error:
        raise OSError(f"Could not keep the finished trials in {path}: {error}.") from error


@contextlib.contextmanager
def _backend(jobs: int, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        with joblib.parallel_config(n_jobs=jobs):
            yield
    else:
        from distributed import Client

        # Not as the default client, which would also capture the caller's own Dask arrays.
        with (
            Client(scheduler, timeout=10, set_as_default=False) as client,
            joblib.parallel_config("dask", n_jobs=-1, client=client),
        ):
            yield


def _batches(
    settings: list[Setting], done: set[tuple[int, int]]
) -> Iterator[tuple[int, list[int]]]:
    for i, setting in enumerate(settings):
        missing = [t for t in range(setting["trials"]) if (i, t) not in done]
        step = math.ceil(setting["trials"] / TASKS_PER_SETTING)
        for start in range(0, len(missing), step):
            yield i, missing[start : start + step]


def _arguments(setting: Setting) -> Setting:
    return {key: value for key, value in setting.items() if key != "trials"}


def _digest(*values: object) -> str:
    """A short hash that is the same in every process."""
    return hashlib.sha256(to_json(values).encode()).hexdigest()[:16]


@functools.cache
def _code_digest() -> str:
    """A hash of the package's source and its libraries' versions."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return _digest([path.read_text(encoding="utf-8") for path in sources], versions())


def _run_trials(
    trial: Callable[..., Rows],
    position: int,
    setting: Setting,
    numbers: list[int],
    seed: int,
    code: str,
) -> list[tuple[int, int, float, str]]:
    if code != _code_digest():
        raise RuntimeError("A worker has other code or library versions than this process.")
    arguments = _arguments(setting)
    key = int(_digest(sorted(arguments.items())), 16)
    outcomes = []
    with threadpool_limits(1):  # Sums then round alike, however many cores a worker has.
        for t in numbers:
            rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(key, t)))
            start = time.thread_time()
            rows = list(trial(rng, **arguments))
            outcomes.append((position, t, time.thread_time() - start, to_json(rows)))
    return outcomes


def _summarise(outcomes: pd.DataFrame, settings: list[Setting]) -> pd.DataFrame:
    scalars = [{k: v for k, v in _arguments(s).items() if np.isscalar(v)} for s in settings]
    rows = pd.DataFrame(
        scalars[o.setting] | row for o in outcomes.itertuples() for row in json.loads(o.measured)
    )
    values = rows.pop("value").astype(float)
    groups = values.groupby([rows[label] for label in rows], sort=False, dropna=False)
    table = groups.agg(mean="mean", sd="std", se="sem", trials="count", first="first")
    return keep_order(table.reset_index())
