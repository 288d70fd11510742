"""From weights, as the user wrote them, to an undirected and unweighted graph."""

import contextlib
import dataclasses
import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

LIMITS = {"bytes": 500e6, "bytes of markup": 100e6, "bytes of arrays": 2e9, "cells": 250e6}
LIMITS |= {"vertices": 10e6, "edges": 50e6}


class Rules(NamedTuple):
    """The options of ``learnability compare-graphs`` that say how to read a file."""

    threshold: float | None = None
    weight: str | None = None
    layout: str | None = None  # "edges" or "matrix"
    header: bool | None = None
    symmetrise: bool = False
    decimal: str | None = None
    encoding: str = "utf-8"
    drop: tuple[str, ...] = ()


@dataclasses.dataclass
class Graph:
    matrix: sparse.coo_array  # 1 for an edge, in either direction; NaN for an unknown weight
    labels: Any  # a list of strings, or None for a bare matrix
    is_edge_list: bool = False  # and so silent about isolated vertices
    lone_start: bool = False  # The words in its first row do not recur, so it may be a header.
    note: str = ""


def from_weights(matrix: sparse.coo_array, labels: Any, rules: Rules, directed: bool) -> Graph:
    """The pairs whose weight passes the threshold. A pair may be listed more than once."""
    i, j, weights = (a[matrix.row != matrix.col] for a in (*matrix.coords, matrix.data))
    known, n = np.isfinite(weights), np.int64(matrix.shape[0])
    if rules.threshold is None and not np.isin(weights[known], (0, 1)).all():
        span = f"{weights[known].min():g} to {weights[known].max():g}"
        raise ValueError(f"it has weights from {span}. Say which are edges with --threshold.")
    low, there, back = known & (weights <= (rules.threshold or 0)), i * n + j, j * n + i
    unsure = ~np.isin(there, back[~low]) if directed else np.isin(there, [there[low], back[low]])
    if (unsure := unsure & known & ~low).any() and not rules.symmetrise:
        pair = [labels[end] if labels else int(end) for end in divmod(there[unsure][0], n)]
        fault = "joined one way only" if directed else "listed on both sides of the threshold"
        raise ValueError(f"the pair {pair} is {fault}. Add --symmetrise to count it as an edge.")
    entries = np.where(known, 1, np.nan)[~low], (i[~low], j[~low])
    return Graph(sparse.coo_array(entries, shape=matrix.shape), labels)


def from_matrix(matrix: Any, labels: list[str] | None, rules: Rules) -> Graph:
    """The graph of a symmetric matrix, dense or sparse, or of one triangle."""
    check_size(n := len(labels) if labels else max(matrix.shape), "vertices")
    if matrix.shape != (n, n) or matrix.dtype.kind not in "biuf":
        raise ValueError(f"it holds {matrix.shape} of {matrix.dtype}, not {n} x {n} numbers.")
    whole = sparse.coo_array(matrix.astype(float))
    lower, upper = sparse.tril(whole, -1), sparse.triu(whole, 1)
    for half, other in (lower, upper), (upper, lower):
        if not other.data.any() or np.isnan(other.data).sum() == n * (n - 1) // 2:
            return from_weights(half, labels, rules, directed=False)
    return from_weights(whole, labels, rules, directed=True)


@functools.cache
def tidy(label: str) -> str:
    """A label in one Unicode form, without stray spaces; 1.0, 001 and 1.0e+00 become 1."""
    label = " ".join(unicodedata.normalize("NFKC", label).split())
    label = f"{float(label):f}" if re.fullmatch(r"\d\.\d+e\+\d\d", label) else label
    return re.sub(r"^0*(\d+)(\.0*)?$", r"\1", label)


def key(label: str) -> str:
    """What two spellings of one label have in common."""
    return tidy(label).casefold().removesuffix(".")


def check_size(size: float, unit: str) -> None:
    if size > LIMITS[unit]:
        raise ValueError(f"the input is too large: the limit is {LIMITS[unit]:,.0f} {unit}.")


def natural_order(name: object) -> list[str]:
    """A sort key that puts scan2 before scan10."""
    return [*(part.zfill(30) for part in re.split(r"(\d+)", str(name).casefold())), "", str(name)]


@contextlib.contextmanager
def naming(path: object) -> Iterator[None]:
    """Name the file in whatever goes wrong: each library has its own errors for a damaged one."""
    try:
        yield
    except UnicodeError:
        raise ValueError(
            f"Cannot read {path} as text. Name its --encoding, or save it as CSV."
        ) from None
    except Exception as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
