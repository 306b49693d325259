"""Every metric against an independent implementation, on random data with ties, with and without weights."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import reporter
from tests.data import CLASSES, close, predictions, values

pytestmark = [pytest.mark.parametrize("seed", range(6)), pytest.mark.parametrize("is_weighted", [False, True])]


def run(task, seed, is_weighted, **options):
    rows = [40, 90, 300, 1000, 3001, 70_000][seed]  # the last spans two batches
    table = predictions(task, rows, seed=seed, decimals=[1, 2, 4][seed % 3])
    weight = np.random.default_rng(seed).lognormal(size=rows) if is_weighted else np.ones(rows)
    found = values(reporter.compare(table.assign(weight=weight), weight="weight" if is_weighted else None, **options))
    return table, weight, found


def overall(found):
    return {key: value for (model, key, name, _), value in found.items() if model == "b" and name is None}


def of_labels(y, label, w, average):
    tables = metrics.multilabel_confusion_matrix(y, label, sample_weight=w)[1 if average == "binary" else slice(None)]
    tn, fp, fn = tables[..., 0, 0], tables[..., 0, 1], tables[..., 1, 0]
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, label, sample_weight=w, average=average)
    return {
        "accuracy": metrics.accuracy_score(y, label, sample_weight=w),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, label, sample_weight=w),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "specificity": np.mean(tn / (tn + fp)),
        "npv": np.mean(tn / (tn + fn)),
        "mcc": metrics.matthews_corrcoef(y, label, sample_weight=w),
        "kappa": metrics.cohen_kappa_score(y, label, sample_weight=w),
    }


def of_scores(y, score, w):
    fpr, tpr, _ = metrics.roc_curve(y, score, sample_weight=w)
    return {
        "auc": metrics.auc(fpr, tpr),
        "gini": 2 * metrics.auc(fpr, tpr) - 1,
        "ks": np.abs(tpr - fpr).max(),
        "average_precision": metrics.average_precision_score(y, score, sample_weight=w),
    }


def of_probabilities(y, p, w):
    return {
        "log_loss": metrics.log_loss(y, p, sample_weight=w),
        "brier": metrics.brier_score_loss(y, p, sample_weight=w),
    }


def test_binary(seed, is_weighted):
    table, w, found = run("binary", seed, is_weighted)
    y, p, found = table.actual, table.b_prob, overall(found)
    expected = of_labels(y, (p > 0.5).astype(int), w, "binary") | of_scores(y, p, w) | of_probabilities(y, p, w)
    recalibrated = metrics.brier_score_loss(y, IsotonicRegression().fit(p, y, w).predict(p), sample_weight=w)
    share = np.average(y, weights=w)
    expected |= {
        "miscalibration": expected["brier"] - recalibrated,
        "discrimination": share * (1 - share) - recalibrated,
    }
    fitted = [found.pop("calibration_slope"), found.pop("calibration_intercept")]
    assert found == close(expected)
    if ((p == 0) & (y == 1) | (p == 1) & (y == 0)).any():
        assert fitted == [None, None]
    else:
        x, how = logit(p.clip(1e-16, 1 - 1e-16)), {"family": sm.families.Binomial(), "freq_weights": w}
        slope = sm.GLM(y, sm.add_constant(x), **how).fit().params.iloc[1]
        intercept = sm.GLM(y, np.ones(len(y)), offset=x, **how).fit().params.iloc[0]
        assert fitted == pytest.approx([slope, intercept], abs=1e-6)


def test_multiclass(seed, is_weighted):
    table, w, found = run("multiclass", seed, is_weighted)
    y, p = table.actual.to_numpy(str), table[[f"b_{name}" for name in CLASSES]].to_numpy()
    label = np.array(CLASSES)[p.argmax(axis=1)]
    by_class = [of_scores(y == name, column, w) for name, column in zip(CLASSES, p.T, strict=True)]
    expected = of_labels(y, label, w, "macro") | of_probabilities(y, p, w)
    expected |= {key: np.mean([each[key] for each in by_class]) for key in by_class[0]}
    expected["f1_weighted"] = metrics.f1_score(y, label, sample_weight=w, average="weighted")
    expected["f1_of_macro"] = 2 / (1 / expected["precision"] + 1 / expected["recall"])
    pairs = [
        (at, name, np.isin(y, [name, other])) for at, name in enumerate(CLASSES) for other in CLASSES if other != name
    ]
    expected["auc_hand_till"] = np.mean(
        [metrics.roc_auc_score(y[rows] == name, p[rows, at], sample_weight=w[rows]) for at, name, rows in pairs]
    )
    assert overall(found) == close(expected)
    for name, scores in zip(CLASSES, by_class, strict=True):
        expected = scores | of_labels(y == name, label == name, w, "binary")
        own = {key: value for (model, key, each, _), value in found.items() if (model, each) == ("b", name)}
        assert len(own) == 9
        assert own == close({key: expected[key] for key in own})


def test_regression(seed, is_weighted):
    table, w, found = run("regression", seed, is_weighted, features=3)
    y, p = table.actual, table.b_pred
    error, covariance, r2 = y - p, np.cov(y, p, aweights=w), metrics.r2_score(y, p, sample_weight=w)
    assert overall(found) == close(
        {
            "correlation": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
            "rmse": metrics.root_mean_squared_error(y, p, sample_weight=w),
            "mse": metrics.mean_squared_error(y, p, sample_weight=w),
            "mae": metrics.mean_absolute_error(y, p, sample_weight=w),
            "mpe": 100 * np.average(error / y, weights=w),
            "mape": 100 * metrics.mean_absolute_percentage_error(y, p, sample_weight=w),
            "wpe": 100 * (w @ error) / (w @ y),
            "wape": 100 * (w @ error.abs()) / (w @ y.abs()),
            "r2": r2,
            "adjusted_r2": 1 - (1 - r2) * (len(y) - 1) / (len(y) - 4),
            "explained_variance": metrics.explained_variance_score(y, p, sample_weight=w),
            "max_error": metrics.max_error(y, p),
            "median_ae": metrics.median_absolute_error(y, p, sample_weight=w),
            "mean_error": np.average(error, weights=w),
        }
    )
