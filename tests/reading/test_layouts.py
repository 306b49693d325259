"""One model's predictions under each tool's names, with no options."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import reporter
from tests.data import close, predictions, values

TABLE = predictions("binary", 80, "a", decimals=4)
Y, P = TABLE.actual, TABLE.a_prob
Q, L = (1 - P).round(4), (P > 0.5).astype(int)
TRUE, LABEL = (each.map({0: "no", 1: "yes"}) for each in (Y, L))
OF_LABEL = np.maximum(P, Q)


def vector(first, second):
    return "[" + first.astype(str) + "," + second.astype(str) + "]"


LAYOUTS = {
    "Alteryx Score": {"actual": TRUE, "Score_yes": P, "Score_no": Q},
    "H2O": {"actual": Y, "predict": L, "p0": Q, "p1": P},
    "PyCaret": {"target": TRUE, "age": P * 90, "prediction_label": LABEL, "prediction_score": OF_LABEL},
    "PyCaret 2": {"target": TRUE, "Label": LABEL, "Score": OF_LABEL},
    "KNIME": {"class": TRUE, "P (class=yes)": P, "P (class=no)": Q, "Prediction (class)": LABEL},
    "Weka": {
        "inst#": Y.index % 10,
        "actual": Y.map({0: "2:no", 1: "1:yes"}),
        "predicted": L.map({0: "2:no", 1: "1:yes"}),
        "error": np.where(Y == L, "", "+"),
        "prediction": OF_LABEL,
    },
    "Spark ML": {
        "label": Y * 1.0,
        "rawPrediction": "[1,-1]",
        "probability": vector(Q, P),
        "prediction": L * 1.0,
    },
    "PMML": {"actual": TRUE, "probability(yes)": P, "probability(no)": Q},
    "RapidMiner": {"label": TRUE, "confidence(no)": Q, "confidence(yes)": P, "prediction(label)": LABEL},
    "SAS": {"target": Y, "F_target": Y, "I_target": L, "P_target1": P, "P_target0": Q},
    "tidymodels": {"truth": TRUE, ".pred_class": LABEL, ".pred_no": Q, ".pred_yes": P, ".row": Y.index},
    "caret": {"pred": LABEL, "obs": TRUE, "no": Q, "yes": P, "rowIndex": Y.index, "Resample": "Fold1"},
    "AutoGluon": {"actual": TRUE, "yes": P, "no": Q},
    "automlbenchmark": {"no": Q, "yes": P, "predictions": LABEL, "truth": TRUE},
    "Azure ML": {"actual": TRUE, "Scored Labels": LABEL, "Scored Probabilities": P},
    "DataRobot": {
        "churn": Y,
        "churn_1_PREDICTION": P,
        "churn_0_PREDICTION": Q,
        "churn_PREDICTION": L,
        "THRESHOLD": 0.5,
    },
    "mlr3": {"row_ids": Y.index, "truth": TRUE, "response": LABEL, "prob.yes": P, "prob.no": Q},
    "Orange": {"actual": TRUE, "Tree": LABEL, "Tree (no)": Q, "Tree (yes)": P},
    "SAS Viya": {"target": Y, "EM_EVENTPROBABILITY": P, "EM_PROBABILITY": OF_LABEL, "EM_CLASSIFICATION": L},
    "SPSS Modeler": {"churn": TRUE, "$R-churn": LABEL, "$RC-churn": OF_LABEL},
    "SPSS Modeler, by class": {"churn": TRUE, "$N-churn": LABEL, "$NC-churn": OF_LABEL, "$NP-no": Q, "$NP-yes": P},
    "SageMaker": {"actual": Y, "probabilities": vector(P, Q), "labels": "['1', '0']"},
    "Snowflake": {
        "actual": TRUE,
        "PREDICTION": [
            json.dumps({"class": c, "probability": {"yes": p, "no": q}}) for c, p, q in zip(LABEL, P, Q, strict=True)
        ],
    },
    "BigQuery ML": {
        "actual": Y,
        # The likelier class comes first in each row.
        "predicted_probs": [
            json.dumps(sorted([{"label": 1, "prob": p}, {"label": 0, "prob": q}], key=lambda each: -each["prob"]))
            for p, q in zip(P, Q, strict=True)
        ],
    },
    "Spark ML after StringIndexer": {
        "label": Y,
        "indexedLabel": 1.0 - Y,
        "rawPrediction": "[1,-1]",
        "probability": vector(P, Q),
        "prediction": 1.0 - L,
    },
    "a vector that only the labels put in order": {"actual": TRUE, "predicted": LABEL, "probs": vector(P, Q)},
    "Hugging Face": {
        "actual": TRUE,
        "output": [
            json.dumps([{"label": "yes", "score": p}, {"label": "no", "score": q}]) for p, q in zip(P, Q, strict=True)
        ],
    },
    "a score in brackets": {"actual": Y, "pred": L, "prob": "[" + P.astype(str) + "]"},
    "a confidence in percent": {"actual": Y, "predicted": L, "confidence": 100 * OF_LABEL},
    "a score for the other class": {"actual": TRUE, "prob_no": Q},
}


def assert_right(result, model="m"):
    found = values(result)
    expected = [metrics.roc_auc_score(Y, P), metrics.log_loss(Y, P), metrics.recall_score(Y, L)]
    assert [found[model, key, None, None] for key in ("auc", "log_loss", "recall")] == close(expected)


@pytest.mark.parametrize("tool", LAYOUTS)
def test_recognised(tool):
    pd.DataFrame(LAYOUTS[tool]).to_csv("t.csv", index=False)
    assert_right(reporter.compare({"m": "t.csv"}))


@pytest.mark.parametrize("column", ["m0_prob", "model_0_score", "prob_v0", "pred_fold0", "m1_prob"])
@pytest.mark.parametrize("is_listed", [False, True])
def test_a_models_number_is_no_class(column, is_listed):
    assert_right(
        reporter.compare({"m": pd.DataFrame({"actual": Y, column: P})}, predicted=column if is_listed else None)
    )


@pytest.mark.parametrize("column", ["prob_0", "p0", "forest_prob_0", "class_0_score", "Score_0", "P_actual0"])
def test_a_lone_score_may_name_class_0(column):
    assert_right(reporter.compare({"m": pd.DataFrame({"actual": Y, column: Q})}))


def test_tools_mix():
    tools = ["Alteryx Score", "Weka", "PyCaret", "KNIME"]
    result = reporter.compare({tool: pd.DataFrame(LAYOUTS[tool]) for tool in tools})
    for tool in tools:
        assert_right(result, tool)


def test_a_submission_is_named_like_its_target():
    truth = pd.DataFrame({"PassengerId": Y.index, "Survived": Y})
    assert_right(reporter.compare({"m": truth.assign(Survived=P)[::-1]}, truth=truth))


def test_a_files_own_labels_need_not_be_cut_at_a_half():
    table = pd.DataFrame(LAYOUTS["H2O"]).assign(predict=(P > 0.2).astype(int))
    assert values(reporter.compare({"m": table}))["m", "recall", None, None] == close(metrics.recall_score(Y, P > 0.2))
    assert_right(reporter.compare({"m": table}, threshold=0.5))


def test_arrays_as_scikit_learn_gives_them():
    assert_right(reporter.compare({"m": np.column_stack([Q, P])}, actual=TRUE.tolist()))
