"""The answer to the reviewer's question, in a few sentences."""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct

from reporter import formatting
from reporter.comparison import Difference, Estimate, Verdict
from reporter.inference.differences import is_not_worse
from reporter.metrics import Metric
from reporter.wording import Language, Phrase, enumeration, phrase, rows_phrase, sentences

TINY_LOSS, TINY_SCORE = 0.01, 0.005  # of the metric's value
Subject = dict[str, str | Phrase]


class Evidence(Struct, frozen=True):
    metric: Metric
    estimates: Mapping[str, Estimate]  # the primary metric, by model
    pairs: Sequence[Difference]  # each pair, from both sides
    leader: str | None
    champion: str | None
    backwards: Sequence[str]  # models whose AUC is clearly under 0.5
    unskilled: Sequence[str]  # models that are not shown to beat the baseline
    is_horizon_short: bool
    models: int
    rows: int
    confidence: float
    margin: float | None
    caveat: Phrase | None = None

    def against(self, model: str) -> list[Difference]:
        """How the model fares against each other one, the closest first."""
        rows = [row for row in self.pairs if row.model == model and row.difference is not None]
        return sorted(rows, key=lambda row: abs(row.difference or 0))

    def figure(self, value: float | None) -> str:
        """With the decimals of the metric's values, or more where a difference needs them."""
        decimals = formatting.decimals_for([estimate.value for estimate in self.estimates.values()], 3)
        needed = formatting.decimals_for([value], 1)
        if value and abs(value) < 0.01:
            needed += 2
        return formatting.number(value, max(decimals, needed))


def verdict(e: Evidence) -> Verdict:
    rivals = e.against(e.leader or "")
    beats_all = e.models > 1 and sum(row.outcome == "better" for row in rivals) == e.models - 1
    wins = beats_all and not e.backwards and e.leader not in e.unskilled
    main = next((row for row in rivals if row.reference == e.champion), next(iter(rivals), None))
    words = sentences(_words(e, rivals, main), e.caveat)
    quoted = (main.difference, *_ends(e, main)) if main else ()
    return Verdict(e.metric.key, e.leader, e.leader if wins else None, Language("en").tell(words), words, *quoted)


def _words(e: Evidence, rivals: list[Difference], main: Difference | None) -> Phrase:
    """`main` is the leader against the champion, or else against the runner-up."""
    if e.leader is None:
        return phrase("There is no verdict, because {metric} is undefined on these rows.", metric=e.metric.title)
    if e.backwards:
        return phrase(
            "No winner is named, because the AUC of {models} is clearly under 0.5. "
            "If a high score stands for the other class, say so with --score-for.",
            models=enumeration(e.backwards),
        )
    if main is None:
        return _alone(e, e.estimates[e.leader])
    subject: Subject = {"leader": e.leader, "metric": e.metric.title, "lead": _lead(e, main), "next": main.reference}
    if upset := next((row for row in rivals if (row.difference or 0) * e.metric.direction < 0), None):
        first = phrase(
            "No winner is named: {leader} leads on {metric} over the pooled rows, but {other} leads within the folds "
            "or runs. There the lead of {leader} over {next} is {lead}.",
            other=upset.reference,
            **subject,
        )
    elif e.leader in e.unskilled:
        first = phrase(
            "No winner is named, because the leader on {metric}, {leader}, is not shown to beat the no-skill "
            "baseline. It leads {next} by {lead}.",
            **subject,
        )
    elif main.reference == e.champion:
        first = _against_champion(e, subject, main, [row for row in rivals if row is not main])
    else:
        first = _among_all(e, subject, rivals)
    caution = phrase("The interval is wide, because {reason}.", reason=phrase(main.caution)) if main.caution else None
    if e.is_horizon_short:
        caution = phrase(
            "Do not rely on this: the errors are correlated beyond --horizon, so the interval is too narrow. "
            "Leave that option out."
        )
    return sentences(first, caution)


def _alone(e: Evidence, estimate: Estimate) -> Phrase:
    value = phrase("{value}", value=e.figure(estimate.value))
    if estimate.low is not None:
        value = _with_interval(e, estimate.value, estimate.low, estimate.high)
    return phrase(
        "The {metric} of {model} is {value}. There is no other model to compare it with on this metric.",
        metric=e.metric.title,
        model=estimate.model,
        value=value,
    )


def _with_interval(e: Evidence, value: float | None, low: float | None, high: float | None) -> Phrase:
    figure, level = e.figure, formatting.level(e.confidence)
    return phrase(
        "{value} ({level} interval {low} to {high})",
        value=figure(value),
        level=level,
        low=figure(low),
        high=figure(high),
    )


def _ends(e: Evidence, row: Difference) -> tuple[float | None, float | None]:
    """The interval on which the outcome rests."""
    if row.low_joint is not None and row.outcome != "better":
        return row.low_joint, row.high_joint
    return row.low_adjusted, row.high_adjusted


