"""Helpers for statistical tests. Set LEARNABILITY_TEST_SEED to try them on other data."""

import os

import numpy as np
from scipy.stats import binom

import learnability as lb

SEED = int(os.environ.get("LEARNABILITY_TEST_SEED", "0"))
#: The chance that a check fails although the method is right.
FALSE_ALARM = 0.001


def repeat(trials, draw, function=lb.explained_variance):
    """Results for ``trials`` data sets; ``draw`` returns X, y and perhaps options."""
    rng, results = np.random.default_rng(SEED), []
    for _ in range(trials):
        X, y, *options = draw(rng)
        results.append(function(X, y, rng=rng, **(options[0] if options else {})))
    return results


def mean(results):
    return np.mean([result.estimate for result in results])


def assert_rare(events, rate=0.05):
    assert np.sum(events) <= binom.isf(FALSE_ALARM, len(events), rate)


def misses(results, truth, narrowing=1):
    low, high = np.transpose([result.confidence_interval for result in results])
    return np.abs(truth - (low + high) / 2) > narrowing * (high - low) / 2 + 1e-12


def assert_covers(results, truth):
    assert_rare(misses(results, truth))


def assert_centred(results, truth, bias=0):
    """A posterior mean leans towards its prior, by up to ``bias``."""
    estimates = [result.estimate for result in results]
    assert abs(np.mean(estimates) - truth) < bias + 3.5 * np.std(estimates) / np.sqrt(len(results))


def assert_level(results):
    assert_rare([result.pvalue <= 0.05 for result in results])
