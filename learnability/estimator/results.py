"""What the estimator returns, and how it reads."""

import dataclasses
from collections.abc import Sized
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from .._result import Result
from .._types import Array
from .quantiles import SCORES, Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The margin in R² that ``samples_needed`` aims for.
MARGIN = 0.1

TOO_FEW = "Too few samples: the data cannot answer this."


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class _Pilot(Result):
    confidence_level: float
    conclusive: bool
    open_ceiling: bool
    cross_validation: float
    samples_needed: int
    n_samples: int
    n_groups: int
    n_features: int
    n_covariates: int
    omitted_rows: tuple[int, ...]
    duplicate_rows: tuple[int, ...]
    outlying_rows: tuple[int, ...]
    repeated_rows: tuple[int, ...]
    strong_columns: tuple[int, ...]
    constant_columns: tuple[int, ...]

    def _achieved(self) -> str:
        score = f"{self.cross_validation:.2f}"
        return f"Cross-validated on these samples, ridge regression has R² {score}."

    def _notes(self) -> list[str]:
        """The lines that every summary ends with."""
        lines = [self._achieved()]
        if self.open_ceiling:
            lines.append("The ceiling is open: signal may hide in directions too weak to see yet.")
        if self.strong_columns:
            lines.append(f"{_count(len(self.strong_columns), 'feature')} stood out from the rest.")
        data = f"From {_count(self.n_samples, 'sample')} of {_count(self.n_features, 'feature')}"
        if self.n_covariates:
            data += f", after removing {_count(self.n_covariates, 'covariate')}"
        lines.append(data + ".")
        grouped = self.n_groups < self.n_samples
        if self.repeated_rows:
            lines.append(f"Grouped {len(self.repeated_rows):,} rows whose features nearly repeat.")
        if grouped:
            lines.append(f"The samples form {self.n_groups:,} groups; the answer is for a new one.")
        if not self.conclusive:
            needed = (
                f"{float(f'{self.samples_needed:.2g}'):,.0f} {'groups' if grouped else 'samples'}"
            )
            lines.append(f"About {needed} would give the best R² to ±{MARGIN:g}.")
        lines += rows_left_out(self.omitted_rows, self.duplicate_rows, self.outlying_rows)
        if self.constant_columns:
            why = ", or fixed by the covariates" if self.n_covariates else ""
            lines.append(f"Left out {_count(len(self.constant_columns), 'constant column')}{why}.")
        return lines


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Estimate(_Pilot):
    """A number with its uncertainty, and an account of the data behind it.

    Attributes
    ----------
    estimate
        The mean of the plausible values.
    confidence_interval : tuple
        The pair ``(low, high)`` at ``confidence_level``.
    standard_error
        The standard deviation of the plausible values.
    pvalue
        For the hypothesis that the features explain nothing.
    conclusive
        False when the data cannot answer: the 95% interval for R² is wider than 0.5.
    open_ceiling
        True when allowing for signal in weak directions raises R²'s upper limit by over 0.05.
    cross_validation
        What the pilot already reaches on rows or groups that were left out: the R² of tuned ridge
        regression or, for classes, the error of tuned logistic regression.
    samples_needed
        About how many independent samples would give R² to ±0.1.
    n_samples
        The rows that were used.
    n_groups
        The groups that they form. Without groups or repeats, each row is one.
    n_features
        The columns that were used.
    n_covariates
        The rank of the covariates, beyond the intercept.
    omitted_rows
        The rows left out for missing values, as positions in the input counted from 0.
    duplicate_rows
        Likewise, the rows left out as copies of earlier ones.
    outlying_rows
        Likewise, the rows left out because their features or labels dwarf those of the rest.
    repeated_rows
        Likewise, the rows that were put in groups because their features nearly repeat.
    strong_columns
        Likewise, the columns whose effects could be seen one by one, strongest first.
    constant_columns
        Likewise, the columns left out because they do not vary.
    """

    estimate: float
    confidence_interval: Interval
    standard_error: float
    pvalue: float
    _quantiles: Array

    def quantile(self, probability: ArrayLike) -> Any:
        """The value that the truth lies below with this probability, or with each of these."""
        probability = np.asarray(probability, dtype=float)
        if not np.all((probability >= 0) & (probability <= 1)):
            raise ValueError("probability must lie between 0 and 1.")
        return np.interp(ndtri(probability), SCORES, self._quantiles)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the interval at every confidence level, and return the axes."""
        from ..plots.results import plot_estimate

        return plot_estimate(self, ax)

    @property
    def _significant(self) -> bool:
        return self.pvalue <= 1 - self.confidence_level

    def _test(self) -> str:
        evidence = "Evidence" if self._significant else "No clear evidence"
        return f"{evidence} that the features carry signal ({format_pvalue(self.pvalue)})."

    def _summary(self, what: str, form: str, limit: str, *more: str) -> str:
        """With no evidence of signal, we lead with that, and give a limit for the estimate."""
        low, high = self.confidence_interval
        level, span = f"{100 * self.confidence_level:g}% interval", f"{low:{form}} to {high:{form}}"
        if self.conclusive:
            answer = f"{self.estimate:{form}}" if self._significant else limit
            lines = [f"{what}: {answer} ({level} {span})."]
        else:
            guess = f"; estimate {self.estimate:{form}}" * self._significant
            lines = [TOO_FEW, f"{what}: anywhere from {span} ({level}{guess})."]
        lines = (
            [*lines, *more, self._test()] if self._significant else [self._test(), *lines, *more]
        )
        return "\n".join(lines + self._notes())


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ExplainedVariance(Estimate):
    """The best linear predictor's R². The attributes are those of `Estimate`."""

    def summary(self) -> str:
        """The result in a few lines of plain language."""
        low, high = self.confidence_interval
        form = ".2f" if high - low > 0.05 else ".3f"
        return self._summary("Best linear R²", form, f"at most {high:{form}}")


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ClassificationError(Estimate):
    """The best linear classifier's error rate. It has the attributes of `Estimate`, and these.

    Attributes
    ----------
    baseline_error : float
        The error of always answering with the commoner class.
    classes : tuple
        The two labels, in sorted order.
    explained_variance : float
        The best linear R² for the labels coded as numbers.
    """

    baseline_error: float
    classes: tuple[Any, ...]
    explained_variance: float

    def summary(self) -> str:
        """The result in a few lines of plain language."""
        baseline = f"Always answering with the commoner class has error {self.baseline_error:.1%}."
        limit = f"at least {self.confidence_interval.low:.1%}"
        if self.n_covariates:  # which may predict well, whatever the features do
            limit = f"{self.estimate:.1%}"
        return self._summary("Best linear classifier's error", ".1%", limit, baseline)

    def _achieved(self) -> str:
        error = f"{self.cross_validation:.1%}"
        return f"Cross-validated on these samples, logistic regression has error {error}."


