"""Page one, and the author's commentary on it."""

from msgspec.structs import replace

from reporter.output.charts import classes, curves, differences, regression
from reporter.output.charts.spec import Chart, for_page_one
from reporter.output.document import Block, Commentary, Findings, Section, Text, Verdict, beside, section
from reporter.output.sections import amounts, forecasts
from reporter.output.tables import measures
from reporter.output.view import View


def summary(view: View) -> Section:
    _, result = view._, view.result
    findings = [each.text for each in view.findings]
    blocks: list[Block | None] = [
        Verdict(_("Verdict"), result.verdict.text, view.requirements()),
        Findings(_("Findings"), findings, _("None. {checks}", checks=view.checks_made())),
        Text(" ".join(view.page_one_notices()), is_aside=True),
        measures.headline(view),
        measures.by_sample(view),
        beside(differences.forest(view), *_small_charts(view), has_key=False),
    ]
    return section(view.title, blocks)


def _small_charts(view: View) -> list[Chart]:
    if view.result.task == "regression":
        return [regression.leaders_fit(view), _beside_the_fit(view)]
    charts = [curves.roc(view), curves.reliability(view), curves.precision_recall(view)] if view.result.positive else []
    charts = [chart for chart in charts if chart.panels]
    charts = charts or [classes.by_class(view, key) for key in ("recall", "precision") if key in view.keys]
    return [
        replace(chart, name=f"summary-{place}", panels=[for_page_one(chart.panels[0])], notes=[])
        for place, chart in enumerate(charts[:2], 1)
    ]


def _beside_the_fit(view: View) -> Chart:
    forecasting = view.result.forecasting
    if forecasting and forecasting.steps:
        chart = forecasts.by_step(view, forecasting)
    elif view.result.lorenz:
        chart = amounts.lorenz(view)
    else:
        return regression.bias_summary(view)
    return replace(chart, name="summary-2", panels=[replace(for_page_one(chart.panels[0]), height=None)])


def commentary(view: View) -> Section:
    return section(view._("Commentary"), [Commentary(view.result.notes or "")])
