"""Bags of words, where a word that the pilot sees once must not drown the common ones."""

import os

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV

import learnability as lb
from learnability.datasets.text import _read_reviews
from tests.estimator.simulation import (
    assert_centred,
    assert_covers,
    assert_rare,
    repeat,
)

pytestmark = pytest.mark.usefixtures("few_permutations")


@pytest.fixture(scope="module", params=["simulated", "wine"])
def words(request):
    """Counts of 1,000 words in 30,000 texts, and a score for each."""
    rng = np.random.default_rng(0)
    if request.param == "simulated":
        rates = 4 / (np.arange(1000) + 5) * rng.lognormal(0, 0.3, (30_000, 1))
        X = rng.poisson(rates).astype(np.float32)
        signal = X @ rng.normal(size=1000)
        return X, signal / signal.std() + rng.normal(0, 0.8, len(X))
    if not (path := os.environ.get("LEARNABILITY_WINE_REVIEWS")):
        pytest.skip("needs the wine notes in the file that LEARNABILITY_WINE_REVIEWS names")
    notes = _read_reviews(path)
    rows = rng.permutation(len(notes))[:30_000]
    X = CountVectorizer(max_features=1000).fit_transform(map(" ".join, notes))
    return X[rows].toarray().astype(np.float32), np.array(list(notes.values()))[rows]


def pilots(X, y, **options):
    def draw(rng):
        rows = rng.choice(20_000, 300, replace=False)
        return X[rows], y[rows], options

    return draw


def test_the_interval_holds_the_truth_with_or_without_help(words):
    X, y = words
    h = 1 - (1 - LinearRegression().fit(X, y).score(X, y)) * 30 / 29  # adjusted
    for options in {}, {"covariance": np.cov(X.T)}, {"X_unlabeled": X[-3000:]}:
        results = repeat(12, pilots(X, y, **options))
        assert_covers(results, h)
        assert_centred(results, h, bias=0.1)


def test_the_forecast_holds_what_ridge_reaches(words):
    X, y = words
    sizes = [300, 900, 3000]
    curves = repeat(12, pilots(X, y), lambda X, y, rng: lb.forecast(X, y, sizes, rng=rng))
    for i, size in enumerate(sizes):
        ridge = RidgeCV(np.geomspace(1, 300, 9)).fit(X[:size], y[:size])
        reached = ridge.score(X[-9000:], y[-9000:])
        assert_rare([not curve.low[i] <= reached <= curve.high[i] for curve in curves])


def test_classes_are_not_called_separable(words):
    X, y = words[0], words[1] > np.median(words[1])
    best = 1 - LogisticRegression(C=0.3, max_iter=300).fit(X, y).score(X, y)
    results = repeat(12, pilots(X, y), lb.classification_error)
    assert_covers(results, best)
    assert_centred(results, best, bias=0.04)
