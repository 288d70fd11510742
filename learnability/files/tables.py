"""Make a file's table hold only samples, with numbers as numbers, and join two tables."""

from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

import pandas as pd

from .account import Account, Choices
from .cells import NO_NUMBER, find, key, matching, number, refuse, tidy, words
from .checks import summaries
from .formats import read_table
from .text import UNNAMED


def load(
    path: Path, expected: Collection[str], choices: Choices, account: Account, where: str = ""
) -> pd.DataFrame:
    """A table without its titles, remarks and totals, and with NaN for missing numbers."""
    table = read_table(path, expected, choices)
    notes, table.attrs = table.attrs, {}
    names = [str(name).strip() for name in table]
    names = [path.stem] if names == ["V1"] and "V1" not in expected else names
    unique = {name for name, count in Counter(names).items() if name and count == 1}
    names = [n if n in unique else f"{n} column {j}".strip() for j, n in enumerate(names, 1)]
    if notes.get("skipped"):
        account.rows_left_out[f"{where}a title or a comment"] = notes["skipped"]
    table = table.set_axis(pd.Index(names, name=table.columns.name), axis=1).dropna(how="all")
    first = table.iloc[:, 0][table.iloc[:, 1:].isna().all(axis=1) & (len(names) > 1)]
    table = account.drop_rows(table, first.index[first.map(number).isna()], f"{where}only a label")
    table = account.drop_rows(table, summaries(table), f"{where}a total or mean")
    table = _blank_codes(table, choices)
    mark = choices.decimal or notes.get("decimal", ".")
    return replace(table, {name: _typed(table[name], mark, choices) for name in words(table)})


def _typed(column: pd.Series, mark: str, choices: Choices) -> pd.Series:
    """The column as numbers, if each cell is a number or missing."""
    column = column.map(str, "ignore").astype(object)
    values = column.map({c: number(c, mark, bool(choices.decimal)) for c in column.unique()})
    others = set(map(key, column[values.isna()].unique()))
    numeric = others <= NO_NUMBER and (values.notna().any() or others <= {""})
    return values.astype(float) if numeric and key(column.name) not in choices.labels else column


def replace(table: pd.DataFrame, columns: dict[str, pd.Series] | pd.DataFrame) -> pd.DataFrame:
    """Like ``assign``, which is slow for many columns."""
    parts = [table.drop(columns=list(columns)), pd.DataFrame(columns, table.index)]
    return pd.concat(parts, axis=1).reindex(columns=table.columns) if list(columns) else table


def pedigree(table: pd.DataFrame) -> list[str]:
    """The columns that are not genotypes, if this is a PLINK .bed or .raw file."""
    if [key(name) for name in table.columns[:5]] != ["fid", "iid", "pat", "mat", "sex"]:
        return []
    return [*table.columns[:5], *takewhile(lambda n: "phenotype" in key(n), table.columns[5:])]


def _blank_codes(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """Replace each code of --na by NaN, in the columns that it names, or else in all but ids."""
    for names, _, code in (option.rpartition("=") for option in choices.na):
        others = [n for n in pedigree(table) or table if key(n) not in choices.labels]
        part = table[matching(table, names) if names else others]
        value = number(code.replace(",", "."))
        cells = set(part[words(part)].to_numpy().flat)
        coded = part.isin([value, *(c for c in cells if key(c) == key(code) or number(c) == value)])
        table = replace(table, {n: part[n].mask(coded[n]) for n in part.columns[coded.any()]})
    return table


def blank_plink_codes(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """To PLINK, -9 is missing, and so is 0 as a sex, or among controls (1) and cases (2)."""
    fixed, traits = {}, {*matching(table, choices.target), *pedigree(table)[4:]}
    for name in set(pedigree(table) or table) - set(matching(table, *choices.keep)):
        column = table[name].mask(table[name].isin([-9, "-9"]))
        status = name in traits and {2} <= set(column.dropna()) <= {0, 1, 2}
        fixed[name] = column.mask(column == 0) if status else column
    return replace(table, fixed)


def join(table: pd.DataFrame, other: pd.DataFrame, id_column: str | None) -> pd.Index:
    """For each row of ``table``, its partner's number in ``other``, or -1."""
    if pedigree(table) and other.columns.name == UNNAMED and "V3" in other:
        ours, theirs = pedigree(table)[:2], ["V1", "V2"]
    elif id_column:
        ours, theirs = matching(table, id_column) or ["IID"], [find(other, id_column)]
    elif pedigree(table) and matching(other, "IID"):
        ours = matching(table, *(theirs := matching(other, "FID", "IID")))
    elif UNNAMED in (table.columns.name, other.columns.name) and len(table) == len(other):
        return other.index
    else:
        raise ValueError("give --id. Only an array or a headerless file is matched row by row.")
    ids = [t[c].map(tidy).agg(" ".join, axis=1) for t, c in ((table, ours), (other, theirs))]
    if all(labels.map(key).nunique() == labels.nunique() for labels in ids):
        ids = [labels.map(key) for labels in ids]  # Letter case counts only if it parts two ids.
    if ids[0].tolist() == ids[1].tolist():
        return other.index
    known = ids[1][ids[1] != ""]
    refuse(other[theirs[-1]], known.duplicated(), "repeats. Give each id one row.")
    if not ids[0].isin(known).any():
        raise ValueError(f"the tables share no id: compare {ids[0].iloc[0]!r}, {ids[1].iloc[0]!r}.")
    return pd.Index(ids[0].map(pd.Series(known.index, known)).fillna(-1), dtype=int)


def samples_in_rows(table: pd.DataFrame, ids: pd.Series, account: Account) -> pd.DataFrame:
    """Transpose a table whose header, and no column, holds the ids. Its first column names rows."""
    known, own = set(ids.dropna().map(key)), table[matching(table, ids.name)].to_numpy().flat
    if not known & set(map(key, table.columns)) or known & set(map(key, own)):
        return table
    names = table.iloc[:, 0].map(tidy)
    names = names.mask(names.duplicated(keep=False), names + " row " + names.index.astype(str))
    notes = [name for name in words(table.iloc[:, 1:]) if key(name) not in known]
    cells = account.drop_columns(table.iloc[:, 1:], notes, "not a sample")
    for name in words(cells):
        refuse(cells[name], cells[name].dropna().map(number).isna(), "is not a number. Correct it.")
    account.transposed, positions = True, table.columns.get_indexer(cells.columns) + 1
    return cells.set_axis(names).T.rename_axis(ids.name).reset_index().set_axis(positions)
