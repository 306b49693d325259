"""Threads for work that numpy and Arrow do outside the interpreter lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS = min(os.cpu_count() or 1, 8)


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, and in the same order, so that sums do not depend on which thread finishes first."""
    items = list(items)
    if len(items) < 2:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_background(work: Callable[[Item], Outcome], item: Item) -> Future[Outcome]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, item)
    pool.shutdown(wait=False)
    return future
