"""Wine tasting notes, turned into features by word vectors."""

import os
import re
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from .._checks import check_choice
from .._types import Array
from .download import DataError, fetch
from .tables import Samples

OPENING_WORDS = 20
DOWNLOADED_NOTES = 129_971


def wine(
    *,
    features: str = "first_words",
    reviews: str | os.PathLike[str] | None = None,
    vectors: str | os.PathLike[str] | None = None,
) -> Samples:
    r"""Tasting notes as ``float32`` features, and each wine's score from 80 to 100.

    A note is lower-cased, stripped of accents and split into runs of letters. Words without a
    vector are skipped, which leaves vectors :math:`v_1, \dots, v_m`. A note that repeats an
    earlier one's words is dropped.

    Parameters
    ----------
    features : {"first_words", "word_pairs", "mean"}
        The featurisations of Kong and Valiant's section 4.3, before whitening: the first 20
        vectors end to end, padded with zeros (d = 2,000); the mean of :math:`v_i v_j^\top` over
        :math:`i < j` (d = 10,000, or 40 kB a note); or the mean vector (d = 100).
    reviews : path, optional
        A CSV table with the columns ``description`` and ``points``. The default is the path in
        ``LEARNABILITY_WINE_REVIEWS`` or, if that is unset, a download of 53 MB.
    vectors : path, optional
        Word vectors: GloVe's text format, ``glove.6B.zip`` itself, or an ``.npz`` file with the
        arrays ``words`` and ``vectors``. The default is the path in ``LEARNABILITY_WORD_VECTORS``
        or, if that is unset, a download of 862 MB.
    """
    featurise = FEATURES[check_choice("features", features, FEATURES)]
    notes = _read_reviews(reviews or os.environ.get("LEARNABILITY_WINE_REVIEWS"))
    vectors = vectors or os.environ.get("LEARNABILITY_WORD_VECTORS") or fetch("glove.6B.zip")
    vector = _read_vectors(Path(vectors).expanduser(), {word for note in notes for word in note})
    if not vector:
        raise DataError(f"{vectors} has a vector for none of the words in the notes.")
    no_words = np.zeros((0, len(next(iter(vector.values())))), np.float32)
    X = np.empty((len(notes), featurise(no_words).size), np.float32)
    for row, note in zip(X, notes, strict=True):
        known = [vector[word] for word in note if word in vector]
        row[:] = featurise(np.array(known) if known else no_words).ravel()
    return Samples(X, np.array(list(notes.values())))


def _first_words(v: Array) -> Array:
    padded = np.zeros((OPENING_WORDS, v.shape[1]), v.dtype)
    padded[: len(v)] = v[:OPENING_WORDS]
    return padded


def _word_pairs(v: Array) -> Array:
    # Pair each word with the sum of those before it. Taking both orders of a pair would give a
    # symmetric matrix, with 5,050 distinct entries where the paper keeps 9,000 directions.
    pairs = len(v) * (len(v) - 1) // 2
    return v[:-1].cumsum(axis=0).T @ v[1:] / max(pairs, 1)


def _mean(v: Array) -> Array:
    return v.sum(axis=0) / max(len(v), 1)


FEATURES = {"first_words": _first_words, "word_pairs": _word_pairs, "mean": _mean}


def _words(text: str) -> tuple[str, ...]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return tuple(re.findall("[a-z]+", unaccented))


def _read_reviews(own_path: str | os.PathLike[str] | None) -> dict[tuple[str, ...], float]:
    """The score of each distinct note."""
    path = Path(own_path or fetch("winemag-data-130k-v2.csv")).expanduser()
    try:
        columns = {"description": str, "points": float}
        table = pd.read_csv(path, usecols=list(columns), dtype=columns)
    except (OSError, ValueError) as error:
        raise DataError(f"Cannot read description and points from {path}: {error}") from error
    # This download has no verified hash, so we check what is known about it.
    if not own_path and len(table) != DOWNLOADED_NOTES:
        raise DataError(
            f"{path} has {len(table):,} rows, not {DOWNLOADED_NOTES:,}. "
            "Move it away to download it again."
        )
    notes: dict[tuple[str, ...], float] = {}
    for text, points in table.dropna()[list(columns)].itertuples(index=False):
        notes.setdefault(_words(text), points)
    return notes


def _read_vectors(path: Path, wanted: set[str]) -> dict[str, Array]:
    try:
        if path.suffix == ".npz":
            with np.load(path, allow_pickle=False) as stored:
                pairs = zip(stored["words"], stored["vectors"].astype(np.float32), strict=True)
            return {word: vector for word, vector in pairs if word in wanted}
        source = zipfile.Path(path, "glove.6B.100d.txt") if path.suffix == ".zip" else path
        with source.open(encoding="utf-8") as lines:
            entries = (line.partition(" ") for line in lines)
            found = {word: numbers.split() for word, _, numbers in entries if word in wanted}
        return dict(zip(found, np.array(list(found.values()), np.float32), strict=True))
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise DataError(f"Cannot read word vectors from {path}: {error}") from error
