"""The short form of `python -m benchmarks.faults`."""

from tests.documents import Invoice
from tests.faults.storm import weather


def test_a_kill_a_freeze_and_a_postgres_crash_lose_nothing_and_save_nothing_twice(tmp_path):
    harm = weather(tmp_path, documents=60, workers=2, kills=1)

    assert (harm.lost, harm.saved_twice, harm.stuck, harm.wrong, harm.server_errors) == ([], [], [], [], 0)
    assert harm.statuses == {"completed": 54, "rejected": 3, "waiting_human": 3}
    assert "taking over an abandoned job" in harm.logs
    assert Invoice.vendor not in harm.logs
