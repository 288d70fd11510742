"""The prior's profiles put the signal where their names say."""

import numpy as np
import pytest

from learnability.estimator.profiles import END, HIDDEN, PRIORS, START, profiles
from learnability.estimator.spectrum import Spectrum


def test_windows_and_hidden_shares():
    levels = np.arange(1, 9.0)
    f = profiles(Spectrum(levels, np.full(8, 1 / 8), 100))
    assert f.mean(axis=1) == pytest.approx(1) and PRIORS.sum(axis=1) == pytest.approx(1)
    place = (8.5 - levels) / 8  # counted from the strongest
    inside = (START[:, None] < place) & (place < END[:, None])
    assert np.array_equal(f[HIDDEN == 0] > 0.5, inside[HIDDEN == 0])
    assert np.ptp(f[HIDDEN == 1] * levels) < 1e-12  # each direction explains as much as any other
