"""Find the header and the separator of a text table, and have pandas read it."""

import csv
import io
import re
import statistics
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd

from .cells import AMBIGUOUS, MISSING, is_number, key, number

MAX_CELLS = 250_000_000
UNNAMED = "unnamed"  # The name of an index of columns that had no header.
COMMENT = re.compile(r"\s*(%|```|#(?!N/A|[A-Z/0]+[!?]))")  # Excel's #N/A and #DIV/0! are cells.


def check_size(size: float, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"it is too large: the limit is {limit:,} {unit}.")


def read_text(lines: list[str], expected: Collection[str], labels: Collection[str]) -> pd.DataFrame:
    """The table below the row with an ``expected`` name. Columns in ``labels`` stay text."""
    head = lines[: np.searchsorted(np.cumsum([len(line) for line in lines[:500]]), 2e6) + 5]
    if any(re.fullmatch(r"\S+( \d+:\S+){2,}\s*", line) for line in head[:2]):
        raise ValueError("the LIBSVM format is not read. Save it as .csv, .npz or .parquet.")
    separator, top, names = _layout(head, set(map(key, expected)))
    check_size(len(lines) * len(names), MAX_CELLS, "cells")
    comments = [i for i in range(top, len(lines)) if COMMENT.match(lines[i])]
    if len(comments) > 0.9 * (len(lines) - top):  # They are labels, such as #1 and #2.
        comments = []
    skipped = [i + 1 for i in [*range(top - 1), *comments] if re.search(r"\w", lines[i])]
    for i in comments:
        lines[i] = "\n"
    decimal = _decimal_mark(head[top:], separator)
    data = "".join(lines).encode()
    options: dict[str, Any] = {"sep": r"\s+" if separator == " " else separator, "skiprows": top}
    options |= {"names": range(len(names)), "skip_blank_lines": False, "skipinitialspace": True}
    # On wide tables the C engine, in one piece, is twice as fast as in chunks or as pyarrow.
    table = pd.read_csv(io.BytesIO(data), decimal=decimal, low_memory=False, **options)
    if table[len(names) - 1].isna().any():  # pandas pads a short row, wherever its cell was lost.
        for row, cells in enumerate(_rows(lines, separator), 1):
            if row > top and len(cells) != len(names) and any(cells[1:]):
                raise ValueError(f"row {row} has {len(cells)} cells, but most have {len(names)}.")
    # Read text again as it stands: NA may be North America, and a long id would lose digits.
    js = [j for j, kind in enumerate(table.dtypes) if kind.kind in "Ob" or key(names[j]) in labels]
    if js := [j for j in js if set(map(type, table[j])) != {str}]:
        text = pd.read_csv(io.BytesIO(data), usecols=js, dtype=str, na_filter=False, **options)
        table = pd.concat([table.drop(columns=js), text.where(text != "")], axis=1)
    table = table.copy().sort_index(axis=1).set_axis(names, axis=1).set_axis(table.index + top + 1)
    table.attrs = {"decimal": decimal, "skipped": skipped}
    return table


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**30)  # Under the wrong separator, a whole line is one cell.
    spaced = (" ".join(line.split()) if separator == " " else line for line in lines)
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)


def _layout(head: list[str], expected: set[str]) -> tuple[str, int, pd.Index]:
    """The separator, the number of rows above the data, and the columns' names."""
    unmarked, layouts = [re.sub(r"^# *", "", line) for line in head], []
    for separator in "\t;,| ":
        rows = {i: row for i, row in enumerate(_rows(unmarked, separator)) if any(row)}
        body = list(rows.values())[len(rows) // 2 :]
        width = statistics.mode([*map(len, body), 0])
        if width > 1 or separator == " ":
            full = [i for i in rows if len(rows[i]) >= width - 1]
            full = [i for i in full if sum(map(bool, rows[i])) > width / 2 or i == full[-1]]
            layouts.append((separator, width, body, [(i, rows[i]) for i in full]))
    for separator, width, body, candidates in layouts:
        for i, row in candidates:
            named = len(row) <= width + 1 and expected & set(map(key, row))
            if named and not _is_data(row if i == candidates[0][0] else row[1:]):
                return separator, i + 1, _complete(row, width, body)
    separator, width, body, candidates = layouts[0]
    for i, row in (pair for pair in candidates if not COMMENT.match(head[pair[0]])):
        if _is_data(row) or any(re.fullmatch(r"v[\d*]+", name) for name in expected):
            return separator, i, pd.Index([f"V{j + 1}" for j in range(width)], name=UNNAMED)
        return separator, i + 1, _complete(row, width, body)
    raise ValueError("it has no data.")


def _complete(header: list[str], width: int, body: list[list[str]]) -> pd.Index:
    """A header is a cell short if rows end with a separator, or begin with R's row names."""
    blank = [""] * (width - len(header))
    return pd.Index(blank + header if any(row[-1].strip() for row in body) else header + blank)


def _is_data(row: list[str]) -> bool:
    """Whether a first row is numbers, and not names such as 0, 1, 2 or a run of wavelengths."""
    steps = np.diff([number(cell.replace(",", ".")) for cell in row])
    counting = len(row) > 1 and row == [str(j) for j in range(len(row))]
    steady = len(row) > 9 and ((steps > 0).all() or (steps < 0).all())
    return all(is_number(cell) or key(cell) in MISSING for cell in row) and not (counting or steady)


def _decimal_mark(lines: list[str], separator: str) -> str:
    """The mark that more cells can only be using as a decimal mark."""
    cells = [cell.strip() for row in _rows(lines, separator) for cell in row[:200]]
    clear = [cell for cell in cells if is_number(cell) and not re.fullmatch(AMBIGUOUS, cell)]
    commas, points = np.isnan([[number(cell, mark) for cell in clear] for mark in ".,"]).sum(axis=1)
    return "," if commas > points or (commas == points and separator == ";") else "."
