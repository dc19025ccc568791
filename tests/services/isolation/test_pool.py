import os
import time

import pytest

from services.errors import DocagentError
from services.isolation.pool import ProcessPool


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ((5, os._exit, 1), "parser_crashed"),
        ((0.2, time.sleep, 60), "parser_timeout"),
        ((5, int, "secret"), "parser_error"),
    ],
)
async def test_a_call_that_crashes_hangs_or_raises_fails_alone(call, code):
    pool = ProcessPool(1)
    with pytest.raises(DocagentError) as raised:
        await pool.run(*call)

    assert (raised.value.code, "secret" in raised.value.message) == (code, False)
    assert await pool.run(30, print, "noise on stdout") is None
    await pool.close()


async def test_a_child_started_ahead_has_its_modules_and_takes_the_first_call():
    pool = ProcessPool(1)
    await pool.start_one("colorsys")

    assert await pool.run(30, eval, "'colorsys' in __import__('sys').modules", {})
    await pool.close()


async def test_a_child_is_replaced_after_so_many_calls(monkeypatch):
    monkeypatch.setattr("services.isolation.pool.CALLS_A_CHILD", 2)
    pool = ProcessPool(1)

    first, second, third = [await pool.run(30, os.getpid) for _ in range(3)]

    assert first == second != third
    await pool.close()
