"""Find wild rows and labels: those in other units, say, or codes such as -999.

One rule serves for both. Sort the sizes, and look for a gap above the median that is wider, on a
logarithmic scale, than the way from the median up to it. Heavy tails leave no such gap.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from .._types import Array
from .cross_validation import CrossValidation
from .inputs import Sample
from .rotation import Rotation

#: A wild row is at least this many times larger than the largest ordinary one.
GAP = 5.0


def wild_rows(sample: Sample, rotation: Rotation, ridge: CrossValidation) -> Array:
    """Mark the rows whose features, covariates or label dwarf those of the others."""
    n, labels = len(sample.labels), sample.labels - sample.labels.mean()
    wild = _beyond_gap(_log_sizes([sample.covariates], n))
    # Medians are slow, so we look at the features only if the rows' lengths have a gap, either
    # in the user's units or on the common scale.
    lengths = np.sort([sample.lengths, ridge.footprints @ rotation.band_means])[:, n // 2 :]
    if np.any(lengths[:, 1:] > 2 * lengths[:, :-1]):
        wild |= _beyond_gap(_log_sizes((block for _, block in sample.features.column_blocks()), n))
    # Large labels that the features or covariates predict are no accident.
    labels /= np.abs(labels).max()
    unexplained = (1 - ridge.score) * (sample.y @ labels) ** 2 / (labels @ labels)
    if unexplained > 0.5:
        wild |= _beyond_gap(_log_sizes([sample.labels[:, None]], n))
    return wild


def _log_sizes(blocks: Iterable[Any], n: int) -> Array:
    """How far each row's entries lie from their columns' medians, as a mean of logarithms.

    Entries at the median do not count, so a row is not wild for carrying rare features.
    """
    totals, counts = np.zeros((2, n))
    for block in blocks:
        if not sparse.issparse(block):  # a thin block's medians are taken to be zero
            block = block - np.partition(block, n // 2, axis=0)[n // 2]
        rows, columns = block.nonzero()
        logs = np.log(np.abs(block[rows, columns])) if len(rows) else np.empty(0)
        logs -= np.bincount(columns, logs)[columns] / np.bincount(columns)[columns]
        totals += np.bincount(rows, logs, n)
        counts += np.bincount(rows, minlength=n)
    return np.divide(totals, counts, out=np.full(n, -np.inf), where=counts > 0)


def _beyond_gap(logs: Array) -> Array:
    ordered = np.sort(logs[np.isfinite(logs)])
    upper = ordered[len(ordered) // 2 :]
    wide = np.diff(upper) > np.maximum(upper[:-1] - upper[:1], np.log(GAP))
    return logs > (upper[wide.argmax()] if wide.any() else np.inf)
