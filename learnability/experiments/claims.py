"""A line of the scorecard, and the means to judge one by the rows of a stored table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

#: The level of every test.
ALPHA = 0.05


@dataclass(frozen=True)
class Claim:
    """One line of the scorecard. All text is plain: no Markdown and no LaTeX.

    Attributes
    ----------
    source
        The work and the place in it, such as "Kong & Valiant, Figure 2".
    claim
        What the source says, in our words.
    published
        The value that it gives, if any.
    ours
        What we measure, with its standard error.
    holds
        The outcome of the rule in ``reason``, or ``None`` if we could not check.
    reason
        The rule that decides, and why the outcome is what it is.
    """

    source: str
    claim: str
    published: str
    ours: str
    holds: bool | None
    reason: str

    def __post_init__(self) -> None:
        if self.holds is not None:  # A rule may give NumPy's bool.
            object.__setattr__(self, "holds", bool(self.holds))

    @property
    def verdict(self) -> str:
        """One of "reproduced", "differs" and "could not be checked"."""
        if self.holds is None:
            return "could not be checked"
        return "reproduced" if self.holds else "differs"


Claims: TypeAlias = Iterator[Claim]


def select(table: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    """The rows with these labels. A list allows any of its values."""
    allowed = {name: np.atleast_1d(values) for name, values in labels.items()}
    return table[table[list(labels)].isin(allowed).all(axis="columns")]


def find(table: pd.DataFrame, method: str, **labels: Any) -> pd.Series:
    """The one row with this method and these labels."""
    (index,) = select(table, method=method, **labels).index
    return table.loc[index]


def shown(row: pd.Series) -> str:
    """The mean with its standard error."""
    return f"{row['mean']:.3f} ± {row.se:.3f}"


def spread(row: pd.Series) -> str:
    """The same, and the standard deviation of single trials."""
    return f"{shown(row)} (sd {row.sd:.3f})"


def rmse(rows: Any, truth: Any) -> Any:
    """The root mean squared error of a single trial."""
    return np.hypot(rows["mean"] - truth, rows.sd)


def biased(rows: Any, truth: Any, uncertainty: float = 0) -> Any:
    """Whether the mean is over four standard errors from a truth with its own ``uncertainty``."""
    return abs(rows["mean"] - truth) > 4 * np.hypot(rows.se, uncertainty)


class Rate(NamedTuple):
    """A share of independent runs."""

    mean: float
    trials: int

    @property
    def se(self) -> float:
        # One imaginary run on each side keeps the error of a share of 0 or 1 from being 0.
        share = (self.mean * self.trials + 1) / (self.trials + 2)
        return math.sqrt(share * (1 - share) / self.trials)

    def below(self, other: "Rate") -> bool:
        """Whether this is smaller by more than three standard errors of the difference."""
        return other.mean - self.mean > 3 * math.hypot(self.se, other.se)

    def matches(self, low: float, high: float) -> bool:
        """Whether this is within three standard errors of a range from the paper's 1,000 runs."""
        return not (self.below(Rate(low, 1000)) or Rate(high, 1000).below(self))

    @property
    def excess(self) -> float:
        """By how many standard errors this exceeds ``ALPHA``, were that the true rate."""
        return (self.mean - ALPHA) / math.sqrt(ALPHA * (1 - ALPHA) / self.trials)

    def __str__(self) -> str:
        return f"{self.mean:.3f} ± {self.se:.3f}"


def rate(table: pd.DataFrame, **labels: Any) -> Rate:
    """The rejection rate over all the runs in the rows with these labels."""
    rows = select(table, **labels)
    return Rate(float(np.average(rows["mean"], weights=rows["trials"])), int(rows["trials"].sum()))
