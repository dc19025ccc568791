"""Keeps the processes that serve the event loop from taking its core."""

import os
from contextlib import suppress


def never_preempt(pid: int) -> None:
    """On Linux, that process and its later children wait their turn when woken, and get the same share as before.

    Otherwise each of a run's fifty messages would push the event loop, which all runs wait for, off its core.
    """
    if hasattr(os, "SCHED_BATCH"):
        with suppress(OSError):  # a container may forbid it
            os.sched_setscheduler(pid, os.SCHED_BATCH, os.sched_param(0))
