"""Find the rows that are not samples, and the columns that would give a wrong answer."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .cells import AMBIGUOUS, NO_NUMBER, is_number, key, refuse, words

STATISTICS: dict[Any, str] = {"sum": "(sub)?totals?|sum", "mean": "means?|averages?|avg|total"}
STATISTICS |= {"std": "sd|std|stdev|deviation", "min": "min|minimum", "max": "max|maximum"}
STATISTICS |= {0.5: "median|50%", "sem": "sem?", "count": "count|n", 0.25: "25%", 0.75: "75%"}
ID = re.compile(
    r"(?i:(.*[ _.-])?(id|uid|identifier|barcode)|id[ _.-].*|[fi]id|column \d+|__index_level_\d+__"
    r"|(sample|subj|subject|patient|participant|person|individual|respondent|donor|worker|student"
    r"|child|user|customer|animal|mouse|rat|line|family|household)[ _.-]?(id|no|nr|number|name)?)"
    r"|.*[a-z]I[Dd]"
)
BATCH = re.compile(r"(?i)(batch|plate|site|cent(re|er)|cage|cohort|block|lane)[ _.-]?(no)?$")
#: Meant as a number, but with a unit, a bound or brackets: 12%, <0.5, $3, 5 mg.
DECORATED = r"[<>≤≥~$€£(] ?[-\d.,]+\)?|[+-]?\d[\d.,]*([%$€£]|( |[.,]\d+)\D{1,8})"
CODES = [9, 77, 88, 97, 98, 99, 99.9, 777, 888, 997, 998, 999, 999.9, 8888, 9998, 9999, 99999]
CODES += [-code for code in CODES]


def summaries(table: pd.DataFrame) -> pd.Index:
    """The rows labelled as a total, a mean or the like whose numbers bear that out."""
    labels = [table[name].dropna().map(key) for name in words(table)[:5]]
    text = pd.concat([pd.Series("", table.index[:1]), *labels]).astype(str)
    marked = {s: text.index[text.str.match(rf"(.*\W)?({w})(\W|$)")] for s, w in STATISTICS.items()}
    if not any(map(len, marked.values())):
        marked = {"sum": table.index[-1:]}  # A last row of totals may have no label.
    named = pd.Series(table.index.isin(np.concatenate(list(marked.values()))), table.index)
    numbers, found = table.select_dtypes("number").iloc[:, :200], table.index[:0]
    numbers = numbers.mask(np.isinf(numbers))
    for statistic, rows in marked.items() if numbers[~named].size else ():
        if len(rows := rows.unique()):
            agree = _agree(numbers, named, rows, statistic)
            # Some rows of a category "average" are average by chance.
            found = found.union(rows[agree & (agree.mean() >= 0.5)])
    return found


def _agree(numbers: pd.DataFrame, named: pd.Series, rows: pd.Index, statistic: Any) -> pd.Series:
    """Which rows hold that statistic of the samples just above them, just below, or everywhere."""
    spread, run, shares = numbers[~named].std(), named.cumsum(), []
    for runs, side in (run - named, "ffill"), (run, "bfill"), (run * 0, "ffill"):
        groups = numbers[~named].groupby(runs[~named])
        value = groups.agg(statistic) if isinstance(statistic, str) else groups.quantile(statistic)
        value, scale = (
            v.reindex(runs[rows], method=side).to_numpy() for v in (value, groups.std())
        )
        shares.append(((numbers.loc[rows] - value).abs() < 0.05 * scale).sum(axis=1))
    return np.max(shares, axis=0) >= (0.7 * numbers.loc[rows, spread > 0].count(axis=1)).clip(2)


def check_cells(table: pd.DataFrame, keep: list[str]) -> None:
    """Refuse words among numbers, infinities, and codes for a missing value."""
    for name in words(table):
        _check_words(table[name], name in keep)
    numbers = table.select_dtypes("number")
    ends = pd.DataFrame({"low": numbers.min(), "high": numbers.max()}, dtype=float)
    for name in ends.index[ends.isin([*CODES, np.inf, -np.inf]).any(axis=1)]:
        refuse(table[name], np.isinf(table[name]), "is not a finite number. Correct it.")
        if name not in keep:
            _check_codes(table[name], wide=len(ends) > 200)


def _check_words(column: pd.Series, keep: bool) -> None:
    """Refuse text that was meant as numbers, or that labels a total we could not confirm."""
    counts = column.value_counts()
    labels = [label for label in counts.index if key(label) not in NO_NUMBER]

    def cells(pattern: str, among: list[str] = labels) -> pd.Series:
        return column.isin([label for label in among if re.fullmatch(pattern, key(label))])

    refuse(column, cells(r"=.*\w.*"), "is a formula with no saved value. Save it in Excel.")
    total = cells(r"(.* )?((sub)?total|sum|mean|average):?", list(counts.index[counts == 1]))
    refuse(
        column, total & (not keep), "may sum up other rows. Delete the row, or --keep the column."
    )
    plain = [label for label in labels if is_number(label)]
    decorated = sum(bool(re.fullmatch(DECORATED, key(label))) for label in labels)
    if len(plain) + decorated * (len(labels) > 5) >= len(labels) / 2:
        remedy = "Correct it, or name the column with --drop, --id or --categorical."
        refuse(column, cells(".*") & ~column.isin(plain), f"is not a number. {remedy}")
        refuse(column, cells(AMBIGUOUS), "can be read two ways. Give --decimal . or --decimal ,")
        for mark in ",", "[.]":
            refuse(
                column, cells(f".*{mark}.*"), "has another decimal mark than others. Correct it."
            )


def _check_codes(x: pd.Series, wide: bool) -> None:
    """Refuse a value such as 99 or -999 that lies far outside the rest of its column."""
    rest, coded = x[~x.isin(CODES)], x[x.isin(CODES)]
    low, high = rest.min(), rest.max()
    gap = np.maximum(low - coded, coded - high) / max(high - low or np.inf, 3)
    # Among many columns of counts, some have one large value that is 9 or 99 by chance.
    far = (gap >= 1) & (coded.map(coded.value_counts()) > 2) | (gap > 2) & (not wide)
    far &= (coded > 1.5 * high) | (coded < 0)  # 97 is no code among temperatures of 100.
    if (far := far | (coded < 0) & (low >= 0)).any():
        option = f"--na '{x.name}={coded[far].iloc[0]:g}'"
        refuse(x, far, f"may stand for a missing value. Give {option}, or --keep the column.")


def identifiers(table: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Columns that name or count the rows, with the reason; with "" if they only might."""
    numbers, text = table.select_dtypes("number"), set(words(table))
    whole = numbers.columns[(numbers[:50].fillna(0) % 1 == 0).all()]
    spans = (numbers[whole].max() - numbers[whole].min()).to_dict()
    for name in table:
        named = bool(ID.fullmatch(name))
        if name not in text and spans.get(name, 0) < (2 if named or BATCH.match(name) else 5):
            continue
        column = table[name].dropna()
        levels, counts = np.unique(column, return_counts=True)
        steps = {np.nan} if name in text else set(np.diff(column).tolist())
        serial = name in text and len({re.sub(r"\d+$", "#", label) for label in levels}) == 1
        regular = name in text or min(steps) >= 0 or counts.min() == counts.max() > 1
        if steps in ({1}, {-1}):
            yield name, "counts the rows"
        elif len(counts) == len(column) > 2 and (named or name in text):
            yield name, "labels that never repeat"
        elif (named and len(counts) > 5) or (serial and len(counts) > 15):
            remedy = "Name the column with --groups if these rows share a subject, or else with"
            refuse(column, column.duplicated(), f"repeats. {remedy} --drop or --categorical.")
        elif len(counts) > (2 if named or BATCH.match(name) else 10 if regular else np.inf):
            yield name, ""


@np.errstate(invalid="ignore")
def check_no_copy(X: np.ndarray, y: np.ndarray, names: list[str], keep: set[str]) -> None:
    """Refuse a feature that is the target in other units, transformed, or cut into classes."""
    y = np.unique(y, return_inverse=True)[1] if y.dtype.kind == "U" else y
    order, centred = np.argsort(y), (y - y.mean()) / y.std() / len(y)
    for k in np.flatnonzero(np.abs(centred @ X) > 0.5 * X[:200].std(axis=0)):
        seen = order[~np.isclose(X[order, k], X[:, k].mean(), 1e-12, 0)]  # not filled in
        x, r = X[seen, k], np.corrcoef(X[seen, k], y[seen])[0, 1]
        steps, tied = np.diff(x) * r, np.diff(y[seen]) == 0
        follows = (steps >= 0).all() and not steps[tied].any() and np.sum(x != np.median(x)) >= 5
        follows |= abs(r) > 0.9999
        if follows and len(y) >= 20 and names[k] not in keep:  # Fewer rows may follow by chance.
            problem = "looks like a copy or a function of the target. --drop it, or --keep it."
            raise ValueError(f"column {names[k]!r} {problem}")
