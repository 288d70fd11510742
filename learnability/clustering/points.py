"""Find the groups among points, knowing only how many there are."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import aslinearoperator

from .._arrays import as_dense, as_symmetric, check_indexes
from .._checks import check_choice
from .._types import Array, Seed
from ..graphs.spectra import eigenpairs
from .inputs import check_groups, check_size, check_start
from .labels import in_order, kmeans
from .mixture_amp import amp
from .networks import linear_autoencoder

METHODS = ("auto", "pca", "kernel-spectral", "kernel-kmeans", "autoencoder", "amp")


def cluster_points(X: ArrayLike, k: int, *, method: str = "auto", rng: Seed = None) -> Array:
    """Divide the rows of ``X`` into ``k`` groups, each gathered round a centre.

    Parameters
    ----------
    X
        A row for each point. Distances are Euclidean, so the columns should share a unit.
    k
        The number of groups.
    method
        The default runs k-means on the top k - 1 principal components (which is ``"pca"``), and
        improves those labels in the full space: by :func:`amp` if the data look like three or more
        equal groups in white noise, and otherwise by more k-means. The other methods
        are ``"kernel-spectral"`` and ``"kernel-kmeans"`` with :func:`exponential_kernel`,
        ``"autoencoder"``, and ``"amp"`` with its parameters estimated.
    rng
        Seeds the eigensolver and k-means.

    Returns
    -------
    numpy.ndarray
        A label from 0 to k - 1 for each row. Points without groups are divided too:
        :func:`points_cluster_test` asks whether there are any.

    Examples
    --------
    >>> cluster_points([[0, 0], [0, 1], [9, 9], [9, 8]], 2, rng=0)
    array([0, 0, 1, 1])
    """
    check_choice("method", method, METHODS)
    X, rng = as_dense(X), np.random.default_rng(rng)
    k = check_groups(k, len(X), "points")
    if k == 1:
        return np.zeros(len(X), dtype=np.intp)
    _check_distinct(X, k)
    X = unit_scale(X)
    if method.startswith("kernel"):
        run = kernel_spectral if method == "kernel-spectral" else kernel_kmeans
        return in_order(run(exponential_kernel(X), k, rng=rng))
    if method == "autoencoder":
        return in_order(kmeans(X @ linear_autoencoder(X, k - 1, rng=rng), k, rng))
    # For two groups AMP gains almost nothing, and in few dimensions its theory does not apply.
    try_amp = method == "auto" and k > 2 and min(X.shape) >= 10 * k
    scores = X @ principal_axes(X, k - 1 + try_amp, rng)
    labels = kmeans(scores[:, : k - 1], k, rng)
    if method == "amp" or (try_amp and _suits_amp(X, scores.var(axis=0), labels)):
        return in_order(_amp(X, scores[:, : k - 1].var(axis=0), labels, k))
    return in_order(labels if method == "pca" else _lloyd(X, labels, k))


def exponential_kernel(X: ArrayLike) -> Array:
    """The matrix exp(xᵢ·xⱼ/d), for up to 10,000 points whose entries are of size about 1."""
    X = as_dense(X)
    check_size("A kernel method", len(X), 10_000)
    K = X @ X.T / X.shape[1]
    if K.max() > 300:
        raise ValueError("A point is too far from the origin for the exponential kernel.")
    return np.exp(K, out=K)


def kernel_spectral(K: ArrayLike, k: int, *, rng: Seed = None) -> Array:
    """Run k-means on the top k - 1 eigenvectors of the double-centred kernel matrix ``K``."""
    K, rng = as_symmetric(K, "K"), np.random.default_rng(rng)
    k, means = check_groups(k, len(K), "points"), K.mean(axis=0)
    centred = K - means
    centred -= means[:, None] - means.mean()
    return kmeans(eigenpairs(centred, max(k - 1, 1), rng)[1], k, rng)


def kernel_kmeans(
    K: ArrayLike, k: int, *, start: ArrayLike | None = None, rng: Seed = None
) -> Array:
    """Maximise Σ_groups (sum of K within the group) / (its size) by Lloyd's iteration.

    This finds a local optimum near ``start``, by default the labels of :func:`kernel_spectral`.
    """
    check_indexes(K=K, start=start)
    K = as_symmetric(K, "K")
    k = check_groups(k, len(K), "points")
    members = check_start(kernel_spectral(K, k, rng=rng) if start is None else start, len(K), k)
    labels = members.argmax(axis=1)
    for _ in range(100):
        weights = members / np.maximum(members.sum(axis=0), 1)
        to_centre = K @ weights
        moved = np.argmin((weights * to_centre).sum(axis=0) - 2 * to_centre, axis=1)
        if (moved == labels).all() or np.unique(moved).size < k:
            break
        labels, members = moved, np.eye(k)[moved]
    return labels


def unit_scale(X: Array) -> Array:
    """A centred copy whose entries have mean square 1."""
    X = X - X.mean(axis=0)
    X /= max(X.max(), -X.min())  # first, so that squares neither overflow nor vanish
    X /= np.linalg.norm(X) / np.sqrt(X.size)
    return X


def principal_axes(X: Array, count: int, rng: np.random.Generator) -> Array:
    """The top right singular vectors of centred points, as columns."""
    n, d = X.shape
    if n < d:
        axes = X.T @ principal_axes(X.T, count, rng)
        return axes / (np.linalg.norm(axes, axis=0) + 1e-300)
    product = X.T @ X if d <= 1000 else aslinearoperator(X.T) @ aslinearoperator(X)
    return eigenpairs(product, count, rng)[1]


def _check_distinct(X: Array, k: int) -> None:
    seen = set()
    for row in X:
        seen.add((row + 0.0).tobytes())  # adding 0 turns -0.0 into 0.0
        if len(seen) == k:
            return
    raise ValueError(f"k = {k} is more than the number of distinct points, {len(seen)}.")


def _lloyd(X: Array, labels: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    members = np.eye(k)[labels]
    centres = members.T @ X / np.maximum(members.sum(axis=0), 1)[:, None]
    return KMeans(k, init=centres, copy_x=False).fit_predict(X)


def _noise(d: int, top: Array) -> float:
    """The mean of the other eigenvalues, given the top ones of points on the unit scale."""
    return (d - top.sum()) / max(d - top.size, 1)


def _suits_amp(X: Array, top: Array, labels: Array) -> bool:
    """Whether the groups are about equal, and what lies beyond them is much noise, and white."""
    (n, d), k = X.shape, top.size
    noise = _noise(d, top[:-1])
    white = top[-1] < 1.1 * noise * (1 + np.sqrt(d / n)) ** 2
    return bool(white and noise > 0.5 and np.bincount(labels, minlength=k).min() > 0.6 * n / k)


def _amp(X: Array, top: Array, labels: Array, k: int) -> Array:
    """AMP from the given labels, with the noise and the signal read from the top eigenvalues."""
    n, d = X.shape
    if (noise := _noise(d, top)) < 1e-9:
        raise ValueError('method="amp" needs noise outside the top k - 1 principal components.')
    # Solve eigenvalue = (1 + θ)(1 + d/(nθ)) for θ, taking the threshold if it has no root.
    half = max((top.mean() / noise - 1 - d / n) / 2, np.sqrt(d / n))
    theta = half + np.sqrt(max(half**2 - d / n, 0))
    found = amp(X / np.sqrt(noise), k, rho=k * theta, start=labels, iterations=40).argmax(axis=1)
    return found if np.unique(found).size == k else labels
