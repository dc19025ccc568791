import shutil
import sys

import pytest

from services.domain.limits import MAX_FILE_BYTES
from tests.documents import invoice_pdf
from tests.faults.bulk import archive_of, cap_memory, large_invoice, peak_megabytes, upload_at_once


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is set with prlimit.")
def test_large_uploads_and_archives_at_once_fit_under_a_memory_cap(installation):
    large = large_invoice("L-1")
    within, past = archive_of([large] * 8), archive_of([large] * 11)
    with installation.serve() as server:
        cap_memory(server.process.pid)
        user = server.user("submitter")

        answers = upload_at_once(user, [within, past, bytes(MAX_FILE_BYTES + 1), invoice_pdf(), *[large] * 12])

        outcomes = [answer.json().get("status") for answer in answers]
        assert outcomes == ["completed", "refused", "refused", *["completed"] * 13]
        assert ["500 MB" in answers[1].text, "50 MB" in answers[2].text] == [True, True]
        assert peak_megabytes(server.process.pid) < 700
    assert list(installation.home.glob("unpacking-*")) == []
    shutil.rmtree(installation.home / "files")
