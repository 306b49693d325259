"""How often the intervals cover the truth, and how often the verdict errs, on data whose truth is known.

usage: python -m benchmarks.simulation [REPEATS] [PATTERN OF CELLS]      prints the tables of docs/simulation.md
"""

import os
import re
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pyarrow as pa
from msgspec import structs
from scipy import signal, special, stats
from sklearn import metrics

from reporter.analysis.assemble import analyse
from reporter.comparison import Comparison
from reporter.reading.execute.run import execute
from reporter.review import Review

TRUTH_ROWS = 4_000_000
CLUSTER_ROWS = 5
Data = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    task: str
    rows: int
    kind: str = "plain"
    noise: tuple[float, ...] = (0.6, 1.0)  # of each model
    strength: float = 1.5  # of the signal
    positives: int | None = None

    @property
    def name(self) -> str:
        return f"{self.task}, {self.rows:,} rows, {self.kind}"

    def normal(self, random: np.random.Generator, width: int = 1) -> np.ndarray:
        """Standard normal values. Rows of one cluster share half their variance; a series is AR(1) with 0.7."""
        values = random.normal(size=(self.rows, width))
        if "clusters" in self.kind:
            shared = random.normal(size=(self.rows // CLUSTER_ROWS, width)).repeat(CLUSTER_ROWS, axis=0)
            values = (values + shared) / np.sqrt(2)
        if "AR(1)" in self.kind:
            values[0] /= np.sqrt(1 - 0.7**2)
            values = signal.lfilter([np.sqrt(1 - 0.7**2)], [1, -0.7], values, axis=0)
        return values

    def draw(self, seed: int) -> Data:
        random = np.random.default_rng([seed, self.rows])
        normal = partial(self.normal, random)
        if self.task == "regression":
            skewed = "skewed" in self.kind
            level, own = 20 + 2 * normal()[:, 0], normal()[:, 0]
            actual = level + (np.exp(0.7 * own) - 1.3 if skewed else own)
            columns = {f"m{n}_pred": level + noise * normal()[:, 0] for n, noise in enumerate(self.noise)}
        elif self.task == "multiclass":
            logits = self.strength * normal(3)
            actual = (logits - np.log(-special.log_ndtr(normal(3)))).argmax(axis=1)
            shares = [special.softmax(logits + noise * normal(3), axis=1) for noise in self.noise]
            columns = {f"m{n}_prob_{k}": each[:, k].copy() for n, each in enumerate(shares) for k in range(3)}
        else:
            # Given the class, the log odds are normal, which lets the number of positives be fixed.
            share = self.positives / self.rows if self.positives else 0.3
            draw = special.ndtr(normal()[:, 0])
            actual = (draw < (np.quantile(draw, share) if self.positives else share)).astype(int)
            logit = special.logit(share) + self.strength * (self.strength * (actual - 0.5) + normal()[:, 0])
            columns = {f"m{n}_prob": special.expit(logit + s * normal()[:, 0]) for n, s in enumerate(self.noise)}
        data = {"actual": actual, **columns}
        if "weights" in self.kind:
            data["w"] = random.lognormal(0, 0.5, self.rows) * (1 + (actual > np.quantile(actual, 0.5)))
        if "clusters" in self.kind:
            data["shop"] = np.arange(self.rows) // CLUSTER_ROWS
        if "AR(1)" in self.kind:
            data["tick"] = np.arange(self.rows)
        if "sorted" in self.kind:
            order = np.argsort(actual if "class" in self.kind else next(iter(columns.values())), kind="stable")
            data = {name: column[order] for name, column in data.items()}
        return data

    def compare(self, data: Data, **options: Any) -> Comparison:
        design = {"weight": "w", "cluster": "shop", "time": "tick"}
        options |= {option: column for option, column in design.items() if column in data}
        review = Review(pa.table(data), None, options | {"task": self.task, "no_points": True})
        read = execute(*review.plan(), review.options)
        # The results per period would take most of the time, and have no bearing on the overall ones.
        return analyse(structs.replace(read, setup=structs.replace(read.setup, splits=())), review.options, None)[0]


@cache
def truth(cell: Cell) -> list[dict[str, float]]:
    """Each model's metrics on very many rows, by scikit-learn."""
    positives = cell.positives and cell.positives * TRUTH_ROWS // cell.rows
    data = replace(cell, rows=TRUTH_ROWS, positives=positives).draw(0)
    return [_scored(cell.task, data, f"m{n}_") for n in range(len(cell.noise))]


def _scored(task: str, data: Data, prefix: str) -> dict[str, float]:
    y, weight = data["actual"], data.get("w")
    p = np.column_stack([column for name, column in data.items() if name.startswith(prefix)]).squeeze()
    if task == "regression":
        covariance = np.cov(y, p, aweights=weight)
        return {
            "rmse": metrics.root_mean_squared_error(y, p, sample_weight=weight),
            "mae": metrics.mean_absolute_error(y, p, sample_weight=weight),
            "mape": 100 * metrics.mean_absolute_percentage_error(y, p, sample_weight=weight),
            "r2": metrics.r2_score(y, p, sample_weight=weight),
            "correlation": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
        }
    is_binary = task == "binary"
    label = (p > 0.5).astype(int) if is_binary else p.argmax(axis=1)
    found = {
        "auc": metrics.roc_auc_score(y, p, sample_weight=weight, multi_class="ovr"),
        "log_loss": metrics.log_loss(y, p, sample_weight=weight),
        "brier": metrics.brier_score_loss(y, p, sample_weight=weight),
        "accuracy": metrics.accuracy_score(y, label, sample_weight=weight),
        "f1": metrics.f1_score(y, label, sample_weight=weight, average="binary" if is_binary else "macro"),
    }
    if is_binary:
        return found | {"average_precision": metrics.average_precision_score(y, p, sample_weight=weight)}
    return found | {"balanced_accuracy": metrics.balanced_accuracy_score(y, label, sample_weight=weight)}


def coverage(cell: Cell, repeats: int) -> dict[str, np.ndarray]:
    """Per metric, the share of runs in which the first model's interval covers, and the difference's."""
    first, second = truth(replace(cell, kind="weights" * ("weights" in cell.kind) + "skewed" * ("skewed" in cell.kind)))
    hits = {key: np.zeros(2) for key in first}
    for seed in range(1, repeats + 1):
        result = cell.compare(cell.draw(seed), champion="m0")
        own = [row for row in result.metrics if (row.model, row.class_name, row.segment) == ("m0", None, None)]
        gaps = [row for row in result.differences if row.segment is None]
        for side, rows in enumerate([own, gaps]):
            for row in (row for row in rows if row.metric in hits and row.low is not None):
                true = second[row.metric] - first[row.metric] if side else first[row.metric]
                hits[row.metric][side] += row.low <= true <= row.high
    return {key: each / repeats for key, each in hits.items()}


def false_verdicts(cell: Cell, repeats: int) -> float:
    """The share of runs in which any pair of equally good models is told apart on the primary metric."""
    results = (cell.compare(cell.draw(seed)) for seed in range(1, repeats + 1))
    return float(np.mean([any(row.outcome != "undecided" for row in result.pairs) for result in results]))


def power(cell: Cell, repeats: int) -> np.ndarray:
    """The share of runs in which reporter finds a true difference, and in which the textbook test does."""
    found = []
    for seed in range(1, repeats + 1):
        data = cell.draw(seed)
        found.append([cell.compare(data).verdict.winner is not None, textbook_p(cell.task, data) < 0.05])
    return np.mean(found, axis=0)


def textbook_p(task: str, data: Data) -> float:
    """DeLong's test from all pairs of rows, the exact McNemar test, or the paired t test on squared errors."""
    y = data["actual"]
    first, second = (np.column_stack([data[name] for name in data if name.startswith(m)]) for m in ("m0_", "m1_"))
    if task == "regression":
        return stats.ttest_rel((y - first[:, 0]) ** 2, (y - second[:, 0]) ** 2).pvalue
    if task == "multiclass":
        a, b = first.argmax(axis=1) == y, second.argmax(axis=1) == y
        return stats.binomtest(int((a & ~b).sum()), int((a != b).sum())).pvalue
    gap = (np.sign(first[y == 1] - first[y == 0].T) - np.sign(second[y == 1] - second[y == 0].T)) / 2
    variance = sum(gap.mean(axis=axis).var(ddof=1) / gap.shape[1 - axis] for axis in (0, 1))
    return 2 * stats.norm.sf(abs(gap.mean()) / np.sqrt(variance))


TASKS, SIZES = ("binary", "multiclass", "regression"), (200, 5_000)
KINDS = ("plain", "weights", "clusters", "sorted by class", "sorted by score")
ORDINARY = [Cell(task, rows, kind) for task in TASKS for rows in SIZES for kind in KINDS]
EDGES = [
    Cell("binary", 200, "20 positives", positives=20),
    Cell("binary", 5_000, "20 positives", positives=20),
    *(Cell("binary", rows, "AUC 0.97", strength=2.73) for rows in SIZES),
    *(Cell("regression", rows, kind) for kind in ("skewed errors", "AR(1)") for rows in SIZES),
]
EQUAL = [
    Cell(task, rows, kind, noise=(1.0,) * 5)
    for task in TASKS
    for rows in SIZES
    for kind in ("plain", "clusters", "AR(1)")
]
# The second model is worse by about as much as the rows can just show.
UNEQUAL = [
    Cell(task, rows, noise=(0.6, noise))
    for task in TASKS
    for rows, noise in zip(SIZES, (0.8, 0.64) if task == "regression" else (1.1, 0.7), strict=True)
]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _print(heads: Callable[[Any], list[str]], cells: list[Cell], outcomes: Iterable[Any]) -> None:
    last = None
    for cell, outcome in zip(cells, outcomes, strict=True):
        if (head := ["setting", *heads(outcome)]) != last:
            print("", _line(head), _line(["---", *["--:"] * (len(head) - 1)]), sep="\n")
        figures = outcome.values() if isinstance(outcome, dict) else np.atleast_1d(outcome)
        texts = [" / ".join(f"{100 * share:.1f}" for share in np.atleast_1d(each)) for each in figures]
        print(_line([cell.name, *texts]), flush=True)
        last = head


def main(repeats: str = "1000", only: str = "") -> None:
    studies = [
        (coverage, ORDINARY, list),
        (coverage, EDGES, list),
        (false_verdicts, EQUAL, lambda _: ["any false verdict"]),
        (power, UNEQUAL, lambda _: ["reporter", "textbook"]),
    ]
    with ProcessPoolExecutor() as pool:
        for study, every, heads in studies:
            cells = [cell for cell in every if re.search(only, f"{study.__name__} {cell.name}")]
            _print(heads, cells, pool.map(partial(study, repeats=int(repeats)), cells))


if __name__ == "__main__":
    main(*sys.argv[1:])
