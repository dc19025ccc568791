"""What every kind of ERP is handed, and how it answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

from services.access.callers import Caller
from services.backend import Backend
from services.documents import store
from services.domain.outlets import Erp
from services.erp import ledger
from services.erp.bill import Bill
from services.webhooks import NoReply, Reply

LONGEST_QUOTE = 500
TRY_AGAIN = (408, 409, 425, 429)


class Made(NamedTuple):
    reference: str | None
    remark: str | None = None
    """How the ERP's copy differs from the document. A person is asked to mend it."""


class Setback(Exception):
    def __init__(self, kind: Literal["refused", "away", "misconfigured"], message: str, *, harmless: bool) -> None:
        super().__init__(message)
        self.kind, self.message = kind, message
        self.harmless = harmless
        """The call surely made nothing."""

    @classmethod
    def silence(cls, error: NoReply) -> "Setback":
        return cls("away", f"The ERP is away: {error}.", harmless=not error.sent)

    @classmethod
    def status(cls, reply: Reply, said: str, *, harmless: bool) -> "Setback":
        """For an answer that finds no fault with the data."""
        answered = f"It answered {reply.status}. {said}".strip()
        if reply.status >= 500 or reply.status in TRY_AGAIN:
            return cls("away", f"The ERP is away. {answered}", harmless=harmless)
        return cls("misconfigured", f"Check the ERP's address and secret. {answered}", harmless=harmless)


@dataclass(frozen=True)
class Delivery:
    backend: Backend
    caller: Caller
    document: store.Document
    bill: Bill
    entry: ledger.Entry

    @property
    def erp(self) -> Erp:
        return self.document.policy.erp

    @asynccontextmanager
    async def irreversible(self) -> AsyncIterator[None]:
        """Goes around the one call that makes the bill. A run that was cancelled or taken over stops before it."""
        async with self.backend.db.transaction() as transaction:
            now = await store.lock(transaction, self.caller, self.document.document_id)
            unchanged = (now.analysis_version, now.thread) == (self.document.analysis_version, self.document.thread)
            free = unchanged and (self.caller.lease or now.status == "completed")
            if not (free and await ledger.begin_try(transaction, now, self.entry, self.bill.fingerprint())):
                raise Setback("away", "Someone else is at work on this document.", harmless=True)
        try:
            yield
        except Setback as setback:
            if setback.harmless:
                await ledger.close_try(self.backend.db, self.entry)
            raise


def quote(text: object) -> str:
    """Another system's words, made safe to store and show."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)[:LONGEST_QUOTE]).split())
