"""False verdicts and power on rows that are not one independent sample: samples, folds, seeds, counts and more.

usage: python -m benchmarks.designs [REPEATS] [PATTERN OF SETTINGS]      prints a table of docs/simulation.md
"""

import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import signal, special

import reporter

Drawn = tuple[pd.DataFrame, dict[str, Any]]  # a table and its options
# From a generator, and whether model `a` is truly better than `b`.
Setting = Callable[[Generator, bool], Drawn]


def _scores(random: Generator, actual: np.ndarray, strengths: tuple[float, float]) -> dict[str, np.ndarray]:
    shared = 0.8 * random.normal(size=len(actual))
    own = [each * actual + shared + 0.6 * random.normal(size=len(actual)) for each in strengths]
    return {"a_prob": special.expit(own[0] - 1), "b_prob": special.expit(own[1] - 1)}


def training_rows(random: Generator, differs: bool) -> Drawn:
    actual, part = random.integers(0, 2, 1500), np.resize(["train", "train", "test"], 1500)
    scores = _scores(random, actual, (1.25 if differs else 1, 1))
    scores["b_prob"] = np.where(part == "train", (scores["b_prob"] + actual) / 2, scores["b_prob"])
    return pd.DataFrame({"part": part, "actual": actual, **scores}), {}


def refitted(random: Generator, differs: bool, repeats: int, has_id: bool, is_bootstrap: bool = False) -> Drawn:
    """Least squares on two sets of eight features, which are equally good unless they differ."""
    rows, parts = 150, []
    actual = random.normal(size=rows)
    features = {
        m: random.normal(size=(rows, 8)) + k * actual[:, None] for m, k in (("a", 0.35 + 0.2 * differs), ("b", 0.35))
    }
    for repeat in range(repeats):
        folds = random.permutation(rows) % 5
        drawn = [random.integers(0, rows, rows)] if is_bootstrap else [np.flatnonzero(folds != k) for k in range(5)]
        for fold, train in enumerate(drawn):
            test = np.setdiff1d(np.arange(rows), train)
            fits = {f"{m}_pred": x[test] @ np.linalg.lstsq(x[train], actual[train])[0] for m, x in features.items()}
            where = {"Resample": f"Resample{repeat:02}"} if is_bootstrap else {"repeat": repeat, "fold": fold}
            parts.append(pd.DataFrame({**where, **({"id": test} if has_id else {}), "actual": actual[test], **fits}))
    return pd.concat(parts, ignore_index=True), {}


def seeds(random: Generator, differs: bool) -> Drawn:
    """Each seed gives a model a quality of its own."""
    actual, parts = random.integers(0, 2, 1000), []
    for seed in range(5):
        strengths = 1.2 + 0.4 * differs + random.normal(0, 0.15), 1.2 + random.normal(0, 0.15)
        parts.append(
            pd.DataFrame({"id": range(1000), "seed": seed, "actual": actual, **_scores(random, actual, strengths)})
        )
    return pd.concat(parts, ignore_index=True), {}


def by_ids(random: Generator, differs: bool, counts: tuple[int, ...]) -> Drawn:
    actual = random.normal(50, 5, 3000)
    ids = {name: random.integers(0, count, 3000) for name, count in zip(("shop_id", "item_id"), counts, strict=False)}

    def errors() -> np.ndarray:
        return random.normal(size=3000) + sum(0.5 * random.normal(size=each.max() + 1)[each] for each in ids.values())

    return pd.DataFrame(
        {**ids, "actual": actual, "a_pred": actual + errors(), "b_pred": actual + (1 + 0.2 * differs) * errors()}
    ), {}


def counted(random: Generator, differs: bool) -> Drawn:
    actual = random.integers(0, 2, 20_000)
    scores = {name: each.round(1) for name, each in _scores(random, actual, (1 + 0.04 * differs, 1)).items()}
    return pd.DataFrame({"actual": actual, **scores}).value_counts().reset_index(), {"count": "count"}


def claims(random: Generator, differs: bool) -> Drawn:
    """One in twenty rows has a log-normal claim. A forecast that is too low is as bad as one that is too high."""
    risk = random.lognormal(4, 0.5, 2000)
    actual = risk * random.binomial(1, 0.05, 2000) * 20 * random.lognormal(-1, np.sqrt(2), 2000)
    return pd.DataFrame({"actual": actual, "a_pred": 0.6 * risk, "b_pred": (1.4 + 3 * differs) * risk}), {}


def weighted_negatives(random: Generator, differs: bool) -> Drawn:
    actual = random.integers(0, 2, 1000)
    table = {"actual": actual, "w": 50 - 49 * actual, **_scores(random, actual, (2 + 0.7 * differs, 2))}
    return pd.DataFrame(table), {"weight": "w", "metric": "average_precision"}


def few_positives(random: Generator, differs: bool) -> Drawn:
    actual = 1 * (np.arange(400) < 10)
    return pd.DataFrame({"actual": actual, **_scores(random, actual, (1 + differs, 1))}), {}


def long_memory(random: Generator, differs: bool, horizon: int | None) -> Drawn:
    actual = random.normal(50, 10, 200)
    first, second = signal.lfilter([0.6], [1, -0.8], random.normal(size=(2, 300)))[:, 100:]
    table = {"day": range(200), "actual": actual, "a_pred": actual + first, "b_pred": actual + (1 + differs) * second}
    return pd.DataFrame(table), {"time": "day", "horizon": horizon}


SETTINGS: dict[str, Setting] = {
    "two thirds are training rows": training_rows,
    "5 folds": partial(refitted, repeats=1, has_id=False),
    "5 folds, 4 times, no id": partial(refitted, repeats=4, has_id=False),
    "5 folds, 4 times, with an id": partial(refitted, repeats=4, has_id=True),
    "25 bootstraps": partial(refitted, repeats=25, has_id=True, is_bootstrap=True),
    "5 seeds": seeds,
    "60 shops crossed with 200 items": partial(by_ids, counts=(60, 200)),
    "8 shops": partial(by_ids, counts=(8,)),
    "counted rows": counted,
    "100 claims in 2,000 rows": claims,
    "average precision, negatives of weight 50": weighted_negatives,
    "10 positives": few_positives,
    "AR(1) of 0.8, 200 steps": partial(long_memory, horizon=None),
}


def told_apart(name: str, differs: bool, seed: int) -> bool:
    """By the test itself, before the verdict asks that the leader beat the baseline."""
    table, options = SETTINGS[name](np.random.default_rng([seed, differs]), differs)
    outcome = reporter.compare(table, **options).comparison.pairs[0].outcome
    return outcome == "better" if differs else outcome != "undecided"


def main(repeats: str = "500", only: str = "") -> None:
    print("| setting | false verdict | power |\n| --- | --: | --: |")
    with ProcessPoolExecutor() as pool:
        for name in (each for each in SETTINGS if re.search(only, each)):
            # Power needs less precision than a rate near 5%.
            runs = [(False, int(repeats)), (True, int(repeats) // 5)]
            rates = [np.mean(list(pool.map(partial(told_apart, name, d), range(n), chunksize=10))) for d, n in runs]
            print(f"| {name} | {100 * rates[0]:.1f} | {100 * rates[1]:.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
