"""Inputs unlike make_data.py's. Each case writes its files for a number of rows, and returns the arguments."""

import subprocess
import sys
import tempfile
import time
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


def marked(rows: int, column: str, values: list[str], *options: str) -> list[str]:
    return [saved(loans(rows).assign(**{column: random.choice(values, rows)})), *options]


def explored(rows: int, *options: str) -> list[str]:
    return [saved(pd.DataFrame(random.normal(size=(rows, 20)).round(3)).add_prefix("x").join(loans(rows))), *options]


def amounts(rows: int, share: float) -> pd.DataFrame:
    mean = random.lognormal(5, 0.4, rows)
    table = {"y": (random.random(rows) < share) * mean / share * random.gamma(9, 1 / 9, rows)}
    return pd.DataFrame(table | {f"m{n}_pred": mean * random.lognormal(0, 0.1 + n / 50, rows) for n in range(5)}).round(
        2
    )


def forecasts(rows: int) -> list[str]:
    """Series of 100 rows: five origins of twenty steps."""
    series, origin, step = np.indices((rows // 100, 5, 20)).reshape(3, -1)
    cutoff = np.datetime64("2024-01-01") + 20 * origin
    keys = pd.DataFrame(
        {
            "unique_id": np.char.add("sku", series.astype(str)),
            "ds": (cutoff + step + 1).astype(str),
            "cutoff": cutoff.astype(str),
        }
    )
    return [saved(keys.join(amounts(rows, 1)))]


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
    "training and test rows": (USUAL, lambda rows: marked(rows, "split", ["train", "test"])),
    "ten folds": (USUAL, lambda rows: marked(rows, "fold", [f"Fold{n}" for n in range(10)])),
    "fairness, four groups": (USUAL, lambda rows: marked(rows, "area", list("NESW"), "--fairness", "area")),
    "20 features, unused": (USUAL, explored),
    "20 features, explored": (USUAL, lambda rows: explored(rows, "--explore", "x*")),
    "an operating point": (USUAL, lambda rows: plain(rows, "--metric", "recall_at_fpr@0.01")),
    "regression": (100_000, lambda rows: [saved(amounts(rows, 1))]),
    "claims, 93% zeros": (100_000, lambda rows: [saved(amounts(rows, 0.07)), "--metric", "tweedie_deviance@1.5"]),
    "series of 100 rows": (100_000, forecasts),
    "100 models to PDF": (10_000, lambda rows: plain(rows, "-o", "out.pdf", models=100)),
    "workbook (200,000 and 1M rows)": (USUAL, workbook),
    "JSON Lines": (USUAL, json_lines),
    "300 unused columns": (USUAL, features),
    **{
        f"output: {' '.join(option)}": (USUAL, lambda rows, option=option: plain(rows, *option))  # type: ignore[misc]
        for option in [
            *(["-o", f"out.{suffix}"] for suffix in ("pdf", "docx", "json", "xlsx", "md")),
            ["--charts", "charts"],
            ["--predictions-out", "p.csv"],
            ["--changes-out", "c.csv"],
            ["--lang", "ja"],
        ]
    },
}


def write(case: str, rows: int) -> list[str]:
    return CASES[case][1](rows)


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


def page_seconds(rows: int) -> float:
    """From the upload to the report, with the page's process ready."""
    from reporter.app.jobs import Workers
    from reporter.app.routes import make_app

    with tempfile.TemporaryDirectory() as folder, Workers(Path(folder)) as workers:
        browser = make_app(Path(folder), workers, print).test_client()
        for file in (saved(loans(1000), "small.csv"), saved(loans(rows))):
            draft, start = browser.get("/").location, time.perf_counter()
            with open(file, "rb") as content:
                browser.post(draft, data={"files": content, "do": "make"})
            while browser.get(draft).status_code == 200:  # it redirects once the report is made
                pass
        return time.perf_counter() - start


OTHER_WAYS: dict[str, Callable[[int], float]] = {
    "Python API on a DataFrame": partial(api_seconds, "a DataFrame"),
    "Python API on arrays": partial(api_seconds, "arrays"),
    "the page": page_seconds,
}
