"""Timing, peak memory, and the table that they go in."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path


def timed(function, *arguments, **options):
    """Seconds and the result; the best of a few runs if one is short."""
    times = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        result = function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def isolated(function, *arguments):
    """The result of a call in a new process, and that process's peak memory in GB (Linux)."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def _with_peak(function, *arguments):
    result = function(*arguments)
    kilobytes = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]
    return result, int(kilobytes) / 1e6


def cells(*values):
    print(f"| {' | '.join(map(str, values))} |", flush=True)


def columns(*titles):
    cells(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")


def heading():
    columns("case", "ours, s", "peer", "peer, s", "ratio", "quality or memory")


def row(case, ours, peer="", theirs=None, note=""):
    compared = (f"{theirs:.3g}", f"{theirs / ours:.1f}×") if theirs else ("", "")
    cells(case, f"{ours:.3g}", peer, *compared, note)


def fields(mixed):
    return "37 + 12 + 4" if mixed else "37"
