"""Candidates for slices, from the searched rows alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Feature
from reporter.summaries.percentiles import are_score_bands
from reporter.summaries.rows import Rows
from reporter.summaries.slices import Candidate, Pair, RowScore, lead_sums, percentile_sums

FEWEST_ROWS = 50  # so that no slice points to a person
FEWEST_OF_A_SIDE = 5
MOST_CROSSED = 30  # features that are tried two at a time
MOST_ROUNDS, LAST_ROUNDS_PICKS = 5, 6
# In standard errors: what stands out from chance, what is worth a test, and what a second condition must add.
STRONG, WORTH_A_TEST, SECOND_CONDITION = 4.0, 1.0, 1.0


class Found(Struct, frozen=True):
    strength: float
    cases: float  # that it is expected to have among all rows
    candidate: Candidate


@np.errstate(all="ignore")
def shortfall(sums: Array) -> Array:
    """By how many standard errors the model that is ahead overall is behind. The axes are quantity, side and any more.

    The variance is taken around 0, so that one wild row cannot pass for a slice.
    """
    cases, weight, lead, squares = sums
    means, variances = lead / weight, squares / weight**2
    behind = -means[0] if len(means) == 1 else means[0] - means[1]
    return np.where((cases >= FEWEST_OF_A_SIDE).all(axis=0), np.nan_to_num(behind / np.sqrt(variances.sum(axis=0))), 0)


class Searcher:
    def __init__(self, rows: Rows, score: RowScore, pairs: Sequence[Pair], share: float) -> None:
        self.rows, self.score, self.pairs, self.share = rows, score, pairs, share
        self.features = list(range(len(score.setup.features)))
        self._members = list(map(_members, score.setup.features))
        if score.percentiles:  # as in a segment, a score has little to rank by within its own bands
            for number, (weights, *sums) in enumerate(
                rows.total({None: partial(percentile_sums, score)}).get(None, [])
            ):
                if any(are_score_bands(weights, each) for each in sums):
                    self.features.remove(number)

    def candidates(self) -> list[Found]:
        """A strong one is set aside and the search is run again, or its variants would crowd out all others."""
        singles = [(feature,) for feature in self.features]
        crossed = self.features
        if len(crossed) > MOST_CROSSED:
            best = (each.candidate.parts[0][0] for each in self._ranked(singles, []))
            crossed = sorted(list(dict.fromkeys(best))[:MOST_CROSSED])
        found: list[Found] = []
        for _ in range(MOST_ROUNDS):
            ranked = self._ranked([*singles, *combinations(crossed, 2)], found)
            if not ranked or ranked[0].strength < STRONG:
                return found + [each for each in ranked[:LAST_ROUNDS_PICKS] if each.strength > WORTH_A_TEST]
            found.append(ranked[0])
        return found

    def _ranked(self, cells: Sequence[tuple[int, ...]], found: Sequence[Found]) -> list[Found]:
        job = partial(lead_sums, self.score, self.pairs, cells, [each.candidate for each in found])
        sums = self.rows.total({None: job}).get(None, {}) if cells and self.pairs else {}
        every = [each for (pair, features), own in sums.items() for each in self._best(pair, features, own)]
        return sorted(every, key=lambda each: -each.strength)

    def _best(self, pair: Pair, features: tuple[int, ...], sums: Array) -> Iterator[Found]:
        """The best slice on this feature, or on these two."""
        conditions = [self.score.setup.features[each].conditions for each in features]
        doubles = [np.array([each.is_double for each in own]) for own in conditions]
        sums = sums @ self._members[features[-1]].T
        penalty = SECOND_CONDITION * doubles[0]
        if len(features) == 2:
            sums = self._members[features[0]] @ sums
            penalty = np.where(doubles[0][:, None] | doubles[1], np.inf, SECOND_CONDITION)
        cases = sums[0].sum(axis=0) / self.share
        strength = np.where(cases >= FEWEST_ROWS, shortfall(sums) - penalty, -np.inf)
        at = np.unravel_index(np.argmax(strength), strength.shape)
        if np.isfinite(strength[at]):
            parts = tuple((feature, own[place]) for feature, own, place in zip(features, conditions, at, strict=True))
            yield Found(float(strength[at]), float(cases[at]), Candidate(pair, parts))


def _members(feature: Feature) -> Array:
    """Conditions × bins: 1 where the condition takes in the bin."""
    return np.array([[at in condition.bins for at in range(feature.bins)] for condition in feature.conditions], float)
