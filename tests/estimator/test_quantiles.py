import numpy as np
import pytest

from learnability.estimator.quantiles import SCORES, complement, difference, interval, product


@pytest.mark.parametrize("correlation", [0, 0.5])
def test_difference_of_normals(correlation):
    error = np.sqrt(0.03**2 + 0.04**2 - 2 * correlation * 0.03 * 0.04)
    found = difference(0.7 + 0.03 * SCORES, 0.3 + 0.04 * SCORES, correlation)
    assert interval(found, 0.95) == pytest.approx(
        [0.4 - 1.96 * error, 0.4 + 1.96 * error], abs=1e-3
    )


def test_product_against_sampling():
    a, b = np.random.default_rng(0).normal([0.6, 0.3], [0.03, 0.02], (200_000, 2)).T
    found = product(complement(0.4 + 0.03 * SCORES), 0.3 + 0.02 * SCORES)
    assert interval(found, 0.95) == pytest.approx(np.quantile(a * b, [0.025, 0.975]), abs=1e-3)
