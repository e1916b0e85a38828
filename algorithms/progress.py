"""The line from a computation back to whoever started it: progress, the log and cancelling."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from .messages import Message

Item = TypeVar("Item")


class Cancelled(Exception):
    """The caller asked the work to stop."""


def _log_to_python(level: int, message: Message) -> None:
    logging.getLogger("attrcluster").log(level, "%s", message)


@dataclass(frozen=True)
class Progress:
    """Callbacks for one stretch of a job, which runs from `start` to `stop` of the whole."""

    show: Callable[[float], None] = lambda fraction: None
    is_cancelled: Callable[[], bool] = lambda: False
    log: Callable[[int, Message], None] = _log_to_python
    start: float = 0.0
    stop: float = 1.0

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop."""
        if self.is_cancelled():
            raise Cancelled

    def reach(self, fraction: float) -> None:
        """Report how much of this stretch is done, and stop if cancelled."""
        self.check()
        self.show(self._overall(fraction))

    def part(self, start: float, stop: float) -> Progress:
        return replace(self, start=self._overall(start), stop=self._overall(stop))

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        """Go through `items`, each an equal share of this stretch."""
        for done, item in enumerate(items):
            self.reach(done / len(items))
            yield item

    def unmetered(self) -> Progress:
        """For an inner loop of unknown share: it cancels and logs, but leaves the bar alone."""
        return replace(self, show=lambda fraction: None)

    def info(self, template: str, /, **values: Any) -> None:
        self.log(logging.INFO, Message(template, **values))

    def warn(self, template: str, /, **values: Any) -> None:
        self.log(logging.WARNING, Message(template, **values))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.stop - self.start)


SILENT = Progress()
