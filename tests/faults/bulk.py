"""Files at and past the limits, and the memory that a server needs for them."""

import io
import re
import resource
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pymupdf

from tests.documents import invoice_pdf

MEGABYTE = 1024 * 1024
CAP_BYTES = 1024 * MEGABYTE
LARGE_MEGABYTES = 49


def cap_memory(pid):
    """The process, and each child that it starts from now on."""
    resource.prlimit(pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def large_invoice(number):
    with pymupdf.open(stream=invoice_pdf(number=number)) as pdf:
        ballast = pdf.get_new_xref()
        pdf.update_object(ballast, "<<>>")
        pdf.update_stream(ballast, bytes(LARGE_MEGABYTES * MEGABYTE), compress=False)
        return pdf.tobytes()


def archive_of(files):
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for index, data in enumerate(files):
            archive.writestr(f"{index}.pdf", data)
    return packed.getvalue()


def upload_at_once(user, files):
    with ThreadPoolExecutor(len(files)) as clients:
        return list(clients.map(user.post_file, files))
