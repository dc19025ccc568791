"""A watched mailbox. Each mail becomes a bundle of its attachments, or a refused record if it has none."""

import asyncio
import email.parser
import email.policy
import hashlib
import re
from datetime import date

from services.access.callers import Caller
from services.backend import Backend
from services.documents import intake
from services.domain.limits import MAX_FILE_BYTES
from services.errors import Refused
from services.inlets.imap import Account, Session
from services.inlets.inlet import Inlet

LONGEST_SUBJECT = 120
LONGEST_SENDER = 100


class Mailbox(Inlet):
    """Goes by the mails' numbers, never by their flags: people read this mailbox too."""

    def __init__(self, backend: Backend, caller: Caller, account: Account, since: date | None) -> None:
        super().__init__(backend, caller, account.name)
        self._account, self._since = account, since
        self._done_up_to: dict[int, int] = {}
        self._withheld: set[str] = set()

    async def look(self) -> None:
        session = await asyncio.to_thread(Session, self._account)
        try:
            after, stuck = self._done_up_to.get(session.validity, 0), False
            for number in await asyncio.to_thread(session.numbers, after, self._since):
                item = f"{session.validity} {number}"
                stuck |= not (self.has_taken(item) or await self._take(session, number, item))
                if not stuck:
                    self._done_up_to[session.validity] = number
        finally:
            await asyncio.to_thread(session.close)

    async def _take(self, session: Session, number: int, item: str) -> bool:
        """False if the server gave nothing. The mail is asked for again for as long as it is listed."""
        too_large = await asyncio.to_thread(session.size, number) > MAX_FILE_BYTES
        data = await asyncio.to_thread(session.read, number, "HEADER" if too_large else "")
        if data is None:
            if item in self._withheld:
                message = f"The server lists this mail in {self.name} but does not hand it over. Forward it anew."
                await self.refuse(f"Mail number {number}", Refused("mail_withheld", message), f"{self.name} {item}")
            self._withheld.add(item)
            return False
        content = hashlib.sha256(data).hexdigest()  # the same if the server numbers its mails anew
        if not self.has_taken(content):
            if too_large:
                await self.refuse(_filename(data), intake.too_large(), content)
            else:
                await intake.submit_unattended(self.backend, self.caller, _filename(data), data)
        await self.note_taken(item, content)
        return True


def _filename(mail: bytes) -> str:
    """Subject and sender, by which a person finds the mail again."""
    try:
        headers = email.parser.BytesHeaderParser(policy=email.policy.default).parsebytes(mail)
        subject, sender = str(headers["subject"] or "No subject"), str(headers["from"] or "nobody")
    except Exception:  # the parser raises all sorts on broken headers, and no one mail may stop the mailbox
        subject, sender = "Unreadable subject", "someone"
    return re.sub(r"[/\\]", "-", f"{subject[:LONGEST_SUBJECT]}, from {sender[:LONGEST_SENDER]}.eml")
