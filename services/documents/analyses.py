"""Versions of a document's analysis. A new one becomes current, and earlier ones are kept."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from psycopg.types.json import Jsonb

from services.access.callers import Caller
from services.backend import Backend
from services.db.pool import Queries
from services.documents import jobs
from services.documents.contents import load_content
from services.documents.store import Document
from services.documents.terms import field_terms, index_terms
from services.domain.analysis import Analysis
from services.domain.pages import Region
from services.errors import Conflict, Forbidden, NotFound, Unavailable
from services.history.marks import Marks
from services.learning import store as lessons
from services.model.reading import consult, weigh
from services.model.weighing import Proposal


class Versioned(NamedTuple):
    version: int
    analysis: Analysis


async def analyze(backend: Backend, caller: Caller, document: Document, *, again: bool) -> Versioned | None:
    """The current analysis, read now if there is none or `again` is set. None while scanned pages await OCR.

    Once a document has a thread, only its own run reads it again: nobody else may change what a reviewer sees.
    """
    if document.analysis and document.analysis_version and not (again and (caller.lease or not document.thread)):
        return Versioned(document.analysis_version, document.analysis)
    stored = await load_content(backend.db, document.document_id)
    if stored.unread_pages:
        return None
    read = partial(backend.parsers.run, backend.settings.parse_seconds, jobs.read, stored.packed, document.policy)
    reading = await read()
    if vendors := await lessons.candidates(backend.db, document, reading.terms):
        reading = await read(vendors)
    analysis = Analysis.model_validate_json(reading.analysis_json)
    doubts = [] if stored.reread_pages else reading.doubts
    if not doubts:  # a second reading costs less than a model
        analysis = await consult(backend, caller, document, stored.packed, analysis)
    return Versioned(await add_version(backend.db, caller, document, analysis, doubts, reading.terms), analysis)


async def take_proposal(backend: Backend, caller: Caller, document: Document, proposal: Proposal) -> Versioned:
    """Weigh what an investigation found. It knew the reader's values, so its agreeing with them proves nothing."""
    if not caller.lease:
        raise Forbidden("forbidden", "Only a document's own run may propose values. People correct them in a review.")
    stored = await load_content(backend.db, document.document_id)
    analysis = await weigh(backend, document, stored.packed, document.require_analysis(), proposal, blind=False)
    return Versioned(await add_version(backend.db, caller, document, analysis), analysis)


async def add_version(
    db: Queries,
    caller: Caller,
    document: Document,
    analysis: Analysis,
    doubts: Sequence[Region] = (),
    terms: list[str] | None = None,
) -> int:
    """Make this the current analysis, provided that the document has not moved on since it was loaded."""
    if document.analysis_version and analysis == document.analysis and list(doubts) == document.doubts:
        return document.analysis_version
    row = await db.first(
        """WITH moved AS (
               UPDATE documents SET version = coalesce(version, 0) + 1, approval = NULL, updated_at = now()
               WHERE id = %(id)s AND version IS NOT DISTINCT FROM %(version)s AND lease IS NOT DISTINCT FROM %(lease)s
               RETURNING id, seq, version
           ), marked AS (
               INSERT INTO marks SELECT unnest(%(marks)s::uuid[]), seq, version, id FROM moved
           ), indexed AS (
               UPDATE search_terms SET terms = terms || array_to_tsvector(string_to_array(%(terms)s, ' ')),
                      field_terms = array_to_tsvector(string_to_array(%(field_terms)s, ' ')),
                      issue_date = %(issue_date)s::date, total = %(total)s::numeric
               WHERE document_id = (SELECT id FROM moved)
           )
           INSERT INTO analyses (document_id, version, analysis, doubts, author)
           SELECT id, version, %(analysis)s::json, %(doubts)s, %(author)s FROM moved RETURNING version""",
        id=document.document_id,
        version=document.analysis_version,
        lease=document.lease,
        analysis=analysis.model_dump_json(),
        doubts=Jsonb(doubts),
        author=caller.actor,
        marks=Marks(document.workspace, analysis).own(),
        terms=" ".join(terms or index_terms(analysis.values().values())),
        field_terms=" ".join(field_terms(analysis)),
        issue_date=analysis.value("issue_date"),
        total=analysis.value("total"),
    )
    if row is None:
        raise Unavailable("document_changed", "The document changed while it was being read. Try again.")
    return int(row["version"])


async def get_version(db: Queries, document: Document, version: int | None) -> Versioned:
    wanted = version or document.analysis_version
    if wanted is None:
        raise Conflict("not_analyzed", "The document has no analysis yet. Call analyze_document first.")
    row = await db.first(
        "SELECT analysis FROM analyses WHERE document_id = %(id)s AND version = %(version)s",
        id=document.document_id,
        version=wanted,
    )
    if row is None:
        raise NotFound("version_not_found", f"There is no version {wanted}: the latest is {document.analysis_version}.")
    return Versioned(wanted, Analysis.model_validate(row["analysis"]))
