"""Page one, and the author's commentary on it."""

from reporter.output.charts import classification, differences, regression
from reporter.output.document import Block, Commentary, Findings, Section, Text, Verdict, beside, section
from reporter.output.tables import measures
from reporter.output.view import View


def summary(view: View) -> Section:
    _, result = view._, view.result
    small_charts = classification.on_page_one(view) if result.classes else regression.on_page_one(view)
    blocks: list[Block | None] = [
        Verdict(_("Verdict"), result.verdict.text, view.requirements()),
        measures.headline(view),
        beside(differences.forest(view), *small_charts, has_key=False),
        measures.by_sample(view),
        Findings(_("Findings"), [each.text for each in view.findings], view.checks_made()),
        Text(" ".join(view.page_one_notices()), is_aside=True),
    ]
    return section("summary", view.title, blocks)


def commentary(view: View) -> Section:
    return section("commentary", view._("Commentary"), [Commentary(view.result.notes or "")])
