import numpy as np
import pytest

from reporter.summaries import histogram
from reporter.summaries.bins import edges_passed
from reporter.summaries.histogram import ScoreHistogram, bit_key, sorted_pieces


def awkward(seed):
    """Scores that single precision cannot tell apart, of both signs and every size, with ties."""
    random = np.random.default_rng(seed)
    parts = [1 - random.integers(0, 50, 200) * 1e-15, random.normal(size=200) * 10.0 ** random.integers(-300, 60, 200)]
    return random.permutation(np.concatenate([*parts, random.random(200).round(1), [0.0, 0.5, 1.0, -1.0]]))


@pytest.mark.parametrize("seed", range(5))
def test_pieces_are_sorted_exactly_and_split_no_tie(seed, monkeypatch):
    monkeypatch.setattr(histogram, "PIECE", 16)
    score = awkward(seed)
    rows, pieces = zip(*sorted_pieces(score), strict=True)
    assert np.concatenate(pieces).tolist() == score[np.concatenate(rows)].tolist() == sorted(score, reverse=True)
    assert sum(len(set(piece)) for piece in pieces) == len(set(score))


@pytest.mark.parametrize("seed", range(5))
def test_keys_keep_the_order_and_bins_agree_with_a_search(seed):
    score = awkward(seed)
    keys = bit_key(np.unique(score))
    assert (keys[1:] > keys[:-1]).all()
    edges = np.unique(score[:40])
    assert edges_passed(edges, score).tolist() == np.searchsorted(edges, score, "right").tolist()


def test_merging_empty_tallies_gives_an_empty_one():
    empty = ScoreHistogram(np.zeros(0), np.zeros(0), [np.zeros(0)])
    assert len(ScoreHistogram.merged([empty, empty])) == 0
