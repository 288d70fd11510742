"""The default estimator on pilots of real data, beside what a user would do otherwise.

Run ``python -m benchmarks.real_pilots``: about 15 core-minutes. Name one half to remake its rows
alone. It needs the packages in ``benchmarks/requirements.txt``, and downloads the book's data sets.
Where the truth is known only to lie in a range, an error is the distance to that range.
"""

import argparse
import zlib
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from tqdm import tqdm

import learnability as lb
from learnability._types import Array

from .harness import record
from .real_tasks import HALVES, Task
from .real_truth import best_error, best_r2, leave_one_out_r2, ridge_r2

PILOTS = 100
MULTIPLES = (1, 3, 10)
#: A forecast is scored only if this many rows remain to test ridge on.
TEST_ROWS = 100


def power_law(X: Array, y: Array, sizes: Array, rng: np.random.Generator) -> Array:
    """Fit R² = a - b (N / n)^-c to ridge's leave-one-out scores on parts of the pilot."""
    n, shares, scores = len(y), np.array([0.25, 0.35, 0.5, 0.7, 1]), []
    for share in shares:
        parts = (rng.permutation(n)[: int(share * n)] for _ in range(round(2 / share - 1)))
        scores.append(
            np.mean([max(leave_one_out_r2(X[p], y[p]), 0) if np.ptp(y[p]) else 0 for p in parts])
        )

    def curve(abc: Array, share: Array) -> Array:
        return abc[0] - abc[1] * share ** -abc[2]

    start, bounds = [(scores[-1] + 1) / 2, 0.1, 0.5], ([0, 0, 0], [1, np.inf, 2])
    fitted = least_squares(lambda abc: curve(abc, shares) - scores, start, bounds=bounds).x
    return np.clip(curve(fitted, sizes / n), 0, 1)


def judge(name: str, answers: Any, low: float, high: float) -> dict[str, float]:
    """Score estimates, or triples of an estimate and its limits, against the truth's range."""
    estimates, *limits = np.reshape(answers, (len(answers), -1)).T
    errors = estimates - np.clip(estimates, low, high)
    scores = {
        "bias": errors.mean(),
        "mae": np.abs(errors).mean(),
        "rmse": np.mean(errors**2) ** 0.5,
    }
    if limits:
        scores["coverage"] = np.mean((limits[0] <= high) & (low <= limits[1]))
        scores["width"] = np.mean(limits[1] - limits[0])
    return {f"{name}_{measure}": value for measure, value in scores.items()}


def score(task: Task) -> dict[str, Any]:
    seeds = np.random.default_rng(zlib.crc32(f"{task.name} {task.kind}".encode()))
    for_pilots, for_truth, rng = seeds.spawn(3)
    X, labels = task.population()
    y, sizes = labels.astype(float), task.n * np.array(MULTIPLES)
    curves, remls, laws, errors = [], [], [], []
    for _ in range(PILOTS):
        rows = for_pilots.choice(len(y), task.n, replace=False)
        varying = X[rows][:, np.ptp(X[rows], axis=0) > 0]
        curves.append(lb.forecast(X[rows], y[rows], sizes, rng=0))
        remls.append(lb.baselines.reml(varying / varying.std(axis=0), y[rows]))
        laws.append(power_law(varying, y[rows], sizes, rng))
        if labels.dtype == bool:
            errors.append(lb.classification_error(X[rows], labels[rows], rng=0))

    h = best_r2(X, y)
    row: dict[str, Any] = {"task": task.name, "kind": task.kind, "n": task.n, "d": X.shape[1]}
    row |= {"pilots": PILOTS, "h_low": h[0], "h_high": h[1]}
    row |= judge("h", [(c.ceiling.estimate, *c.ceiling.confidence_interval) for c in curves], *h)
    row |= judge("reml", remls, *h)
    for i, (multiple, size) in enumerate(zip(MULTIPLES, sizes, strict=True)):
        if size <= len(y) - TEST_ROWS:
            ours = [(c.estimate[i], c.low[i], c.high[i]) for c in curves]
            reached, standardised = (ridge_r2(X, y, size, s, for_truth) for s in (False, True))
            row[f"reached_{multiple}"] = reached
            row |= judge(f"forecast_{multiple}", ours, reached, reached)
            row |= judge(f"power_law_{multiple}", np.array(laws)[:, i], reached, reached)
            row |= judge(f"standardised_{multiple}", ours, standardised, standardised)
    if errors:
        row["error_low"], row["error_high"] = best = best_error(X, labels)
        row |= judge("error", [(e.estimate, *e.confidence_interval) for e in errors], *best)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--halves", nargs="+", choices=HALVES, default=list(HALVES))
    for half in parser.parse_args().halves:
        record(f"real_{half}", pd.DataFrame([score(task) for task in tqdm(HALVES[half])]))
