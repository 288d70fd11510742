"""Decompose a sample, once its wild rows are left out and its repeats are grouped."""

import contextlib
import dataclasses
from typing import Any, NamedTuple

import numpy as np

from .._types import Array
from .cross_validation import CrossValidation, cross_validate
from .inputs import Sample
from .limits import MIN_SAMPLES
from .outliers import wild_rows
from .preconditioning import precondition
from .repeats import find_repeats
from .rotation import Rotation, rotate

#: The most subsets, each with one row from every group, that are analysed.
ROUNDS = 4


class Pilot(NamedTuple):
    sample: Sample
    seen: Sample  # the same, with the features whitened if that was asked for
    rotation: Rotation
    ridge: CrossValidation

    @property
    def mapped(self) -> bool:
        """Whether the columns that the model sees are no longer the user's."""
        return self.seen is not self.sample

    def constant_columns(self) -> Array:
        """A mask of the user's columns that were left out."""
        return self.sample.features.constant_columns() if self.mapped else self.rotation.scale == 0


def prepare(
    sample: Sample, covariance: Any = None, unlabeled: Any = None, standardize: bool = True
) -> Pilot:
    """Rotate and cross-validate. If that shows wild or repeated rows, do so again."""

    def decompose(rows: Sample) -> Pilot:
        features = precondition(rows.features, covariance, unlabeled, standardize)
        seen = rows if features is rows.features else dataclasses.replace(rows, features=features)
        grouped = rows.groups is not None
        rotation = rotate(seen, standardize=standardize and seen is rows, vectors=grouped)
        return Pilot(rows, seen, rotation, cross_validate(seen, rotation))

    pilot = decompose(sample)
    if not sample.screen:
        return pilot
    if (wild := wild_rows(sample, pilot.rotation, pilot.ridge)).any():
        tame = dataclasses.replace(sample.take(~wild), outlying_rows=sample.positions(wild))
        with contextlib.suppress(ValueError):  # if nothing varies without them, they stay
            pilot, sample = decompose(tame), tame
    groups = find_repeats(sample, pilot.rotation, pilot.ridge) if sample.groups is None else None
    if groups is not None:
        repeated = sample.positions(np.bincount(groups)[groups] > 1)
        pilot = decompose(dataclasses.replace(sample, groups=groups, repeated_rows=repeated))
    return pilot


def one_from_each_group(sample: Sample) -> list[Sample]:
    """A few samples of independent rows, which between them use different rows of each group."""
    groups = np.arange(len(sample.labels)) if sample.groups is None else sample.groups
    sizes = np.bincount(groups)
    if len(sizes) <= MIN_SAMPLES:
        cause = "repeat one another" if sample.repeated_rows else "share a group"
        raise ValueError(
            f"So many rows {cause} that they form only {len(sizes)} groups, and at least "
            f"{MIN_SAMPLES + 1} are needed. To adjust for a few batches, pass them as covariates."
        )
    shuffle = np.random.default_rng(0).random(len(groups))
    order, starts = np.lexsort((shuffle, groups)), np.cumsum(sizes) - sizes
    rounds = (order[starts + k % sizes] for k in range(min(ROUNDS, sizes.max())))
    sample = dataclasses.replace(sample, groups=None, screen=False)
    return [sample.take(np.isin(np.arange(len(order)), rows)) for rows in rounds]
