"""Find rows that are copies of earlier ones, label and all.

A copy repeats its original's noise, which looks exactly like signal. But with a few discrete
features and a discrete label, independent samples coincide too, and those must all be kept.
"""

from typing import Any

import numpy as np
from scipy import sparse

from .._types import Array
from .features import Features, dense


def fingerprint_keys(d: int) -> Array:
    return np.random.default_rng(0).integers(2**64, size=d, dtype=np.uint64) | np.uint64(1)


def fingerprints(block: Any, keys: Array) -> Array:
    """A 64-bit hash of each row that adds up over blocks of columns, given a key a column."""
    if sparse.issparse(block):
        return (
            sparse.csr_array((_bits(block.data), block.indices, block.indptr), block.shape) @ keys
        )
    return np.einsum("ij,j->i", _bits(block), keys)


def _bits(values: Array) -> Array:
    bits = (values + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
    # Round numbers differ only in their top bits, which multiplying by a key would push out.
    bits ^= bits >> np.uint64(32)
    return bits


def copies(features: Features, fingerprint: Array, y: Array) -> Array:
    """Mark each row that repeats an earlier row and its label, unless chance could explain them."""
    n = len(y)
    _, x_group, x_counts = np.unique(fingerprint, return_inverse=True, return_counts=True)
    repeated = np.zeros(n, dtype=bool)
    if len(x_counts) == n:
        return repeated
    y_group = np.unique(y, return_inverse=True)[1]
    _, first, counts = np.unique(x_group * n + y_group, return_index=True, return_counts=True)
    agreeing, pairs = count_pairs(counts), n * (n - 1) / 2
    disagreeing = count_pairs(x_counts) - agreeing
    if not agreeing:
        return repeated

    # Pairs expected to agree by chance. Equal rows with different labels show how often rows
    # coincide, and that the label is no function of the row.
    ties = max(count_pairs(np.bincount(y_group[first])), 1.0)
    same_y = ties / count_pairs(len(first)) if disagreeing else 1.0
    coincidences = pairs * chance_of_equal_rows(features)
    tolerated = min(1.0, agreeing / 20)
    later = ~np.isin(np.arange(n), first)
    if max(disagreeing, coincidences) * same_y < tolerated:
        return later

    # A few blank rows, or copies that were labelled afresh, must not shelter all the other copies.
    # So we also count sets of equal rows, provided that a good part of the rows are distinct.
    mixed = np.bincount(x_group[first]) > 1
    unanimous = np.sum((x_counts > 1) & ~mixed)
    by_chance = mixed.sum() * same_y / max(1 - same_y, 1e-9)
    rich = coincidences * same_y < tolerated and len(x_counts) > n / 3
    return later & ~mixed[x_group] if rich and unanimous >= max(5, 4 * by_chance) else repeated


def count_pairs(counts: Any) -> float:
    return float(np.sum(counts * (counts - 1.0)) / 2)


def chance_of_equal_rows(features: Features) -> float:
    """The probability that two rows coincide, were the columns independent."""
    n, chance = features.shape[0], 1.0
    for _, block in features.column_blocks():
        for column in block.T:
            chance *= np.sum((np.unique(dense(column), return_counts=True)[1] / n) ** 2)
            if chance < 1e-3 / n**2:
                return 0.0
    return chance
