"""What a set of features adds to a base set."""

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtr

from .._arrays import check_indexes
from .._checks import check_between
from .._result import Result
from .._types import Array, Seed
from ..estimator.features import Features
from ..estimator.fit import Fit, covariates_alone, fit
from ..estimator.inputs import Sample, check_features, check_sample
from ..estimator.quantiles import (
    MIDDLE,
    SCORES,
    Interval,
    complement,
    difference,
    interval,
    product,
)
from ..estimator.results import format_pvalue, rows_left_out
from ..estimator.rotation import rotate
from .conditional import can_project, check_rows, conditional_test
from .parts import blaming, factor, independent, join, within_span

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Without a significant test, an interval that reaches this high leaves the question open.
WORTHWHILE = 0.1

#: The most that we trust two estimates' errors to be correlated. Set by simulation.
SHARED_ERROR = 0.5


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class AddedValue(Result):
    """The gain in the best linear R² from adding features.

    Attributes
    ----------
    estimate : float
        The gain, as a share of the variance of y.
    confidence_interval : tuple of float
        Its interval at ``confidence_level``.
    pvalue : float
        For the hypothesis that the gain is zero.
    conclusive : bool
        False when the data show neither that there is a gain, nor that it is below 0.1.
    base_estimate : float
        The best linear R² of the base set alone.
    base_interval : tuple of float
        Its interval.
    n_samples : int
        The number of rows used.
    omitted_rows : tuple of int
        The positions of the rows left out for missing values.
    duplicate_rows : tuple of int
        The positions of those left out as copies, or because another row stands for their group.
    outlying_rows : tuple of int
        The positions of those left out because their values dwarf the rest.
    """

    estimate: float
    confidence_interval: Interval
    pvalue: float
    conclusive: bool
    base_estimate: float
    base_interval: Interval
    confidence_level: float
    n_samples: int
    omitted_rows: tuple[int, ...]
    duplicate_rows: tuple[int, ...]
    outlying_rows: tuple[int, ...]

    def summary(self) -> str:
        """The result in a few lines of plain language."""
        if self.pvalue <= 1 - self.confidence_level:
            verdict = "Evidence that the new features add to the base set"
        elif self.conclusive:
            verdict = "The new features add little or nothing to the base set"
        else:
            verdict = "Too few samples: the data cannot tell whether the new features add anything"
        span = f"({100 * self.confidence_level:g}% interval {{:.2f}} to {{:.2f}})."
        lines = [
            f"{verdict} ({format_pvalue(self.pvalue)}).",
            f"Gain in best linear R²: {self.estimate:.2f} {span.format(*self.confidence_interval)}",
            f"Base set alone: {self.base_estimate:.2f} {span.format(*self.base_interval)}",
            f"From {self.n_samples:,} samples.",
        ]
        lines += rows_left_out(self.omitted_rows, self.duplicate_rows, self.outlying_rows)
        return "\n".join(lines)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the base set's R² and the gain, with their intervals, and return the axes."""
        from ..plots.results import plot_added_value

        return plot_added_value(self, ax)


