"""Error and coverage of `explained_variance`, beside REML and Kong and Valiant's Algorithm 2.

Run ``python -m benchmarks.accuracy``: about 8 core-minutes. Name sets of cases to remake their
rows alone. It downloads MNIST, the wine notes and the mice. Our estimator runs with its defaults.
Algorithm 2 is told the true means and spectrum bounds. Every estimate is clipped to [0, 1].
"""

import argparse
import zlib
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

import learnability as lb

from .accuracy_cases import Case, Problem, edges, spectra, varied
from .harness import RESULTS, record

DEGREES = (2, 3, 4, 5, 8)
SETS = {"spectra": spectra, "varied": varied, "edges": edges}


def rivals(problem: Problem, real: bool) -> dict[str, float]:
    X, y = problem.X, problem.y
    moments = lb.kong_valiant.moments(X, y, max(DEGREES)) / np.mean(y**2)
    estimates = {"reml": lb.baselines.reml(X, y)}
    if real:  # the simulated features all have about the same variance already
        varying = X[:, np.ptp(X, axis=0) > 0]
        estimates["reml_standardised"] = lb.baselines.reml(varying / varying.std(axis=0), y)
    for k in DEGREES:
        estimates[f"degree_{k}"] = lb.kong_valiant.polynomial(problem.bounds, k) @ moments[: k - 1]
    return estimates


def score(case: Case) -> dict[str, Any]:
    """Our bias, coverage and mean width, and every method's root mean squared error."""
    rng = np.random.default_rng(zlib.crc32(f"{case.name} {case.n}".encode()))
    estimates, intervals = [], []
    for _ in range(150 if case.n <= 400 else 100):
        problem = case.draw(case.n, rng)
        result = lb.explained_variance(problem.X, problem.y, rng=rng.spawn(1)[0])
        estimates.append({"learnability": result.estimate} | rivals(problem, case.real))
        intervals.append(result.confidence_interval)
    errors, (low, high) = pd.DataFrame(estimates).clip(0, 1) - problem.h, np.transpose(intervals)
    return {
        "set": case.set,
        "case": case.name,
        "real": case.real,
        "n": case.n,
        "d": problem.X.shape[1],
        "h": problem.h,
        "trials": len(errors),
        "bias": errors["learnability"].mean(),
        "coverage": np.mean((low <= problem.h) & (problem.h <= high)),
        "width": np.mean(high - low),
        **(errors**2).mean() ** 0.5,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    names, path = parser.parse_args().sets, RESULTS / "bench-accuracy.csv"
    table = pd.DataFrame(map(score, tqdm([case for name in names for case in SETS[name]()])))
    if path.exists():
        stored = lb.experiments.read_table(path)
        table = pd.concat([stored[~stored["set"].isin(names)], table])
    table = table.sort_values("set", key=lambda sets: sets.map(list(SETS).index), kind="stable")
    record("accuracy", table)
