import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from reporter.summaries.isotonic import rising_fits


@pytest.mark.parametrize("seed", range(20))
def test_against_scipy(seed):
    random = np.random.default_rng(seed)
    cells = random.integers(1, 300)
    rates, weights = random.binomial(5, np.linspace(0, 1, cells), (4, cells)) / 5, random.lognormal(0, 2, cells)
    expected = [isotonic_regression(row, weights=weights).x for row in rates]
    np.testing.assert_allclose(rising_fits(rates, weights), expected, atol=1e-12)
