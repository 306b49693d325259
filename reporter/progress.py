"""What a long run is doing: told to whoever listens, and shown as a line on the terminal."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reporter.wording import Phrase

QUIET_SECONDS = 2.0
_listener: ContextVar[Callable[["Phrase"], object] | None] = ContextVar("listener", default=None)


def stage(name: "Phrase") -> None:
    if listener := _listener.get():
        listener(name)


@contextmanager
def told_to(listener: Callable[["Phrase"], object]) -> Iterator[None]:
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)


@contextmanager
def shown() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    start = time.monotonic()
    stages = ["starting"]

    def tick() -> None:
        if done.wait(QUIET_SECONDS):
            return
        while not done.is_set():
            print(
                f"\r\x1b[Kreporter: {stages[-1]} ({time.monotonic() - start:.0f} s)",
                end="",
                file=sys.stderr,
                flush=True,
            )
            done.wait(0.25)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        with told_to(lambda name: stages.append(name.template)):
            yield
    finally:
        done.set()
        ticker.join()
