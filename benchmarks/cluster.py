"""The table of docs/spark.md: a cluster of two executor processes on this machine.

usage: python -m benchmarks.cluster [ROWS...]      (default: 10 million)
"""

import logging
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import reporter
from benchmarks.measure import REPORTER, make_data, print_head, print_row


class Collected(logging.Handler):
    total = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.total += record.args[0]  # type: ignore[index, operator]


def run(task: str, rows: int, collected: Collected) -> None:
    table = Path(make_data(task, rows, f"{task}-{rows}.parquet")).absolute()
    subprocess.run([*REPORTER, "compare", table, "-o", "local.json"], check=True, stdout=subprocess.DEVNULL)
    collected.total, start = 0, time.perf_counter()
    result = reporter.compare(table, spark="local-cluster[2,1,2048]")
    result.save("report.html")
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    primary = f"metric == {result.verdict.metric!r}"
    gap = (
        (result.metrics.query(primary).value / reporter.load("local.json").metrics.query(primary).value - 1).abs().max()
    )
    stated = [notice.phrase.values["bound"] for notice in result.notices if notice.code == "coarsened"]
    sent = f"{collected.total / 2**20:.1f}"
    print_row(f"{task}, {rows:,} rows", round(seconds), sent, round(peak), f"{gap:.0e}", *stated or ["exact"])
    table.unlink()


if __name__ == "__main__":
    log = logging.getLogger("reporter.spark")
    log.setLevel(logging.DEBUG)
    log.addHandler(handler := Collected())
    print_head("input", "time (s)", "to the driver (MB)", "driver's peak (MB)", "off by", "stated bound")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for rows in map(int, sys.argv[1:] or [10**7]):
            for task in ("binary", "regression"):
                run(task, rows, handler)
