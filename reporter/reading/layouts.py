"""How other tools name their prediction columns. A new tool is a new row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.reading.names import folded


@dataclass(frozen=True)
class Layout:
    """Patterns match whole column names in any letter case; `{target}` stands for the name of the true values.

    Columns that are named just as the classes count as probabilities in every layout.
    """

    tool: str  # for whoever reads the table
    needs: tuple[str, ...]  # each must match a column
    prediction: str = ""  # a predicted label, a number, or a lone score
    per_class: str = ""  # a class's probability; the group captures the class
    vector: str = ""  # all classes' probabilities, in one cell or running on into unnamed columns
    ignore: str = ""
    score_is_of_label: Literal["always", "perhaps"] | None = None  # a lone score is the predicted label's probability
    has_settings: bool = False  # its other columns are tuning parameters

    def match(self, pattern: str, column: str, target: str) -> re.Match[str] | None:
        return re.fullmatch(pattern.replace("{target}", re.escape(target)), column, re.I) if pattern else None


LAYOUTS = [
    Layout("Weka", ("inst#", "predicted"), "predicted|prediction", "", "distribution", "inst#|error", "always"),
    Layout(
        "Spark ML", ("rawprediction|features", "prediction"), "prediction", "", "probability", "rawprediction|features"
    ),
    Layout(
        "PyCaret", ("prediction_label",), "prediction_label|prediction_score", "prediction_score_(.+)", "", "", "always"
    ),
    Layout("PyCaret 2", ("label", "score|score_.+"), "label|score", "score_(.+)", score_is_of_label="perhaps"),
    Layout(
        "KNIME",
        (r"prediction \(.+\)|p \(.+=.+\)",),
        r"prediction \(.+\)",
        r"p \([^=]+=(.+)\)",
        score_is_of_label="always",
    ),
    Layout("RapidMiner", (r"prediction\(.+\)",), r"prediction\(.+\)", r"confidence\((.+)\)"),
    Layout("PMML", (r"probability\(.+\)",), "{target}|predicted_{target}", r"probability\((.+)\)"),
    Layout("SAS", ("[pi]_{target}.*",), "[pi]_{target}", "p_{target}(.+)", ignore="[fru]_{target}.*|_warn_"),
    Layout("SAS", ("_into_|i_{target}", "i?p_.+"), "_into_|i_{target}", "i?p_(.+)", ignore="_from_|f_{target}"),
    Layout("tidymodels", (r"\.pred.*",), r"\.pred|\.pred_class", r"\.pred_(.+)", ignore=r"\.pred_(lower|upper).*|\..*"),
    Layout("H2O", ("predict",), "predict", r"p(-?\d+)"),
    Layout("caret", ("pred", "obs", "rowindex|resample"), "pred", has_settings=True),
    Layout("automlbenchmark", ("predictions", "truth"), "predictions"),
    Layout("Alteryx Score", ("score_fit",), "score_fit", ignore="score_(lwr|upr)"),
    Layout("Alteryx Score", ("(score|x)_.+",), per_class="(?:score|x)_(.+)"),
]
# AutoGluon and Kaggle need no row: their columns are named as the classes or as the target.


def layouts_of(columns: Sequence[str], target: str) -> list[Layout]:
    """The layouts whose telltale columns are all there."""
    return [
        layout
        for layout in LAYOUTS
        if all(any(layout.match(need, folded(column), folded(target)) for column in columns) for need in layout.needs)
    ]