@dataclasses.dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Forecast(_Pilot):
    """A learning curve. It accounts for its data with the same attributes as `Estimate`.

    The array ``estimate`` has the test R² of tuned ridge regression at each of ``sample_sizes``,
    and ``low`` and ``high`` have its intervals. ``ceiling`` is the `ExplainedVariance` that
    unlimited data would reach.
    """

    sample_sizes: Array
    estimate: Array
    low: Array
    high: Array
    ceiling: ExplainedVariance

    def summary(self) -> str:
        """The result in a few lines of plain language."""
        lines = [] if self.ceiling._significant else [self.ceiling._test()]
        lines += [] if self.conclusive else [TOO_FEW]
        lines.append(f"Test R² of tuned ridge, with {100 * self.confidence_level:g}% intervals:")
        rows = list(zip(self.sample_sizes, self.estimate, self.low, self.high, strict=True))
        rows = [(f"{size:,} samples", *numbers) for size, *numbers in rows]
        rows.append(("no limit", self.ceiling.estimate, *self.ceiling.confidence_interval))
        width = max(len(row[0]) for row in rows)
        lines += [f"  {size:>{width}}  {r2:.2f}  ({a:.2f} to {b:.2f})" for size, r2, a, b in rows]
        return "\n".join(lines + self._notes())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the learning curve with its band and its ceiling, and return the axes."""
        from ..plots.results import plot_forecast

        return plot_forecast(self, ax)


def format_pvalue(pvalue: float) -> str:
    return "p < 0.001" if pvalue < 0.001 else f"p = {pvalue:.2g}"


def rows_left_out(omitted: Sized, duplicate: Sized, outlying: Sized) -> list[str]:
    """A line of summary for each kind of row that was not used."""
    kinds = [
        (omitted, "row", " with missing values"),
        (duplicate, "duplicate row", ""),
        (outlying, "outlying row", " with values far from all the rest"),
    ]
    return [f"Left out {_count(len(rows), noun)}{why}." for rows, noun, why in kinds if len(rows)]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
