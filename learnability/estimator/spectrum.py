"""Estimate the population spectrum, and how each sample direction overlaps it.

Eigenvalues are in the units of the Gram matrix: a population direction with a share u of the
total variance has the level s = n u, and so is well measured when s is far above 1.
"""

import dataclasses

import numpy as np
from scipy.optimize import nnls

from .._types import Array
from .rotation import Rotation

LEVELS = 40
ITERATIONS = 30


@dataclasses.dataclass(frozen=True)
class Spectrum:
    """The shares p of the features' total variance that lie at the levels s."""

    levels: Array
    shares: Array
    n: int  # the sample size that sets the levels' unit


def _transform(rotation: Rotation, points: Array) -> Array:
    """The Stieltjes transform v: at each point ζ, the mean of 1 / (λ - ζ) over the eigenvalues."""
    poles = 1 / (rotation.eigenvalues - points[:, None])
    return (poles.sum(axis=1) - (rotation.n - rotation.rank) / points) / rotation.n


def fit_spectrum(rotation: Rotation) -> Spectrum:
    """Solve the Marchenko-Pastur equation, 1 + ζv = Σ p v / (1 + s v), for the shares p.

    The equation is linear in p, so non-negative least squares fits it, subject to Σ p = 1 and to
    the n p / s directions at each level adding up to d at most.
    """
    eigenvalues, n, d, rank = rotation.eigenvalues, rotation.n, rotation.d, rotation.rank
    d = rank if rank < 0.9 * n else d  # a Gram matrix far from full rank reveals the dimension
    low, top = max(eigenvalues[0], 1e-4), eigenvalues[-1]
    levels = np.geomspace(min(low, n / d) / 10, 1.2 * max(top, n / d), LEVELS)
    along = np.geomspace(low, top, 30) * (1 + 0.5j)
    points = np.concatenate([along, -np.geomspace(low / 3, 3 * top, 15)])
    v = _transform(rotation, points)
    terms = 1 / (1 + levels * v[:, None])
    target = (1 + points * v) / v
    weight = 1 / np.abs(target)
    terms, target = terms * weight[:, None], target * weight

    firm = 30.0  # the weight that makes a row a constraint; the last column is its slack
    design = np.zeros((2 * len(points) + 2, LEVELS + 1))
    design[:, :-1] = np.vstack(
        [terms.real, terms.imag, np.full(LEVELS, firm), firm * n / d / levels]
    )
    design[-1, -1] = firm
    wanted = np.concatenate([target.real, target.imag, [firm, firm]])
    # A slight ridge picks the smoothest of the many spectra that fit equally well.
    ridge = 1e-3 * np.eye(LEVELS, LEVELS + 1)
    design, wanted = np.vstack([design, ridge]), np.concatenate([wanted, np.zeros(LEVELS)])
    shares = nnls(design, wanted, maxiter=100 * LEVELS)[0][:-1]
    present = shares > 0
    return Spectrum(levels[present], shares[present] / shares.sum(), n)


def overlaps(spectrum: Spectrum, rotation: Rotation, at: Array) -> Array:
    """For a sample direction at each eigenvalue in ``at``, the share of it due to each level.

    The share is proportional to p / |1 + s v|² (Ledoit and Péché 2011), with v taken just above
    the real axis. The sample's v is too rough there, so we iterate the fitted equation from it.
    """
    s, p = spectrum.levels, spectrum.shares
    v, points = _transform(rotation, at * (1 + 0.1j)), at * (1 + 0.01j)
    for _ in range(ITERATIONS):
        v = (v + 1 / (1 / (1 + s * v[:, None]) @ p - points)) / 2
    overlap = p / np.abs(1 + s * v[:, None]) ** 2
    return overlap / overlap.sum(axis=1, keepdims=True)
