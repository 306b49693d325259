"""The time and the peak memory of a whole process."""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
REPORTER = [sys.executable, "-m", "reporter"]
Command = Sequence[str | Path]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def megabytes(command: Command) -> float:
    """Of the process and its children together, sampled every 5 ms. That takes time, so it is a run of its own."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            time.sleep(0.005)
    return peak / 2**20


def median_seconds(commands: Sequence[Command], runs: int) -> list[float]:
    """The commands take turns, so that a slow spell of the machine falls on all."""
    return [statistics.median(each) for each in zip(*([*map(seconds, commands)] for _ in range(runs)), strict=True)]


def make_data(task: str, rows: int, name: str) -> str:
    subprocess.run([sys.executable, HERE / "make_data.py", task, str(rows), name], check=True)
    return name


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))
