import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

import reporter
from benchmarks import simulation
from benchmarks.simulation import Cell
from tests.data import close, estimate, predictions


@pytest.mark.parametrize("right", [0, 13, 20])
def test_a_share_gets_wilsons_interval_even_at_an_edge(right):
    actual = np.arange(20) % 2
    predicted = np.where(np.arange(20) < right, actual, 1 - actual)
    row = estimate(reporter.compare({"m": predicted}, actual=actual), "m", "accuracy")
    assert [row.low, row.high] == close(list(proportion_confint(right, 20, method="wilson")))


def test_a_perfect_auc_is_not_certain():
    row = estimate(reporter.compare({"m": np.linspace(0.1, 0.9, 20)}, actual=np.arange(20) > 9), "m", "auc")
    assert (row.value, row.high) == (1, 1)
    assert row.low < 0.9


def test_score_bands_get_jeffreys_intervals():
    bands = reporter.compare(predictions("binary", 500, "a")).comparison.bands
    assert sum(band.count for band in bands) == 500
    for band in bands:
        expected = proportion_confint(round(band.observed * band.count), band.count, method="jeffreys")
        assert [band.low, band.high] == close([min(expected[0], band.observed), max(expected[1], band.observed)])


# The quick version of docs/simulation.md. The limits are about three standard errors from the nominal rates.


@pytest.mark.parametrize(
    "cell",
    [
        Cell("binary", 200),
        Cell("binary", 200, "clusters"),
        Cell("multiclass", 200, "weights"),
        Cell("regression", 2000, "sorted by score"),
    ],
    ids=lambda cell: cell.name,
)
def test_coverage(cell, monkeypatch):
    monkeypatch.setattr(simulation, "TRUTH_ROWS", 400_000)
    shares = np.array(list(simulation.coverage(cell, 250).values()))
    assert shares.min() > 0.9
    assert 0.925 < shares.mean() < 0.975


@pytest.mark.parametrize("kind", ["plain", "clusters", "AR(1)"])
def test_equal_models_are_seldom_told_apart(kind):
    assert simulation.false_verdicts(Cell("regression", 200, kind, noise=(1.0,) * 5), 150) < 0.1
