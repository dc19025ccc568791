"""The parent's side: a few children, started on demand, each with one call at a time and a deadline."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple, cast
from weakref import WeakKeyDictionary

from services.errors import DocagentError, Unavailable
from services.isolation import child

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
CALLS_A_CHILD = 3000
"""Then it is replaced: text extraction keeps a few kilobytes of each PDF, and the reader's caches fill."""


class ProcessPool:
    def __init__(self, size: int, *, niceness: int = 0, idle_seconds: float | None = None) -> None:
        """With `idle_seconds`, children end after that long without work, which gives their memory back."""
        self.size = size
        self._niceness = niceness
        self._idle_seconds = idle_seconds
        self._slots = asyncio.Semaphore(size)
        self._idle: list[Process] = []
        self._calls: WeakKeyDictionary[Process, int] = WeakKeyDictionary()
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, seconds: float, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """Call a module-level function in a child. The deadline counts from when a child is free."""
        async with self._slots:
            process = await self._take()
            try:
                async with asyncio.timeout(seconds):
                    answer = await _exchange(process, child.frame((seconds, function, args)))
            except BaseException as error:
                _kill(process)
                if isinstance(error, TimeoutError):
                    message = f"Reading the file took more than {seconds:g} seconds. Save or scan it again."
                    raise Unavailable("parser_timeout", message) from None
                if isinstance(error, EOFError | OSError | RuntimeError):
                    raise Unavailable("parser_crashed", "The file crashed its reader. Save or scan it again.") from None
                raise
            self._calls[process] = self._calls.get(process, 0) + 1
            if self._calls[process] < CALLS_A_CHILD:
                self._give_back(process)
            else:
                _kill(process)
        if isinstance(answer, DocagentError):
            raise answer
        return cast(Result, answer)

    async def start_one(self, *modules: str) -> None:
        """Ahead of the first call: the child imports those modules while the caller gets on with something else."""
        self._give_back(await self._spawn(*modules))

    async def close(self) -> None:
        await asyncio.gather(*(process.wait() for process in self._retire()))

    async def _take(self) -> Process:
        while self._idle:
            if (process := self._idle.pop()).returncode is None:
                return process
        return await self._spawn()

    async def _spawn(self, *modules: str) -> Process:
        command = (sys.executable, "-P", "-m", child.__name__, str(self._niceness), *modules)
        return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env=os.environ | ONE_THREAD)

    def _give_back(self, process: Process) -> None:
        self._idle.append(process)
        if self._retirement:
            self._retirement.cancel()
        if self._idle_seconds:
            self._retirement = asyncio.get_running_loop().call_later(self._idle_seconds, self._retire)

    def _retire(self) -> list[Process]:
        retired, self._idle = self._idle, []
        for process in retired:
            _kill(process)
        return retired


async def _exchange(process: Process, request: bytes) -> object:
    assert process.stdin and process.stdout
    process.stdin.write(request)
    await process.stdin.drain()
    [size] = child.HEADER.unpack(await process.stdout.readexactly(child.HEADER.size))
    return pickle.loads(await process.stdout.readexactly(size))


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
