"""What a cell means, when two labels are the same, and which columns an option names."""

import difflib
import fnmatch
import functools
import math
import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

MISSING = {"", "?", "na", "n/a", "n.a", "<na>", "nan", "nat", "null", "missing", "#n/a"}
#: Among words, "none" may well be a treatment.
NO_NUMBER = MISSING | {"none", "unknown", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
#: A decimal number, or a whole one with its thousands marked: 1,234.
AMBIGUOUS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def tidy(cell: object) -> str:
    """A label in one Unicode form, without stray spaces; 1.0, 001 and 1e+00 become 1."""
    label = "" if pd.isna(cell) else " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    label = str(float(label)) if re.fullmatch(r"\d(\.\d+)?e\+\d\d", label) else label
    return whole[1] if (whole := re.fullmatch(r"0*(\d+)(\.0*)?", label)) else label


@functools.lru_cache(1_000_000)
def key(cell: object) -> str:
    """What two spellings of one label have in common."""
    return tidy(cell).casefold().removesuffix(".")


@functools.lru_cache(100_000)
def number(cell: object, decimal: str = ".", sure: bool = False) -> float:
    """A cell's value, or NaN. 1,234 has thousands only if we are ``sure`` of the decimal mark."""
    text = unicodedata.normalize("NFKC", str(cell)).strip().replace("\N{MINUS SIGN}", "-")
    text = text.translate(str.maketrans(",.", ".,")) if decimal == "," else text
    grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?", text)
    if grouped and (sure or not re.fullmatch(AMBIGUOUS, text)):
        text = re.sub("[, '’]", "", text)
    return float(text) if re.fullmatch(NUMBER, text) else math.nan


def is_number(cell: object) -> bool:
    return not (math.isnan(number(cell)) and math.isnan(number(cell, ",")))


def words(table: pd.DataFrame) -> list[str]:
    """The columns that hold text."""
    return list(table.select_dtypes(exclude="number"))


def matching(table: pd.DataFrame, *names: str | None) -> list[str]:
    """The columns for names, lists such as ``age,sex`` and patterns with ``*``."""
    found, columns = [], table.columns.tolist()
    for name in filter(None, names):
        hits = [name] if name in table else [c for c in columns if key(c) == key(name)]
        if not hits and "," in name:
            hits = matching(table, *name.split(","))
        found += hits or [c for c in columns if fnmatch.fnmatchcase(key(c), key(name))]
    return list(dict.fromkeys(found))


def require(table: pd.DataFrame, names: Iterable[str]) -> None:
    """Refuse a name that fits no column, with a hint."""
    columns = {key(column): column for column in table.columns[:20_000]}
    for name in (part for n in names for part in ([n] if key(n) in columns else n.split(","))):
        if not matching(table, name):
            hint = f"Its columns begin {', '.join(repr(c[:30]) for c in table.columns[:6])}."
            if close := difflib.get_close_matches(key(name), columns, 1, 0.5):
                hint = f"Did you mean {columns[close[0]]!r}?"
            if key(name) in map(key, table.iloc[:, 0]):
                hint = "A row has that name: transpose the table, so that each sample is a row."
            raise ValueError(f"there is no column {name!r}. {hint}")


def find(table: pd.DataFrame, name: str) -> str:
    """The one column of that name."""
    if len(found := matching(table, name)) != 1:
        require(table, [name])
        raise ValueError(f"{name!r} fits {len(found)} columns. Name one of them exactly.")
    return found[0]


def refuse(column: pd.Series, wrong: pd.Series, problem: str) -> None:
    """Name the first wrong cell, if there is one."""
    if wrong.any():
        row = wrong.idxmax()
        cell = f": {tidy(column[row])[:40]!r}" if tidy(column[row]) else ""
        raise ValueError(f"row {row}, column {column.name!r}{cell} {problem}")
