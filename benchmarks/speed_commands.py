"""Time the commands as whole processes, from start-up to the printed answer.

The peer is GEMMA (Debian's package ``gemma``), given the same numbers in its own text format; it
is skipped if it is not installed. ``--large`` adds inputs of ten times the usual size, which take
a few minutes, 2 GB of disk and about 10 GB of memory.
"""

import argparse
import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import harness

COMMAND = [sys.executable, "-m", "learnability"]

#: A child starts with its parent's peak memory, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure(task: str, method: str, *steps: list[str], repeats: int = 3) -> dict[str, Any]:
    """The best total wall time of the steps, and the most memory that one of them held."""

    def once(step: list[str]) -> list[float]:
        output = subprocess.check_output([sys.executable, "-c", MEASURE, *step])
        return [float(number) for number in output.split()]

    seconds, megabytes = np.array([[once(step) for step in steps] for _ in range(repeats)]).T
    best = {"seconds": seconds.sum(axis=0).min(), "megabytes": round(megabytes.max())}
    return {"task": task, "method": method} | best


def table(n: int, d: int, *, peer: bool = False) -> Iterator[dict[str, Any]]:
    """An id, a target with R² = 1/2, and normal features to three decimals."""
    rng = np.random.default_rng(0)
    thousandths = np.array([rng.normal(0, 1000, d).round().astype(np.int16) for _ in range(n)])
    beta = rng.normal(size=d) / np.sqrt(d) / 1000
    y = (np.array([row @ beta for row in thousandths]) + rng.normal(size=n)).round(4)
    spelled = np.array([f"{k / 1000:.3f}" for k in range(-10_000, 10_001)], dtype=object)
    with open("table.csv", "w") as file:
        print("id,y", *(f"x{j}" for j in range(d)), sep=",", file=file)
        for i, row in enumerate(thousandths):
            print(f"s{i},{y[i]}", ",".join(spelled[row + 10_000]), sep=",", file=file)
    task, repeats = f"estimate, {n:,} x {d:,} CSV", 3 if n * d < 10**7 else 1
    ours = [*COMMAND, "estimate", "table.csv", "--target", "y"]
    yield measure(task, "learnability", ours, repeats=2 if peer else repeats)
    if peer and shutil.which("gemma"):
        np.savetxt("y.txt", y, fmt="%.4f")
        with open("x.txt", "w") as file:
            for j, column in enumerate(thousandths.T):
                print(f"x{j},A,T", ",".join(spelled[column + 10_000]), sep=",", file=file)
        kinship = ["gemma", "-g", "x.txt", "-p", "y.txt", "-gk", "1", "-notsnp", "-o", "k"]
        reml = ["gemma", "-p", "y.txt", "-k", "output/k.cXX.txt", "-vc", "2", "-o", "h"]
        yield measure(task, "GEMMA", kinship, reml, repeats=2)


def graphs(n: int, m: int = 10) -> dict[str, Any]:
    """Two folders of m edge lists, each with n vertices and about 10 n edges."""
    rng = np.random.default_rng(0)
    for group in "first", "second":
        Path(group).mkdir(exist_ok=True)
        for k in range(m):
            np.savetxt(f"{group}/{k}.txt", rng.integers(n, size=(10 * n, 2)), fmt="%d")
    task = f"compare-graphs, {2 * m} edge lists, {n:,} vertices"
    return measure(task, "learnability", [*COMMAND, "compare-graphs", "first", "second"], repeats=2)


def main(large: bool) -> Iterator[dict[str, Any]]:
    yield measure("--help", "learnability", [*COMMAND, "--help"])
    yield measure("import", "learnability", [sys.executable, "-c", "import learnability"])
    yield from table(200, 2000)
    yield from table(2000, 10_000, peer=True)
    yield graphs(300)
    if large:
        yield from table(200, 20_000)
        yield from table(2000, 2000)
        yield from table(2000, 100_000)
        yield graphs(3000)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    large = parser.parse_args().large
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rows = list(main(large))
    harness.record("speed_commands", rows)
