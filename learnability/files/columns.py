"""Decide what each column of a table is: a feature, an id, a date, or numbers with a mistake."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from .._types import Array
from .cells import NUMBER, is_number, key, not_a_number
from .rows import positions_by_id
from .table import Table

ID_NAME = re.compile(
    r"(.*[ _.-])?(id|uid|uuid|idx|identifier|barcode)|id[ _.-].*|[fi]id|#|unnamed: \d+"
    r"|__index_level_\d+__|index|(sample|subject|patient|participant|animal|record|row|obs|serial)"
    r"[ _.-]?(id|no|nr|num|number|names?|#)?"
)
SUBJECT = re.compile(r"i?id|(sample|subject|patient|participant|animal)[ _.-]?(id|no|nr|number)?")
GROUP = re.compile(r"(batch|plate|site|cent(re|er)|cage|family|cohort|block|lane)[ _.-]?(id|no)?")
KIND = ("sample", "patient", "animal")  # These may head kinds, such as blood and urine, or 0 and 1.
MEASUREMENT = re.compile(
    r"(.*[ _.-])?(age|height|weight|income|salary|price|score|count)([ _.(].*)?"
)
DATE = re.compile(
    r"(\d{1,4}([-/.])\d{1,2}\2\d{1,4}|\d{1,2}[ -][a-z]{3,9}[ -]\d{2,4}"
    r"|[a-z]{3,9} \d{1,2}, \d{4})([ t].*)?|\d{1,2}:\d\d(:[\d.]+)?"
)
#: Meant as a number, but with a unit, a bound, brackets or stray marks: 12%, <0.5, $3, 1,234, 5 mg.
DECORATED = re.compile(
    rf"[<>≤≥~$€£(] ?[-\d.,]+\)?|[+-]?\d[\d.,]* ?[-%$€£]|[+-]?\d+([.,]\d+)+ ?\D*|{NUMBER} \D{{1,8}}"
)
IDS = "ids or row numbers"
REMEDY = "Correct it, or name the column with --drop, --id or --categorical"
MISSING_CODES = (-9, -99, -999, -9999)


def unusable(table: Table, columns: Sequence[int], numbered: set[int]) -> dict[int, str]:
    """Those of the columns that should not be features, each with the reason."""
    reasons = {}
    for j in columns:
        if table.keys[j] in KIND and _holds_kinds(table, j):
            continue
        if SUBJECT.fullmatch(table.keys[j]) and (j in table.words or _whole(table.values[:, j])):
            # Repeated measurements of one subject would pass for a strong signal.
            positions_by_id(
                table, j, "Name the column with --groups, or --drop it to go on as it is"
            )
        if j in table.words:
            reason = unusable_text(table, j)
        elif not table.columns[j]:
            reason = "no name"
        elif j in numbered or (_named_as_id(table, j) and _whole(table.values[:, j])):
            reason = IDS
        else:
            continue
        if reason:
            reasons[j] = reason
    return reasons


def _holds_kinds(table: Table, j: int) -> bool:
    levels = set(map(key, table.labels(j))) - {""}
    words = all(re.fullmatch(r"\D{2,}", level) for level in levels)
    return levels == {"0", "1"} or (words and len(levels) <= 5)


def _named_as_id(table: Table, j: int) -> bool:
    return bool(ID_NAME.fullmatch(table.keys[j]) or re.search("[a-z]I[Dd]$", table.columns[j]))


def numbered_groups(table: Table, columns: Sequence[int]) -> set[int]:
    """The columns whose names say that their numbers only label groups, such as batch 1, 2, 3."""
    named = (j for j in columns if GROUP.fullmatch(k := table.keys[j]) or SUBJECT.fullmatch(k))
    return {j for j in named if _whole(x := table.values[:, j]) and len(set(x)) <= len(x) / 2}


def _whole(values: Array) -> Array:
    return ((values == np.round(values)) | np.isnan(values)).all(axis=0)


def numberings(table: Table) -> tuple[set[int], set[int]]:
    """The columns of whole numbers that name or count the rows, and those that only might."""
    found, distinct = set(), []
    top = table.values[:12]
    repeats = (np.diff(np.sort(top, axis=0), axis=0) == 0).sum(axis=0)
    for j in np.flatnonzero(_whole(top) & (repeats <= len(top) / 2)).tolist():
        x = table.values[~np.isnan(table.values[:, j]), j]
        if len(x) < 6 or not _whole(x):
            continue
        steps, different = np.diff(x), np.unique(x)
        if max(np.mean(steps == 1), np.mean(steps == -1)) > 0.75:  # It may restart in each group.
            found.add(j)
        elif len(different) >= 0.95 * len(x) and not MEASUREMENT.fullmatch(table.keys[j]):
            distinct.append(j)
            in_order = (steps >= 0).all() or (steps <= 0).all()
            if in_order or np.mean(np.diff(different) == 1) > 0.75:
                found.add(j)
    # Distinct whole numbers are common among counts. Where they are rare, they are taken for ids in
    # the first column, or when all have the same six or more digits.
    rare = set(distinct) if len(distinct) <= min(5, len(table.columns) / 4) else set()
    for j in rare:
        low, high = np.nanmin(table.values[:, j]), np.nanmax(table.values[:, j])
        if j == 0 or (low >= 100_000 and len(str(int(low))) == len(str(int(high)))):
            found.add(j)
    steps = np.diff(top, axis=0)  # Even steps may be a dose, or ids such as 1.01, 1.02.
    even = np.isclose(steps, steps[:1]).all(axis=0) & ~_whole(top) & (repeats == 0) & (len(top) > 5)
    return found, (rare | set(np.flatnonzero(even).tolist())) - found


def unusable_text(table: Table, j: int) -> str | None:
    if not table.columns[j] or _named_as_id(table, j):
        return IDS
    levels = {key(word) for word in set(table.words[j])} - {""}
    if all(DATE.fullmatch(level) for level in levels) and np.isnan(table.values[:, j]).all():
        return "dates or times"
    check_not_mistyped(table, j)
    filled = np.count_nonzero(table.words[j])
    if filled < len(table.rows) / 2:
        return "text in few rows"
    if len(levels) > min(filled / 2, max(10, filled / 5)):
        return IDS if len(levels) == filled else "text with too many different values"
    return None


def check_not_mistyped(table: Table, j: int, remedy: str = REMEDY) -> None:
    """Refuse a column that mixes words with numbers, or whose words were meant as numbers."""
    words = table.words[j]
    numbers = np.flatnonzero(~np.isnan(table.values[:, j]))
    if not len(numbers):
        levels = set(words) - {""}
        few_doses = len(levels) <= 5 and not any(map(is_number, levels))
        if few_doses or sum(bool(DECORATED.fullmatch(key(w))) for w in levels) <= len(levels) / 2:
            return
    i = int(np.flatnonzero(words != "")[0])
    if len(numbers) < np.count_nonzero(words) / 10 and not DECORATED.fullmatch(key(words[i])):
        raise ValueError(f"{table.place(numbers[0], j)}: a number among words. {remedy}.")
    if len(numbers) and np.isnan(table.values[i]).all():
        raise ValueError(
            f"{table.name}, row {table.rows[i]} has words such as {words[i][:40]!r} where other "
            "rows have numbers. If it holds units or a second header, delete it."
        )
    raise not_a_number(table.place(i, j), words[i], remedy)


def check_no_missing_codes(table: Table, columns: Collection[int]) -> None:
    """Refuse a value such as -999 that lies far below the rest of its column."""
    lowest = np.fmin.reduce(table.values, axis=0)
    for j in sorted(set(np.flatnonzero(np.isin(lowest, MISSING_CODES)).tolist()) & set(columns)):
        x = table.values[:, j]
        rest = x[x > lowest[j]]
        if not len(rest):
            continue
        if rest.min() - lowest[j] > 2 * np.ptp(rest) or (lowest[j] < -9 and rest.min() >= 0):
            raise ValueError(
                f"{table.place(int(np.nanargmin(x)), j)}: {lowest[j]:g} looks like a code for a "
                f"missing value. Say so with --na={lowest[j]:g}, or name the column with --keep."
            )
