"""What each table, caption and axis of the three samples says, against figures worked out from their files."""

import hashlib
from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.stats import rankdata
from sklearn.metrics import roc_curve
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from tests.data import SAMPLES, difference, estimate
from tests.output.page_text import Cell, Page, number, panel_texts, shows, words
from tests.output.sample_figures import BASELINE, of_labels, recalibrated, sample
from tests.output.shapes import shape

NAMES = ("churn", "houses", "jobs")
REFERENCE = {"churn": "logistic", "houses": "boosted", "jobs": "forest"}
HEADLINE = {
    "churn": ["AUC", "Average precision", "Log loss", "Brier score", "Accuracy", "F1", "Cost per row"],
    "houses": ["RMSE", "MAE", "MAPE (%)", "R²", "Correlation"],
    "jobs": ["Accuracy", "Balanced accuracy", "F1", "AUC", "Log loss", "Brier score"],
}
LOSSES = {"Log loss", "Brier score", "Miscalibration", "RMSE", "MSE", "MAE", "MAPE (%)", "WAPE (%)"}
LOSSES |= {"Largest error", "Median error", "Cost per row"}
IDEAL = {"Calibration slope": 1, "Calibration intercept": 0, "Mean error": 0, "MPE (%)": 0, "WPE (%)": 0}
KEYS = {
    "Cost per row": "cost",
    "Brier score": "brier",
    "R²": "r2",
    "Median error": "median_ae",
    "Largest error": "max_error",
}
KEYS |= {"Weighted F1": "f1_weighted", "F1 of macro means": "f1_of_macro", "Hand-Till AUC": "auc_hand_till"}
SEGMENTS = [("churn", "international_plan", "segment-1"), ("houses", "building", "segment-1")]
SEGMENTS += [("houses", "year", "segment-2")]
each_sample = pytest.mark.parametrize("name", NAMES)


@cache
def page(name):
    shape(name).save(f"{name}.html")
    return Page(Path(f"{name}.html").read_text("utf-8"))


def key(metric):
    return KEYS.get(metric) or metric.removesuffix(" (%)").lower().replace(" ", "_")


def merit(metric, value):
    return -abs(value - IDEAL[metric]) if metric in IDEAL else -value if metric in LOSSES else value


def gap(data, metric, model, other):
    return data.figure(metric, model) - data.figure(metric, other)


def outcome(metric, change, p_adjusted):
    return "undecided" if p_adjusted >= 0.05 else "better" if merit(metric, change) > 0 else "worse"


def challengers(name):
    return [model for model in sample(name).models if model != REFERENCE[name]]


def check_column(cells, metric, expected):
    """Each model's value is printed, and just the best are bold."""
    best = max(merit(metric, value) for value in expected.values())
    for model, value in expected.items():
        assert shows(cells[model].text, value), (metric, model)
        assert cells[model].is_bold == (merit(metric, value) == best), (metric, model)


# Tables


FIT, FURTHER, CALIBRATION = "Fit and error measures", "Further metrics", "Calibration and the parts of the Brier score"
OF_LABELS = "Precision, Recall, Specificity, NPV"
COLUMNS = {
    **{(name, "Headline metrics"): ", ".join(HEADLINE[name]) for name in NAMES},
    ("churn", FIT): "Accuracy, F1, AUC, Accuracy_no, Accuracy_yes",
    ("houses", FIT): "Correlation, RMSE, MAE, MPE (%), MAPE (%)",
    ("jobs", FIT): "Accuracy, F1 of macro means, Accuracy_F, Accuracy_L, Accuracy_M, Accuracy_VF",
    ("churn", FURTHER): f"Balanced accuracy, {OF_LABELS}, MCC, Kappa, Gini, KS",
    ("houses", FURTHER): "MSE, MPE (%), WPE (%), WAPE (%), Explained variance, Largest error, Median error, Mean error",
    ("jobs", FURTHER): f"{OF_LABELS}, Weighted F1, F1 of macro means, MCC, Kappa, Gini, KS, Average precision, "
    "Hand-Till AUC",
    ("churn", CALIBRATION): "Calibration slope, Calibration intercept, Miscalibration, Discrimination",
}
MAY_LACK_A_BASELINE = ("Accuracy_", "Calibration", "Miscalibration", "Discrimination", "Correlation", "Largest error")
MAY_LACK_A_BASELINE += ("Median error", "Precision", "NPV", "MCC")


