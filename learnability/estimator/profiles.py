"""The prior: where in the spectrum the signal may lie.

Rank the directions from the strongest to the weakest, and lay their variances end to end along
[0, 1]. A profile spreads most of the signal evenly over a *window* of that line, and the *hidden*
rest equally over all the directions, however little variance they have.
"""

import numpy as np

from .._types import Array
from .spectrum import Spectrum

EDGES = np.linspace(0, 1, 9)
HIDDEN_SHARES = (0, 0.15, 0.35, 0.6)
#: The window's start and end and the hidden share. A window from 0 to 1 alone is REML's profile.
START, END, HIDDEN = np.array(
    [(0, 1, 1)]
    + [(0, end, hidden) for end in EDGES[1:] for hidden in HIDDEN_SHARES]
    + [(start, end, 0) for start in EDGES[1:] for end in EDGES if end > start]
).T
#: Outside its window a profile keeps this much, so that no direction is quite ruled out.
LEAK = 0.01
#: Likewise, no hidden share is less likely than this, relative to none.
RARE = 1e-4


def _prior(wide: float, hidden: float, elsewhere: float) -> Array:
    """Weights that grow as width^wide and as exp(hidden × the hidden share).

    The windows that do not start at the strongest direction have ``elsewhere`` between them.
    """
    weights, top = (END - START) ** wide * np.maximum(np.exp(hidden * HIDDEN), RARE), START == 0
    return weights * np.where(
        top, (1 - elsewhere) / weights[top].sum(), elsewhere / weights[~top].sum()
    )


#: The first prior gives the estimate. It was chosen on the benchmarks' development tasks. The
#: interval must satisfy two sceptics: a doubtful one, who expects no hidden signal, and a
#: hopeful one, who expects much.
PRIORS = np.array([_prior(2, -6, 0.05), _prior(1, -30, 0.1), _prior(1, -1.5, 0.15)])


def profiles(spectrum: Spectrum) -> Array:
    """A row for each profile f: the mean squared coefficient at each level, with Σ p f = 1."""
    s, p = spectrum.levels, spectrum.shares
    ends = np.cumsum(p[::-1])[::-1]
    # A window's edge may fall inside a level, which then counts in part.
    inside = np.minimum(ends, END[:, None]) - np.maximum(ends - p, START[:, None])
    window = (LEAK + np.maximum(inside, 0) / p / (END - START)[:, None]) / (1 + LEAK)
    return (1 - HIDDEN[:, None]) * window + HIDDEN[:, None] / s / np.sum(p / s)
