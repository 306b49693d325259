"""The weight at each distinct score, from the highest score down."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array

PIECE = 1 << 16  # rows whose working arrays stay in the processor's cache
MOST_CELLS = 1 << 21


def _bits(values: Array | float) -> Array:
    return np.asarray(values).view(np.int64)


def bit_key(score: Array) -> Array:
    """Integers in the order of the scores, spaced as finely just below 1 as just above 0, where probabilities crowd."""
    size = np.abs(score)
    below_one = 2 * _bits(0.5) - _bits(np.maximum(1 - size, 2.0**-54))
    key = np.where(size <= 0.5, _bits(size), below_one + np.maximum(_bits(size) - _bits(1.0), 0))
    return np.where(score < 0, -1 - key, key)


class ScoreHistogram(Struct, frozen=True):
    """A cell is one score, or after coarsening the scores from `score` up to `top`."""

    score: Array
    top: Array
    weights: list[Array]  # the positives' and the negatives' weight first
    dropped_bits: int = 0

    def __len__(self) -> int:
        return len(self.score)

    @classmethod
    def of_sorted(cls, score: Array, weights: list[Array]) -> tuple["ScoreHistogram", Array | slice]:
        """The histogram of descending scores, and each row's cell."""
        rows = cls(score, score, weights)
        is_new = _changes(score)
        if is_new.all():
            return rows, slice(None)
        return rows.pooled(np.flatnonzero(is_new)), np.cumsum(is_new) - 1

    @classmethod
    def joined(cls, parts: Sequence["ScoreHistogram"]) -> "ScoreHistogram":
        weights = [np.concatenate(rows) for rows in zip(*(part.weights for part in parts), strict=True)]
        score = np.concatenate([part.score for part in parts])
        top = np.concatenate([part.top for part in parts])
        return cls(score, top, weights, max(part.dropped_bits for part in parts))

    def pooled(self, starts: Array) -> "ScoreHistogram":
        """Runs of cells, from each start to the next, as single cells."""
        last = np.append(starts[1:], len(self)) - 1
        weights = [np.add.reduceat(row, starts) for row in self.weights]
        return ScoreHistogram(self.score[last], self.top[starts], weights, self.dropped_bits)

    def pooled_between(self, kept: Array) -> "ScoreHistogram":
        """The kept cells stay whole, so that a straight line across one is exact. The runs between them are pooled."""
        is_start = np.zeros(len(self) + 2, bool)
        is_start[np.concatenate([[0], kept, kept + 1])] = True
        return self.pooled(np.flatnonzero(is_start[:-2]))

    def share_below(self, weights: Array, scores: Array) -> Array:
        """Within a cell, the scores are taken to be spread evenly."""
        reached = np.cumsum(weights[::-1]) / weights.sum()
        ends = np.column_stack([self.score, self.top])[::-1].ravel()
        at_ends = np.column_stack([np.append(0, reached[:-1]), reached]).ravel()
        # Between scores under 1e-308 the slope overflows.
        return np.interp(scores, ends, at_ends, left=0, right=1).clip(0, 1)

    @classmethod
    def merged(
        cls, parts: Sequence["ScoreHistogram"], most: int = MOST_CELLS, key_of: Callable[[Array], Array] = bit_key
    ) -> "ScoreHistogram":
        """One histogram of at most `most` cells.

        It drops the fewest low bits of the scores' keys that make it fit, so the order of merging does not matter.
        """
        every = cls.joined(parts)
        order = np.argsort(-every.score, kind="stable")
        score = every.score[order]
        key, bits = key_of(score), every.dropped_bits
        if len(key) > most:
            differing = (key[1:] ^ key[:-1]).view(np.uint64)
            bits = max(bits, int(np.partition(differing, -most)[-most]).bit_length())
        starts = np.flatnonzero(_changes(key >> bits))
        weights = [np.add.reduceat(row[order], starts) for row in every.weights]
        return cls(np.minimum.reduceat(score, starts), np.maximum.reduceat(every.top[order], starts), weights, bits)


def _changes(values: Array) -> Array:
    is_new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_new[1:])
    return is_new


def sorted_pieces(score: Array) -> Iterator[tuple[Array, Array]]:
    """The row numbers and their scores from the highest score down, in pieces that never split a tie.

    Sorting integers that hold a rounded score above the row number is several times faster than `argsort`.
    The few rows that the rounding ties are put right piece by piece.
    """
    packed = np.empty(len(score), np.int64)
    for start in range(0, len(score), PIECE):
        with np.errstate(over="ignore"):
            bits = (0 - score[start : start + PIECE].astype(np.float32)).view(np.int32)
        rounded = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64)
        np.bitwise_or(rounded << 32, np.arange(start, start + len(bits)), out=packed[start : start + PIECE])
    packed.sort()
    start = 0
    while start < len(score):
        end = int(np.searchsorted(packed, packed[min(start + PIECE, len(score)) - 1] | 0xFFFFFFFF, "right"))
        rows = packed[start:end] & 0xFFFFFFFF
        values = score.take(rows)
        if (values[1:] > values[:-1]).any():
            order = np.argsort(-values, kind="stable")
            rows, values = rows.take(order), values.take(order)
        yield rows, values
        start = end
