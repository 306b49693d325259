import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import roc_auc_score

from reporter.spark.ranking import CappedHistogram, ranked
from reporter.summaries.batch import Batch
from reporter.summaries.merging import merge
from reporter.summaries.ranking import ScoreColumn

MOST = 2_000


def capped_ranking(actual, score, parts, outline=None):
    column = ScoreColumn(0, 0, 1, np.bincount(actual).astype(float), True)
    whole = Batch(actual, [[score]], [None], None, [], None, [], [None])
    histograms = [replace(CappedHistogram.of(whole.pick(rows), column, outline), most=MOST) for rows in parts]
    while len(histograms) > 1:
        histograms = [merge(histograms[at : at + 2]) for at in range(0, len(histograms), 2)]
    assert len(histograms[0].histogram) <= MOST
    return ranked(histograms[0].histogram, column, 200)


@pytest.fixture
def crowded():
    """Most scores in a sliver or tied, and the rest spread over hundreds of powers of ten."""
    random = np.random.default_rng(0)
    place = np.sort(random.random(60_000))
    score = np.where(place < 0.2, 10.0 ** (1000 * place.clip(0, 0.2) - 201), np.maximum(0.5 + 1e-7 * place, 0.5 + 4e-8))
    return (random.random(len(place)) < place).astype(int), score, random.permutation(len(place))


def test_the_stated_bound_holds_and_the_split_does_not_matter(crowded):
    actual, score, order = crowded
    few, many = (capped_ranking(actual, score, np.array_split(order, parts))[0] for parts in (2, 13))
    assert 1e-3 < abs(few.auc - roc_auc_score(actual, score)) <= few.auc_error
    assert many.auc == pytest.approx(few.auc, abs=1e-12)


def test_further_rounds_tighten_the_bound_to_about_one_cell(crowded):
    actual, score, order = crowded
    outline = None
    for _ in range(3):
        ranking, outline = capped_ranking(actual, score, np.array_split(order, 4), outline)
    assert abs(ranking.auc - roc_auc_score(actual, score)) <= ranking.auc_error < 2 / MOST
