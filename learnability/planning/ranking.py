"""Rank feature sets from one pilot."""

import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import check_indexes
from .._checks import check_between
from .._result import Result
from .._types import Seed
from ..estimator import ExplainedVariance, explained_variance
from ..estimator.inputs import check_sample
from ..estimator.results import rows_left_out
from .parts import blaming, hide

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class FeatureRanking(Result):
    """Feature sets in order of their estimated R², and how far that order can be trusted.

    Attributes
    ----------
    order : tuple
        The names, highest estimate first.
    estimates : dict
        Each name's ``ExplainedVariance``.
    rank_intervals : dict
        Each name's best and worst plausible rank, counted from 1. They hold all at once, at
        ``confidence_level``.
    best : object
        The set that beats all the others, or None if the data cannot tell.
    """

    order: tuple[Any, ...]
    estimates: dict[Any, ExplainedVariance]
    rank_intervals: dict[Any, tuple[int, int]]
    best: Any
    confidence_level: float

    def summary(self) -> str:
        """The result in a few lines of plain language."""
        leaders = [name for name in self.order if self.rank_intervals[name][0] == 1]
        if len(leaders) == 1:
            lines = [f"The best feature set is {leaders[0]}."]
        else:
            lines = [f"The data cannot tell which is best: {' or '.join(map(str, leaders))}."]
        lines.append(f"Best linear R² and rank, with {100 * self.confidence_level:g}% intervals:")
        width = max(len(str(name)) for name in self.order)
        for name, fit in self.estimates.items():
            (low, high), (first, last) = fit.confidence_interval, self.rank_intervals[name]
            rank = f"rank {first}" + f" to {last}" * (last > first)
            warning = "" if fit.conclusive else "; too few samples"
            numbers = f"{fit.estimate:.2f}  ({low:.2f} to {high:.2f})"
            lines.append(f"  {name!s:<{width}}  {numbers}  {rank}{warning}")
        fit = min(self.estimates.values(), key=lambda fit: fit.n_groups)
        grouped = f" in {fit.n_groups:,} groups" * (fit.n_groups < fit.n_samples)
        lines.append(f"From {fit.n_samples:,} samples{grouped}.")
        lines += rows_left_out(fit.omitted_rows, fit.duplicate_rows, fit.outlying_rows)
        return "\n".join(lines)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each set's estimate and interval, and return the axes."""
        from ..plots.results import plot_ranking

        return plot_ranking(self, ax)


def rank_features(
    feature_sets: Mapping[Any, Any],
    y: Any,
    *,
    covariates: Any = None,
    groups: Any = None,
    standardize: bool = True,
    screen_rows: bool = True,
    nan_policy: str = "raise",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> FeatureRanking:
    """Rank feature sets by the R² that each would reach alone, with unlimited data.

    This is the use proposed by Kong and Valiant (2018, Section 1.1). One set is ranked above
    another only if their difference is clear after Bonferroni's correction for all the pairs.
    The errors of the estimates are taken as independent, which is cautious for sets that overlap:
    to compare a set with a larger one that contains it, use `added_value`.

    Parameters
    ----------
    feature_sets : mapping
        Two or more names, each with a matrix that ``explained_variance`` accepts. All describe
        the same samples, in the same order.
    y, covariates, groups, standardize, screen_rows, confidence_level, rng
        As for ``explained_variance``.
    nan_policy : {"raise", "omit"}
        With "omit", a row that is incomplete in any set is left out of all.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> genes, diet = rng.normal(size=(2, 400, 300))
    >>> y = genes.sum(axis=1) / np.sqrt(200) + rng.normal(size=400)
    >>> rank_features({"diet": diet, "genes": genes}, y, rng=rng).best
    'genes'
    """
    if not isinstance(feature_sets, Mapping) or len(feature_sets) < 2:
        raise ValueError("feature_sets must map two or more names to their feature matrices.")
    level = check_between("confidence_level", confidence_level, 0, 1, strict=True)
    check_indexes(**{f"feature_sets[{name!r}]": X for name, X in feature_sets.items()}, y=y)
    omitted: list[int] = []
    for name, X in feature_sets.items():  # every set is checked before any is fitted
        with blaming(f"Feature set {name!r}"):
            omitted += check_sample(X, y, covariates, nan_policy, groups, screen_rows).omitted_rows
    if nan_policy == "omit":
        y = hide(y, omitted)

    fits = {}
    options: dict[str, Any] = {
        "groups": groups,
        "standardize": standardize,
        "screen_rows": screen_rows,
        "confidence_level": level,
    }
    for name, X in feature_sets.items():
        with blaming(f"Feature set {name!r}"):
            fits[name] = explained_variance(
                X, y, covariates=covariates, nan_policy=nan_policy, rng=rng, **options
            )
    fits = dict(sorted(fits.items(), key=lambda item: -item[1].estimate))
    ranks = dict(zip(fits, _rank_intervals(list(fits.values()), level), strict=True))
    leaders = [name for name, (first, _) in ranks.items() if first == 1]
    return FeatureRanking(
        order=tuple(fits),
        estimates=fits,
        rank_intervals=ranks,
        best=leaders[0] if len(leaders) == 1 else None,
        confidence_level=level,
    )


def _rank_intervals(fits: list[ExplainedVariance], level: float) -> list[tuple[int, int]]:
    """A set's rank is below those that clearly beat it, and above those that it clearly beats."""
    k = len(fits)
    draws = [fit.quantile((np.arange(20_000) + 0.5) / 20_000) for fit in fits]
    # doubt[a, b] is the probability that set a is no better than set b.
    doubt = np.array([[1 - np.searchsorted(b, a).mean() / len(b) for b in draws] for a in draws])
    beats = doubt < min((1 - level) / (k * (k - 1)), 0.49)
    return [(1 + int(beats[:, i].sum()), k - int(beats[i].sum())) for i in range(k)]
