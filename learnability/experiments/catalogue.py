"""What an experiment is, and where to find the experiments and the claims that they judge."""

import importlib
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from .._checks import check_choice
from .claims import Claim

#: The scorecard's parts and their modules. Each has ``EXPERIMENTS``, by name, and ``JUDGES``:
#: functions that yield claims, given the folder of stored tables.
PARTS = {
    "kong_valiant": ("kv_regression", "kv_wine", "kv_classification", "planning"),
    "bounds": ("lower_bounds",),
    "graphs": ("gl_several_graphs", "gl_one_graph", "gl_oregon", "gl_brains"),
    "clustering": ("planted",),
}

#: One measurement: a number under ``"value"``, and labels that say what it is.
Row: TypeAlias = dict[str, Any]
Rows: TypeAlias = Iterable[Row]
Rng: TypeAlias = np.random.Generator

#: The keyword arguments of a trial, and under ``"trials"`` how often to run it.
Setting: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    """A trial, ``trial(rng, **setting)``, and the settings at which to repeat it.

    ``quick`` runs in seconds and ``published`` at full size. ``needs_data`` says that the
    published size reads a data set that must be downloaded.
    """

    title: str
    trial: Callable[..., Rows]
    quick: list[Setting]
    published: list[Setting]
    needs_data: bool = False


def grid(*, trials: int, **axes: Iterable[Any]) -> list[Setting]:
    """Every combination of the values in ``axes``, each to be run ``trials`` times.

    >>> grid(trials=5, n=[10, 20], d=[100])
    [{'n': 10, 'd': 100, 'trials': 5}, {'n': 20, 'd': 100, 'trials': 5}]
    """
    points = itertools.product(*axes.values())
    return [dict(zip(axes, point, strict=True), trials=trials) for point in points]


def labelled(column: str, values: Mapping[str, Any], **labels: Any) -> Rows:
    """A row for each of the values, with its name in ``column``.

    >>> labelled("method", {"ridge": 0.5}, n=10)
    [{'n': 10, 'method': 'ridge', 'value': 0.5}]
    """
    return [labels | {column: name, "value": value} for name, value in values.items()]


def names() -> list[str]:
    """The names of all experiments."""
    return sorted(_experiments())


def get(name: str) -> Experiment:
    """The experiment of that name."""
    return _experiments()[check_choice("The experiment", name, names())]


def scorecard(results: str | Path) -> dict[str, list[Claim]]:
    """The claims of each part, judged by the tables in the folder ``results``."""
    return {
        part: [
            claim for m in _modules(part) for judge in m.JUDGES for claim in judge(Path(results))
        ]
        for part in PARTS
    }


def _modules(part: str) -> list[ModuleType]:
    return [importlib.import_module(f".{name}", __package__) for name in PARTS[part]]


def _experiments() -> dict[str, Experiment]:
    return {k: v for part in PARTS for m in _modules(part) for k, v in m.EXPERIMENTS.items()}
