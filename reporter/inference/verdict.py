"""The answer to the reviewer's question, in one or two sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter import figures
from reporter.comparison import Difference, Estimate, Verdict
from reporter.inference.differences import mirrored
from reporter.metrics import Metric
from reporter.wording import Language, Phrase, enumeration, phrase, rows_phrase, sentences


@dataclass(frozen=True)
class Evidence:
    metric: Metric
    estimates: Mapping[str, Estimate]  # the primary metric, by model
    pairs: Sequence[Difference]  # each pair, from both sides
    leader: str | None
    champion: str | None
    backwards: Sequence[str]  # models whose AUC is clearly under 0.5
    models: int
    rows: int
    confidence: float
    margin: float | None

    def against(self, model: str) -> list[Difference]:
        """How the model fares against each other one, the closest first."""
        rows = [row for row in self.pairs if row.model == model and row.difference is not None]
        return sorted(rows, key=lambda row: abs(row.difference or 0))

    def figure(self, value: float | None) -> str:
        """With the decimals of the metric's values, or more where a difference needs them."""
        decimals = figures.decimals_for([estimate.value for estimate in self.estimates.values()], 3)
        return figures.number(value, max(decimals, figures.decimals_for([value], 1) + 2 * (abs(value or 1) < 1e-2)))


def verdict(evidence: Evidence) -> Verdict:
    leader = evidence.leader
    beaten = [row for row in evidence.against(leader or "") if row.outcome == "better"]
    wins = evidence.models > 1 and len(beaten) == evidence.models - 1 and not evidence.backwards
    words = _words(evidence)
    return Verdict(evidence.metric.key, leader, leader if wins else None, Language("en").tell(words), words)


def _words(e: Evidence) -> Phrase:
    metric = e.metric.title
    if e.leader is None:
        return phrase("There is no verdict, because {metric} is undefined on these rows.", metric=metric)
    if e.backwards:
        return phrase(
            "No winner is named, because the AUC of {models} is clearly under 0.5. "
            "If a high score stands for the other class, say so with --score-for.",
            models=enumeration(e.backwards),
        )
    rivals = e.against(e.leader)
    if not rivals:
        return _alone(e, e.estimates[e.leader])
    if upset := next((row for row in rivals if (row.difference or 0) * e.metric.direction < 0), None):
        return phrase(
            "No winner is named: {leader} leads on {metric} over the pooled rows, but {other} leads within the folds "
            "or runs, by {lead}.",
            leader=e.leader,
            metric=metric,
            other=upset.reference,
            lead=_lead(e, mirrored(upset)),
        )
    if e.champion not in (None, e.leader) and (rows := [row for row in rivals if row.reference == e.champion]):
        return _against_champion(e, rows[0], [row for row in rivals if row is not rows[0]])
    return _among_all(e, e.leader, rivals)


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
    figure, level = e.figure, figures.level(e.confidence)
    return phrase(
        "{value} ({level} interval {low} to {high})",
        value=figure(value),
        level=level,
        low=figure(low),
        high=figure(high),
    )


def _lead(e: Evidence, row: Difference) -> Phrase:
    low, high = sorted(e.metric.direction * (end or 0) for end in (row.low, row.high))
    return _with_interval(e, abs(row.difference or 0), low, high)


def _names(rows: Sequence[Difference]) -> str | Phrase:
    return enumeration([row.reference for row in rows])


def _power(e: Evidence, row: Difference) -> Phrase:
    if row.detectable is None:
        return phrase("No paired test is possible on this metric and these rows.")
    if row.detectable == 0:
        return phrase(
            "{first} and {second} do not differ in {metric} on any of the rows.",
            first=row.model,
            second=row.reference,
            metric=e.metric.title,
        )
    return phrase(
        "With {rows}, the smallest difference from {other} that could reliably have been shown is about {size}.",
        rows=rows_phrase(e.rows),
        other=row.reference,
        size=figures.about(row.detectable),
    )


def _among_all(e: Evidence, leader: str, rivals: list[Difference]) -> Phrase:
    undecided, equivalent, beaten = (
        [row for row in rivals if row.outcome == outcome] for outcome in ("undecided", "equivalent", "better")
    )
    subject: dict[str, str | Phrase] = {"leader": leader, "metric": e.metric.title}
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
        return sentences(first, _power(e, undecided[0]))
    if equivalent:
        first = phrase(
            "{leader} is equivalent to {others} on {metric}, within the margin of {margin}.",
            others=_names(equivalent),
            margin=figures.plain(e.margin or 0),
            **subject,
        )
        return sentences(first, phrase("It is better than {others}.", others=_names(beaten)) if beaten else None)
    subject |= {"next": beaten[0].reference, "lead": _lead(e, beaten[0])}
    if len(beaten) == 1:
        return phrase("{leader} is better than {next} on {metric}, by {lead}.", **subject)
    return phrase(
        "{leader} is better than {others} on {metric}. It leads the runner-up, {next}, by {lead}.",
        others=phrase("every other model") if len(beaten) == e.models - 1 else _names(beaten),
        **subject,
    )


def _against_champion(e: Evidence, row: Difference, others: list[Difference]) -> Phrase:
    subject: dict[str, str | Phrase] = {"leader": row.model, "champion": row.reference, "metric": e.metric.title}
    if row.outcome == "undecided":
        first = phrase("{leader} leads on {metric}, but cannot be told apart from the champion, {champion}.", **subject)
        if row.difference == 0:
            first = phrase("{leader} is level on {metric} with the champion, {champion}.", **subject)
        return sentences(first, _power(e, row))
    if row.outcome == "equivalent":
        return phrase(
            "{leader}, the best challenger, is equivalent to the champion, {champion}, on {metric}, "
            "within the margin of {margin}.",
            margin=figures.plain(e.margin or 0),
            **subject,
        )
    first = phrase(
        "{leader} is better than the champion, {champion}, on {metric}, by {lead}.", lead=_lead(e, row), **subject
    )
    if unbeaten := [other for other in others if other.outcome != "better"]:
        return sentences(first, phrase("It has no clear lead over {others}.", others=_names(unbeaten)))
    return sentences(first, phrase("It is better than {others} too.", others=_names(others)) if others else None)
