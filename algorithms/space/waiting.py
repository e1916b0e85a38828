"""Staying responsive during a long call into NumPy or SciPy."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from ..progress import Progress

Value = TypeVar("Value")


def waited_for(call: Callable[[], Value], progress: Progress) -> Value:
    """`call` must release the GIL. After a cancel it runs on unheeded, until it checks or ends."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(call)
    pool.shutdown(wait=False)
    while not wait([future], timeout=0.1).done:
        progress.reach(0)
    return future.result()
