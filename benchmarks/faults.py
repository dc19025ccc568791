"""Documents through real workers under kill -9, a frozen worker and a crash of Postgres. Exits 1 on any harm."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.faults.storm import weather


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"documents": 1000, "workers": 3, "kills": 20, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    plan, started = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="docagent-faults-") as home:
        harm = weather(Path(home), **vars(plan))

    print(f"{plan.workers} workers, {plan.kills} kills, 1 freeze, 1 Postgres crash, {time.monotonic() - started:.0f} s")
    print(f"{plan.documents} documents:", ", ".join(f"{count} {status}" for status, count in harm.statuses.items()))
    harmed = {"lost": harm.lost, "saved twice": harm.saved_twice, "stuck": harm.stuck, "wrong": harm.wrong}
    for kind, cases in harmed.items():
        print(f"{kind}: {len(cases)}", *cases[:5])
    print(f"answers with status 500: {harm.server_errors}")
    for fault, seconds in harm.takeover_seconds.items():
        if seconds:
            spread = f"median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s"
            print(f"takeover after a {fault}: {spread}, over {len(seconds)} runs")
    sys.exit(int(any(harmed.values()) or harm.server_errors > 0))


if __name__ == "__main__":
    main()
