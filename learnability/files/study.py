"""From tables and the user's choices to X, y and covariates, with an account of what was used."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pandas as pd

from .._types import Array
from . import checks, tables
from .account import Account, Choices
from .cells import MISSING, find, key, matching, refuse, require, tidy, words
from .formats import about
from .text import MAX_CELLS, UNNAMED


@dataclasses.dataclass(frozen=True)
class Study:
    """The estimator's arguments: ``y`` holds numbers, or the names of classes."""

    X: Array
    y: Array
    covariates: pd.DataFrame | None
    groups: Array | None
    X_unlabelled: Array | None
    names: list[str]  # the table's column behind each of X's
    account: Account


def read_study(path: Path, choices: Choices) -> Study:
    """Read the features in ``path``, and whatever else ``choices`` names."""
    account = Account()
    with about(path):
        table = _gather(path, choices, account)
        account.target = target = find(table, choices.target)
        account.covariates = covariates = matching(table, *choices.covariates)
        groups = [find(table, choices.groups)] if choices.groups else []
        if target in covariates:
            raise ValueError(f"{target!r} cannot be both the target and a covariate.")
        plink, roles = bool(tables.pedigree(table)), [target, *covariates, *groups]
        table = _usable(table, roles, choices, account)
        if choices.unlabelled:
            more = _unlabelled(choices.unlabelled, table.drop(columns=roles), choices, account)
            table = pd.concat([table, more])
        labels = {n: _categories(table[n], n in (target, *groups), choices) for n in words(table)}
        table = tables.replace(table, labels)

        blank = table[target].isna()
        spare = blank & (choices.blank_is_unlabelled | table.index.map(str).str.contains(" of "))
        extra, table = table[spare].drop(columns=roles), table[~spare]
        table = account.drop_rows(table, blank.index[blank & ~spare], "no target")
        # Genotypes nearly always have a few gaps, but PLINK leaves out a sample with no covariate.
        fill = choices.missing == "mean" or plink
        if choices.missing == "drop" or (plink and not choices.missing):
            gaps = (table if choices.missing else table[covariates]).isna().any(axis=1)
            table = account.drop_rows(table, table.index[gaps], "a missing value")
        if choices.missing == "drop" and (gaps := extra.isna().any(axis=1)).any():
            rows = [int(str(row).split()[0]) for row in extra.index[gaps]]
            account.rows_left_out["unlabelled, with a missing value"], extra = rows, extra[~gaps]
        for name in groups:
            refuse(table[name], table[name].isna(), "has no group. Choose --missing drop.")

        y, X = _target(table[target]), _varying(table.drop(columns=roles), account)
        both = pd.concat([X, extra[X.columns]]) if len(extra) else X
        coded, names = _encode(_filled(both, fill, account), len(X))
        checks.check_no_copy(coded[: len(X)], y, names, set(matching(X, *choices.keep)))
        design = _filled(table[covariates], fill, account) if covariates else None
    account.rows, account.features, account.unlabelled_rows = X.index.tolist(), list(X), len(extra)
    for name in words(table[[*X, *covariates]]):
        account.categories[name] = sorted(set(table[name]), key=key)
    units = table[groups[0]].to_numpy() if groups else None
    unlabelled = coded[len(X) :] if len(extra) else None
    return Study(coded[: len(X)], y, design, units, unlabelled, names, account)


def _gather(path: Path, choices: Choices, account: Account) -> pd.DataFrame:
    """The features' table, with the target, covariates and groups that other files hold."""
    expected = (choices.id_column or "IID") if choices.target_file else choices.target
    table = tables.load(path, [expected], choices, account)
    table = tables.blank_plink_codes(table, choices) if tables.pedigree(table) else table
    roles = [*choices.covariates, *filter(None, [choices.groups])]
    if choices.target_file:
        table = _add(table, choices.target_file, [choices.target, *roles], choices, account)
    if choices.covariate_file:
        table = _add(table, choices.covariate_file, roles, choices, account)
    require(table, [choices.target, *roles, *choices.drop, *choices.keep, *choices.categorical])
    require(table, [code.rpartition("=")[0] for code in choices.na if "=" in code])
    return table


def _add(
    table: pd.DataFrame, file: Path, wanted: list[str], choices: Choices, account: Account
) -> pd.DataFrame:
    """The table, with those of the wanted columns that the file has."""
    choices, ids = dataclasses.replace(choices, sheet=None), choices.id_column
    with about(file):
        expected = [ids or "IID", *",".join(wanted).split(",")]
        other = tables.load(file, expected, choices, account, f"in {file}, ")
        if not (names := matching(other, *wanted)):
            require(other, wanted or ["a covariate"])
        if tables.pedigree(table):
            other = tables.blank_plink_codes(other, choices)
        elif ids:
            table = tables.samples_in_rows(table, other[find(other, ids)], account)
            if not matching(table, ids):
                raise ValueError(f"its ids ({ids!r}) are in no column or header of the features.")
        partners = tables.join(table, other, ids)
        account.drop_rows(other, other.index.difference(partners), f"in {file}, no such id")
        added = other[[name for name in names if key(name) not in ("fid", "iid", key(ids))]]
        _check(added, choices)
    if (bare := table.columns.name) == UNNAMED:  # Both files may have a V1.
        table = table.rename(columns={name: f"feature {name}" for name in added})
    table = account.drop_columns(table, matching(table, *added), f"taken from {file}")
    added = added.reindex(partners).set_axis(table.index)
    return pd.concat([table, added], axis=1).rename_axis(columns=bare)


def _check(table: pd.DataFrame, choices: Choices) -> None:
    labels = matching(table, *choices.categorical, choices.groups)
    checks.check_cells(table.drop(columns=labels), matching(table, *choices.keep))


