"""Result tables on disk: CSV under ``# key: value`` lines that say how it was made."""

import itertools
import json
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

LIBRARIES = ("learnability", "numpy", "scipy", "scikit-learn", "numba", "cvxpy")


def versions() -> dict[str, str]:
    """The versions that a result may depend on."""
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def to_json(value: Any) -> str:
    """JSON in which NumPy's numbers and arrays look like Python's."""
    return json.dumps(value, default=lambda item: np.asarray(item).tolist())


def keep_order(table: pd.DataFrame) -> pd.DataFrame:
    """Make text columns categorical in order of appearance, so that legends keep that order."""
    text = [name for name in table if pd.api.types.is_string_dtype(table[name].dropna())]
    return table.astype({name: pd.CategoricalDtype(table[name].dropna().unique()) for name in text})


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write the table and its ``attrs``. The file is replaced whole or not at all."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    header = "".join(f"# {key}: {to_json(value)}\n" for key, value in table.attrs.items())
    body = table.to_csv(index=False, float_format="%.7g", lineterminator="\n")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(header + body, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # Not the draft's name.
    finally:
        draft.unlink(missing_ok=True)


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a result table. Its seed, settings, versions and run time are in ``attrs``."""
    with open(path, encoding="utf-8") as file:
        header = list(itertools.takewhile(lambda line: line.startswith("# "), file))
    # Only an empty cell is missing: "null" and "None" are honest labels.
    table = pd.read_csv(path, skiprows=len(header), keep_default_na=False, na_values=[""])
    table = keep_order(table)
    entries = (line[2:].split(": ", 1) for line in header)
    table.attrs = {key: json.loads(value) for key, value in entries}
    return table
