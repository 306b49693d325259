"""Seeded tables of predictions, and ways to look into a result."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

SAMPLES = Path(__file__).parent.parent / "samples"
TASKS = ("binary", "multiclass", "regression")
CLASSES = ["bus", "car", "walk"]


def predictions(task, rows=300, models="ab", seed=0, decimals=None):
    """A wide table in which each model is worse than the one before. Few `decimals` make ties."""
    random = np.random.default_rng(seed)
    signal = random.normal(0, 1.5, (rows, len(CLASSES)))
    noisy = [signal + random.normal(0, 0.4 + 0.6 * number, signal.shape) for number in range(len(models))]
    if task == "binary":
        table = {"actual": (random.random(rows) < expit(signal[:, 0])).astype(int)}
        table |= {
            f"{model}_prob": expit(each[:, 0]).clip(0.01, 0.99) for model, each in zip(models, noisy, strict=True)
        }
    elif task == "multiclass":
        table = {"actual": np.array(CLASSES)[(signal + random.gumbel(size=signal.shape)).argmax(axis=1)]}
        for model, each in zip(models, noisy, strict=True):
            shares = softmax(each, axis=1).round(decimals or 15)
            shares /= shares.sum(axis=1, keepdims=True)
            table |= {f"{model}_{name}": column for name, column in zip(CLASSES, shares.T, strict=True)}
        return pd.DataFrame(table)
    else:
        table = {"actual": 20 + signal[:, 0] + random.normal(0, 0.5, rows)}
        table |= {f"{model}_pred": 20 + each[:, 0] for model, each in zip(models, noisy, strict=True)}
    return pd.DataFrame(table).round(decimals or 15)


def with_design(table, seed=0):
    random, rows = np.random.default_rng(seed), len(table)
    return table.assign(
        w=random.integers(1, 5, rows).astype(float),
        region=random.choice(["north", "south", "west"], rows),
        shop=random.integers(0, 60, rows),
        tick=np.arange(rows) // 2,
    )


def values(result):
    """Every point value, by model, metric, class and level."""
    return {(r.model, r.metric, r.class_name, r.level): r.value for r in result.comparison.metrics}


def estimate(result, model, metric, class_name=None, level=None):
    (row,) = (
        r
        for r in result.comparison.metrics
        if (r.model, r.metric, r.class_name, r.level) == (model, metric, class_name, level)
    )
    return row


def difference(result, metric, model=None, level=None):
    (row,) = (
        r for r in result.comparison.differences if (r.metric, r.level) == (metric, level) and model in (None, r.model)
    )
    return row


def codes(notices):
    return [notice.code for notice in notices]


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-10)
