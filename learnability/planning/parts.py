"""What the comparisons have in common: joining two tables, and choosing their rows."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .._types import Array
from ..estimator.features import Features, column_squares, dense
from ..estimator.inputs import Sample
from ..estimator.rotation import Rotation
from ..estimator.screening import one_from_each_group, prepare


@contextlib.contextmanager
def blaming(which: str) -> Iterator[None]:
    """Say which of several inputs an error is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{which}: {error}") from None


def join(first: Features, second: Features, *, axis: int) -> Any:
    """One table in memory from two, side by side (axis 1) or one above the other."""
    parts = [first.source, second.source]
    if any(map(sparse.issparse, parts)):
        stack = sparse.hstack if axis else sparse.vstack
        return stack([sparse.csr_array(part, dtype=float) for part in parts], format="csr")
    return np.concatenate([np.asarray(part) for part in parts], axis=axis)


def independent(sample: Sample) -> Sample:
    """The sample without its wild rows, and with one row from each group or set of repeats."""
    if sample.screen and not within_span(sample.features, sample.basis):
        sample = prepare(sample).sample
    rows = one_from_each_group(sample)[0]
    spare = sample.positions(~np.isin(sample.features.rows, rows.features.rows))
    return dataclasses.replace(rows, duplicate_rows=tuple(sorted(sample.duplicate_rows + spare)))


def hide(y: Any, rows: Sequence[int]) -> Array:
    """A copy of the labels that is missing in these rows."""
    labels = np.array(y, dtype=object).ravel()
    labels[list(rows)] = np.nan
    return labels.astype(float)


def factor(rotation: Rotation, values: Array) -> Array:
    """F such that FF' has the Gram matrix's eigenvectors, and these eigenvalues."""
    assert rotation.vectors is not None
    return rotation.vectors * np.sqrt(values)


def within_span(features: Features, basis: Array) -> bool:
    """Whether every column is a combination of the columns of the basis."""
    for _, block in features.column_blocks():
        block = dense(block) - dense(block[[0]])
        if np.any(
            column_squares(block - basis @ (basis.T @ block)) > 1e-11 * column_squares(block)
        ):
            return False
    return True
