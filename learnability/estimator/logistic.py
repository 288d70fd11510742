"""The error that logistic regression already achieves on the pilot.

Ridge would be quicker, but a few extreme rows can ruin its boundary between the classes.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from .._types import Array
from .screening import Pilot

FOLDS = 10
#: Relative to the mean eigenvalue of the Gram matrix, and to the variance of the labels.
PENALTIES = np.array([3, 0.3, 0.01, 1e-4])
#: More rows than this would hardly sharpen the score.
MOST_ROWS = 20_000
ITERATIONS = 60


def cross_validated_error(pilot: Pilot) -> float:
    """The share of mistakes on held-out rows, at the best penalty. A group stays in one fold."""
    sample, _, rotation, ridge = pilot
    n = len(sample.labels)
    used = np.random.default_rng(0).permutation(n) < MOST_ROWS
    U = np.vstack([piece[used[rows]] for rows, piece in rotation.pieces()])
    X, y = np.hstack([sample.basis[used], U], dtype=np.float32), sample.labels[used, None]

    # Folds follow ridge's errors, so that they are alike, and do not depend on the rows' order.
    groups = np.arange(n) if sample.groups is None else sample.groups
    ranks = np.bincount(groups, ridge.errors).round(9).argsort(kind="stable").argsort()
    held_out = np.tile(ranks[groups[used], None] % FOLDS == np.arange(FOLDS), len(PENALTIES))
    # Ridge's penalty, in the coordinates of U. The intercept and covariates go free.
    penalty = np.outer(1 / rotation.eigenvalues, np.repeat(PENALTIES, FOLDS))
    penalty = np.pad(penalty, [(sample.basis.shape[1], 0), (0, 0)]) * y.var()
    wrong = ((X @ _fit_all(X, y, ~held_out, penalty) > 0) != y) & held_out
    return float(wrong.sum(axis=0).reshape(-1, FOLDS).sum(axis=1).min() / len(y))


def _fit_all(X: Array, y: Array, training: Array, penalty: Array) -> Array:
    """A column of coefficients for each column of training rows and penalties, found together."""
    unit = (y.var() * np.mean(np.sum(X**2, axis=0)) + penalty) ** -0.5  # evens out the curvature

    def loss(scaled: Array) -> tuple[float, Array]:
        w = scaled.reshape(unit.shape) * unit
        scores = X @ w.astype(X.dtype)
        value = (
            np.sum(training * (np.logaddexp(0, scores) - y * scores)) + np.sum(penalty * w**2) / 2
        )
        gradient = X.T @ (training * (expit(scores) - y)).astype(X.dtype) + penalty * w
        return value, (gradient * unit).ravel()

    options = {"maxiter": ITERATIONS, "maxcor": 5}
    found = minimize(loss, np.zeros(unit.size), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(unit.shape) * unit
