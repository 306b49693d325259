"""The three samples' figures, worked out from their files without reporter, by the names that the page gives them."""

from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from tests.data import SAMPLES

BASELINE = "No-skill baseline"


@dataclass(frozen=True)
class Sample:
    table: pd.DataFrame
    models: dict[str, np.ndarray]  # predicted values, or a column of probabilities per class
    classes: tuple[str, ...] = ()

    @property
    def actual(self):
        return self.table.actual.to_numpy(str if self.classes else float)

    def where(self, column, level):
        rows = (self.table[column].astype(str) == level).to_numpy()
        return Sample(self.table[rows], {name: each[rows] for name, each in self.models.items()}, self.classes)

    def predictions(self, model):
        if model != BASELINE:
            return self.models[model]
        guess = [np.mean(self.actual == name) for name in self.classes] or self.actual.mean()
        return np.array([guess] * len(self.table))

    def labels(self, model):
        return np.array(self.classes)[self.predictions(model).argmax(axis=1)]

    def against_rest(self, model, name="yes"):
        """Which rows are of the class, and the model's probability of it."""
        return self.actual == name, self.predictions(model)[:, self.classes.index(name)]

    def of_class(self, metric, model, name):
        y, p = self.against_rest(model, name)
        return OF_SCORES[metric](y, p) if metric in OF_SCORES else of_labels(y, self.labels(model) == name)[metric]

    def figure(self, metric, model):
        if not self.classes:
            return OF_NUMBERS[metric](self.actual, self.predictions(model))
        if metric.startswith("Accuracy_"):
            return self.of_class("Recall", model, metric.removeprefix("Accuracy_"))
        if metric in OF_ALL_CLASSES:
            return OF_ALL_CLASSES[metric](self, model)
        return np.mean([self.of_class(metric, model, name) for name in self.scored])

    @property
    def scored(self):
        return ("yes",) if len(self.classes) == 2 else self.classes


@cache
def sample(name):
    if name == "jobs":
        truth, classes = pd.read_csv(SAMPLES / "jobs/truth.csv"), ("F", "L", "M", "VF")
        files = {m: pd.read_csv(SAMPLES / f"jobs/{m}.csv", index_col="id") for m in ("logistic", "forest", "boosted")}
        columns = [f"prob_{each}" for each in classes]
        return Sample(truth, {m: file.loc[truth.id, columns].to_numpy() for m, file in files.items()}, classes)
    table = pd.read_csv(SAMPLES / f"{name}.csv")
    models = {column[:-5]: table[column].to_numpy() for column in table if column.endswith(("_prob", "_pred"))}
    if name == "houses":
        return Sample(table, models)
    return Sample(table, {m: np.column_stack([1 - p, p]) for m, p in models.items()}, ("no", "yes"))


def of_labels(y, flagged):
    tp, fp, fn, tn = (np.sum(each) for each in (y & flagged, ~y & flagged, y & ~flagged, ~y & ~flagged))
    return {
        "Precision": tp / max(tp + fp, 1),
        "Recall": tp / (tp + fn),
        "Specificity": tn / (tn + fp),
        "NPV": tn / max(tn + fn, 1),
        "F1": 2 * tp / (2 * tp + fp + fn),
        "Cost per row": (fp + 5 * fn) / len(y),
        "Flagged": (tp + fp) / len(y),
    }


def brier(y, p):
    return np.mean((p - y) ** 2)


def recalibrated(y, p):
    return IsotonicRegression().fit(p, y).predict(p)


def _logistic_fit(y, columns, **more):
    return sm.GLM(y.astype(float), columns, sm.families.Binomial(), **more).fit().params[-1]


def _logit(p):
    return logit(p.clip(1e-16, 1 - 1e-16))


def _hand_till(s, model):
    pairs = [(*s.against_rest(model, pair[0]), np.isin(s.actual, pair)) for pair in permutations(s.classes, 2)]
    return np.mean([metrics.roc_auc_score(y[rows], p[rows]) for y, p, rows in pairs])


OF_SCORES = {
    "AUC": metrics.roc_auc_score,
    "Gini": lambda y, p: 2 * metrics.roc_auc_score(y, p) - 1,
    "KS": lambda y, p: np.abs(np.subtract(*metrics.roc_curve(y, p)[:2])).max(),
    "Average precision": metrics.average_precision_score,
    "Calibration slope": lambda y, p: _logistic_fit(y, sm.add_constant(_logit(p))),
    "Calibration intercept": lambda y, p: _logistic_fit(y, np.ones(len(y)), offset=_logit(p)),
    "Miscalibration": lambda y, p: brier(y, p) - brier(y, recalibrated(y, p)),
    "Discrimination": lambda y, p: y.var() - brier(y, recalibrated(y, p)),
}
OF_ALL_CLASSES = {
    "Accuracy": lambda s, m: np.mean(s.actual == s.labels(m)),
    "Balanced accuracy": lambda s, m: metrics.balanced_accuracy_score(s.actual, s.labels(m)),
    "MCC": lambda s, m: metrics.matthews_corrcoef(s.actual, s.labels(m)),
    "Kappa": lambda s, m: metrics.cohen_kappa_score(s.actual, s.labels(m)),
    "Weighted F1": lambda s, m: metrics.f1_score(s.actual, s.labels(m), average="weighted"),
    "F1 of macro means": lambda s, m: 2 / (1 / s.figure("Precision", m) + 1 / s.figure("Recall", m)),
    "Log loss": lambda s, m: -np.log(s.predictions(m)[s.actual[:, None] == s.classes]).mean(),
    "Brier score": lambda s, m: sum(brier(*s.against_rest(m, name)) for name in s.scored),
    "Hand-Till AUC": _hand_till,
}
OF_NUMBERS = {
    "RMSE": metrics.root_mean_squared_error,
    "MSE": metrics.mean_squared_error,
    "MAE": metrics.mean_absolute_error,
    "R²": metrics.r2_score,
    "Explained variance": metrics.explained_variance_score,
    "Largest error": metrics.max_error,
    "Median error": metrics.median_absolute_error,
    "Correlation": lambda y, p: np.corrcoef(y, p)[0, 1],
    "Mean error": lambda y, p: np.mean(y - p),
    "MPE (%)": lambda y, p: 100 * np.mean((y - p) / y),
    "MAPE (%)": lambda y, p: 100 * metrics.mean_absolute_percentage_error(y, p),
    "WPE (%)": lambda y, p: 100 * np.sum(y - p) / y.sum(),
    "WAPE (%)": lambda y, p: 100 * np.abs(y - p).sum() / y.sum(),
}
