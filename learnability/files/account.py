"""What the user asked to be read, and the account of what was."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from .cells import key


@dataclass(frozen=True)
class Choices:
    """The options of ``learnability estimate`` that say how to read the files."""

    target: str
    target_file: Path | None = None
    covariate_file: Path | None = None
    id_column: str | None = None
    covariates: Sequence[str] = ()
    groups: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    unlabelled: Path | None = None
    blank_is_unlabelled: bool = False
    missing: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    na: Sequence[str] = ()

    @property
    def labels(self) -> set[str]:
        """The columns whose numbers are only labels."""
        return {"fid", "iid", key(self.id_column), key(self.groups)} - {""}


@dataclass
class Account:
    """Which rows and columns were used. Those left out are listed under the reason."""

    target: str = ""
    rows: list[int] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    covariates: list[str] = field(default_factory=list)
    categories: dict[str, list[str]] = field(default_factory=dict)
    rows_left_out: dict[str, list[int]] = field(default_factory=dict)
    columns_left_out: dict[str, list[str]] = field(default_factory=dict)
    possible_ids: list[str] = field(default_factory=list)
    unlabelled_rows: int = 0
    cells_filled_in: int = 0
    transposed: bool = False  # If so, "rows" are numbers of the file's columns.

    def drop_rows(self, table: pd.DataFrame, rows: Iterable[int], why: str) -> pd.DataFrame:
        rows = list(rows)
        if rows:
            self.rows_left_out.setdefault(why, []).extend(rows)
        if len(rows) == len(table):
            raise ValueError(f"no row is left to use ({why})." if rows else "it has no data.")
        return table.drop(index=rows) if rows else table

    def drop_columns(self, table: pd.DataFrame, names: Iterable[str], why: str) -> pd.DataFrame:
        if names := [name for name in names if name in table]:
            self.columns_left_out.setdefault(why, []).extend(names)
        return table.drop(columns=names) if names else table
