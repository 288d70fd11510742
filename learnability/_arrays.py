"""The one rule for reading arrays, frames and sparse matrices, and the checks built on it."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ._types import Array


def as_real(values: Any, name: str, *, lazy: bool = False) -> Any:
    """``values`` as a real array or a CSR matrix, with NaN for whatever is missing.

    Nothing is copied that need not be. With ``lazy``, an array such as Dask's is not even read.
    """
    if hasattr(values, "columns") and hasattr(values, "dtypes"):
        values = _from_frame(values, name)
    stored = lazy and isinstance(getattr(values, "dtype", None), np.dtype)
    if sparse.issparse(values):
        values = sparse.csr_array(values)
    elif not (stored or is_pandas(values) or np.ma.is_masked(values)):
        values = np.asarray(values)
    try:
        if values.dtype.kind in "cmMSU":
            raise TypeError(f"its type is {values.dtype}")
        if is_pandas(values):
            return values.to_numpy(dtype=float, na_value=np.nan)
        if np.ma.isMaskedArray(values):
            return np.ma.filled(values.astype(float), np.nan)
        return values if values.dtype.kind in "biuf" else dense(values).astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers ({error}).") from None


def as_matrix(X: Any, name: str = "X", *, lazy: bool = False) -> Any:
    """:func:`as_real` for a table with rows and columns. Its entries are not checked."""
    X = as_real(X, name, lazy=lazy)
    if X.ndim != 2 or not all(size > 0 for size in X.shape):
        raise ValueError(f"{name} must be two-dimensional and not empty, not of shape {X.shape}.")
    return X


def as_dense(X: Any, name: str = "X") -> Array:
    """``X`` as a finite matrix of doubles."""
    return check_finite(dense(as_matrix(X, name)).astype(float, copy=False), name)


def as_symmetric(K: Any, name: str) -> Array:
    """:func:`as_dense` for a matrix that is symmetric, up to rounding in single precision."""
    K = as_dense(K, name)
    if K.shape[0] != K.shape[1] or np.abs(K - K.T).max() > 1e-6 * np.abs(K).max():
        raise ValueError(f"{name} must be a square, symmetric matrix.")
    return K


def as_vector(values: ArrayLike, name: str, n: int) -> Array:
    """``values`` as ``n`` finite doubles."""
    return check_finite(_column(dense(as_real(values, name)), name, n).astype(float), name)


def as_codes(labels: ArrayLike, name: str, n: int) -> Array:
    """``n`` labels of any type, numbered from 0 in sorted order."""
    labels = _column(np.asanyarray(labels), name, n)
    if any(label is None or str(label) in ("nan", "<NA>", "NaT") for label in set(labels.tolist())):
        raise ValueError(f"{name} has missing labels (NaN or None).")
    try:
        return np.unique(labels, return_inverse=True)[1]
    except TypeError:
        raise ValueError(
            f"{name} mixes labels of different types, like numbers and text."
        ) from None


def as_regression(X: Any, y: ArrayLike, *, varying: bool = True) -> tuple[Any, Array]:
    """:func:`as_matrix` of the features, and a number for each row."""
    check_indexes(X=X, y=y)
    X = as_matrix(X)
    y = as_vector(y, "y", X.shape[0])
    if varying and np.ptp(y) == 0:
        raise ValueError("y is constant, so it has no variance to explain.")
    return X, y


def as_classification(X: Any, y: ArrayLike) -> tuple[Any, Array]:
    """:func:`as_matrix` of the features, and two labels as -1 (the first in sorted order) and 1."""
    check_indexes(X=X, y=y)
    X = as_matrix(X)
    codes = as_codes(y, "y", X.shape[0])
    if codes.max() != 1:
        found = f"it has {codes.max() + 1}" if codes.any() else "it is constant"
        raise ValueError(f"y must have exactly two classes, but {found}.")
    return X, 2.0 * codes - 1


def dense(matrix: Any) -> Array:
    """The matrix as a NumPy array."""
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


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


def check_finite(values: Any, name: str) -> Any:
    if not np.isfinite(values).all():
        raise ValueError(f"{name} contains NaN, infinite, masked or overflowing values.")
    return values


def _column(values: Array, name: str, n: int) -> Array:
    if values.shape not in ((n,), (n, 1)):
        raise ValueError(f"{name} must be a vector for {n:,} rows, not of shape {values.shape}.")
    return values.ravel()


def _from_frame(table: Any, name: str) -> Array:
    """A pandas or polars frame. Either would turn dates or categories into numbers if asked."""
    if pandas := is_pandas(table):
        table = table.infer_objects() if np.dtype(object) in set(table.dtypes) else table
    for column, dtype in zip(table.columns, table.dtypes, strict=True):
        known = hasattr(dtype, "kind")  # polars has types of its own
        if not (dtype.kind in "biuf" if known else dtype.is_numeric() or str(dtype) == "Boolean"):
            raise ValueError(
                f"Column {column!r} of {name} is not numeric. Encode it as real numbers, for "
                "example with pandas.get_dummies."
            )
    if pandas and not all(isinstance(t, np.dtype) and t.kind != "b" for t in set(table.dtypes)):
        return table.to_numpy(dtype=float, na_value=np.nan)
    return np.asarray(table)
