"""The plain arrays that the published estimators take: checks, and removing an intercept."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ._types import Array


def as_matrix(X: Any, name: str = "X") -> Any:
    """``X`` as a real two-dimensional array or a CSR matrix. Its entries are not read."""
    X = X if sparse.issparse(X) else _real(X, name)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(
            f"{name} must have a row a sample and a column a feature, not shape {X.shape}."
        )
    if X.dtype.kind == "c":
        raise ValueError(f"{name} must hold real numbers.")
    return X.tocsr() if sparse.issparse(X) else X


def as_dense(X: Any, name: str = "X") -> Array:
    """``X`` as a finite matrix of doubles."""
    X = as_matrix(X, name)
    X = np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)
    check_finite(X, name)
    return X


def as_labels(y: ArrayLike, n: int, *, varying: bool = True) -> Array:
    """``y`` as a finite vector of ``n`` doubles."""
    y = np.asarray(_real(y, "y"), dtype=float)
    check_length(y, n)
    check_finite(y, "y")
    if varying and np.ptp(y) == 0:
        raise ValueError("y is constant, so it has no variance to explain.")
    return y


def as_signs(y: ArrayLike, n: int) -> Array:
    """Any two labels as -1 (the first in sorted order) and 1."""
    y = np.asarray(y)
    check_length(y, n)
    if any(label is None or str(label) in ("nan", "<NA>") for label in set(y.tolist())):
        raise ValueError("y has missing labels (NaN or None).")
    try:
        classes, codes = np.unique(y, return_inverse=True)
    except TypeError as error:
        raise ValueError("y mixes labels of different types, such as numbers and text.") from error
    if len(classes) != 2:
        found = "it is constant" if len(classes) == 1 else f"it has {len(classes)}"
        raise ValueError(f"y must have exactly two classes, but {found}.")
    return 2.0 * codes - 1


def drop_intercept(rows: Array) -> Array:
    """The n - 1 uncorrelated rows of mean zero that are left once the mean is projected out.

    Subtracting the sample mean would leave n dependent rows. Instead a Householder reflection
    turns the constant vector into the last coordinate, which we drop.
    """
    mean = rows.mean(axis=0)
    return rows[:-1] - mean - (rows[-1] - mean) / (1 + np.sqrt(len(rows)))


def is_pandas(value: Any) -> bool:
    pandas = sys.modules.get("pandas")  # whoever has a frame has imported it
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def check_indexes(**tables: Any) -> None:
    indexes = [(name, table.index) for name, table in tables.items() if is_pandas(table)]
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise ValueError(
                f"{indexes[0][0]} and {name} have different indexes, so their rows may not "
                f"match. Align them first, for example with {name}.loc[{indexes[0][0]}.index]."
            )


def check_columns(**tables: Any) -> None:
    """Refuse data frames, of any library, whose columns are not the same and in the same order."""
    frames = [(name, list(t.columns)) for name, t in tables.items() if hasattr(t, "columns")]
    for name, columns in frames[1:]:
        if columns != frames[0][1]:
            raise ValueError(
                f"{frames[0][0]} and {name} must have the same columns, in the same order."
            )


def check_length(y: Array, n: int) -> None:
    if y.shape != (n,):
        raise ValueError(
            f"y must be a vector with a label for each of X's {n} rows, not shape {y.shape}."
        )


def check_finite(values: ArrayLike, name: str) -> None:
    if not np.isfinite(values).all():
        raise ValueError(f"{name} contains NaN, infinite or overflowing values.")


def _real(values: Any, name: str) -> Array:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) entries.")
    values = np.asarray(values)
    if values.dtype.kind in "biuf":
        return values
    try:
        return values.astype(float, casting="unsafe" if values.dtype == object else "safe")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers, with none missing.") from error