def _usable(
    table: pd.DataFrame, roles: list[str], choices: Choices, account: Account
) -> pd.DataFrame:
    """The table less the columns that are no features, once the others have passed the checks."""
    ids = [find(table, choices.id_column)] if choices.id_column else []
    for name in ids if not choices.groups else ():
        repeats = table[name].dropna().map(tidy).duplicated()
        refuse(table[name], repeats, "repeats. If these rows share a subject, give --groups too.")
    named = matching(table, *choices.keep, *choices.categorical)
    unwanted = {"--drop": matching(table, *choices.drop), "the id": ids}
    unwanted["empty"] = table.columns[table.isna().all()].tolist()
    unwanted["not a genotype"] = [name for name in tables.pedigree(table) if name not in named]
    for why, names in unwanted.items():
        table = account.drop_columns(table, [name for name in names if name not in roles], why)
    _check(table, choices)
    for name, why in checks.identifiers(table.drop(columns=[*roles, *named], errors="ignore")):
        table = account.drop_columns(table, [name] if why else [], why)
        account.possible_ids += [] if why else [name]
    numbered = set(account.covariates) - {*named, *words(table)}
    account.possible_ids += sorted(filter(checks.BATCH.match, numbered))
    return tables.replace(table, table[matching(table, *choices.categorical)].map(tidy))


def _unlabelled(file: Path, X: pd.DataFrame, choices: Choices, account: Account) -> pd.DataFrame:
    """More rows of X's columns. Each is indexed as, say, "7 of more.csv"."""
    with about(file):
        choices = dataclasses.replace(choices, sheet=None)
        other = tables.load(file, list(X)[:1], choices, account, f"in {file}, ")
        other = other[[find(other, name) for name in X]].set_axis(X.columns, axis=1)
        _check(other.drop(columns=words(X)), choices)
    return other.rename(index=lambda row: f"{row} of {file}")


def _categories(column: pd.Series, needed: bool, choices: Choices) -> pd.Series:
    """Each label in its first spelling. A gap is a label too, unless its row is to be left out."""
    spelling: dict[str, str] = {}
    # In the genotypes AA, Aa and aa, letter case counts.
    same = {c: tidy(c) if re.fullmatch(r"([a-z])\1", key(c)) else key(c) for c in column.unique()}
    column = column.map({c: spelling.setdefault(k, tidy(c)) for c, k in same.items()})
    literal = matching(column.to_frame(), *choices.keep, *choices.categorical)
    labels = {label for k, label in spelling.items() if k and (literal or k not in MISSING)}
    if not needed and (choices.missing != "drop" or len(labels) < 2):
        return column.replace("", "(blank)")
    if not literal and all(re.fullmatch("(?!YES|TRUE)[A-Z]{2,}", label) for label in labels):
        remedy = f"--keep the column, or give --na '{column.name}=NA'."
        refuse(column, column == "NA", f"may be a label like the others. {remedy}")
    return column.where(column.isin(labels))


def _varying(X: pd.DataFrame, account: Account) -> pd.DataFrame:
    numbers = X.select_dtypes("number")
    same = [*numbers.columns[~(numbers.min() < numbers.max())]]
    same += [name for name in words(X) if X[name].nunique() < 2]
    X = account.drop_columns(X, same, "the same in every row")
    X = account.drop_columns(X, [n for n in words(X) if X[n].is_unique], "labels that never repeat")
    if X.empty:
        raise ValueError(f"no column is left as a feature ({', '.join(account.columns_left_out)}).")
    return X


def _target(column: pd.Series) -> Array:
    counts = column.value_counts()
    if len(counts) == 1:
        raise ValueError(f"the target {column.name!r} is {tidy(counts.index[0])} in every row.")
    if not words(column.to_frame()):
        return column.to_numpy(float)
    rarest = (column == counts.index[-1]) & (len(counts) > 2)
    refuse(column, rarest, f"is the rarest of {len(counts)} classes. Words must name two classes.")
    return column.to_numpy(str)


def _filled(table: pd.DataFrame, fill: bool, account: Account) -> pd.DataFrame:
    """Replace missing numbers by their column's mean, if the user has chosen that."""
    gaps = table.isna().sum()
    for name in gaps.index[gaps == len(table) if fill else gaps > 0]:
        remedy = "Fill it in." if fill else "Choose --missing mean or --missing drop."
        refuse(table[name], table[name].isna(), f"has no value. {remedy}")
    account.cells_filled_in += int(gaps.sum())
    part = table.loc[:, gaps > 0].astype(float)
    filled = pd.DataFrame(np.where(part.isna(), part.mean(), part), part.index, part.columns)
    return tables.replace(table, filled)


def _encode(table: pd.DataFrame, n: int) -> tuple[Array, list[str]]:
    """The numbers, then a 0/1 column for each category that repeats in the first ``n`` rows."""
    numbers, levels = table.select_dtypes("number"), {}
    for name in words(table):
        counts = table[name].iloc[:n].value_counts()
        implied = int(len(counts) == 2 and counts.min() > 1)  # One of two says it all.
        levels[name] = sorted(counts.index[counts > 1], key=key)[implied:]
    names = [name for name in levels for _ in levels[name]]
    if len(names) * len(table) > MAX_CELLS:
        name = max(levels, key=lambda name: len(levels[name]))
        raise ValueError(
            f"column {name!r} has too many categories. Name it with --groups or --drop."
        )
    dummies = [pd.get_dummies(table[n].where(table[n].isin(levels[n])))[levels[n]] for n in levels]
    return pd.concat([numbers, *dummies], axis=1).to_numpy(float), [*numbers, *names]