@pytest.mark.parametrize(("name", "heading"), COLUMNS)
def test_metrics_by_model(name, heading):
    data, rows = sample(name), page(name).under(heading).rows()
    assert list(rows) == [*data.models, *[BASELINE] * (heading != CALIBRATION)]
    for column, metric in zip(next(iter(rows.values())), COLUMNS[name, heading].split(", "), strict=True):
        arrow = " ↓" if metric in LOSSES else " ↑"
        assert column == metric + arrow * (heading == "Headline metrics")
        cells = {model: row[column] for model, row in rows.items()}
        check_column(cells, metric, {model: data.figure(metric, model) for model in data.models})
        if BASELINE in cells and (cells[BASELINE].text != "–" or not metric.startswith(MAY_LACK_A_BASELINE)):
            assert shows(cells[BASELINE].text, data.figure(metric, BASELINE)), metric
        for model in data.models if heading != FIT else ():
            row = estimate(shape(name), model, key(metric))
            assert shows(cells[model].under, *(end for end in (row.low, row.high) if end is not None)), metric


def test_metrics_by_class():
    data, rows = sample("jobs"), page("jobs").under("Metrics by class").rows(2)
    assert list(rows) == list(product(data.classes, data.models))
    for name, metric in product(data.classes, ["Precision", "Recall", "F1", "AUC", "Average precision"]):
        cells = {model: rows[name, model][metric] for model in data.models}
        check_column(cells, metric, {model: data.of_class(metric, model, name) for model in data.models})
        for model, cell in cells.items():
            row = estimate(shape("jobs"), model, key(metric), name)
            assert shows(cell.under, row.low, row.high)


@pytest.mark.parametrize("name", ["churn", "jobs"])
def test_confusion_matrices(name):
    data = sample(name)
    for model in data.models:
        part, labels = page(name).under(model, within="Confusion matrices"), data.labels(model)
        assert [words(each) for each in part.tables[0].findall("thead/tr/th")] == ["Actual", "Predicted", *data.classes]
        printed = {(row, head): number(cell.text) for row, cells in part.rows().items() for head, cell in cells.items()}
        assert printed == {
            (predicted, actual): np.sum((labels == predicted) & (data.actual == actual))
            for predicted, actual in product(data.classes, repeat=2)
        }


@each_sample
def test_paired_differences(name):
    rows = page(name).under("Paired differences").rows(2)
    assert list(rows) == list(product(HEADLINE[name], challengers(name)))
    for (metric, model), cells in rows.items():
        row, change = difference(shape(name), key(metric), model), gap(sample(name), metric, model, REFERENCE[name])
        assert shows(cells["Difference"].text, change)
        assert shows(cells["Interval"].text, row.low, row.high)
        assert shows(cells["p"].text, row.p_value)
        assert shows(cells["Adjusted p"].text, row.p_adjusted)
        assert (cells["Test"].text, cells["Outcome"].text) == (
            row.test + " *" * bool(row.caution),
            outcome(metric, change, row.p_adjusted),
        )


@each_sample
def test_all_pairs(name):
    data, rows, metric = sample(name), page(name).under("All pairs").rows(), HEADLINE[name][0]
    adjusted = {(row.model, row.reference): row.p_adjusted for row in shape(name).comparison.pairs}
    for (down, model), (across, other) in product(enumerate(data.models, 1), repeat=2):
        cell, change = rows[f"({down}) {model}"][f"({across})"], gap(data, metric, model, other)
        if model == other:
            assert cell.text == ""
            continue
        sign, _, p = cell.under.partition("p ")
        assert shows(cell.text, change) and shows(p, adjusted[model, other])
        assert sign == {"better": "▲ ", "worse": "▼ ", "undecided": ""}[outcome(metric, change, adjusted[model, other])]


