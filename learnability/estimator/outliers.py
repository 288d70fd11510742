"""Find wild rows and labels: those in other units, say, or codes such as -999.

One rule serves for both. Sort the sizes, and look for a gap above the median that is wider, on a
logarithmic scale, than the way from the median up to it. Heavy tails leave no such gap.
"""

import numpy as np

from .._types import Array
from .cross_validation import CrossValidation
from .features import Features
from .inputs import Sample
from .rotation import Rotation

#: A wild row is at least this many times larger than the largest ordinary one.
GAP = 5.0


def wild_rows(sample: Sample, rotation: Rotation, ridge: CrossValidation) -> Array:
    """Mark the rows whose features, covariates or label dwarf those of the others."""
    n, labels = len(sample.labels), sample.labels - sample.labels.mean()
    tables = [Features(sample.covariates, np.arange(n))] if sample.covariates.size else []
    # Medians are slow, so we look at the features only if the rows' lengths have a gap, either
    # in the user's units or on the common scale.
    lengths = np.sort([sample.lengths, ridge.footprints @ rotation.band_means])[:, n // 2 :]
    if np.any(lengths[:, 1:] > 2 * lengths[:, :-1]):
        tables.append(sample.features)
    # Large labels that the features or covariates predict are no accident.
    labels /= np.abs(labels).max()
    if (1 - ridge.score) * (sample.y @ labels) ** 2 > labels @ labels / 2:
        tables.append(Features(labels[:, None], np.arange(n)))
    wild = np.zeros(n, dtype=bool)
    for table in tables:
        far = _beyond_gap(_log_sizes(table))
        wild |= far & (far.sum() < 3 or not _only_shifted(table, far))
    return wild


def _only_shifted(table: Features, far: Array) -> bool:
    """Whether the far rows vary among themselves as the others do, like a second site or class."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = _variances(table.take(far)) / _variances(table.take(~far))
    return bool(np.sum((ratios > GAP**-2) & (ratios < GAP**2)) > np.sum(ratios >= 0) / 2)


def _variances(table: Features) -> Array:
    blocks = (block for _, block in table.column_blocks())
    if table.thin:
        return np.concatenate([(b * b).mean(axis=0) - b.mean(axis=0) ** 2 for b in blocks])
    return np.concatenate([np.var(block - block[0], axis=0) for block in blocks])


def _log_sizes(table: Features) -> Array:
    """How far each row's entries lie from their columns' medians, as a mean of logarithms.

    Entries at the median do not count, so a row is not wild for carrying rare features.
    """
    n = table.shape[0]
    totals, counts = np.zeros((2, n))
    for _, block in table.column_blocks():
        if not table.thin:  # a thin block's medians are taken to be zero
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
