"""Runs every benchmark that needs no documents of yours, or those named, each in a process of its own."""

import argparse
import subprocess
import sys

NAMES = ("throughput", "interfaces", "formats", "reading", "ocr", "learning", "inbox", "export", "memory", "faults")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    failed = []
    for name in parser.parse_args().names or NAMES:
        print(f"\n## {name}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
