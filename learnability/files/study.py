"""From tables and the user's choices to X, y and covariates, with an account of what was used."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._types import Array
from . import columns, encoding, rows, source
from .account import Account, Choices
from .cells import Notation
from .table import Table, read_table


@dataclasses.dataclass(frozen=True)
class Study:
    """The estimator's arguments: ``y`` holds numbers, or the names of classes."""

    X: Array
    y: Array
    covariates: Array | None
    groups: list[str] | None
    X_unlabelled: Array | None
    names: list[str]  # the table's column behind each of X's
    account: Account


def read_study(path: Path, choices: Choices) -> Study:
    """Read the features in ``path``, and whatever else ``choices`` names."""
    account, plink = Account(), source.file_type(path) == ".bed"
    if plink:  # Genotypes nearly always have a few gaps.
        choices = dataclasses.replace(choices, missing=choices.missing or "mean")
    expect = choices.id_column if choices.target_file else choices.target
    table = outcomes = _read(path, choices, account, expect, main=True)
    if choices.target_file:
        outcomes = _read(choices.target_file, choices, account, choices.target)
        outcomes, unmatched = rows.join(table, outcomes, choices.id_column, plink=plink)
        if unmatched:
            account.rows_left_out[f"in {outcomes.name}, no such id in {table.name}"] = unmatched
    elif choices.id_column:
        rows.positions_by_id(table, table.find(choices.id_column))

    target = outcomes.find(choices.target)
    account.target = outcomes.title(target)
    y, labelled = encoding.target(outcomes, target, keep=_named(outcomes, choices.keep))
    covariates = _covariates(table, outcomes, target, choices)
    grouping = []
    if choices.groups:
        part = outcomes if outcomes.matches(choices.groups) else table
        grouping = [(part, [part.find(choices.groups)])]
    taken = [(outcomes, [target]), *covariates, *grouping]
    features = _features(table, taken, choices, account, plink)

    if not choices.blank_is_unlabelled or not labelled.any():
        account.leave_out_rows(table, ~labelled, "no target")
    used = labelled.copy()
    if choices.missing == "drop":
        for part, js in (table, features), *covariates, *grouping:
            used &= ~encoding.gaps(part, js)
        account.leave_out_rows(table, labelled & ~used, "a missing value")
        if not used.any():
            raise ValueError(f"{table.name} has no row left to use: a missing value.")
    account.rows = table.rows[used].tolist()

    sample = table.take(used)
    constant = encoding.constant(sample, features)
    account.leave_out_columns(table, dict.fromkeys(constant, "the same in every row"))
    features = [j for j in features if j not in constant]
    if not features:
        reasons = ", ".join(account.columns_left_out) or "it has no other column"
        raise ValueError(f"{table.name} has no column left to use as a feature ({reasons}).")
    account.features = [table.title(j) for j in features]
    account.covariates = [part.title(j) for part, js in covariates for j in js]

    levels = _levels(sample, features, choices, account)
    X, origin = encoding.encode(sample, features, levels)
    encoding.check_no_copy(sample, X, origin, y[used], keep=_named(table, choices.keep))
    blocks = [_fill_in(sample, X, origin, choices, account)]
    for part, js in covariates:
        part = part.take(used)
        coded = encoding.encode(part, js, _levels(part, js, choices, account), drop_first=True)
        blocks.append(_fill_in(part, *coded, choices, account))
    extra = _unlabelled(table, ~labelled, features, levels, choices, account)
    names = [table.title(j) for j in origin]
    groups = _groups(grouping[0][0].take(used), grouping[0][1][0]) if grouping else None
    adjusted = np.hstack(blocks[1:]) if covariates else None
    return Study(X, y[used], adjusted, groups, extra, names, account)


def _groups(table: Table, j: int) -> list[str]:
    if (gaps := encoding.gaps(table, [j])).any():
        place = table.place(int(gaps.argmax()), j)
        raise ValueError(f"{place} has no group. Fill it in, or choose --missing drop.")
    return table.labels(j)


def _read(
    path: Path, choices: Choices, account: Account, expect: str | None, *, main: bool = False
) -> Table:
    """A table without its titles, remarks and totals."""
    table = read_table(
        path,
        Notation(choices.decimal, choices.na),
        expect=expect,
        id_column=choices.id_column,
        sheet=choices.sheet if main else None,
    )
    where = "" if main else f"in {table.name}, "
    if table.skipped:
        account.rows_left_out[f"{where}a title or a comment"] = list(table.skipped)
    for find, reason in (
        (rows.remarks, "a label with no values"),
        (rows.summaries, "a total or mean"),
    ):
        account.leave_out_rows(table, unwanted := find(table), where + reason)
        table = table.take(~unwanted)
    return table


def _named(table: Table, names: Sequence[str]) -> set[int]:
    """The columns of this table that an option names; it may name another table's too."""
    return set(table.find_all(names, strict=False))


