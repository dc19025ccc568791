"""A document is no copy of another, and asks for payment into an account that its vendor has used before."""

from collections.abc import Iterator, Mapping
from uuid import UUID

from pydantic import BaseModel

from services.db.pool import Queries
from services.documents.store import Document
from services.domain.analysis import Reason
from services.history.marks import Marks, account_key

TWINS_SHOWN = 5
SHORTEST_ACCOUNT = 6
VENDOR_LOCKS = 0x76656E64

# An unsaved twin counts only if it came first. So the earliest of several copies waits for none but a saved one.
# Three turns of phrase keep one cached plan quick at any size: the arrays stand in subqueries, so that Postgres does
# not plan anew for their lengths; OFFSET 0 has it fetch documents by id; and BETWEEN has it walk the index from the
# newest mark, where with = it would expect few and sort all of a vendor's.
_LOOK_UP = f"""
    WITH found AS (
        SELECT twin.* FROM unnest((SELECT %(twins)s::uuid[])) wanted, LATERAL (
            SELECT mark, document_id, m.version, filename FROM marks m, LATERAL (
                SELECT * FROM documents WHERE id = m.document_id AND status NOT IN ('rejected', 'cancelled') OFFSET 0) d
            WHERE mark = wanted AND document_id <> %(id)s
              AND (m.version = d.saved_version
                   OR m.version = d.version AND m.seq < (SELECT seq FROM documents WHERE id = %(id)s))
            ORDER BY d.saved_version IS NULL, m.seq LIMIT {TWINS_SHOWN}) twin
        UNION ALL
        SELECT latest.* FROM unnest((SELECT %(accounts)s::uuid[])) wanted, LATERAL (
            SELECT mark, document_id, version, filename FROM saved_marks
            WHERE mark BETWEEN wanted AND wanted AND document_id <> %(id)s
            ORDER BY mark DESC, seq DESC LIMIT 1) latest
    )
    SELECT found.*, (SELECT coalesce(analysis #>> '{{fields,iban,value}}', analysis #>> '{{fields,bank_account,value}}')
                     FROM analyses a WHERE (a.document_id, a.version) = (found.document_id, found.version)) AS account
    FROM found"""


class Match(BaseModel):
    """Another document that bears one of the marks we asked for."""

    mark: UUID
    document_id: UUID
    filename: str
    account: str | None

    @property
    def link(self) -> dict[str, str]:
        return {"document_id": str(self.document_id), "filename": self.filename}


async def take_turn(transaction: Queries, document: Document) -> None:
    """One vendor's documents are saved one at a time, so that each is checked against all before it."""
    vendor = Marks(document.workspace, document.require_analysis()).vendor()
    if keys := sorted(mark.int >> 97 for mark in vendor):
        query = f"SELECT pg_advisory_xact_lock({VENDOR_LOCKS}, key) FROM unnest(%(keys)s::integer[]) key"
        await transaction.execute(query, keys=keys)


async def check(db: Queries, document: Document) -> list[Reason]:
    marks = Marks(document.workspace, document.require_analysis())
    if document.status == "completed" or not marks.vendor():  # what came later says nothing about a finished one
        return []
    numbers, days = marks.number(), marks.same_day()
    accounts = [mark for field in marks.accounts() for mark in marks.account(field)]
    rows = await db.all(
        _LOOK_UP, id=document.document_id, twins=numbers + days, accounts=accounts and accounts + marks.any_account()
    )
    matches = [Match(**row) for row in rows]
    twins = {match.document_id: match for match in matches if match.mark in numbers + days}
    return [
        *(_duplicate(twin, same_number=twin.mark in numbers) for twin in twins.values()),
        *_changed_accounts(marks, {match.mark: match for match in matches}),
    ]


def _duplicate(twin: Match, *, same_number: bool) -> Reason:
    shared = "vendor and number" if same_number else "vendor, date and total"
    message = f"“{twin.filename}” has the same {shared} (document {twin.document_id})."
    field = "invoice_number" if same_number else "total"
    return Reason(code="duplicate", field=field, message=message, details=twin.link)


def _changed_accounts(marks: Marks, latest: Mapping[UUID, Match]) -> Iterator[Reason]:
    """Name and tax id must each know the account: else a known name could borrow a stranger's clean record."""
    accounts = marks.accounts()
    for field, new in accounts.items():
        for paid, paid_there in zip(marks.any_account(), marks.account(field), strict=True):
            if paid not in latest or paid_there in latest:
                continue
            old = latest[paid].account or ""
            if field == "bank_account" and _lies_within(new, accounts.get("iban") or old):
                continue
            message = f"The bank account is {new}, but this vendor's was {old}. Confirm it with someone you know there."
            details = latest[paid].link | {"old": old, "new": new}
            yield Reason(code="bank_account_changed", field=field, message=message, details=details)
            break


def _lies_within(account: str, iban: str) -> bool:
    """Whether a domestic number is the one that an IBAN ends with."""
    digits = account_key("bank_account", account).lstrip("0")
    return len(digits) >= SHORTEST_ACCOUNT and iban[:2].isalpha() and iban.isascii() and iban.endswith(digits)
