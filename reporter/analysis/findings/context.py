"""What the checks look at, and how they quote it."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from reporter import formatting
from reporter.analysis.standings import Overall
from reporter.comparison import Comparison, Estimate
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.wording import Phrase, enumeration, phrase


class CheckContext(Struct, frozen=True):
    result: Comparison
    metrics: Mapping[str, Metric]
    overall: Overall
    resampling: Resampling
    beats_baseline: Mapping[str, bool | None]

    @property
    def primary(self) -> Metric:
        return self.metrics[self.result.verdict.metric]

    def where(self, key: str, holds: Callable[[float, float, float], bool]) -> list[Estimate]:
        """The models' estimates of a metric whose value, lower and upper end meet a condition."""
        rows = [self.overall[model, key] for model in self.result.models if (model, key) in self.overall]
        return [
            r
            for r in rows
            if r.value is not None and r.low is not None and r.high is not None and holds(r.value, r.low, r.high)
        ]


def short(value: float | None) -> str:
    return formatting.number(value, formatting.decimals_for([value], 3))


def with_values(rows: Sequence[Estimate]) -> str | Phrase:
    return enumeration([phrase("{model} ({value})", model=row.model, value=short(row.value)) for row in rows], 3)