def _covariates(
    table: Table, outcomes: Table, target: int, choices: Choices
) -> list[tuple[Table, list[int]]]:
    """Each covariate's table and columns: the target table's, if it has the name."""
    found: dict[int, tuple[Table, list[int]]] = {}
    for name in choices.covariates:
        for one in [name] if table.matches(name) or outcomes.matches(name) else name.split(","):
            part = outcomes if _named(outcomes, [one]) else table
            js = found.setdefault(id(part), (part, []))[1]
            js += [j for j in part.find_all([one]) if j not in js]
    for part, js in found.values():
        if part is outcomes and target in js:
            raise ValueError(f"{choices.target!r} cannot be both the target and a covariate.")
        columns.check_no_missing_codes(part, set(js) - _named(part, choices.keep))
        for j in sorted(set(js) & set(part.words) - _named(part, choices.categorical)):
            if reason := columns.unusable_text(part, j):
                raise ValueError(
                    f"{part.name}: the covariate {part.title(j)!r} holds {reason}. Give it as "
                    "numbers, or name it with --categorical."
                )
    return list(found.values())


def _features(
    table: Table,
    taken: list[tuple[Table, list[int]]],
    choices: Choices,
    account: Account,
    plink: bool,
) -> list[int]:
    """The columns with no other role, less those that should not be features."""
    own = {j for part, js in taken if part is table for j in js}
    names = [part.title(j) for part, js in taken if not part.bare for j in js]
    reasons = {j: "named like the target or a covariate" for n in names for j in table.matches(n)}
    reasons |= {0: "the id", 1: "not a genotype"} if plink else {}
    reasons |= dict.fromkeys(table.find_all(choices.drop), "--drop")
    reasons |= dict.fromkeys(
        table.matches(choices.id_column) if choices.id_column else (), "the id"
    )
    for name in *choices.keep, *choices.categorical:
        if not any(_named(part, [name]) for part, _ in taken):
            table.find_all([name])  # Refuses a name that no table has.
    rest = [j for j in range(len(table.columns)) if j not in reasons and j not in own]
    free = set(rest) - _named(table, choices.categorical)
    keep = free & _named(table, choices.keep)
    for j in sorted(keep & set(table.words)):
        columns.check_not_mistyped(table, j)
    numbered, doubtful = columns.numberings(table)
    reasons |= columns.unusable(table, sorted(free - keep), numbered)
    account.possible_ids = [table.title(j) for j in sorted(doubtful & free - keep - set(reasons))]
    columns.check_no_missing_codes(table, free - keep - set(reasons))
    account.leave_out_columns(table, {j: why for j, why in reasons.items() if j not in own})
    return [j for j in rest if j not in reasons]


def _levels(
    table: Table, js: list[int], choices: Choices, account: Account
) -> dict[int, list[str]]:
    """The categories of those columns that have them."""
    categorical = set(js) & (set(table.words) | _named(table, choices.categorical))
    categorical |= columns.numbered_groups(table, js) - _named(table, choices.keep)
    levels = {j: encoding.categories(table.labels(j)) for j in sorted(categorical)}
    account.categories |= {table.title(j): names for j, names in levels.items()}
    return levels


def _fill_in(table: Table, X: Array, origin: Array, choices: Choices, account: Account) -> Array:
    """Replace X's missing values by their column's mean, in place, if the user has chosen that."""
    if np.isnan(X.min(initial=0)):
        i, k = np.nonzero(gaps := np.isnan(X))
        count = len(np.unique(i * len(table.columns) + origin[k]))
        if choices.missing != "mean" or gaps.all(axis=0).any():
            raise ValueError(
                f"{table.place(i[0], origin[k[0]])} has no value (missing cells: {count:,}). "
                + (
                    "Fill them in."
                    if choices.missing
                    else "Choose --missing mean or --missing drop."
                )
            )
        X[i, k] = 0
        X[i, k] = (X.sum(axis=0) / (len(X) - gaps.sum(axis=0)))[k]
        account.cells_filled_in += count
    return X


def _unlabelled(
    table: Table,
    blank: Array,
    features: list[int],
    levels: dict[int, list[str]],
    choices: Choices,
    account: Account,
) -> Array | None:
    """The rows with features but no target, coded as the labelled rows are."""
    parts = [(table.take(blank), features)] if choices.blank_is_unlabelled and blank.any() else []
    if choices.unlabelled:
        other = _read(choices.unlabelled, choices, account, table.columns[features[0]])
        parts.append((other, rows.same_columns(table, features, other)))
    blocks = []
    for part, js in parts:
        own = {k: levels[j] for j, k in zip(features, js, strict=True) if j in levels}
        if choices.missing == "drop":
            gaps = encoding.gaps(part, js)
            account.leave_out_rows(part, gaps, f"in {part.name}, unlabelled with a missing value")
            part = part.take(~gaps)
        blocks.append(_fill_in(part, *encoding.encode(part, js, own), choices, account))
    account.unlabelled_rows = sum(map(len, blocks))
    return np.vstack(blocks) if blocks else None
