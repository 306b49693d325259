"""The E table of Alteryx's Model Comparison tool, under its own column names."""

from collections.abc import Sequence

from reporter.analysis.json_values import figure
from reporter.comparison import AlteryxTable, Estimate
from reporter.summaries.batch import Setup
from reporter.summaries.regression import NumberSummary
from reporter.summaries.summary import Summary

NEAR_ZERO = 0.001


def errors_table(metrics: Sequence[Estimate], summary: Summary, setup: Setup) -> AlteryxTable:
    values = {(row.model, row.metric, row.class_name): row.value for row in metrics if row.segment is None}
    columns: dict[str, tuple[str, str | None]]
    if isinstance(summary, NumberSummary):
        columns = {name: (name.lower(), None) for name in ("Correlation", "RMSE", "MAE", "MPE", "MAPE")}
        if summary.smallest_actual < NEAR_ZERO:
            # Alteryx then divides both totals by the sum of the actuals, signs and all, and keeps the names.
            for model, sums in zip(setup.models, summary.models, strict=True):
                assert sums.errors is not None
                wpe = values[model.name, "mpe", None] = values[model.name, "wpe", None]
                share = (
                    None if wpe is None else figure(100 * sums.errors.losses["mae"].sum() / sums.errors.actual.sum())
                )
                values[model.name, "mape", None] = share
    else:
        columns = {"Accuracy": ("accuracy", None)} | {f"Accuracy_{name}": ("recall", name) for name in setup.classes}
        columns |= (
            {"F1": ("f1", None), "AUC": ("auc", None)} if setup.task == "binary" else {"F1": ("f1_of_macro", None)}
        )
    return AlteryxTable(
        ["Model", *columns],
        [[model.name, *(values.get((model.name, *source)) for source in columns.values())] for model in setup.models],
    )
