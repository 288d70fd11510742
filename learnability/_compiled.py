"""Compile an inner loop with numba."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """``numba.njit``, with the machine code kept on disk if there is anywhere to keep it."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # no folder is writable, as on many clusters
            return numba.njit(**options)(function)

    return decorate
