"""What a folder and a mailbox share: a memory of what was taken, and a round that goes on whatever happens."""

import asyncio
import hashlib
import os
from abc import ABC, abstractmethod
from datetime import date
from time import monotonic

import psycopg
import structlog

from services.access.callers import Caller
from services.backend import Backend
from services.documents import intake
from services.errors import Away, Refused, Unavailable

ALARM_SECONDS = 15 * 60
REST_PER_LOOK = 4
LONGEST_REST_SECONDS = 30
log = structlog.get_logger()


class InletAway(Away):
    """The folder or mailbox itself, as opposed to our storage."""


class Inlet(ABC):
    """An item is noted once taken. After a crash between the two it is taken again, and gives the same document."""

    def __init__(self, backend: Backend, caller: Caller, name: str) -> None:
        self.backend, self.caller, self.name = backend, caller, name
        self._taken: set[bytes] = set()
        self._last_seen = monotonic()

    @abstractmethod
    async def look(self) -> None:
        """Take whatever is new and whole. Raises InletAway."""

    async def recall(self) -> None:
        rows = await self.backend.db.all(
            "SELECT item FROM taken WHERE workspace = %(workspace)s AND inlet = %(inlet)s",
            workspace=self.caller.workspace,
            inlet=_digest(self.name),
        )
        self._taken = {row["item"] for row in rows}

    async def keep_looking(self, seconds: float) -> None:
        """Rests longer after a look that took long, so that a huge folder does not keep a core busy."""
        took = 0.0
        while True:
            await asyncio.sleep(max(seconds, min(REST_PER_LOOK * took, LONGEST_REST_SECONDS)))
            began = monotonic()
            try:
                await self.look_or_raise_alarm()
            except (Unavailable, psycopg.OperationalError):
                log.warning("could not take documents in, and will try again", exc_info=True)
            took = monotonic() - began

    async def look_or_raise_alarm(self) -> None:
        """An inlet that stays away leaves a refused record each day, since its silence would look like no mail."""
        try:
            await self.look()
            self._last_seen = monotonic()
        except InletAway as error:
            log.warning("inlet is away", code=error.code)
            if monotonic() - self._last_seen >= ALARM_SECONDS:
                await self.refuse(
                    f"Nothing arrives since {date.today()}", Refused(error.code, error.message), self.name
                )

    def has_taken(self, item: str) -> bool:
        return _digest(item) in self._taken

    async def note_taken(self, *items: str) -> None:
        digests = list(map(_digest, items))
        await self.backend.db.execute(
            "INSERT INTO taken SELECT %(workspace)s, %(inlet)s, unnest(%(items)s::bytea[]) ON CONFLICT DO NOTHING",
            workspace=self.caller.workspace,
            inlet=_digest(self.name),
            items=digests,
        )
        self._taken.update(digests)

    async def refuse(self, filename: str, refusal: Refused, item: str) -> None:
        await intake.keep_refusal(self.backend.db, self.caller, filename, _digest(item), refusal)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(os.fsencode(text), digest_size=16).digest()
