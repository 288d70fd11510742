"""Whether two data sets share a model."""

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import check_columns
from .._checks import check_between
from .._result import Result
from .._types import Array, Seed
from ..estimator.features import Features
from ..estimator.fit import fit
from ..estimator.inputs import Sample, check_features, check_sample
from ..estimator.quantiles import Interval
from ..estimator.results import format_pvalue, rows_left_out
from ..estimator.rotation import Rotation, rotate
from .conditional import can_project, check_rows, conditional_test
from .parts import blaming, factor, hide, independent, join, within_span
from .similarity import measure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Models are called similar when the whole interval for their similarity lies above this.
SIMILAR = 0.5

#: The fewest rows in either data set for which the normal approximations are trusted.
MIN_ROWS = 20


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class SharedModel(Result):
    """How alike the best linear models of two data sets are.

    Attributes
    ----------
    verdict : str
        "different" if the test rejects; otherwise "similar" if the interval lies above 0.5;
        otherwise "cannot tell".
    estimate : float
        The similarity: 1 for equal coefficients, 0 for unrelated ones, -1 for opposite ones.
        NaN if the data show no signal to compare.
    confidence_interval : tuple of float
        Its interval at ``confidence_level``.
    pvalue : float
        For the hypothesis that the coefficients are equal.
    conclusive : bool
        False when the verdict is "cannot tell".
    n_samples : tuple of int
        The numbers of rows used.
    omitted_rows : tuple of int
        The positions of the incomplete rows left out, counting on through the second data set.
    duplicate_rows : tuple of int
        The positions of those left out as copies, or because another row stands for their group.
    outlying_rows : tuple of int
        The positions of those left out because their values dwarf the rest.
    """

    verdict: str
    estimate: float
    confidence_interval: Interval
    pvalue: float
    conclusive: bool
    confidence_level: float
    n_samples: tuple[int, int]
    omitted_rows: tuple[int, ...]
    duplicate_rows: tuple[int, ...]
    outlying_rows: tuple[int, ...]

    def summary(self) -> str:
        """The result in a few lines of plain language."""
        verdict = {
            "different": "The two models differ",
            "similar": "The two models are similar, and may be the same",
            "cannot tell": "The data cannot tell whether the two models are the same",
        }[self.verdict]
        low, high = self.confidence_interval
        similarity = (
            "Too little signal is visible to measure their similarity."
            if math.isnan(self.estimate)
            else f"Similarity: {self.estimate:.2f} ({100 * self.confidence_level:g}% interval "
            f"{low:.2f} to {high:.2f}), where 1 is equal, 0 unrelated and -1 opposite."
        )
        sizes = "From {:,} and {:,} samples.".format(*self.n_samples)
        lines = [f"{verdict} ({format_pvalue(self.pvalue)}).", similarity, sizes]
        lines += rows_left_out(self.omitted_rows, self.duplicate_rows, self.outlying_rows)
        return "\n".join(lines)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the similarity and its interval, and return the axes."""
        from ..plots.results import plot_shared_model

        return plot_shared_model(self, ax)


def shared_model(
    X_first: Any,
    y_first: Any,
    X_second: Any,
    y_second: Any,
    *,
    groups: tuple[Any, Any] = (None, None),
    screen_rows: bool = True,
    nan_policy: str = "raise",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> SharedModel:
    r"""Judge whether two data sets have the same best linear model, without learning either.

    This is the question of Kong and Valiant (2018, Section 1.4). Each data set keeps its own
    intercept and noise level. The similarity of the coefficients is

    .. math:: r = \frac{2 \beta_1^\top \Sigma \beta_2}
        {\beta_1^\top \Sigma \beta_1 + \beta_2^\top \Sigma \beta_2},

    where Σ is the features' covariance. It is 1 only if the two models predict alike. With few
    samples the estimate leans towards the features' strong directions, and the interval allows for
    the models' agreeing or clashing there by chance.
    The p-value is the larger of two: one test allows unequal noise, and the other allows the
    features to be distributed differently in the two data sets.

    Parameters
    ----------
    X_first, y_first, X_second, y_second
        Two independent samples, each as for ``explained_variance`` and of 20 rows or more. They
        have the same columns and the same units, and may differ in size.
    groups : pair of arrays, optional
        Each data set's groups, as for ``explained_variance``. One row of each group is used.
    screen_rows, nan_policy, confidence_level, rng
        As for ``explained_variance``.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> (X1, X2), (e1, e2) = rng.normal(size=(2, 300, 400)), rng.normal(size=(2, 300))
    >>> beta, other = rng.normal(size=(2, 400)) / 10
    >>> shared_model(X1, X1 @ beta + e1, X2, X2 @ beta + e2).verdict
    'similar'
    >>> shared_model(X1, X1 @ beta + e1, X2, X2 @ other + e2).verdict
    'different'
    """
    level = check_between("confidence_level", confidence_level, 0, 1, strict=True)
    check_columns(X_first=X_first, X_second=X_second)
    if len(groups) != 2:
        raise ValueError("groups must be a pair, with the groups of each data set.")
    sample, second = _pool(
        (X_first, X_second), (y_first, y_second), groups, nan_policy, screen_rows
    )
    rotation = rotate(sample, vectors=True)
    similarity = measure(rotation, sample.y, second)
    pvalue = max(similarity.pvalue(), _interaction_pvalue(sample, rotation, second, rng))
    estimate, low, high = similarity.interval(level)
    differ = pvalue <= 1 - level
    verdict = "different" if differ else "similar" if low > SIMILAR else "cannot tell"
    return SharedModel(
        verdict=verdict,
        estimate=estimate,
        confidence_interval=Interval(low, high if differ else 1.0),
        pvalue=pvalue,
        conclusive=verdict != "cannot tell",
        confidence_level=level,
        n_samples=(int(np.sum(~second)), int(np.sum(second))),
        omitted_rows=sample.omitted_rows,
        duplicate_rows=sample.duplicate_rows,
        outlying_rows=sample.outlying_rows,
    )


def _pool(
    Xs: Sequence[Any], ys: Sequence[Any], groups: Sequence[Any], nan_policy: str, screen: bool
) -> tuple[Sample, Array]:
    """Both data sets as one with two intercepts, and a mask of the second's rows."""
    first, second = check_features("X_first", Xs[0]), check_features("X_second", Xs[1])
    (n1, d), (n2, other_d) = first.shape, second.shape
    if d != other_d:
        raise ValueError("X_first and X_second must have the same columns, in the same order.")
    check_rows(n1 + n2, d)
    labels, parts = [], []
    for which, X, y, units in zip(("First", "Second"), Xs, ys, groups, strict=True):
        with blaming(f"{which} data set"):
            part = independent(check_sample(X, y, None, nan_policy, units, screen))
        labels.append(hide(y, part.omitted_rows + part.duplicate_rows + part.outlying_rows))
        parts.append(part)
    group = np.arange(n1 + n2) >= n1
    # A row may still appear in both.
    sample = check_sample(
        join(first, second, axis=0), np.concatenate(labels), group, "omit", None, screen
    )
    left_out: dict[str, Any] = {
        kind: getattr(parts[0], kind) + tuple(n1 + row for row in getattr(parts[1], kind))
        for kind in ("omitted_rows", "duplicate_rows", "outlying_rows")
    }
    left_out["duplicate_rows"] += sample.duplicate_rows
    sample = dataclasses.replace(sample, screen=False, **left_out)
    group = group[sample.features.rows]
    if min(group.sum(), (~group).sum()) < MIN_ROWS:
        raise ValueError(
            f"Each data set needs at least {MIN_ROWS} complete rows of its own, but they have "
            f"{np.sum(~group):,} and {group.sum():,} ({len(sample.duplicate_rows):,} duplicates "
            "were left out)."
        )
    return sample, group


def _interaction_pvalue(sample: Sample, rotation: Rotation, second: Array, rng: Seed) -> float:
    """The models differ exactly when ±x, signed by data set, adds value to x."""
    features = factor(rotation, rotation.eigenvalues)
    signed = np.where(second, -1, 1)[:, None] * features
    if not can_project(len(second), rotation.rank):
        return conditional_test(rotation, signed, sample.y, sample.basis).pvalue
    base = np.hstack([sample.basis, factor(rotation, np.ones(rotation.rank))])
    if any(within_span(check_features("X", part), base) for part in (signed, sample.y[:, None])):
        return 1.0  # the signed features have nothing to add, or nothing is left to explain
    added = dataclasses.replace(sample.given(base), features=Features(signed, np.arange(len(base))))
    return fit(added, rng, standardize=False).pvalue