def test_the_adjusted_p_is_holms_of_the_plain_one():
    """Houses is the sample where the two differ in the printed digits."""
    pairs = shape("houses").pairs.set_index(["model", "reference"]).p_value
    plain = {pair: pairs[pair] for pair in combinations(sample("houses").models, 2)}
    holm = dict(zip(plain, multipletests(list(plain.values()), method="holm")[1], strict=True))
    cells = page("houses").under("Paired differences").rows(2)["RMSE", "forest"]
    assert shows(cells["p"].text, plain["forest", "boosted"])
    assert shows(cells["Adjusted p"].text, holm["forest", "boosted"])
    assert number(cells["p"].text) < number(cells["Adjusted p"].text)


def test_gains_by_decile():
    data, rows = sample("churn"), page("churn").under("Gains by decile").rows(2)
    shares = np.arange(1, 11) / 10
    for model in data.models:
        y, p = data.against_rest(model)
        fpr, tpr, _ = roc_curve(y, p)
        captured = np.interp(shares, tpr * y.mean() + fpr * (1 - y.mean()), tpr)
        rate = np.diff(captured, prepend=0) * 10 * y.mean()
        for label, expected in {"Positive rate": rate, "Captured": captured, "Lift": captured / shares}.items():
            for decile, value in enumerate(expected, 1):
                assert shows(rows[model, label][str(decile)].text, value), (model, label, decile)


@pytest.mark.parametrize("model", ["logistic", "tree", "forest", "boosted"])
def test_score_bands(model):
    rows = page("churn").under(model, within="Predicted and observed rates by score band").rows()
    y, p = sample("churn").against_rest(model)
    ends = np.cumsum([int(number(cells["Rows"].text)) for cells in rows.values()])
    assert ends[-1] == len(y)
    for (scores, cells), band in zip(rows.items(), np.split(np.argsort(p), ends[:-1]), strict=True):
        low, high = proportion_confint(y[band].sum(), len(band), method="jeffreys")
        assert shows(scores, p[band].min(), p[band].max())
        assert shows(cells["Predicted"].text, p[band].mean())
        assert shows(cells["Observed"].text, y[band].mean())
        assert shows(cells["Interval"].text, low, high)
        assert cells["Observed"].is_bold != (low <= p[band].mean() <= high)


@pytest.mark.parametrize("model", ["logistic", "tree", "forest", "boosted"])
def test_best_thresholds(model):
    rows, (y, p) = page("churn").under("Best thresholds").rows(2), sample("churn").against_rest(model)
    cuts = np.unique(p)
    at = [of_labels(y, p >= cut) for cut in cuts]
    aims = {
        "Highest F1": (max, [each["F1"] for each in at]),
        "Highest Youden's J": (max, [each["Recall"] + each["Specificity"] - 1 for each in at]),
        "Lowest cost per row at 1:5": (min, [np.mean(np.where(y, 5 * (p < cut), p >= cut)) for cut in cuts]),
    }
    for aim, (best, reached) in aims.items():
        cells, ties = rows[model, aim], np.flatnonzero(np.isclose(reached, best(reached), rtol=1e-12))
        assert shows(cells["Reached"].text, best(reached))
        as_printed = of_labels(y, p >= float(cells["Threshold"].text.removeprefix("≥ ")))
        assert as_printed in [at[tie] for tie in ties]
        for metric in ("Precision", "Recall", "Specificity"):
            assert shows(cells[metric].text, as_printed[metric])


