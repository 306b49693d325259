"""How other tools name their prediction columns. A new tool is a new row."""

import re
from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from reporter.reading import names
from reporter.reading.plan import Assignment, Basis, Role
from reporter.wording import phrase


class Layout(Struct, frozen=True):
    """Patterns match whole column names in any letter case; `{target}` stands for the name of the true values."""

    tool: str
    needs: tuple[str, ...]  # each must match a column
    prediction: str = ""  # a predicted label, a number, or a lone score
    confidence: str = ""  # the probability of the predicted label
    per_class: str = ""  # a class's probability; the group captures the class
    ignore: str = ""


LAYOUTS = [
    Layout("Weka", ("inst#", "predicted"), "predicted", "prediction", ignore="inst#|error"),
    Layout(
        "Spark ML",
        (r"rawprediction.*|features", "prediction"),
        "prediction|predictedlabel|probability",
        per_class=r"probability\[(.+)\]",
        ignore=r"(rawprediction|features)(\[.*)?",
    ),
    Layout("PyCaret", ("prediction_label",), "prediction_label", "prediction_score", "prediction_score_(.+)"),
    Layout("PyCaret 2", ("label", "score|score_.+"), "label|score", per_class="score_(.+)"),
    Layout(
        "KNIME",
        (r"prediction \(.+\)|p \(.+=.+\)",),
        r"prediction \({target}\)",
        r"prediction \(.+\) \(confidence\)",
        r"p \([^=]+=(.+)\)",
    ),
    Layout("RapidMiner", (r"prediction\(.+\)",), r"prediction\({target}\)", per_class=r"confidence\((.+)\)"),
    Layout("PMML", (r"probability\(.+\)",), "{target}|predicted_{target}", per_class=r"probability\((.+)\)"),
    Layout("SAS", ("[pi]_{target}.*",), "[pi]_{target}", "", "p_{target}(.+)", "[fruqv]_{target}.*|_warn_|em_.+"),
    Layout("SAS", ("_into_|i_{target}", "i?p_.+"), "_into_|i_{target}", "", "i?p_(.+)", "_from_|f_{target}"),
    Layout("SAS", ("em_(classification|prediction)",), "em_(classification|prediction)", "em_probability", "", "em_.+"),
    Layout("tidymodels", (r"\.pred.*",), r"\.pred|\.pred_class", "", r"\.pred_(?!lower|upper)(.+)", r"\.pred_.+"),
    Layout("mlr3", ("truth", "response"), "response", per_class=r"prob\.(.+)", ignore="se"),
    Layout(
        "scikit-learn",
        (r"(predict_proba|decision_function)\(.+\)",),
        "predict",
        per_class=r"(?:predict_proba|decision_function)\((.+)\)",
    ),
    Layout("H2O", ("predict",), "predict", per_class=r"p(-?\d+)"),
    Layout("Prophet", ("yhat", "trend"), "yhat"),
    Layout("MLflow", ("outputs",), "outputs", ignore=".+/score"),
    Layout(
        "Azure ML",
        ("scored labels?",),
        "scored (labels?|probabilities)",
        "",
        'scored probabilities for class "?(.+?)"?',
    ),
    Layout("Alteryx Score", ("score_fit",), "score_fit", ignore="score_(lwr|upr)"),
]
# SPSS Modeler puts a letter or two for the kind of model in front: $R- is a tree's, and $XF- an ensemble's.
LAYOUTS += [
    Layout(
        "SPSS Modeler",
        (rf"\${kind}-{{target}}",),
        rf"\${kind}-{{target}}",
        rf"\${kind}C-{{target}}",
        rf"\${kind}P-(?!{{target}}$)(.+)",
        rf"\${kind}(RP|AP|P|I|E)-.+",
    )
    for kind in ("R", "C", "L", "N", "S", "B", "D", "E", "G", "KNN", "XF", "XR", "XS", "XGT")
]
# The rest name their columns after the classes, the target or the usual words, and need no row.

NAMES_ITS_TARGET = re.compile(r"(?i)(?:[ip]_|\$[a-z]{1,3}-)(.+?)\d*")


def tool_columns(number: int, columns: Sequence[str], target: str) -> list[Assignment]:
    """A model for each layout whose telltale columns are all there."""

    def match(pattern: str, column: str) -> re.Match[str] | None:
        name = " ".join(column.split())
        return re.fullmatch(pattern.replace("{target}", re.escape(target)), name, re.I) if pattern else None

    found: dict[str, Assignment] = {}
    for layout in LAYOUTS:
        free = [column for column in columns if column not in found]
        if not all(any(match(need, column) for column in free) for need in layout.needs):
            continue
        why = phrase("{tool} writes it so", tool=layout.tool)
        model = str(len({each.model for each in found.values()} - {None}) or "")
        for column in free:
            own = Assignment(number, column, Role.PREDICTION, why, Basis.LAYOUT, model)
            if match(layout.prediction, column):
                found[column] = own
            elif match(layout.confidence, column):
                found[column] = replace(own, role=Role.CONFIDENCE)
            elif of_class := match(layout.per_class, column):
                found[column] = replace(own, role=Role.SCORE, class_name=of_class[1])
            elif match(layout.ignore, column):
                found[column] = replace(own, role=Role.UNUSED, model=None)
        if layout.tool == "Weka" and "distribution" in free:  # it runs on into columns with no name
            run = ["distribution", *takewhile(names.is_index, free[free.index("distribution") + 1 :])]
            for place, column in enumerate(run, 1):
                found[column] = Assignment(number, column, Role.SCORE, why, Basis.LAYOUT, model, str(place))
    return list(found.values())
