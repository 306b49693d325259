"""The results by segment, by sample and over time."""

from reporter.output.charts.differences import by_level, over_time
from reporter.output.document import Block, Section, section
from reporter.output.tables.segments import backtest, is_handicapped, metric_by_level, shifts
from reporter.output.view import View


def segments(view: View) -> Section:
    blocks: list[Block | None] = []
    for number, segment in enumerate(view.result.segments, 1):
        blocks += [
            over_time(view, segment, f"time-{number}") if segment.over_time else None,
            None
            if segment.holds_samples or is_handicapped(view, segment)
            else by_level(view, segment, f"segment-{number}"),
            metric_by_level(view, segment),
            backtest(view, segment),
            shifts(view, segment),
        ]
    return section(view._("Segments"), blocks)
