"""What the user asked to be read, and the account of what was."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from .._types import Array
from .table import Table


@dataclasses.dataclass(frozen=True)
class Choices:
    """The options of ``learnability estimate`` that say how to read the files."""

    target: str
    target_file: Path | None = None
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
    na: tuple[str, ...] = ()


@dataclasses.dataclass
class Account:
    """Which rows and columns were used. Those left out are listed under the reason."""

    target: str = ""
    rows: list[int] = dataclasses.field(default_factory=list)
    features: list[str] = dataclasses.field(default_factory=list)
    covariates: list[str] = dataclasses.field(default_factory=list)
    categories: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    rows_left_out: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    columns_left_out: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    possible_ids: list[str] = dataclasses.field(default_factory=list)
    unlabelled_rows: int = 0
    cells_filled_in: int = 0

    def leave_out_rows(self, table: Table, unwanted: Array, reason: str) -> None:
        if unwanted.all():
            raise ValueError(f"{table.name} has no row left to use: {reason}.")
        if unwanted.any():
            self.rows_left_out.setdefault(reason, []).extend(table.rows[unwanted].tolist())

    def leave_out_columns(self, table: Table, reasons: dict[int, str]) -> None:
        for j, reason in sorted(reasons.items()):
            self.columns_left_out.setdefault(reason, []).append(table.title(j))
