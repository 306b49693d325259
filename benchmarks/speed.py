"""The tables of docs/speed.md.

usage: python -m benchmarks.speed [race] [wide] [large] [--only PART_OF_A_CASE]      (default: all three)
"""

import argparse
import subprocess
import sys
import tempfile
import venv
from contextlib import chdir

from benchmarks import wide
from benchmarks.measure import HERE, REPORTER, make_data, median_seconds, megabytes, print_head, print_row, seconds

TASKS = ("binary", "multiclass", "regression")
RACES = [
    *((task, 10_000, "csv", "html") for task in TASKS),
    ("binary", 10_000, "csv", "pdf"),
    *((task, 1_000_000, "csv", "html") for task in TASKS),
    *((task, 10_000_000, "parquet", "html") for task in ("binary", "regression")),
]


def evidently_python() -> str:
    """Evidently needs an older pandas, so it has an environment of its own."""
    python = HERE.parent / ".venv-evidently/bin/python"
    if not python.exists():
        venv.create(python.parent.parent, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "evidently", "pandas<3.1", "pyarrow"], check=True)
    return str(python)


def race(only: str) -> None:
    peer = evidently_python()
    print_head(
        "input", "reporter (s)", "baseline (s)", "speed", "reporter (MB)", "baseline (MB)", "memory", "Evidently (s)"
    )
    for task, rows, source, output in RACES:
        if only in (name := f"{task}, {rows:,} rows, {source} to {output}"):
            table, out = make_data(task, rows, f"table.{source}"), f"out.{output}"
            commands = [
                [*REPORTER, "compare", table, "-o", out],
                [sys.executable, HERE / "baseline.py", task, table, out],
            ]
            sizes, more = [megabytes(command) for command in commands], []
            if task != "multiclass" and (source, output) == ("csv", "html"):
                more = median_seconds([[peer, HERE / "peer_evidently.py", task, table, out]], 3)
            ours, theirs = median_seconds(commands, 3 if rows > 1_000_000 else 5)
            times = [f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x"]
            print_row(name, *times, *map(round, sizes), f"{sizes[0] / sizes[1]:.2f}", f"{more[0]:.1f}" if more else "")
    ours, bare = median_seconds([[*REPORTER, "--help"], [sys.executable, "-c", "import argparse"]], 21)
    print(f"\n`reporter --help`: {1000 * ours:.0f} ms; Python importing argparse: {1000 * bare:.0f} ms")


def go_wide(only: str) -> None:
    print_head("case", "usual rows", "usual (s)", "ten times (s)", "ten times (MB)")
    for name, (rows, write) in wide.CASES.items():
        if only in name:
            (usual,) = median_seconds([[*REPORTER, "compare", *write(rows)]], 3)
            command = [*REPORTER, "compare", *write(10 * rows)]
            size = megabytes(command)
            print_row(name, f"{rows:,}", f"{usual:.2f}", f"{seconds(command):.1f}", round(size))
    for kind in ("a DataFrame", "arrays"):
        if only in (name := f"Python API on {kind}"):
            times = [f"{wide.api_seconds(kind, rows):.2f}" for rows in (wide.USUAL, 10 * wide.USUAL)]
            print_row(name, f"{wide.USUAL:,}", *times, "")


def large(only: str) -> None:
    print_head("input", "10M rows (s)", "100M rows (s)", "ratio", "100M rows (MB)")
    for task in ("binary", "regression"):
        if only in task:
            commands = [[*REPORTER, "compare", make_data(task, rows, f"{rows}.parquet")] for rows in (10**7, 10**8)]
            size = megabytes(commands[1])
            (small,), big = median_seconds(commands[:1], 3), seconds(commands[1])
            print_row(f"{task}, Parquet", f"{small:.1f}", f"{big:.1f}", f"{big / small:.1f}", round(size))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["race", "wide", "large"])
    parser.add_argument("--only", default="")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for part in given.parts:
            {"race": race, "wide": go_wide, "large": large}[part](given.only)
