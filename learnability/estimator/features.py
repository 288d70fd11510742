"""Read a feature matrix one block at a time, wherever it is stored."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from .._arrays import dense as dense
from .._types import Array

BLOCK_ENTRIES = 2**21  # 16 MB
SHORTEST_BLOCK = 512  # thinner blocks would starve the matrix products


@dataclasses.dataclass(frozen=True)
class Features:
    """Some rows of a matrix that can be sliced: an array, a memory map, Dask or sparse."""

    source: Any
    rows: Array  # increasing positions in the source

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.source.shape[1]

    @property
    def thin(self) -> bool:
        """Whether so few entries are stored that blocks had better stay sparse."""
        n, d = self.source.shape
        return sparse.issparse(self.source) and self.source.nnz < 0.03 * n * d

    def take(self, keep: Array) -> "Features":
        """The rows that a mask keeps. Nothing is read."""
        return Features(self.source, self.rows[keep])

    def column_blocks(self) -> Iterator[tuple[slice, Any]]:
        """Slices of the columns, each with its entries as doubles, which must not be changed."""
        source = self.source.tocsc() if sparse.issparse(self.source) else self.source
        for columns in self._slices(axis=1):
            yield columns, self._read(source[:, columns], self.rows)

    def row_blocks(self) -> Iterator[tuple[slice, Any]]:
        """Slices of the rows, each with its entries as doubles, which must not be changed."""
        for part in self._slices(axis=0):
            rows = self.rows[part]
            yield part, self._read(self.source[rows[0] : rows[-1] + 1], rows - rows[0])

    def blocks(self) -> Iterator[tuple[slice, slice, Any]]:
        """Rows, columns and entries of blocks that cut the longer side."""
        n, d = self.shape
        if n > d:
            return ((rows, slice(0, d), block) for rows, block in self.row_blocks())
        return ((slice(0, n), columns, block) for columns, block in self.column_blocks())

    def as_array(self) -> Array:
        """All the entries in memory."""
        return np.array(dense(self._read(self.source, self.rows)))

    def columns(self, positions: Array) -> Array:
        """The entries of a few columns, given in increasing order."""
        return dense(self._read(self.source[:, positions], self.rows))

    def inner(self, weights: Array) -> Array:
        """Each column's inner product with a vector that has an entry for each row."""
        total = np.zeros(self.shape[1])
        for rows, columns, block in self.blocks():
            total[columns] += block.T @ weights[rows]
        return total

    def constant_columns(self) -> Array:
        """A mask of the columns that do not vary."""
        return np.concatenate([np.ptp(dense(b), axis=0) == 0 for _, b in self.column_blocks()])

    def _slices(self, axis: int) -> Iterator[slice]:
        length, width = self.shape[axis], self.shape[1 - axis]
        step = max(BLOCK_ENTRIES // width, min(SHORTEST_BLOCK, width))
        if self.thin:  # count the entries that are stored
            step = max(step, BLOCK_ENTRIES * length // max(self.source.nnz, 1))
        if hasattr(self.source, "chunksize"):  # Dask computes a whole chunk for any part of it
            step = max(step, min(self.source.chunksize[axis], 16 * step))
        return (slice(start, min(start + step, length)) for start in range(0, length, step))

    def _read(self, block: Any, rows: Array) -> Any:
        block = block if self.thin else dense(block)
        if len(rows) < block.shape[0]:
            block = block[rows]
        return (
            sparse.csr_array(block, dtype=float, copy=True)
            if self.thin
            else np.asarray(block, float)
        )


def column_squares(block: Any) -> Array:
    """The sum of squares of each column."""
    if sparse.issparse(block):
        return block.multiply(block).sum(axis=0)
    return np.einsum("ij,ij->j", block, block)
