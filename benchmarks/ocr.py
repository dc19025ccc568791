"""The CPU of a receipt's whole run, against stock single-threaded RapidOCR recognising the same pictures.

    python -m benchmarks.ocr [FOLDER] [--memory PAGES]

Our side is the real graph, with the CPU of its OCR processes, Tesseract and Postgres counted in. Both sides warm up
first. Without a folder, the receipts are generated. `--memory` reads that many pages in one process instead, and
prints its peak, which needs Linux.
"""

import argparse
import asyncio
import json
import os
import random
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cpu import cpu_seconds
from services import formats, ocr
from tests.documents.pictures import till_scan
from tests.faults.bulk import peak_megabytes

GENERATED = 16
WARM_UP = 4
GOODS = ("Oat biscuits", "Green tea 40 bags", "Washing-up liquid", "Rye bread, sliced", "AA batteries", "Olive oil 1l")


def receipt(seed: int) -> bytes:
    """A scan of about 30 rows."""
    chance = random.Random(seed)
    prices = [chance.randrange(80, 2400) for _ in range(chance.randrange(4, 10))]
    total, tax = sum(prices), round(sum(prices) / 6)
    head = ["Tern Harbour Grocers Ltd", "27 Quay Street, Whitby YO21 1DN", "Tel: 01947 555 014", "VAT no: GB417305812"]
    rows: list[tuple[str, ...]] = [(f"Receipt no: 20{seed:04}", "Cashier: Ida"), (f"{13 + seed % 15}/03/2026", "14:05")]
    for price in prices:
        rows += [(chance.choice(GOODS),), (str(chance.randrange(10**12, 10**13)), f"{price / 100:.2f}")]
    sums = [("TOTAL", total), ("Cash", 25_000), ("Change", 25_000 - total), ("VAT 20% included", tax)]
    rows += [(label, f"£{pence / 100:.2f}") for label, pence in sums]
    foot = ["Please keep this receipt for exchanges", "Thank you for shopping with us"]
    return bytes(till_scan([*head, *rows, *foot], format="JPEG", skew=chance.uniform(-1, 1), noise=30))


async def side_by_side(files: list[Path], home: Path) -> dict[str, float]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import cv2
    from rapidocr import RapidOCR

    from graph.batch import process_files
    from graph.engine import open_engine
    from services.access.callers import DEFAULT_WORKSPACE, Caller
    from services.logs import configure_logs
    from services.settings import Settings

    configure_logs("warning")
    cv2.setNumThreads(1)
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    stock = RapidOCR(params={"Global.log_level": "error", **threads})
    caller = Caller(DEFAULT_WORKSPACE, "admin", "benchmark")
    warm_up, timed = files[:WARM_UP], files[WARM_UP:]
    async with open_engine(Settings.model_construct(data_dir=home)) as engine:
        _ = [family async for family in process_files(engine, caller, warm_up)]
        began = cpu_seconds()
        statuses = [family[0].status async for family in process_files(engine, caller, timed)]
        ours = cpu_seconds() - began
    stock(warm_up[0])
    began = time.process_time()
    for file in timed:
        stock(file)
    theirs = time.process_time() - began
    return {
        "receipts": len(statuses),
        "read": sum(status in ("completed", "waiting_human") for status in statuses),
        "whole_run_cpu_seconds": round(ours / len(statuses), 3),
        "stock_rapidocr_cpu_seconds": round(theirs / len(statuses), 3),
        "ratio": round(ours / theirs, 3),
    }


def peak_memory(files: list[Path], pages: int) -> dict[str, float]:
    for file in islice(cycle(files), pages):
        data = file.read_bytes()
        media_type = formats.admit(data, file.name)
        ocr.recognise(data, media_type, formats.extract(data, media_type).pages[0])
    return {"pages": pages, "peak_megabytes": peak_megabytes(os.getpid())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--memory", type=int, metavar="PAGES")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        for seed in range(0 if options.folder else WARM_UP + GENERATED):
            (scratch / f"{seed:02}.jpg").write_bytes(receipt(seed))
        files = sorted(file for file in (options.folder or scratch).iterdir() if file.is_file())
        if options.memory:
            print(json.dumps(peak_memory(files, options.memory)))
        elif len(files) > WARM_UP:
            print(json.dumps(asyncio.run(side_by_side(files, scratch / "data"))))
        else:
            parser.error(f"the folder needs more than {WARM_UP} pictures")


if __name__ == "__main__":
    main()
