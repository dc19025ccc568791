"""CPU time, which other work on the machine stretches less than it does the clock."""

import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median

import psutil


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * median(times)


def cpu_seconds(*roots: psutil.Process) -> float:
    """Of those processes, or else of this one, and of all that they have started, be it running or over."""
    total = 0.0
    for root in roots or [psutil.Process()]:
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total
