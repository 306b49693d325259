"""The tables of docs/speed.md.

usage: python -m benchmarks.speed [race] [peers] [wide] [large] [--only PART_OF_A_CASE]      (default: all)
"""

import argparse
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from statistics import median

from benchmarks import wide
from benchmarks.measure import HERE, REPORTER, make_data, measured, median_seconds, print_head, print_row, side_by_side

TASKS = ("binary", "multiclass", "regression")
RACES = [
    *((task, 10_000, "csv", "html") for task in TASKS),
    *((task, 10_000, "csv", "pdf") for task in TASKS),
    *((task, 1_000_000, "csv", "html") for task in TASKS),
    *((task, 10_000_000, "parquet", "html") for task in ("binary", "regression")),
]


def peers_python() -> str:
    """Evidently needs an older pandas, so the peers have an environment of their own."""
    python = HERE.parent / ".venv-peers/bin/python"
    if not python.exists():
        venv.create(python.parent.parent, with_pip=True)
    packages = ["evidently", "pandas<3.1", "pyarrow", "polars-ds", "rapidstats"]
    subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
    return str(python)


def race(only: str) -> None:
    print_head("input", "reporter (s)", "speed", "memory")
    for task, rows, source, output in RACES:
        if only in (name := f"{task}, {rows:,} rows, {source} to {output}"):
            table, out = make_data(task, rows, f"table.{source}"), f"out.{output}"
            ours, theirs = (
                [*REPORTER, "compare", table, "-o", out],
                [sys.executable, HERE / "baseline.py", task, table, out],
            )
            seconds, speed, memory = side_by_side(ours, theirs, 3 if rows > 1_000_000 else 5)
            print_row(name, f"{seconds:.2f}", f"{speed:.1f}x", f"{memory:.2f}")


def peers(_only: str) -> None:
    python = peers_python()
    print_head("input", "reporter, all to JSON (s)", "polars-ds (s)", "rapidstats (s)", "Evidently (s)")
    for rows, source in ((1_000_000, "csv"), (10_000_000, "parquet")):
        table = make_data("binary", rows, f"table.{source}")
        commands = [[*REPORTER, "compare", table, "-o", "out.json"]]
        commands += [[python, HERE / "peer_rust.py", peer, table] for peer in ("polars-ds", "rapidstats")]
        if source == "csv":
            commands.append([python, HERE / "peer_evidently.py", "binary", table, "out.html"])
        print_row(f"binary, {rows:,} rows, {source}", *(f"{each:.2f}" for each in median_seconds(commands, 3)))


def written_apart(name: str, rows: int) -> list[str]:
    """In a process of its own, since a command's peak memory would start from this one's."""
    with ProcessPoolExecutor(1) as pool:
        return [*REPORTER, "compare", *pool.submit(wide.write, name, rows).result()]


def go_wide(only: str) -> None:
    print_head("case", "usual rows", "usual (s)", "ten times (s)", "ten times (MB)")
    for name, (rows, _) in wide.CASES.items():
        if only in name:
            (usual,) = median_seconds([written_apart(name, rows)], 3)
            command = written_apart(name, 10 * rows)
            seconds, size = map(median, zip(*(measured(command) for _ in range(3)), strict=True))
            print_row(name, f"{rows:,}", f"{usual:.2f}", f"{seconds:.1f}", round(size))
    for name, seconds_for in wide.OTHER_WAYS.items():
        if only in name:
            print_row(name, f"{wide.USUAL:,}", *(f"{seconds_for(n * wide.USUAL):.2f}" for n in (1, 10)), "")


def large(only: str) -> None:
    print_head("input", "time (s)", "memory (MB)")
    for task in ("binary", "regression"):
        if only in task:
            seconds, size = measured([*REPORTER, "compare", make_data(task, 10**8, "table.parquet")])
            print_row(f"{task}, 100,000,000 rows, parquet", f"{seconds:.0f}", round(size))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["race", "peers", "wide", "large"])
    parser.add_argument("--only", default="")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for part in given.parts:
            {"race": race, "peers": peers, "wide": go_wide, "large": large}[part](given.only)
