"""Open a table in any format, as a data frame indexed by the file's own row numbers."""

import contextlib
import itertools
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from .account import Choices
from .cells import key
from .text import MAX_CELLS, UNNAMED, check_size, read_text

MAX_ROWS = 10_000_000
MAX_BYTES = 2_000_000_000  # after decompression
UNSUPPORTED = "xls xlsb ods numbers pkl pickle mat rds rdata sav dta h5 hdf5 json feather"


class FileError(ValueError):
    """A refusal that names its file."""


@contextlib.contextmanager
def about(path: Path) -> Iterator[None]:
    """Name the file in any error. Each library has errors of its own for a damaged one."""
    try:
        yield
    except (FileError, MemoryError):
        raise
    except UnicodeError as error:
        raise FileError(f"{path}: {error}. Name its encoding, as in --encoding cp1252.") from error
    except Exception as error:
        raise FileError(f"{path}: {str(error).strip()}") from error


def read_table(path: Path, expected: Collection[str], choices: Choices) -> pd.DataFrame:
    """``expected`` are names that tell the sheet and the header row. Nothing is unpickled."""
    kind, labels = path.suffix.lower(), choices.labels
    if kind[1:] in UNSUPPORTED.split():
        raise ValueError(f"the {kind} format is not read. Save it as .csv or .xlsx.")
    if kind in (".xlsx", ".xlsm", ".npz"):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_size(size, MAX_BYTES if kind == ".npz" else MAX_BYTES // 4, "bytes, unpacked")
    if kind in (".xlsx", ".xlsm"):
        return read_text(_sheet(path, expected, choices.sheet), expected, labels)
    if choices.sheet:
        raise ValueError("it is not a workbook, so --sheet does not apply.")
    if kind in READERS:
        return READERS[kind](path)
    return read_text(_lines(path, choices.encoding), expected, labels)


def _lines(path: Path, encoding: str) -> list[str]:
    with get_handle(path, "rb", compression="infer", is_text=False) as file:
        # A compressed file hides its size until we seek through it.
        check_size(file.handle.seek(MAX_BYTES) + len(file.handle.read(1)), MAX_BYTES, "bytes")
    with get_handle(path, "r", compression="infer", encoding=encoding) as file:
        lines = list(itertools.islice(file.handle, MAX_ROWS + 1))
    check_size(len(lines), MAX_ROWS, "rows")
    return lines


def _sheet(path: Path, expected: Collection[str], title: str | None) -> list[str]:
    """A workbook's sheet as lines of text. A formula with no saved value is left as it is."""
    options = {"header": None, "dtype": object, "na_filter": False, "engine": "openpyxl"}
    sheets, names = pd.read_excel(path, None, **options), set(map(key, expected))
    found = [t for t, s in sheets.items() if (key(t) == key(title) if title else s.shape[1] > 1)]
    found = [t for t in found if names & set(map(key, sheets[t][:100].to_numpy().flat))] or found
    if len(found) != 1:
        raise ValueError(f"it has the sheets {str(list(sheets))[1:-1]}. Name one with --sheet.")
    written = pd.read_excel(path, found[0], engine_kwargs={"data_only": False}, **options)
    saved = sheets[found[0]].reindex_like(written)
    formulas = written.map(lambda cell: str(cell).startswith("="))
    computed = (formulas & saved.notna() & ~saved.isin(["", 0])).any(axis=None)
    text = (saved if computed else written).to_csv(sep="\t", header=False, index=False)
    return text.splitlines(keepends=True)


def _arrays(path: Path) -> pd.DataFrame:
    """A vector is named after its array; a matrix X gives X0, X1, ..., or 0, 1, ... if unnamed."""
    loaded, parts = np.load(path, mmap_mode="r", allow_pickle=False), []
    for name, array in ({"": loaded} if isinstance(loaded, np.ndarray) else loaded).items():
        check_size(array.size, MAX_CELLS, "cells")
        part = pd.DataFrame(array.astype(float, copy=False) if array.dtype.kind in "bf" else array)
        if not array.dtype.names:
            part = part.add_prefix(name) if part.shape[1] > 1 else part[0].rename(name or path.stem)
        parts.append(part)
    if len(lengths := set(map(len, parts))) != 1:
        raise ValueError(f"its arrays must have one length, not {sorted(lengths)}.")
    return pd.concat(parts, axis=1).rename_axis(columns=UNNAMED)


def _parquet(path: Path) -> pd.DataFrame:
    """A column ``v`` of equally long lists gives v0, v1, ...."""
    import pyarrow.parquet as pq

    layout = pq.read_metadata(path)
    groups = [layout.row_group(g) for g in range(layout.num_row_groups)]
    check_size(sum(group.total_byte_size for group in groups), 2 * MAX_BYTES, "bytes, unpacked")
    cells = sum(g.column(j).num_values for g in groups for j in range(g.num_columns))
    check_size(cells, MAX_CELLS, "cells")
    table = pq.read_table(path).flatten().to_pandas(ignore_metadata=True, integer_object_nulls=True)
    for name in table.select_dtypes(exclude="number"):
        if len(shapes := set(map(np.shape, lists := table[name].dropna()))) == 1 and shapes != {()}:
            matrix = pd.DataFrame(np.stack(lists.tolist()), lists.index).add_prefix(name)
            table = pd.concat([table.drop(columns=name), matrix], axis=1)
        elif shapes - {()}:
            table[name] = lists.map(str)
    return table.set_axis(table.index + 1)


def _plink(path: Path) -> pd.DataFrame:
    """The columns of the .fam file, then each variant's count of its first allele."""
    try:
        from bed_reader import open_bed
    except ImportError:
        raise ValueError("it needs the plink extra: pip install bed-reader") from None

    fam = pd.read_csv(path.with_suffix(".fam"), sep=r"\s+", header=None, dtype=str, na_filter=False)
    further = [f"phenotype{k}" for k in range(2, fam.shape[1] - 4)]
    fam.columns = ["FID", "IID", "PAT", "MAT", "sex", "phenotype", *further]
    with open_bed(path, iid_count=len(fam)) as bed:
        check_size(len(fam) * bed.sid_count, MAX_CELLS, "cells")
        genotypes = pd.DataFrame(bed.read(dtype="float32"), columns=bed.sid, copy=False)
    return pd.concat([fam, genotypes], axis=1).set_axis(fam.index + 1)


READERS = {".npy": _arrays, ".npz": _arrays, ".parquet": _parquet, ".pq": _parquet, ".bed": _plink}
