"""The gates of --require: a metric against a limit, or a model against the champion."""

import operator
from collections.abc import Mapping

from msgspec import Struct

from reporter.comparison import Estimate, Requirement
from reporter.inference.differences import is_not_worse, worst_case
from reporter.inference.verdict import Evidence
from reporter.metrics import Metric

SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
Estimates = Mapping[tuple[str, str], Estimate]


class LimitGate(Struct, frozen=True):
    rule: str
    model: str
    key: str
    end: str
    sign: str
    limit: float

    def check(self, _: Evidence, estimates: Estimates) -> Requirement:
        value = getattr(estimates[self.model, self.key], self.end)
        return Requirement(self.rule, value, value is not None and SIGNS[self.sign](value, self.limit))


class ChampionGate(Struct, frozen=True):
    """Its value is the end of the difference's interval at which the model does worst."""

    rule: str
    model: str
    metric: Metric
    margin: float | None  # None asks for better

    def check(self, evidence: Evidence, _: Estimates) -> Requirement:
        row = next(each for each in evidence.pairs if (each.model, each.reference) == (self.model, evidence.champion))
        if self.model in evidence.unskilled or {row.model, row.reference} & set(evidence.backwards):
            return Requirement(self.rule, None, False)  # the comparison means nothing
        if self.margin is not None and row.outcome != "better":
            return Requirement(self.rule, worst_case(row, self.metric), is_not_worse(row, self.metric, self.margin))
        worst = row.low_adjusted if self.metric.direction > 0 else row.high_adjusted
        return Requirement(self.rule, worst, row.outcome == "better")


Gate = LimitGate | ChampionGate
