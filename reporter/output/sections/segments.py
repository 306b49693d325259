"""The results by segment, by sample and over time."""

from reporter.output.charts.differences import by_level, over_time
from reporter.output.document import Block, Section, section
from reporter.output.tables import differences
from reporter.output.view import View


def segments(view: View) -> Section:
    blocks: list[Block | None] = []
    for number, segment in enumerate(view.result.segments, 1):
        blocks += [
            over_time(view, segment, f"time-{number}") if segment.over_time else None,
            None if segment.holds_samples else by_level(view, segment, f"segment-{number}"),
            differences.segment(view, segment),
        ]
    return section("segments", view._("Segments"), blocks)
