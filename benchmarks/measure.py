"""The time and the peak memory of a whole process."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPORTER = [sys.executable, "-m", "reporter"]
Command = Sequence[str | Path]


def measured(command: Command) -> tuple[float, float]:
    """The seconds, and the peak memory of its largest process in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def median_seconds(commands: Sequence[Command], runs: int) -> list[float]:
    """The commands take turns, so that a slow spell of the machine falls on all."""
    rounds = [[measured(command)[0] for command in commands] for _ in range(runs)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def side_by_side(ours: Command, theirs: Command, runs: int) -> list[float]:
    """The medians of our seconds, of our speed over theirs, and of our memory over theirs."""
    rounds = []
    for _ in range(runs):
        (seconds, size), (their_seconds, their_size) = measured(ours), measured(theirs)
        rounds.append((seconds, their_seconds / seconds, size / their_size))
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def make_data(task: str, rows: int, name: str) -> str:
    subprocess.run([sys.executable, HERE / "make_data.py", task, str(rows), name], check=True)
    return name


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))
