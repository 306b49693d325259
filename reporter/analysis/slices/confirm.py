"""Testing candidates for slices on the primary metric, on the rows that the search did not see."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from reporter.analysis.segments import is_too_small
from reporter.analysis.slices.search import FEWEST_ROWS, Found, shortfall
from reporter.analysis.standings import PairwiseTests
from reporter.analysis.summarise import summarise
from reporter.comparison import Difference, Slice
from reporter.inference.differences import TestOutcome, adjust, run_tests
from reporter.inference.resampling import Resampling
from reporter.summaries.batch import Job, Scope, Setup, Split
from reporter.summaries.merging import SparseSums
from reporter.summaries.rows import Rows
from reporter.summaries.slices import Candidate, RowScore, SampleSplit, overlap_sums, sizes
from reporter.wording import Language, enumeration

MOST_SLICES = 5
MOST_TESTED = 50_000  # rows of one candidate; more would hardly narrow its interval
FEWEST_CLUSTERS = 10
STANDS_ALONE = 2.0  # standard errors of loss on the rows that no stronger slice has


def confirmed(
    rows: Rows,
    whole: Resampling,
    pairwise_tests: PairwiseTests,
    halves: SampleSplit,
    score: RowScore,
    found: Sequence[Found],
) -> list[Slice]:
    """The gravest first."""
    setup = whole.setup
    candidates = [each.candidate for each in found]
    metric = pairwise_tests.request.primary
    shares = [(each.candidate, 1 if halves.way else MOST_TESTED / each.cases) for each in found]
    cases = rows.total({None: partial(sizes, candidates)})[None]
    held_back = rows.derived(partial(halves.held_back, shares))
    jobs: dict[Scope, Job] = {
        (0, at): partial(overlap_sums, score, each.pair, candidates) for at, each in enumerate(candidates)
    }
    overlaps: Mapping[Scope, SparseSums] = held_back.total(jobs)
    if not overlaps:
        return []
    tests = _tests(held_back, whole, pairwise_tests, candidates)
    adjusted = dict(
        zip(tests, adjust(list(tests.values()), metric, pairwise_tests.options.confidence, None), strict=True)
    )

    kept: list[int] = []
    for at in sorted(adjusted, key=lambda each: adjusted[each].p_value or 0):
        earlier = [each for each in kept if candidates[each].pair == candidates[at].pair]
        if adjusted[at].outcome == "worse" and cases[at] >= FEWEST_ROWS and _adds_to(earlier, overlaps[0, at], score):
            kept.append(at)
    shown = pairwise_tests.against_reference([adjusted[at] for at in kept])
    slices = [_slice(row, candidates[at], int(cases[at]), setup) for at, row in zip(kept, shown, strict=True)]
    return sorted(slices, key=lambda each: -abs(each.difference) * each.rows)[:MOST_SLICES]


def _tests(
    held_back: Rows, whole: Resampling, pairwise_tests: PairwiseTests, candidates: Sequence[Candidate]
) -> dict[int, TestOutcome]:
    """Each candidate is the level of a segment, and gets the same test."""
    setup = replace(whole.setup, splits=(Split("", [""] * len(candidates)),))
    tests = {}
    for scope, summary in summarise(held_back, setup, pairwise_tests.request, points=False).items():
        if scope is None or is_too_small(summary, setup):
            continue
        resampling = Resampling(summary, setup, whole.ways, whole.fits, whole)
        if not resampling.is_clustered or resampling.units >= FEWEST_CLUSTERS:
            (tests[scope[1]],) = run_tests(resampling, pairwise_tests.request.primary, [candidates[scope[1]].pair])
    return tests


def _adds_to(earlier: Sequence[int], overlaps: SparseSums, score: RowScore) -> bool:
    """Otherwise it only restates them."""
    is_outside = (overlaps.keys & sum(2 << at for at in earlier)) == 0
    sides = [overlaps.sums[:, is_outside & (overlaps.keys % 2 == side)].sum(axis=1) for side in range(score.sides)]
    outside = np.column_stack(sides)
    return not earlier or bool(outside[0].sum() > overlaps.sums[0].sum() / 2 and shortfall(outside) > STANDS_ALONE)


def _slice(row: Difference, candidate: Candidate, cases: int, setup: Setup) -> Slice:
    columns = [setup.features[feature].column for feature, _ in candidate.parts]
    words = enumeration([condition.words for _, condition in candidate.parts])
    assert not isinstance(words, str) and row.difference is not None
    text = Language("en").tell(words)
    return Slice(
        row.model, row.reference, columns, text, cases, row.difference, row.low, row.high, row.p_adjusted, words
    )
