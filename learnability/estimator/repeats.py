"""Find rows that repeat, or nearly repeat, the features of other rows.

Such rows usually measure one subject again. They share whatever the features leave unexplained
about that subject, and so look exactly like signal. We put them in one group.
"""

import dataclasses

import numpy as np

from .._types import Array
from .copies import chance_of_equal_rows, count_pairs
from .cross_validation import CrossValidation, cross_validate
from .inputs import Sample, renumber
from .limits import MAX_SIDE
from .rotation import Rotation, gram

#: Repeats are nearer to each other than this times their squared distance to other rows. Among
#: unrelated rows that ratio is about 1, and for siblings' genotypes it is about 1/2.
NEAR = 0.25
#: Rows within this share of the mean squared distance count as equal.
ROUNDING = 1e-5
#: How many further neighbours show how crowded a row's surroundings are.
NEIGHBOURS = 10
#: Sets of rows so large that they number fewer than this are kinds of row, and not subjects.
FEWEST_CLUMPS = 15
#: Clumps are subjects if knowing the rest of a row's clump cuts ridge's error to this share.
LEAKAGE = 0.75


def find_repeats(sample: Sample, rotation: Rotation, ridge: CrossValidation) -> Array | None:
    """A group for each row, or None if no rows repeat, or if chance explains those that do."""
    n, K = len(sample.labels), rotation.gram
    groups = renumber(sample.fingerprints)
    roomy = rotation.rank > n / 20  # so that ridge could tell small sets of rows apart
    roomy &= rotation.vectors is not None and n <= MAX_SIDE
    if K is None and (roomy or (_has_twins(sample, groups) and _coincidences(sample) < 1)):
        if n > MAX_SIDE:
            raise ValueError(
                "Many rows nearly repeat others. Say which belong together with groups (--groups), "
                "or pass screen_rows=False (--no-screen-rows) if they are independent samples."
            )
        K = gram(sample.features, sample.basis, True)[0]
    if K is not None:
        distances = _squared_distances(K)
        clumps = _leaky_clumps(distances, sample, rotation, ridge) if roomy else None
        groups = _twins(distances) if clumps is None else clumps
    pairs = count_pairs(np.bincount(groups))
    return groups if pairs and _coincidences(sample) < min(1, pairs / 20) else None


def _coincidences(sample: Sample) -> float:
    """How many pairs of rows chance would make equal: many, with a few traits or words to a row."""
    return count_pairs(len(sample.labels)) * chance_of_equal_rows(sample.features)


def _has_twins(sample: Sample, exact: Array) -> bool:
    """Look for inexact twins among enough rows to expect ten pairs if each row had one."""
    n, d = sample.features.shape
    size = int(min(n, max(300, np.sqrt(20 * n))))
    some = np.random.default_rng(0).permutation(n) < size
    K = gram(sample.features.take(some), np.full((size, 1), size**-0.5), True)[0]
    twins = _twins(_squared_distances(K))
    pairs = count_pairs(np.bincount(twins)) - count_pairs(np.bincount(exact[some]))
    # Each pair in the whole sample can add about d / n² to the R².
    return pairs * d / size**2 > (0.01 if n > 2000 else 0)


def _squared_distances(K: Array) -> Array:
    """As shares of their mean."""
    lengths = K.diagonal() / (2 * K.diagonal().mean() + 1e-30)
    distances = K * (-1 / (K.diagonal().mean() + 1e-30))
    distances += lengths
    distances += lengths[:, None]
    np.fill_diagonal(distances, np.inf)
    return np.maximum(distances, ROUNDING, out=distances)


def _twins(distances: Array) -> Array:
    """Join each row to its nearest neighbours, if a wide gap parts them from all the other rows.

    Where the rows fill D dimensions, the log-ratio of the (k + 1)th to the kth squared distance is
    exponential with mean 2 / (k D) (Levina and Bickel 2004). In few dimensions wide gaps are
    common, so a gap must also dwarf those that follow it, the more so the fewer rows have one.
    """
    n = len(distances)
    suspects = np.flatnonzero(distances.min(axis=1) < 2 * NEAR)
    nearest = np.sort(distances[suspects], axis=1)[:, : min(n // 2 + NEIGHBOURS, n - 1)]
    gaps = np.diff(np.log(nearest), axis=1)
    found = []
    for i, k in zip(*np.nonzero(gaps[:, : n // 2] > -np.log(NEAR)), strict=True):
        scaled = gaps[i, k : k + NEIGHBOURS + 1]
        scaled = scaled * (k + 1 + np.arange(len(scaled)))
        chance = (scaled[1:].sum() / scaled.sum()) ** (len(scaled) - 1)
        if nearest[i, k] <= ROUNDING:
            found.append((0.0, suspects[i], nearest[i, k]))
        elif k < max(n / FEWEST_CLUMPS, NEIGHBOURS - 2):
            found.append((chance, suspects[i], nearest[i, k]))
    found.sort()
    passing = [r for r, (chance, _, _) in enumerate(found, 1) if chance < 0.01 * (r / n) ** 2]
    if not passing:
        return np.arange(n)
    from scipy.sparse import csgraph

    radii = np.zeros(n, distances.dtype)
    for _, row, radius in found[: passing[-1]]:
        radii[row] = max(radii[row], radius)
    return np.asarray(csgraph.connected_components(distances <= radii[:, None], directed=False)[1])


def _leaky_clumps(
    distances: Array, sample: Sample, rotation: Rotation, ridge: CrossValidation
) -> Array | None:
    """Looser sets of rows, such as a person's over the years, if ridge's success rests on them."""
    nearest = np.median(distances.min(axis=1))
    if nearest > NEAR / 2:
        return None
    from scipy.cluster.hierarchy import fcluster, linkage

    pairs = distances[np.triu_indices(len(distances), 1)]
    clumps = fcluster(linkage(pairs, "average"), 2 * NEAR * np.median(pairs), "distance") - 1
    if clumps.max() + 1 < FEWEST_CLUMPS:
        return None
    # Slices of a continuum touch one another; subjects stand apart.
    apart = np.full(clumps.max() + 1, np.inf)
    np.minimum.at(apart, clumps, np.where(clumps == clumps[:, None], np.inf, distances).min(axis=1))
    if nearest > NEAR * np.median(apart[clumps]):
        return None
    unseen = cross_validate(dataclasses.replace(sample, groups=clumps), rotation).score
    clear = ridge.score - unseen > ridge.standard_error
    return clumps if clear and 1 - ridge.score < LEAKAGE * (1 - unseen) else None
