"""A line on the terminal that says what a long run is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2.0
_stage = "starting"


def stage(name: str) -> None:
    global _stage
    _stage = name


@contextmanager
def shown() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    done, start = threading.Event(), time.monotonic()

    def tick() -> None:
        if done.wait(QUIET_SECONDS):
            return
        while not done.is_set():
            print(f"\r\x1b[Kreporter: {_stage} ({time.monotonic() - start:.0f} s)", end="", file=sys.stderr, flush=True)
            done.wait(0.25)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