@pytest.mark.parametrize(("name", "column"), [each[:2] for each in SEGMENTS])
def test_metrics_by_level(name, column):
    result, data, primary = shape(name), sample(name), HEADLINE[name][0]
    (table,) = page(name).under(f"Figures by {column}").tables
    heads = [words(each) for each in table.findall("thead/tr[last()]/*")]
    assert heads == [column, "Rows", *data.models, *challengers(name)]
    assert [words(each) for each in table.findall("thead/tr[1]/th")] == [primary, f"Difference from {REFERENCE[name]}"]
    rows = [list(map(Cell.of, row)) for row in table.findall("tbody/tr")]
    assert [row[0].text for row in rows] == sorted(set(data.table[column].astype(str)))
    for level, size, *cells in rows:
        own = data.where(column, level.text)
        assert size.text == f"{len(own.table):,}"
        values = dict(zip(data.models, cells, strict=False))
        check_column(values, primary, {model: own.figure(primary, model) for model in data.models})
        for model, cell in zip(challengers(name), cells[len(values) :], strict=True):
            row, change = difference(result, key(primary), model, level.text), gap(own, primary, model, REFERENCE[name])
            assert shows(cell.text, change) and shows(cell.under, row.low, row.high)
            signs = {"better": "▲", "worse": "▼", "undecided": "*" * (row.low * row.high > 0)}
            assert cell.text.rpartition(" ")[0] == signs[outcome(primary, change, row.p_adjusted)]


@each_sample
def test_the_glossary_says_which_way_is_better(name):
    rows = page(name).under("Glossary").rows()
    assert set(rows) >= {*HEADLINE[name], *COLUMNS[name, FURTHER].split(", ")}
    for metric, cells in rows.items():
        better = f"near {IDEAL[metric]}" if metric in IDEAL else "lower" if metric in LOSSES else "higher"
        assert cells["Better"].text == better, metric


@pytest.mark.parametrize(
    ("name", "file"),
    [("churn", "churn.csv"), ("houses", "houses.csv"), ("jobs", "jobs/truth.csv"), ("jobs", "jobs/forest.csv")],
)
def test_the_account_of_a_file(name, file):
    terms = page(name).under(Path(file).name).terms()
    assert terms["SHA-256"] == hashlib.sha256((SAMPLES / file).read_bytes()).hexdigest()
    assert terms["Read"] == terms["Used"] == f"{len(sample(name).table):,} rows"


# Captions and sentences


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("churn", "True values actual Rows 1,667 Task Binary classification Positive class yes (14.4%)"),
        (
            "churn",
            "forest is better than the champion, logistic, on AUC, by 0.106 (adjusted 95% interval 0.077 to 0.136).",
        ),
        ("churn", "It has no clear lead over boosted and tree."),
        ("churn", "Predicts yes where its probability is > 0.5."),
        ("churn", "Holm's method, within each metric, over the challengers."),
        ("houses", "Rows 879 Task Regression"),
        ("houses", "boosted is better than neighbours on RMSE, but cannot be told apart from ridge and forest."),
        ("houses", "An error is actual minus predicted."),
        ("houses", 'Rows form a time series in "year".'),
        ("jobs", "Rows 1,300 Task Multiclass classification Classes 4"),
        ("jobs", "forest is better than logistic on Accuracy, but cannot be told apart from boosted."),
        ("jobs", "The predicted class is the one with the highest score."),
        ("jobs", "Holm's method, within each metric, over all pairs of models"),
    ],
)
def test_sentences(name, said):
    assert said in words(page(name).main)


# The words that tell how to read each table; the tests above read them that way.
CAPTIONS = {
    "Headline metrics": "95% intervals are in brackets. The best model in each column is bold.",
    FIT: "The best model in each column is bold.",
    FURTHER: "with 95% intervals",
    CALIBRATION: "slope 1 and intercept 0. Brier = the baseline's + miscalibration − discrimination.",
    "Metrics by class": "Each class against all the others. The best model for a class is bold.",
    "Confusion matrices": "Rows are the predicted class and columns the actual one.",
    "Gains by decile": "ranks likeliest to be yes. Captured positives and lift are cumulative",
    "Paired differences": "Each model minus {reference}, with a 95% interval. The outcome follows the adjusted p",
    "All pairs": "The row's model minus the column's on {metric}, with the adjusted p-value: ▲ better, ▼ worse",
    "Predicted and observed rates by score band": "bold where its 95% Jeffreys interval misses the predicted rate",
    "At the slider's threshold": "The signed figures elsewhere do not change.",
    "Best thresholds": "chosen on this data",
    **{f"Figures by {column}": "▲ better, ▼ worse" for _, column, _ in SEGMENTS},
    "Glossary": "the prediction",
}


