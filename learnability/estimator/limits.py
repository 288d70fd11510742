"""How large a data set may be, and how large it must be."""

import functools

import numpy as np

#: The most that the smaller of n and d may be. Memory is about four square matrices of that side.
MAX_SIDE = 15_000

#: The fewest samples that must remain once the intercept and covariates have taken one each.
MIN_SAMPLES = 4


def check_size(n: int, d: int) -> None:
    """Refuse ``n`` samples of ``d`` features if both are above `MAX_SIDE`."""
    if min(n, d) > MAX_SIDE:
        raise ValueError(
            f"{n:,} samples of {d:,} features are past the size limit: one of the two must be at "
            f"most {MAX_SIDE:,}. Take a random subset of the rows."
        )


def planned_error(n: float, d: float, h: float | None = None) -> float:
    """The standard error to expect from ``n`` samples of ``d`` uncorrelated Gaussian features.

    It is the inverse Fisher information under the Marchenko-Pastur law, for a fixed coefficient
    vector. Its square tends to ``2 d / n**2`` when n is far below d, and to ``4 h (1 - h)**2 / n``
    when n is far above d. Without ``h``, it is the largest error over all h.
    """
    share = np.clip(np.linspace(0, 1, 101) if h is None else h, 1e-4, 0.99)
    gamma, t = n / d, share / (1 - share)
    # m, the mean of 1 / (1 + t * eigenvalue), solves gamma t m^2 + b m = 1.
    b = 1 + t - gamma * t
    m = 2 / (b + np.hypot(b, 2 * np.sqrt(gamma * t)))
    q = gamma * (t * m / (1 + gamma * t * m)) ** 2
    random_coefficients = (1 - q) / (n * m**2 * q)
    # A fixed β has no spread of its own (1 / d), but the sample's covariance has (1 / n).
    variance = 2 * (share * (1 - share)) ** 2 * (random_coefficients - 1 / d + 1 / n)
    return float(np.sqrt(np.max(variance)))


@functools.lru_cache
def samples_for_margin(
    d: float, margin: float, *, h: float | None = None, confidence_level: float = 0.95
) -> int:
    """The fewest samples at which `planned_error` gives an interval of ± ``margin``."""
    from scipy.special import ndtri

    error = margin / ndtri((1 + confidence_level) / 2)
    low, high = MIN_SAMPLES, MIN_SAMPLES + 1
    while planned_error(high - 1, d, h) > error:  # one sample goes to the intercept
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if planned_error(middle - 1, d, h) > error else (low, middle)
    return high