def _lead(e: Evidence, row: Difference) -> Phrase:
    lead = e.metric.direction * (row.difference or 0) + 0.0
    ends = _ends(e, row)
    if None in ends:
        return phrase("{value}", value=e.figure(lead))
    low, high = sorted(e.metric.direction * (end or 0) + 0.0 for end in ends)
    if math.isclose(high - low, (row.high or 0) - (row.low or 0)):
        return _with_interval(e, lead, low, high)
    shown = {"value": e.figure(lead), "low": e.figure(low), "high": e.figure(high)}
    return phrase("{value} (adjusted {level} interval {low} to {high})", level=formatting.level(e.confidence), **shown)


def _names(rows: Sequence[Difference]) -> str | Phrase:
    return enumeration([row.reference for row in rows])


def _undecided(e: Evidence, subject: Subject, row: Difference) -> Phrase:
    """What can be said all the same."""
    if row.detectable is None:
        return phrase("No paired test is possible on this metric and these rows.")
    if row.detectable == 0:
        return phrase("{leader} and {next} do not differ in {metric} on any of the rows.", **subject)
    if is_not_worse(row, e.metric, e.margin):
        margin = formatting.plain(e.margin or 0)
        return phrase("It is not worse than {next} by more than {margin}.", margin=margin, **subject)
    return phrase(
        "With {rows}, only a true gap of about {size} or more would reliably show.",
        rows=rows_phrase(e.rows),
        size=formatting.about(row.detectable),
    )


def _tiny(e: Evidence, row: Difference) -> Phrase | None:
    """Even the interval's far end is a small part of the metric's value."""
    far = max(abs(end or 0) for end in _ends(e, row))
    size = abs(e.estimates[row.reference].value or 0)
    if e.margin is not None or far >= (TINY_LOSS if e.metric.direction < 0 else TINY_SCORE) * size:
        return None
    return phrase("That lead is certain but tiny: give --margin to say how much matters.")


def _among_all(e: Evidence, subject: Subject, rivals: list[Difference]) -> Phrase:
    undecided, equivalent, beaten = (
        [row for row in rivals if row.outcome == outcome] for outcome in ("undecided", "equivalent", "better")
    )
    main = rivals[0]
    lead = phrase("It leads {next} by {lead}.", **subject)
    if undecided:
        subject["others"] = _names(undecided)
        first = phrase("{leader} leads on {metric}, but cannot be told apart from {others}.", **subject)
        if all(row.difference == 0 for row in undecided):
            first = phrase("{leader} is level on {metric} with {others}.", **subject)
        elif beaten:
            first = phrase(
                "{leader} is better than {beaten} on {metric}, but cannot be told apart from {others}.",
                beaten=_names(beaten),
                **subject,
            )
        first = sentences(first, lead if main.detectable != 0 else None)
        if main is not undecided[0]:
            subject |= {"next": undecided[0].reference, "lead": _lead(e, undecided[0])}
            first = sentences(first, phrase("It leads {next} by {lead}.", **subject))
        return sentences(first, _undecided(e, subject, undecided[0]))
    if equivalent:
        first = phrase(
            "{leader} is equivalent to {others} on {metric}, within the margin of {margin}.",
            others=_names(equivalent),
            margin=formatting.plain(e.margin or 0),
            **subject,
        )
        first = sentences(first, lead)
        return sentences(first, phrase("It is better than {others}.", others=_names(beaten)) if beaten else None)
    first = phrase("{leader} is better than {next} on {metric}, by {lead}.", **subject)
    if len(beaten) > 1:
        first = phrase(
            "{leader} is better than {others} on {metric}. It leads the runner-up, {next}, by {lead}.",
            others=phrase("every other model") if len(beaten) == e.models - 1 else _names(beaten),
            **subject,
        )
    return sentences(first, _tiny(e, main))


def _against_champion(e: Evidence, subject: Subject, row: Difference, others: list[Difference]) -> Phrase:
    if row.outcome == "undecided":
        first = phrase(
            "{leader} leads the champion, {next}, by {lead} on {metric}, but cannot be told apart from it.", **subject
        )
        if row.difference == 0:
            first = phrase("{leader} is level on {metric} with the champion, {next}.", **subject)
            first = sentences(first, phrase("The difference is {lead}.", **subject) if row.detectable else None)
        return sentences(first, _undecided(e, subject, row))
    if row.outcome == "equivalent":
        return phrase(
            "{leader}, the best challenger, is equivalent to the champion, {next}, on {metric}, "
            "within the margin of {margin}. It leads by {lead}.",
            margin=formatting.plain(e.margin or 0),
            **subject,
        )
    first = phrase("{leader} is better than the champion, {next}, on {metric}, by {lead}.", **subject)
    first = sentences(first, _tiny(e, row))
    if unbeaten := [other for other in others if other.outcome != "better"]:
        return sentences(first, phrase("It has no clear lead over {others}.", others=_names(unbeaten)))
    return sentences(first, phrase("It is better than {others} too.", others=_names(others)) if others else None)
