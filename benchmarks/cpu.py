"""CPU time, which other work on the machine stretches less than it does the clock."""

from contextlib import suppress

import psutil


def cpu_seconds(*roots: psutil.Process) -> float:
    """Of those processes, or else of this one, and of all that they have started, be it running or over."""
    total = 0.0
    for root in roots or [psutil.Process()]:
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total
