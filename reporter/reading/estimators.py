"""Fitted estimators, as the tables of what they predict for `X`."""

from collections import Counter
from typing import Any

import numpy as np

from reporter.errors import InputError, quoted
from reporter.reading.sources import Item, is_estimator


def predictions_of(items: list[Item], X: Any, actual: Any) -> tuple[list[Item], str | None]:
    """The items with a table for each estimator, and the task where the estimators agree on it."""
    estimators = [data for _, data in items if is_estimator(data)]
    if estimators and X is None:
        raise InputError(f"{_kind(estimators[0])} is a model. Give the rows that it is to predict, with X=.")
    found = []
    uses = Counter(map(_kind, estimators))
    seen = Counter[str]()
    for name, data in items:
        if is_estimator(data):
            seen[kind := _kind(data)] += 1
            name = name or (kind if uses[kind] == 1 else f"{kind} {seen[kind]}")
            data = _predicted(name, data, _inputs(data, X, actual))
        found.append((name, data))
    tasks = set(map(_task, estimators))
    return found, tasks.pop() if len(tasks) == 1 else None


def _kind(estimator: Any) -> str:
    return type(estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator).__name__


def _task(estimator: Any) -> str | None:
    if hasattr(estimator, "classes_"):
        return "binary" if len(estimator.classes_) == 2 else "multiclass"
    is_regressor = hasattr(estimator, "__sklearn_tags__") and estimator.__sklearn_tags__().estimator_type == "regressor"
    return "regression" if is_regressor else None


def _inputs(estimator: Any, X: Any, actual: Any) -> Any:
    """`X` may be the whole validation table, of which each model takes the columns that it was fitted on."""
    X = X.to_pandas() if hasattr(X, "column_names") else X  # Arrow
    if not (columns := list(getattr(X, "columns", ()))):
        return X
    fitted_on = list(getattr(estimator, "feature_names_in_", ()))
    if fitted_on and set(fitted_on) <= set(columns):
        return X[fitted_on]
    return X[[each for each in columns if each != actual]] if isinstance(actual, str) else X


def _predicted(name: str, estimator: Any, X: Any) -> Any:
    import pandas

    classes = getattr(estimator, "classes_", None)
    index = X.index if hasattr(X, "iloc") else None
    try:
        labels = np.squeeze(np.asarray(estimator.predict(X)))
        if classes is None:
            return pandas.Series(labels, index) if labels.ndim == 1 else labels
        columns = {"predict": labels}
        if hasattr(estimator, "predict_proba"):
            probabilities = np.asarray(estimator.predict_proba(X)).T
            columns |= {f"predict_proba({each})": own for each, own in zip(classes, probabilities, strict=True)}
        elif hasattr(estimator, "decision_function") and len(classes) == 2:
            columns[f"decision_function({classes[1]})"] = estimator.decision_function(X)
        return pandas.DataFrame(columns, index)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"The model {quoted(name)} cannot predict X: {error}") from error
