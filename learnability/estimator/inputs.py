"""Check the user's data once, and decide which rows take part."""

import dataclasses
import functools
import sys
from typing import Any

import numpy as np
from scipy import sparse

from .._arrays import as_matrix, as_real, check_indexes, is_pandas
from .._checks import check_choice
from .._types import Array
from .copies import copies, fingerprint_keys, fingerprints
from .features import Features, column_squares, dense
from .limits import MAX_SIDE, MIN_SAMPLES, check_size


@dataclasses.dataclass(frozen=True)
class Sample:
    """Clean data, and a record of the rows that were left out, as positions in the input."""

    features: Features
    labels: Array  # as numbers; 0 and 1 for two classes
    covariates: Array  # as numbers
    fingerprints: Array  # equal for rows with equal features
    lengths: Array  # the rows' squared lengths, in the user's units
    groups: Array | None = None  # numbered from 0; None if the rows are taken to be independent
    screen: bool = True  # whether to look for wild and repeated rows
    classes: tuple[Any, ...] = ()
    omitted_rows: tuple[int, ...] = ()
    duplicate_rows: tuple[int, ...] = ()
    outlying_rows: tuple[int, ...] = ()
    repeated_rows: tuple[int, ...] = ()  # these were grouped, not left out

    @functools.cached_property
    def basis(self) -> Array:
        """Orthonormal columns that span the intercept and the covariates."""
        return _basis(self.covariates)

    @functools.cached_property
    def y(self) -> Array:
        """The labels' residual from that span, of length one."""
        return _residual(self.labels, self.basis)

    @property
    def n(self) -> int:
        """The number of directions that the basis leaves."""
        return len(self.labels) - self.basis.shape[1]

    def take(self, keep: Array) -> "Sample":
        """The rows that a mask keeps."""
        return dataclasses.replace(
            self,
            features=self.features.take(keep),
            labels=self.labels[keep],
            covariates=self.covariates[keep],
            fingerprints=self.fingerprints[keep],
            lengths=self.lengths[keep],
            groups=None if self.groups is None else renumber(self.groups[keep]),
        )

    def given(self, columns: Array) -> "Sample":
        """The same sample with further covariates."""
        return dataclasses.replace(self, covariates=np.hstack([self.covariates, columns]))

    def positions(self, mask: Array) -> tuple[int, ...]:
        """Where the marked rows stand in the user's data."""
        return tuple(self.features.rows[mask].tolist())


def check_sample(
    X: Any,
    y: Any,
    covariates: Any = None,
    nan_policy: str = "raise",
    groups: Any = None,
    screen: bool = True,
    *,
    two_classes: bool = False,
) -> Sample:
    """Return the rows that take part, or say what is wrong with the data."""
    check_choice("nan_policy", nan_policy, ("raise", "omit"))
    check_indexes(X=X, y=y, covariates=covariates, groups=groups)
    features = check_features("X", X)
    n = features.shape[0]
    check_size(*features.shape)
    column = _as_columns("y", y, n)
    if len(column) != 1:
        raise ValueError(f"y must be one column, not {len(column)}. Estimate one target at a time.")
    labels, classes = _codes(column[0]) if two_classes else (_numbers("y", column[0]), ())
    design = _design(covariates, n)
    units = np.zeros(n) if groups is None else _group_codes(groups, n)

    lengths, fingerprint = scan("X", features)
    missing = {
        "X": np.isnan(lengths),
        "y": _missing("y", labels),
        "covariates": _missing("covariates", design),
        "groups": np.isnan(units),
    }
    omitted = np.logical_or.reduce(list(missing.values()))
    if nan_policy == "raise" and omitted.any():
        name, rows = next(item for item in missing.items() if item[1].any())
        raise ValueError(
            f"{name} has missing values (NaN) in {rows.sum():,} of {n:,} rows, first in row "
            f"{rows.argmax()}. Fill them in, or pass nan_policy='omit' to leave those rows out."
        )
    keep, duplicate = ~omitted, np.zeros(n, dtype=bool)
    if screen:
        duplicate[keep] = copies(features.take(keep), fingerprint[keep], labels[keep])
    keep &= ~duplicate
    if keep.sum() <= MIN_SAMPLES:
        raise ValueError(
            f"At least {MIN_SAMPLES + 1} samples are needed, but {keep.sum()} of {n:,} remain "
            f"({omitted.sum():,} with missing values, {duplicate.sum():,} duplicates)."
        )
    labels = labels[keep]
    if np.all(labels == labels[0]):
        what = "has only one class" if two_classes else "has no variance to explain"
        raise ValueError(f"y is constant: it {what}.")
    if two_classes:
        present, labels = np.unique(labels, return_inverse=True)
        if len(present) != 2:
            raise ValueError(f"y must have exactly two classes, but it has {len(present):,}.")
        classes = tuple(classes[int(code)] for code in present)
    groups = None if groups is None else renumber(units[keep])
    left_out = (tuple(np.flatnonzero(rows).tolist()) for rows in (omitted, duplicate))
    data = features.take(keep), labels, design[keep], fingerprint[keep], lengths[keep]
    return Sample(*data, groups, screen, classes, *left_out)