@each_sample
def test_captions_of_tables(name):
    parts = [part for part in page(name).parts if part.caption and not part.panels and part.heading in CAPTIONS]
    assert {part.heading for part in parts} >= {"Headline metrics", FIT, FURTHER, "Paired differences", "All pairs"}
    for part in parts:
        said = CAPTIONS[part.heading].format(reference=REFERENCE[name], metric=HEADLINE[name][0])
        assert said in part.caption


# Charts


FOREST = "Thick: the 95% interval. Thin: the adjusted one"
ROC = ("Closer to the top left is better.", "False positive rate", ["True positive rate"])
PRECISION = ("Closer to the top right is better.", "Recall", ["Precision"])
RELIABILITY = ("would mostly keep to the grey band", "Predicted probability", ["Observed rate"])
FLAGGED, REST = "Share of rows predicted positive", ": each class against the rest"
AUC_GAP, RMSE_GAP = "Difference in AUC (better →)", "Difference in RMSE (← better)"
# The title, words of the caption, the x label, and each panel's y label.
CHARTS = {
    "churn": {
        "forest": ("Against logistic", FOREST, AUC_GAP, [""]),
        "segment-1": ("AUC by international_plan", "Each model minus logistic.", AUC_GAP, [""] * 3),
        "summary-1": ("ROC curve", *ROC),
        "summary-2": ("Reliability", *RELIABILITY),
        "roc": ("ROC curve", *ROC),
        "precision-recall": ("Precision and recall", *PRECISION),
        "reliability": ("Reliability", "above the diagonal would mean", RELIABILITY[1], RELIABILITY[2] * 4),
        "gain": ("Gain chart", "Higher is better.", FLAGGED, ["Share of positives captured"]),
        "lift": ("Lift chart", "How many times richer in positives", FLAGGED, ["Lift"]),
        "distributions": (
            "Scores by class",
            "The coloured area is the class yes.",
            "Score",
            ["Share of the class"] * 4,
        ),
        "thresholds": (
            "Metrics against the threshold",
            "trades recall for precision",
            "Threshold",
            ["Precision", "Recall", "Specificity", "F1"],
        ),
        "ranks": (
            "Ranks against those of logistic",
            "would fill the diagonal",
            "Reference's rank",
            ["Challenger's rank"] * 3,
        ),
        "decision": ("Decision curve", "the highest line is the best policy", "Threshold", ["Net benefit"]),
    },
    "houses": {
        "forest": ("Against boosted", FOREST, RMSE_GAP, [""]),
        "segment-1": ("RMSE by building", "Each model minus boosted.", RMSE_GAP, [""] * 3),
        "segment-2": ("RMSE by year", "Each model minus boosted.", RMSE_GAP, [""] * 3),
        "time-2": ("RMSE over time", "a rising PSI predictions that shift", "year", ["RMSE", "PSI"]),
        "summary-1": ("Fit of boosted", "Closer to the dashed line is better.", "Actual", ["Predicted"]),
        "summary-2": ("Bias", "above 0 would mean predictions that are too low", "Predicted", ["Mean error"]),
        "actual-predicted": ("Actual against predicted", "r is the correlation", "Actual", ["Predicted"] * 4),
        "residuals": ("Residuals against predicted", "An even band around 0 is good.", "Predicted", ["Error"] * 4),
        "errors": ("Distribution of the errors", "centred on 0 is good", "Error", ["Share of rows"] * 4),
        "bias": ("Bias along the predicted value", "Above 0 would mean too low.", "Predicted", ["Mean error"] * 4),
    },
    "jobs": {
        "forest": ("Against forest", FOREST, "Difference in Accuracy (better →)", [""]),
        "summary-1": ("Recall by class", "Further right is better.", "Recall", [""]),
        "summary-2": ("Precision by class", "Further right is better.", "Precision", [""]),
        "roc": ("ROC curve" + REST, *ROC[:2], ROC[2] * 4),
        "precision-recall": ("Precision and recall" + REST, *PRECISION[:2], PRECISION[2] * 4),
        "reliability": ("Reliability" + REST, *RELIABILITY[:2], RELIABILITY[2] * 4),
    },
}
each_chart = pytest.mark.parametrize(("name", "chart"), [(name, chart) for name in NAMES for chart in CHARTS[name]])


