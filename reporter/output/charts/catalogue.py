"""Every chart that a comparison has."""

from reporter.output.charts import classification, differences, regression
from reporter.output.charts.spec import Chart
from reporter.output.view import View


def charts_of(view: View) -> list[Chart]:
    by_task = regression.charts(view) if view.result.task == "regression" else classification.charts(view)
    return [chart for chart in [*differences.charts(view), *by_task] if chart.panels]