def check_features(name: str, X: Any) -> Features:
    """Wrap a two-dimensional table of real numbers, without reading one that is stored lazily."""
    X = as_matrix(X, name, lazy=True)
    if sparse.issparse(X):
        X = X.copy()
        X.sum_duplicates()
    return Features(X, np.arange(X.shape[0]))


@np.errstate(over="ignore")  # rotate reports an overflow
def scan(name: str, features: Features) -> tuple[Array, Array]:
    """Read the features once: each row's squared length, or NaN, and its fingerprint."""
    n, d = features.shape
    keys = fingerprint_keys(d)
    lengths, fingerprint = np.zeros(n), np.zeros(n, dtype=np.uint64)
    for rows, columns, block in features.blocks():
        squares = column_squares(block.T)
        if not np.isfinite(squares).all():
            _missing(name, block.data if features.thin else block)
        lengths[rows] += squares
        # Once some columns have told all the rows apart, no others can make two of them equal.
        for part in slice(32), slice(32, None):
            if block.shape[0] < n or len(np.unique(fingerprint)) < n:
                fingerprint[rows] += fingerprints(block[:, part], keys[columns][part])
    return lengths, fingerprint


def _missing(name: str, values: Array) -> Array:
    if np.isinf(values).any():
        raise ValueError(f"{name} has infinite values. Replace them, or leave those rows out.")
    return np.asarray(np.isnan(values).any(axis=tuple(range(1, values.ndim))))


def _as_array(values: Any) -> Array:
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(float), np.nan)
    array = dense(values)
    # NumPy would turn the numbers and NaN of a mixed list into text.
    return np.array(values, dtype=object) if array.dtype.kind in "US" else array


def _as_columns(name: str, table: Any, n: int) -> list[Any]:
    """Split a table of n rows into columns, each of which keeps its own type."""
    if hasattr(table, "categories"):  # a bare pandas.Categorical
        table = sys.modules["pandas"].Series(table)
    elif not is_pandas(table):
        table = _as_array(table)
    if table.ndim not in (1, 2) or len(table) != n:
        raise ValueError(f"X has {n:,} rows, but the shape of {name} is {table.shape}.")
    if table.ndim == 1:
        return [table]
    return [column for _, column in table.items()] if is_pandas(table) else list(table.T)


def _numbers(name: str, values: Any) -> Array:
    try:
        return as_real(values, name).astype(float)
    except ValueError as error:
        hint = " For two classes, use classification_error." if name == "y" else ""
        raise ValueError(f"{error}{hint}") from None


def _codes(values: Any) -> tuple[Array, tuple[Any, ...]]:
    """Number the distinct values from 0, keeping NaN for a missing one, and list them."""
    import pandas as pd

    if values.dtype.kind == "f":
        _missing("y", _numbers("y", values))
    codes, levels = pd.factorize(values, sort=True)
    return np.where(codes < 0, np.nan, codes), tuple(levels.tolist())


def _group_codes(groups: Any, n: int) -> Array:
    columns = _as_columns("groups", groups, n)
    if len(columns) != 1:
        raise ValueError(f"groups must be one column, not {len(columns)}.")
    return _codes(columns[0])[0]


def renumber(codes: Array) -> Array:
    return np.unique(codes, return_inverse=True)[1]


def _design(covariates: Any, n: int) -> Array:
    """The covariates as numbers, with an indicator for each level of a categorical one."""
    parts = [np.empty((n, 0))]
    for column in [] if covariates is None else _as_columns("covariates", covariates, n):
        has_text = column.dtype.kind in "OUT" and any(isinstance(v, str) for v in column)
        if has_text or column.dtype.name == "category":
            codes, levels = _codes(column)
            if len(levels) > min(n - MIN_SAMPLES, MAX_SIDE**2 / n):
                raise ValueError(f"A covariate has too many levels: {len(levels):,} in {n:,} rows.")
            indicators = codes[:, None] == np.arange(max(len(levels), 1))
            parts.append(np.where(np.isnan(codes)[:, None], np.nan, indicators))
        else:
            parts.append(_numbers("covariates", column)[:, None])
    return np.hstack(parts)


def _basis(design: Array) -> Array:
    """Orthonormal columns that span the intercept and the design, whatever its rank and units."""
    n, design = len(design), design - design[0]
    reach = np.abs(design).max(axis=0)
    scaled = design[:, reach > 0] / reach[reach > 0]
    vectors, values, _ = np.linalg.svd(scaled - scaled.mean(axis=0), full_matrices=False)
    basis = np.column_stack([np.full(n, n**-0.5), vectors[:, values > 1e-9 * np.sqrt(n)]])
    if n - basis.shape[1] < MIN_SAMPLES:
        raise ValueError(
            f"The intercept and covariates use up {basis.shape[1]:,} of the {n:,} samples; at "
            f"least {MIN_SAMPLES} must remain."
        )
    return basis


def _residual(labels: Array, basis: Array) -> Array:
    y = labels - labels[0]
    y = y / (np.abs(y).max() or 1)
    y -= basis @ (basis.T @ y)
    length = np.linalg.norm(y)
    if length < 1e-9:
        raise ValueError("The covariates explain y exactly: it is constant once they are removed.")
    return y / length