@cache
def panels(name, chart):
    return shape(name).figure(chart).axes


def series(name, chart):
    """Each model's marks in each panel."""
    data = shape(name).chart_data(chart)
    found = dict(iter(data[data.series.isin(list(sample(name).models))].groupby(["panel", "series"], sort=False)))
    assert found
    return found


def near(expected, within=1e-4):
    return pytest.approx(np.asarray(expected, float), abs=within, nan_ok=True)


@each_sample
def test_no_chart_is_left_out_here(name):
    assert set(shape(name).charts) == set(CHARTS[name])
    assert sum(bool(part.panels) for part in page(name).parts) == len(CHARTS[name])


@each_chart
def test_title_caption_and_axis_labels(name, chart):
    title, caption, x, ys = CHARTS[name][chart]
    part = page(name).every(title)[0 if chart.startswith("summary") else -1]
    assert caption in part.caption
    for svg, axes, y in zip(part.panels, panels(name, chart), ys, strict=True):
        level, turned = panel_texts(svg)
        assert x in level and "".join(turned) == y
        assert (axes.get_xlabel(), axes.get_ylabel()) == (x, y)


@each_chart
def test_the_figure_draws_the_charts_data_on_true_axes(name, chart):
    drawn = np.concatenate(
        [np.zeros((0, 2)), *(line.get_xydata() for axes in panels(name, chart) for line in axes.lines)]
    )
    for marks in series(name, chart).values() if chart != "ranks" else ():
        if chart == "bias":
            assert set(zip(marks["at"], marks.value, strict=True)) <= set(map(tuple, drawn))
        elif "value" in marks:
            assert set(marks.value) <= set(drawn[:, 0])
        else:
            points = marks.dropna(subset="y")
            assert set(zip(points.x, points.y, strict=True)) <= set(map(tuple, drawn))
    for axes in panels(name, chart):
        assert not axes.xaxis_inverted() and not axes.yaxis_inverted()
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_label_text() not in ("", "year"):
                assert [number(each.get_text()) for each in axis.get_ticklabels()] == near(axis.get_ticklocs(), 1e-9)


@each_sample
def test_the_forest_plot_has_the_better_models_where_its_arrow_points(name):
    metric, found = HEADLINE[name][0], series(name, "forest")
    (axes,) = panels(name, "forest")
    assert [model for _, model in found] == challengers(name)
    for (_, model), marks in found.items():
        row, change = difference(shape(name), key(metric), model), gap(sample(name), metric, model, REFERENCE[name])
        assert marks[["value", "low", "high"]].to_numpy()[0] == near([change, row.low, row.high], 1e-8)
        assert (change > 0) == ((merit(metric, change) > 0) == ("better →" in axes.get_xlabel()))
        width = {tuple(line.get_xdata()): line.get_linewidth() for line in axes.lines}
        assert width[row.low, row.high] >= width[row.low_adjusted, row.high_adjusted]
        (dot,) = (line for line in axes.lines if list(line.get_xdata()) == [row.difference])
        label = axes.get_yticklabels()[list(axes.get_yticks()).index(dot.get_ydata()[0])].get_text()
        assert label == f"{model}\n({outcome(metric, change, row.p_adjusted)})"


@pytest.mark.parametrize(("name", "column", "chart"), SEGMENTS)
def test_differences_by_level(name, column, chart):
    data, metric = sample(name), HEADLINE[name][0]
    levels = {None: data} | {level: data.where(column, level) for level in sorted(set(data.table[column].astype(str)))}
    for model, axes in zip(challengers(name), panels(name, chart), strict=True):
        labels = dict(zip(axes.get_yticks(), axes.get_yticklabels(), strict=True))
        dots = {labels[line.get_ydata()[0]].get_text(): line for line in axes.lines if line.get_marker() == "o"}
        assert axes.get_title() == model and len(dots) == len(levels)
        for level, own in levels.items():
            dot, row = dots[level or "All rows"], difference(shape(name), key(metric), model, level)
            assert dot.get_xdata() == near([gap(own, metric, model, REFERENCE[name])], 1e-8)
            assert (dot.get_markerfacecolor() != "white") == (row.p_adjusted < 0.05)


