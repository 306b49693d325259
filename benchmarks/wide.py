"""Inputs unlike make_data.py's. Each case writes its files for a number of rows, and returns the arguments."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy.special import expit, softmax

Writer = Callable[[int], list[str]]
random = np.random.default_rng(7)


def loans(rows: int, models: int = 5, decimals: int = 6) -> pd.DataFrame:
    """Rare defaults, text classes and rounded scores."""
    risk = random.gumbel(-3.6, 0.9, rows)
    table = {"actual": np.where(random.random(rows) < expit(risk), "default", "repaid")}
    for n in range(models):
        table[f"model{n}_prob_default"] = expit(risk + random.laplace(0, 0.3 + 0.02 * n, rows)).round(decimals)
    return pd.DataFrame(table)


def saved(table: pd.DataFrame, name: str = "table.csv") -> str:
    pyarrow.csv.write_csv(pa.table(table), name)
    return name


def plain(rows: int, *more: str, **shape: int) -> list[str]:
    return [saved(loans(rows, **shape)), *more]


def as_typed(rows: int, **how: str) -> list[str]:
    loans(rows).assign(branch="東京" if "encoding" in how else "Tokyo").to_csv("table.csv", index=False, **how)
    return ["table.csv"]


def shuffled_files(rows: int) -> list[str]:
    table = loans(rows).set_index(pd.Index([f"LN-{n:x}" for n in random.permutation(rows) + 10**9], name="loan_id"))
    parts = [
        table[["actual", column]].sample(frac=1, random_state=random).reset_index() for column in table.columns[1:]
    ]
    return [saved(part, f"model{n}.csv") for n, part in enumerate(parts)]


def classes(rows: int, count: int, with_scores: bool) -> list[str]:
    names, actual = np.array([f"kind{n:04}x" for n in range(count)]), random.zipf(1.2, rows) % count
    table = {"actual": names[actual]}
    for model in "abc":
        if with_scores:
            shares = softmax(random.normal(size=(rows, count)) + 4 * (actual[:, None] == np.arange(count)), axis=1)
            table |= {f"{model}_{name}": column for name, column in zip(names, shares.round(7).T, strict=True)}
        else:
            table[f"{model}_pred"] = names[np.where(random.random(rows) < 0.7, actual, random.integers(0, count, rows))]
    return [saved(pd.DataFrame(table))]


def designed(rows: int, *options: str) -> list[str]:
    columns = {
        "--weight": ("exposure", random.lognormal(size=rows).round(3)),
        "--cluster": ("borrower", random.integers(0, rows // 4, rows)),
        "--time": ("booked", (np.datetime64("2022-01-01") + random.integers(0, 700, rows)).astype(str)),
        "--segment": ("branch", np.char.add("branch ", random.integers(0, 200, rows).astype(str))),
    }
    table = loans(rows).assign(**dict(columns[option] for option in options))
    return [saved(table), *(part for option in options for part in (option, columns[option][0]))]


def workbook(rows: int) -> list[str]:
    """A sheet ends at about a million rows."""
    loans(min(rows, 1_000_000)).to_excel("table.xlsx", index=False, engine="xlsxwriter")
    return ["table.xlsx"]


def json_lines(rows: int) -> list[str]:
    loans(rows).to_json("table.jsonl", orient="records", lines=True)
    return ["table.jsonl"]


def features(rows: int) -> list[str]:
    unused = pd.DataFrame(random.integers(0, 1000, (rows, 300), np.int16) / np.float32(8)).add_prefix("feature_")
    return [saved(unused.join(loans(rows)))]


USUAL = 200_000
CASES: dict[str, tuple[int, Writer]] = {
    "plain CSV, five models": (USUAL, plain),
    "semicolons and decimal commas": (USUAL, partial(as_typed, sep=";", decimal=",")),
    "Shift-JIS": (USUAL, partial(as_typed, encoding="cp932")),
    "five shuffled files, text ids": (USUAL, shuffled_files),
    "25 models": (USUAL, partial(plain, models=25)),
    "heavy ties": (USUAL, partial(plain, decimals=1)),
    "50 classes, probabilities": (20_000, partial(classes, count=50, with_scores=True)),
    "1,000 classes, labels": (USUAL, partial(classes, count=1000, with_scores=False)),
    "1,000 classes, probabilities": (5_000, partial(classes, count=1000, with_scores=True)),
    "200 segment levels": (USUAL, lambda rows: designed(rows, "--segment")),
    "weights": (USUAL, lambda rows: designed(rows, "--weight")),
    "clusters": (USUAL, lambda rows: designed(rows, "--cluster")),
    "time": (USUAL, lambda rows: designed(rows, "--time")),
    "weights, clusters and time": (USUAL, lambda rows: designed(rows, "--weight", "--cluster", "--time")),
    "workbook (200,000 and 1M rows)": (USUAL, workbook),
    "JSON Lines": (USUAL, json_lines),
    "300 unused columns": (USUAL, features),
    **{
        f"output: {' '.join(option)}": (USUAL, lambda rows, option=option: plain(rows, *option))  # type: ignore[misc]
        for option in [
            *(["-o", f"out.{suffix}"] for suffix in ("pdf", "json", "xlsx", "csv", "md")),
            ["--charts", "charts"],
            ["--predictions-out", "p.csv"],
            ["--lang", "ja"],
        ]
    },
}

# Timed inside the process, after its imports: what a notebook's user waits for on a second call.
API = """
import sys, time, reporter
from benchmarks.wide import loans
def call(table):
    if sys.argv[1] == "arrays":
        scores = {name: table[name].to_numpy() for name in table.columns[1:]}
        truth = table.actual.to_numpy()
        return lambda: reporter.compare(scores, actual=truth, positive="default").save("out.html")
    return lambda: reporter.compare(table).save("out.html")
call(loans(1000))()
run, start = call(loans(int(sys.argv[2]))), time.perf_counter()
run()
print(time.perf_counter() - start)
"""


def api_seconds(kind: str, rows: int) -> float:
    code = f"import sys; sys.path.insert(0, {str(Path(__file__).resolve().parent.parent)!r})\n{API}"
    return float(subprocess.check_output([sys.executable, "-c", code, kind, str(rows)]))
