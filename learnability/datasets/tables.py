"""Data sets of samples and features: images, genotypes and gene expression."""

import gzip
import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._checks import check_choice
from .._types import Array
from .download import fetch


class Samples(NamedTuple):
    """Features ``X``, one row a sample, and labels ``y``. Unpack it as ``X, y``."""

    X: Array
    y: Array


class Mice(NamedTuple):
    """Allele counts ``X``, a row of ``traits`` for each mouse, and each SNP's ``chromosome``."""

    X: Array
    traits: pd.DataFrame
    chromosome: Array


def digits_quadratic() -> Samples:
    """The 1,797 digits that come with scikit-learn, with quadratic features. No download.

    The features are the 64 pixels, scaled to [0, 1], and all their squares and products in pairs,
    less those that are zero in every image. ``y`` is the digit.

    Examples
    --------
    >>> X, digit = digits_quadratic()
    >>> X.shape
    (1797, 1816)
    """
    from sklearn.datasets import load_digits
    from sklearn.preprocessing import PolynomialFeatures

    pixels, digit = load_digits(return_X_y=True)
    X = PolynomialFeatures(2, include_bias=False).fit_transform(pixels / 16)
    return Samples(X[:, X.any(axis=0)], digit)


def mnist(*, part: str = "train") -> Samples:
    """Handwritten digits: 784 pixels from 0 to 255 (``uint8``), and the digit.

    ``part`` is ``"train"`` (60,000 images) or ``"test"`` (10,000).
    """
    prefix = "train" if check_choice("part", part, ("train", "test")) == "train" else "t10k"
    pixels = _read_idx(f"{prefix}-images-idx3-ubyte.gz", header=16)
    digit = _read_idx(f"{prefix}-labels-idx1-ubyte.gz", header=8)
    return Samples(pixels.reshape(-1, 784), digit.astype(int))


def mice() -> Mice:
    """1,814 heterogeneous-stock mice at 10,346 SNPs, coded 0, 1 or 2 (``uint8``).

    The columns of ``traits`` are ``sex``, ``cage``, ``family``, the raw measurements ``bmi``,
    ``body_weight`` and ``hdl``, and ``cd8`` and ``mch``, which are already adjusted for covariates
    and quantile-normalised. A missing measurement is NaN.
    """
    objects = _read_r("mice.RData")
    names = {
        "SUBJECT.NAME": "subject",
        "GENDER": "sex",
        "cage": "cage",
        "Obesity.BMI": "bmi",
        "Obesity.EndNormalBW": "body_weight",
        "Biochem.HDL": "hdl",
    }
    traits = objects["mice.pheno"][list(names)].rename(columns=names)
    traits = traits.astype({"subject": str, "sex": str, "cage": str}).set_index("subject")
    adjusted = pd.read_csv(fetch("mouse_hs1940.fam"), sep=r"\s+", header=None, index_col=1)
    adjusted = adjusted[[0, 5, 10]].set_axis(["family", "cd8", "mch"], axis="columns")
    X = np.ascontiguousarray(objects["mice.X"], dtype=np.uint8)
    return Mice(X, traits.join(adjusted), np.array(objects["mice.map"]["chr"], dtype=str))


def wheat() -> Samples:
    """599 wheat lines at 1,279 binary markers. ``y`` has four columns: yields in four settings."""
    objects = _read_r("wheat.RData")
    return Samples(np.array(objects["wheat.X"], dtype=np.uint8), np.array(objects["wheat.Y"]))


def riboflavin() -> Samples:
    """Log expression of 4,088 genes in 71 bacterial cultures, and log riboflavin production."""
    # One column of this data frame is a matrix, which pandas cannot hold: read it as a dict.
    table = _read_r("riboflavin.RData", constructor_dict={})["riboflavin"]
    return Samples(np.array(table["x"]), np.array(table["y"]))


def _read_idx(name: str, *, header: int) -> Array:
    return np.frombuffer(gzip.decompress(fetch(name).read_bytes()), np.uint8, offset=header).copy()


def _read_r(name: str, **options: Any) -> dict[str, Any]:
    try:
        import rdata
    except ImportError as error:
        raise ImportError(f"Reading {name} needs the package rdata: pip install rdata") from error

    # The files declare no text encoding, and use R classes that we do not need.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return rdata.read_rda(fetch(name), **options)