def added_value(
    X_base: Any,
    X_new: Any,
    y: Any,
    *,
    groups: Any = None,
    screen_rows: bool = True,
    nan_policy: str = "raise",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> AddedValue:
    """Estimate and test the gain h(base and new) - h(base) in the best linear R².

    This is the question of Kong and Valiant (2018, Section 1.1). The sets may be correlated. With
    at least two samples for each base feature, the base is projected out exactly. Otherwise the
    gain is the difference of two estimates, and the test cancels the base's signal on average.
    Columns are put on a common scale.

    Parameters
    ----------
    X_base, X_new : matrices with a row for each sample
        The features already in hand, and those on offer. A base with at least two rows a column
        may hold text and categorical columns.
    y, groups, screen_rows, nan_policy, confidence_level, rng
        As for ``explained_variance``, except that only one row of each group is used.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> base, other = rng.normal(size=(2, 400, 300))
    >>> y = (base + other).sum(axis=1) / np.sqrt(300) + rng.normal(size=400)  # a third each
    >>> added_value(base, base + other, y, rng=rng).pvalue < 0.01
    True
    """
    level = check_between("confidence_level", confidence_level, 0, 1, strict=True)
    check_indexes(X_base=X_base, X_new=X_new, y=y)
    new = check_features("X_new", X_new)
    shape, n = np.shape(X_base), new.shape[0]
    if len(shape) not in (1, 2) or shape[0] != n or 0 in shape:
        raise ValueError(f"X_new has {n:,} rows, but the shape of X_base is {shape}.")
    d = shape[1] if len(shape) == 2 else 1
    check_rows(n, d)
    options = nan_policy, groups, screen_rows
    with blaming("X_new"):
        sample = check_sample(new.source, y, None, *options)
    complete = len(sample.y) if sample.groups is None else sample.groups.max() + 1

    if can_project(complete, d):
        with blaming("With X_base as the covariates"):
            sample = independent(check_sample(new.source, y, X_base, *options))
        alone, share, pvalue = _in_two_steps(sample, rng)
        gain, base_estimate = product(complement(alone), share), float(alone[MIDDLE])
    else:
        base = check_features("X_base", X_base)
        with blaming("X_base"):
            sample = independent(check_sample(join(base, new, axis=1), y, None, *options))
        found, gain, pvalue = _by_difference(sample, base, new, rng)
        alone, base_estimate = found.quantiles, found.estimate
    # No interval excludes a gain of 0 without the test's consent.
    gain = np.where((ndtr(SCORES) < pvalue / 2) & (SCORES < -1), 0, gain.clip(0, 1))
    return AddedValue(
        estimate=float(gain[MIDDLE]),
        confidence_interval=interval(gain, level),
        pvalue=pvalue,
        conclusive=pvalue <= 1 - level or interval(gain, level).high < WORTHWHILE,
        base_estimate=base_estimate,
        base_interval=interval(alone, level),
        confidence_level=level,
        n_samples=len(sample.y),
        omitted_rows=sample.omitted_rows,
        duplicate_rows=sample.duplicate_rows,
        outlying_rows=sample.outlying_rows,
    )


def _in_two_steps(sample: Sample, rng: Seed) -> tuple[Array, Array, float]:
    """Quantiles of the covariates' R², and of the features' share of the rest, with its p-value."""
    first = covariates_alone(sample)
    if within_span(sample.features, sample.basis):
        return first, np.zeros_like(SCORES), 1.0
    found = fit(sample, rng)
    return first, found.quantiles, found.pvalue


def _by_difference(
    sample: Sample, base: Features, new: Features, rng: Seed
) -> tuple[Fit, Array, float]:
    """The base's fit, and the gain's quantiles and p-value, from a sample that holds both sets."""
    old, added = (
        dataclasses.replace(sample, features=Features(part.source, sample.features.rows))
        for part in (base, new)
    )
    with blaming("X_base"):
        alone, spanned = fit(old, rng), rotate(old, vectors=True)
    with blaming("X_new"):
        rotation = rotate(added, vectors=True)
    columns = factor(rotation, rotation.eigenvalues)
    pvalue, fresh = conditional_test(spanned, columns, sample.y, sample.basis)

    if can_project(rotation.n, rotation.rank) and rotation.z @ rotation.z < (1 - 1e-6) * sample.n:
        # A small set would be lost among the base's columns, so it is fitted first.
        first, rest, _ = _in_two_steps(old.given(columns), rng)
        both = complement(product(complement(first), complement(rest)))
    else:
        both = fit(sample, rng).quantiles

    # The two errors partly cancel, but less so if they differ in size, if the data say little, or
    # if the sets are correlated, since the gain then lies in their faint differences.
    narrow, wide = sorted(np.ptp(interval(q, 0.95)) for q in (alone.quantiles, both))
    correlation = SHARED_ERROR * narrow / (wide + 1e-12) * (1 - wide**2) * fresh
    return alone, difference(both, alone.quantiles, correlation), pvalue
