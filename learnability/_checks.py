"""Checks on scalar options, shared by the public functions."""

from collections.abc import Collection, Hashable
from numbers import Integral, Real
from typing import Any


def check_integer(name: str, value: Any, *, at_least: int = 1) -> int:
    """Return ``value`` as an int, or say why it is not a whole number of ``at_least`` or more."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < at_least:
        raise ValueError(f"{name} must be a whole number of at least {at_least}, not {value!r}.")
    return int(value)


def check_between(name: str, value: Any, low: float, high: float, *, strict: bool = False) -> float:
    """Return ``value`` as a float in [low, high], or in (low, high) if ``strict``."""
    number = float(value) if isinstance(value, Real) else float("nan")
    if not (low < number < high if strict else low <= number <= high):
        between = "strictly between" if strict else "between"
        raise ValueError(f"{name} must be a number {between} {low:g} and {high:g}, not {value!r}.")
    return number


def check_choice(name: str, value: Any, choices: Collection[Any]) -> Any:
    """Return ``value`` if it is one of ``choices``."""
    if not isinstance(value, Hashable) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value
