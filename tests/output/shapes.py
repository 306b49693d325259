"""Results at the extremes of what a report must lay out."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import softmax

import reporter
from benchmarks import gallery
from tests.data import SAMPLES, predictions, with_design

LONG = "gradient_boosted_trees_with_monotone_constraints_retrained_"
HOSTILE = ["<script>alert(1)</script>", "=1+1", "$x$", "_a", "a|b"]


def named(task, names, rows=600, **options):
    table = predictions(task, rows, [f"m{n}" for n in range(len(names))])
    listed = {name: [c for c in table if c.startswith(f"m{n}_")] for n, name in enumerate(names)}
    return reporter.compare(with_design(table), predicted=listed, **options)


def many_classes(count, name="class {}", models="abc"):
    random = np.random.default_rng(0)
    actual, names = random.integers(0, count, 3000), [name.format(n) for n in range(count)]
    logits = [3 * np.eye(count)[actual] + random.normal(0, 1 + n / 4, (3000, count)) for n in range(len(models))]
    frames = {m: pd.DataFrame(softmax(each, axis=1), columns=names) for m, each in zip(models, logits, strict=True)}
    return reporter.compare(frames, actual=np.array(names)[actual])


def a_full_page_one():
    table = predictions("binary", 400, [f"{LONG}{n}" for n in range(8)]).assign(customer_id=np.arange(400) // 2)
    first, second, third, fourth = table.columns[1:5]
    table[first], table[second], table[third] = 1 - table[first], 0.1 + 0.8 * table.actual, table[fourth]
    table.loc[:3, fourth] = None
    return reporter.compare(table, paper="letter", require=f"{LONG}4:auc>=0.9")


SHAPES = {
    "churn": lambda: reporter.compare(config=SAMPLES / "churn.toml"),
    "houses": lambda: reporter.compare(SAMPLES / "houses.csv", segment="building", time="year"),
    "jobs": lambda: reporter.compare(
        [SAMPLES / f"jobs/{m}.csv" for m in ("logistic", "forest", "boosted")], truth=SAMPLES / "jobs/truth.csv"
    ),
    "japanese": lambda: reporter.compare(config=SAMPLES / "churn.toml", lang="ja", title="解約予測モデルの比較"),
    "medical claims": lambda: reporter.compare(
        SAMPLES / "claims.csv", weight="exposure", metric="tweedie_deviance@1.5", champion="age_and_sex"
    ),
    "visits": lambda: reporter.compare(
        SAMPLES / "visits/forecasts.csv", history=SAMPLES / "visits/history.csv", season=4
    ),
    "themed": lambda: reporter.compare(SAMPLES / "churn.csv", theme=SAMPLES / "theme", paper="letter"),
    "one model": lambda: named("binary", ["only"]),
    "eight long names": lambda: named("binary", [f"{LONG}{n}" for n in range(8)], margin=0.01, paper="letter"),
    "a full page one": a_full_page_one,
    "long regression": lambda: named("regression", [f"{LONG}{n}" for n in range(5)], 1000, weight="w", time="tick"),
    "25 models": lambda: named("binary", [f"model {n}" for n in range(25)], segment="region"),
    "50 classes": lambda: many_classes(50),
    "long classes": lambda: many_classes(8, LONG + "{}"),
    "three scripts": lambda: named("regression", ["勾配ブースティング", "Модель", "Modèle à Łódź"], 5000),
    "hostile": lambda: named("binary", HOSTILE, title=HOSTILE[0]),
}


@cache
def shape(name):
    """One of these, or of the gallery."""
    return (SHAPES | gallery.SHAPES)[name]()