def test_ranks_against_ranks():
    data = sample("churn")
    cells = [
        (20 * (rankdata(data.against_rest(model)[1]) - 0.5) / 1667).astype(int) for model in ("logistic", "boosted")
    ]
    counts, marks = np.histogram2d(*cells, [range(21)] * 2)[0], series("churn", "ranks")["boosted", "boosted"]
    assert np.corrcoef(marks.shade, np.log1p(counts[marks.column, marks.row]))[0, 1] > 0.9


def test_what_changed_and_the_backtest():
    data, rows = sample("churn"), page("churn").under("Rows against logistic").rows()
    was_right = data.labels("logistic") == data.actual
    for model, cells in rows.items():
        is_right = data.labels(model) == data.actual
        assert [number(cells[each].text) for each in ("Fixed", "Broken")] == [
            sum(is_right > was_right),
            sum(is_right < was_right),
        ]
    for level, cells in page("churn").under("Backtest by international_plan").rows().items():
        y, p = data.where("international_plan", level).against_rest("forest")
        assert shows(cells["Observed rate"].text, y.mean()) and shows(cells["forest"].text.split()[0], p.mean())


def test_over_time():
    data, (rmse, psi) = sample("houses"), panels("houses", "time-2")
    years, levels = [each.get_text() for each in rmse.get_xticklabels()], shape("houses").comparison.segments[1].levels
    assert years == ["2006", "2007", "2008", "2009", "2010"]
    for place, model in enumerate(data.models):
        assert rmse.lines[place].get_xdata() == near(rmse.get_xticks())
        assert rmse.lines[place].get_ydata() == near([data.where("year", y).figure("RMSE", model) for y in years])
        assert psi.lines[place].get_ydata() == near([level.psi[place] or 0 for level in levels])


CURVES = [("churn", chart) for chart in ("roc", "summary-1", "precision-recall", "gain", "lift")]
CURVES += [("jobs", "roc"), ("jobs", "precision-recall")]


@pytest.mark.parametrize(("name", "chart"), CURVES)
def test_every_point_of_a_curve_is_some_thresholds(name, chart):
    data, found, (*_, x_label, (y_label, *_)) = sample(name), series(name, chart), CHARTS[name][chart]
    assert len(found) == len(data.models) * len(data.scored)
    for (panel, model), marks in found.items():
        y, p = data.against_rest(model, panel or "yes")
        corners = roc_curve(y, p)[:2]
        # Steps fine enough to follow a run of tied scores too.
        fpr, tpr = (np.interp(np.linspace(1e-6, 2, 20_000), sum(corners), each) for each in corners)
        flagged = tpr * y.mean() + fpr * (1 - y.mean())
        on = {"False positive rate": fpr, FLAGGED: flagged, "Precision": y.mean() * tpr / flagged}
        on |= {"Lift": tpr / flagged, "True positive rate": tpr, "Recall": tpr, "Share of positives captured": tpr}
        distances, _ = KDTree(np.column_stack([on[x_label], on[y_label]])).query(marks[["x", "y"]])
        assert distances[1:].max() < 0.005, (panel, model)  # the first point flags no row, so it has no precision
        assert (marks.x.min(), marks.x.max()) == (0, 1)


@pytest.mark.parametrize(("name", "chart"), [("churn", "reliability"), ("churn", "summary-2"), ("jobs", "reliability")])
def test_reliability_is_the_isotonic_fit(name, chart):
    for (panel, model), marks in series(name, chart).items():
        y, p = sample(name).against_rest(model, panel if name == "jobs" else "yes")
        misses = np.abs(np.interp(p, marks.x, marks.y) - recalibrated(y, p))
        # With more than two classes, the fit is to a few hundred cells of rows.
        assert misses.mean() < (0.01 if name == "jobs" else 1e-4), (panel, model)


