"""Time and memory of `explained_variance`, interval and test included, beside glimix-core's REML.

glimix-core 3.1 goes in an environment of its own: pass that environment's interpreter as
``--glimix PYTHON``, or the peer is left out. It returns an estimate alone. One task writes 2 GB to
the temporary folder, and one needs Dask. Memory is the peak that ``tracemalloc`` sees.
"""

import argparse
import subprocess
import tempfile
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import learnability as lb
from learnability._types import Array

from . import harness

PEER = """
import sys, timeit, tracemalloc
import numpy as np
from glimix_core.lmm import LMM
from numpy_sugar.linalg import economic_qs

X, y = np.load(sys.argv[1]), np.load(sys.argv[2])

def run():
    Z = X - X.mean(axis=0)
    K = Z @ Z.T
    K /= K.diagonal().mean()
    model = LMM(y, np.ones((len(y), 1)), economic_qs(K), restricted=True)
    model.fit(verbose=False)
    return model.v0 / (model.v0 + model.v1)

tracemalloc.start()
estimate, peak = run(), tracemalloc.get_traced_memory()[1]
tracemalloc.stop()
print(min(timeit.repeat(run, number=1, repeat=int(sys.argv[3]))), peak / 1e6, estimate)
"""


def repeats(n: int) -> int:
    return 30 if n < 1000 else 3


def ours(task: str, X: Any, y: Array, repeats: int) -> dict[str, Any]:
    tracemalloc.start()
    estimate = lb.explained_variance(X, y, rng=0).estimate
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    seconds = harness.seconds(lambda: lb.explained_variance(X, y, rng=0), repeats=repeats)
    return row(task, "learnability", seconds, peak / 1e6, estimate)


def glimix(task: str, X: Array, y: Array, python: str, folder: Path) -> dict[str, Any]:
    np.save(folder / "X.npy", X)
    np.save(folder / "y.npy", y)
    command = [
        python,
        "-c",
        PEER,
        str(folder / "X.npy"),
        str(folder / "y.npy"),
        str(repeats(len(y))),
    ]
    return row(task, "glimix-core", *map(float, subprocess.check_output(command).split()))


def row(*values: Any) -> dict[str, Any]:
    return dict(zip(("task", "method", "seconds", "megabytes", "estimate"), values, strict=True))


def on_disk(folder: Path, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    import dask.array

    n, d = 1000, 500_000
    X = np.lib.format.open_memmap(folder / "large.npy", "w+", np.float32, (n, d))
    for start in range(0, n, 50):
        X[start : start + 50] = rng.integers(3, size=(50, d), dtype=np.int8)
    y = rng.normal(size=n)
    yield ours(f"Memory map of 2 GB, n = {n:,}, d = {d:,}", X, y, 1)
    lazy = dask.array.from_array(X, chunks=(n, 5000), name=False)
    yield ours(f"Dask array of 2 GB, n = {n:,}, d = {d:,}", lazy, y, 1)


def rows(python: str | None, folder: Path) -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng(0)
    for n, d in [(200, 2000), (2000, 10_000), (60_000, 784)]:
        X, y = lb.simulate.regression_model(d, 0.5, rotate=False, rng=rng).sample(n, rng)
        task = f"Explained variance, n = {n:,}, d = {d:,}"
        yield ours(task, X, y, repeats(n) if n < d else 1)
        if python and n < d:
            yield glimix(task, X, y, python, folder)
    yield from on_disk(folder, rng)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--glimix", metavar="PYTHON")
    peer = parser.parse_args().glimix
    with tempfile.TemporaryDirectory() as folder:
        harness.record("speed_estimator", list(rows(peer, Path(folder))))
