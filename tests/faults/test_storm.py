"""The short form of `python -m benchmarks.faults`."""

from tests.documents import Invoice
from tests.faults.storm import weather


def test_kills_a_freeze_and_a_postgres_crash_lose_nothing_and_save_nothing_twice(tmp_path):
    harm = weather(tmp_path, documents=80, workers=2, kills=2)

    assert (harm.lost, harm.saved_twice, harm.stuck, harm.wrong, harm.server_errors) == ([], [], [], [], 0)
    assert harm.statuses == {"completed": 72, "rejected": 4, "waiting_human": 4}
    assert "taking over an abandoned job" in harm.logs
    assert Invoice.vendor not in harm.logs