@pytest.mark.parametrize(("chart", "metric"), [("summary-1", "Recall"), ("summary-2", "Precision")])
def test_a_metric_by_class(chart, metric):
    data, (axes,) = sample("jobs"), panels("jobs", chart)
    labels = {at: label.get_text() for at, label in zip(axes.get_yticks(), axes.get_yticklabels(), strict=True)}
    dots = [line.get_xydata()[0] for line in axes.lines if line.get_marker() == "o"]
    for name in data.classes:
        drawn = [x for x, y in dots if labels[round(y)] == name]
        assert drawn == near([data.of_class(metric, model, name) for model in data.models], 1e-8)


def test_metrics_against_the_threshold():
    data, cuts = sample("churn"), np.arange(101) / 100
    for place, model in enumerate(data.models):
        y, p = data.against_rest(model)
        at = [of_labels(y, p >= cut) for cut in cuts]
        for axes in panels("churn", "thresholds"):
            metric = axes.get_ylabel()
            expected = [np.nan if metric == "Precision" and not each["Flagged"] else each[metric] for each in at]
            assert axes.lines[place].get_xydata() == near(np.column_stack([cuts, expected]))


def test_the_decision_curve():
    data, marks, cuts = sample("churn"), shape("churn").chart_data("decision"), np.arange(100) / 100
    scores = {model: data.against_rest(model)[1] for model in data.models} | {"act on all": 1}
    for label, p in scores.items():
        benefit = [np.mean((p >= cut) * np.where(data.actual == "yes", 1, -cut / (1 - cut))) for cut in cuts]
        assert marks[marks.series == label][["x", "y"]].to_numpy()[:100] == near(np.column_stack([cuts, benefit]))
    assert marks[marks.series == "act on none"].y.tolist() == [0, 0]


def check_histogram(outline, values):
    """The outermost bars take in all beyond them. A row or two near an edge may count for the next bar."""
    edges, shares = outline.x.to_numpy()[::2], outline.y.to_numpy()[1:-1:2]
    assert shares == near(np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(values), 0.01)


def test_scores_by_class():
    data, marks = sample("churn"), shape("churn").chart_data("distributions")
    for model in data.models:
        (y, p), own = data.against_rest(model), marks[marks.panel == model]
        check_histogram(own[own.series == model], p[y])
        check_histogram(own[own.series == "no"], p[~y])


def test_the_distribution_of_the_errors():
    data, found = sample("houses"), series("houses", "errors")
    for model, predicted in data.models.items():
        check_histogram(found[model, model], data.actual - predicted)


@pytest.mark.parametrize("chart", ["actual-predicted", "summary-1", "residuals"])
def test_a_scatter_plot_has_a_dot_for_each_row(chart):
    data, found = sample("houses"), series("houses", chart)
    assert [model for _, model in found] == (["boosted"] if chart == "summary-1" else list(data.models))
    for ((_, model), marks), axes in zip(found.items(), panels("houses", chart), strict=True):
        on = {"Actual": data.actual, "Predicted": data.models[model], "Error": data.actual - data.models[model]}
        rows = np.column_stack(
            [on[axes.get_xlabel()].clip(*axes.get_xlim()), on[axes.get_ylabel()].clip(*axes.get_ylim())]
        )
        assert len(marks) == len(rows)
        assert KDTree(marks[["x", "y"]]).query(rows)[0].max() < 100  # dollars; the dots are rounded
        if chart != "residuals":
            assert [text.get_text() for text in axes.texts] == [f"r = {data.figure('Correlation', model):.3f}"]


@pytest.mark.parametrize(("chart", "columns"), [("bias", ["at", "value"]), ("summary-2", ["x", "y"])])
def test_bias_is_the_mean_error_in_bands_of_the_prediction(chart, columns):
    data, found = sample("houses"), series("houses", chart)
    assert [model for _, model in found] == list(data.models)
    for (_, model), marks in found.items():
        p, sizes = data.models[model], [band.count for band in shape("houses").comparison.bands if band.model == model]
        bands = np.split(np.argsort(p), np.cumsum(sizes, dtype=int)[:-1])
        assert marks[columns].to_numpy() == near([(p[band].mean(), (data.actual - p)[band].mean()) for band in bands])
