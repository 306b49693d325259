#!/usr/bin/env python3
"""The stated baseline: the script that a careful analyst writes today.

usage: baseline.py binary|multiclass|regression IN.csv|IN.parquet OUT.html|OUT.pdf

pandas (with its fast CSV engine), scikit-learn, matplotlib and WeasyPrint, on a table from
make_data.py. It gives the Alteryx panels alone: no intervals, tests, calibration or input checks.
"""

import base64
import io
import sys

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn import metrics


def image(figure):
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=110)
    return f'<img width="620" src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'


def label_panel(actual, predicted):
    matrix = metrics.confusion_matrix(actual, predicted)
    recall, precision = matrix.diagonal() / matrix.sum(1), matrix.diagonal() / matrix.sum(0)
    row = {"Accuracy": matrix.trace() / matrix.sum(), "F1": np.mean(2 / (1 / recall + 1 / precision))}
    return row | {f"Accuracy_{k}": r for k, r in enumerate(recall)}, pd.DataFrame(matrix).to_html()


def binary(table, actual):
    names = ["ROC", "Precision and recall", "Gain", "Lift"]
    axes = [Figure().add_subplot(title=name) for name in names]
    rows, parts = {}, []
    for model, score in table.items():
        rows[model], matrix = label_panel(actual, (score >= 0.5).astype(int))
        fpr, tpr, _ = metrics.roc_curve(actual, score)
        precision, recall, _ = metrics.precision_recall_curve(actual, score, drop_intermediate=True)
        rows[model]["AUC"] = metrics.auc(fpr, tpr)
        flagged = tpr * actual.mean() + fpr * (1 - actual.mean())
        curves = [(fpr, tpr), (recall, precision), (flagged, tpr), (flagged[1:], tpr[1:] / flagged[1:])]
        for ax, curve in zip(axes, curves, strict=True):
            ax.plot(*curve, label=model)
        parts.append(matrix)
    for ax in axes:
        ax.legend(loc="lower right")
    return rows, parts + [image(ax.figure) for ax in axes]


def multiclass(table, actual):
    codes, classes = pd.factorize(actual, sort=True)
    rows, parts = {}, []
    for model in dict.fromkeys(column.rsplit("_", 1)[0] for column in table):
        scores = table[[f"{model}_{name}" for name in classes]].to_numpy()
        rows[model], matrix = label_panel(codes, scores.argmax(axis=1))
        rows[model]["AUC"] = metrics.roc_auc_score(codes, scores, multi_class="ovr")
        parts.append(matrix)
    return rows, parts


def regression(table, actual):
    rows, parts = {}, []
    for model, predicted in table.items():
        rows[model] = {
            "Correlation": np.corrcoef(actual, predicted)[0, 1],
            "RMSE": metrics.root_mean_squared_error(actual, predicted),
            "MAE": metrics.mean_absolute_error(actual, predicted),
            "MPE": 100 * np.mean((actual - predicted) / actual),
            "MAPE": 100 * metrics.mean_absolute_percentage_error(actual, predicted),
            "R2": metrics.r2_score(actual, predicted),
        }
        ax = Figure().add_subplot(title=model)
        ax.plot(actual, predicted, ".", markersize=2, alpha=0.3)
        parts.append(image(ax.figure))
    return rows, parts


def main(task, source, out):
    table = pd.read_parquet(source) if source.endswith(".parquet") else pd.read_csv(source, engine="pyarrow")
    panels = {"binary": binary, "multiclass": multiclass, "regression": regression}[task]
    rows, parts = panels(table.drop(columns=["id", "actual"]), table["actual"])
    page = "<h1>Model comparison</h1>" + pd.DataFrame(rows).T.round(4).to_html() + "".join(parts)
    if out.endswith(".pdf"):
        from weasyprint import HTML

        HTML(string=page).write_pdf(out)
    else:
        with open(out, "w", encoding="utf-8") as file:
            file.write(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
