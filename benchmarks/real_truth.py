"""What a task's whole population says: the answers that a pilot is asked to foresee."""

import numpy as np
from scipy.special import expit

from learnability._types import Array

#: Ridge's penalties, relative to the mean eigenvalue of the training rows' Gram matrix.
PENALTIES = np.geomspace(1e-7, 1e3, 41)


def column_scales(X: Array, standardised: bool = False) -> Array:
    """Each column's standard deviation, or the estimator's scale sqrt(m4 / m2)."""
    squares = (X - X.mean(axis=0)) ** 2
    m2, m4 = squares.mean(axis=0), (squares**2).mean(axis=0)
    scales = np.sqrt(m2 if standardised else m4 / np.maximum(m2, 1e-300))
    return np.where(np.ptp(X, axis=0) > 0, scales, np.inf)


def components(X: Array) -> tuple[Array, Array, Array]:
    """The eigenvalues of XᵀX above rounding error, and X's left and right singular vectors."""
    tall = len(X) > X.shape[1]
    values, vectors = np.linalg.eigh(X.T @ X if tall else X @ X.T)
    values, vectors = values[values > 1e-12 * values[-1]], vectors[:, values > 1e-12 * values[-1]]
    other = (X if tall else X.T) @ vectors / np.sqrt(values)
    return (values, other, vectors) if tall else (values, vectors, other)


def leave_one_out_r2(X: Array, y: Array) -> float:
    """Ridge's leave-one-out R² at its best penalty."""
    values, U, _ = components((X - X.mean(axis=0)) / column_scales(X))
    kept = values[:, None] / (values[:, None] + PENALTIES * values.sum() / len(y))
    y = y - y.mean()
    errors = (y[:, None] - U @ (kept * (y @ U)[:, None])) / (1 - 1 / len(y) - U**2 @ kept)
    return float(1 - np.min(np.mean(errors**2, axis=0)) / y.var(ddof=1))


def best_r2(X: Array, y: Array) -> tuple[float, float]:
    """The best linear R² lies between ridge's leave-one-out score and the adjusted R²."""
    _, U, _ = components((X - X.mean(axis=0)) / column_scales(X, standardised=True))
    n, rank = U.shape
    adjusted = 1 - (1 - np.sum((y @ U) ** 2) / n / y.var()) * (n - 1) / (n - 1 - rank)
    low, high = sorted([leave_one_out_r2(X, y), float(adjusted)])
    return low, high


def ridge_r2(X: Array, y: Array, size: int, standardised: bool, rng: np.random.Generator) -> float:
    """Ridge's R² on held-out rows at its best penalty: the mean over training sets of this size."""
    scores = []
    for _ in range(20 if size <= 1000 else 6):
        train, test = np.split(rng.permutation(len(y))[: size + 6000], [size])
        centre, scales = X[train].mean(axis=0), column_scales(X[train], standardised)
        values, U, V = components((X[train] - centre) / scales)
        gains = np.sqrt(values) / (values + PENALTIES[:, None] * values.sum() / size)
        predictions = (X[test] - centre) / scales @ (V @ (gains * (y[train] @ U)).T)
        errors = np.mean((predictions + y[train].mean() - y[test, None]) ** 2, axis=0)
        scores.append(1 - errors.min() / y[test].var())
    return max(0.0, float(np.mean(scores)))


def best_error(X: Array, y: Array) -> tuple[float, float]:
    """The best linear classifier's error lies between logistic regression's on the rows that
    trained it and on others. We take the penalty with the lowest five-fold error."""
    values, U, _ = components((X - X.mean(axis=0)) / column_scales(X))
    X = np.column_stack([np.full(len(y), 100.0), U * np.sqrt(values / values.mean() * len(y))])
    fold, errors = np.arange(len(y)) % 5, []
    fits = np.zeros((5, X.shape[1]))
    for penalty in np.geomspace(1e3, 0.1, 5):
        wrong = np.zeros(2)
        for k in range(5):
            fits[k] = _logistic(X[fold != k], y[fold != k], penalty, fits[k])
            mistakes = (X @ fits[k] > 0) != y
            wrong += mistakes[fold == k].mean(), mistakes[fold != k].mean()
        errors.append(wrong / 5)
    low, high = sorted(min(errors, key=lambda pair: pair[0]).tolist())
    return low, high


def _logistic(X: Array, y: Array, penalty: float, start: Array) -> Array:
    from scipy.optimize import minimize

    def loss(w: Array) -> tuple[float, Array]:
        scores = X @ w
        value = np.sum(np.logaddexp(0, scores) - y * scores) + penalty * w @ w / 2
        return value, (expit(scores) - y) @ X + penalty * w

    # The columns are orthogonal, so dividing by their lengths makes the problem nearly round.
    unit = 1 / np.sqrt(np.einsum("ij,ij->j", X, X) / 8 + penalty)

    def rounded(u: Array) -> tuple[float, Array]:
        value, gradient = loss(u * unit)
        return value, gradient * unit

    return unit * minimize(rounded, start / unit, jac=True, method="L-BFGS-B", tol=1e-6).x
