"""Timing and recording, shared by the benchmarks."""

import os
import platform
import sys
import time
import timeit
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_info

from learnability.experiments.tables import versions, write_table

RESULTS = Path(__file__).parents[1] / "book" / "results"
STARTED = time.perf_counter()


def seconds(function: Callable[[], object], *, repeats: int = 3) -> float:
    """The best wall time of a few calls: the one least disturbed by other programs."""
    return min(timeit.repeat(function, number=1, repeat=repeats))


def record(name: str, rows: pd.DataFrame | Iterable[dict[str, Any]], **about: object) -> None:
    """Print the rows and store them as ``bench-NAME.csv``, with the machine that made them."""
    table = pd.DataFrame(rows)
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    table.attrs = about | {
        "command": f"python -m benchmarks.{Path(sys.argv[0]).stem}",
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "blas": f"{blas['internal_api']} {blas.get('architecture', '')}",
        "blas_threads": blas["num_threads"],
        "versions": versions(),
        "seconds": round(time.perf_counter() - STARTED),
    }
    write_table(table, RESULTS / f"bench-{name.replace('_', '-')}.csv")
    print(table.to_string(index=False))
