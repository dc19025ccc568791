"""One document: its pages beside its fields, the checks as one types, and the decision."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from api.desk.form import MOST_EDITABLE_LINES, form_of, reasons_by_place
from api.desk.language import language_of
from api.desk.paths import INBOX, document_path
from api.desk.rendering import fragment, page
from api.http import documents, splitting
from api.http.auth import CurrentVisit, Visit
from api.http.documents import CurrentDocument
from services.documents import store, viewing
from services.documents.search import children_of
from services.domain.decision import Decision
from services.domain.text import Name
from services.reviews import overview
from services.reviews.decisions import decide, decisions_on
from services.reviews.rehearsal import rehearse
from services.runs import runs

SETTLE_SECONDS = 3
"""How long a decision waits for its run, which may find a new reason to ask."""

router = APIRouter(prefix="/documents/{document_id}")
router.add_api_route("/file", documents.get_file)
router.add_api_route("/retry", documents.retry, methods=["POST"])
router.add_api_route("/split", splitting.split, methods=["POST"])
router.add_api_route("/cancel", documents.cancel, methods=["POST"])


class Answer(BaseModel):
    interrupt_id: Name
    decision: Decision


class Checked(BaseModel):
    """Pieces of the page, by field, and one sentence on the whole."""

    notes: dict[str, str]
    malformed: dict[str, int | None]
    """Fields whose text is no value, with the row if it is a line item."""
    understood: dict[str, str]
    """What would be saved, for each field where that is not what its box holds."""
    verdict: str
    passed: bool
    overtaken: str | None
    """A notice, if the review is no longer open."""


class Decided(BaseModel):
    go_to: str
    message: str


@router.get("")
async def review_page(request: Request, visit: CurrentVisit, document: CurrentDocument) -> Response:
    analysis, reasons = document.analysis, document.review.reasons if document.review else []
    return page(
        request,
        "document.html",
        document=document,
        original=await viewing.original(visit.backend, document),
        form=form_of(analysis, reasons, document.policy) if analysis and not document.children else None,
        editable=bool(document.review) and visit.caller.may("reviewer"),
        types=dict.fromkeys([*document.policy.type_names, *([analysis.document_type] if analysis else [])]),
        most_lines=MOST_EDITABLE_LINES,
        children=await children_of(visit.db, document),
        decisions=await decisions_on(visit.db, document.document_id),
        neighbours=await overview.neighbours(visit.db, visit.caller, document.document_id),
        waiting=await overview.count(visit.db, visit.caller, "waiting_human"),
    )


@router.get("/pages/{number}")
async def page_view(visit: CurrentVisit, document: CurrentDocument, number: int) -> viewing.PageView:
    return await viewing.page_view(visit.backend, document, number)


@router.get("/pages/{number}/picture")
async def page_picture(visit: CurrentVisit, document: CurrentDocument, number: int) -> Response:
    return Response(await viewing.page_picture(visit.backend, document, number), media_type="image/jpeg")


@router.post("/check")
async def check(request: Request, visit: CurrentVisit, document: CurrentDocument, answer: Answer) -> Checked:
    visit.caller.require("reviewer", "correct a document")
    t, corrections = language_of(request), answer.decision.corrections or {}
    tried = await rehearse(visit.db, document, corrections)
    notes = {
        place: fragment(request, "parts/reasons.html", reasons=reasons, editable=True)
        for place, reasons in reasons_by_place(tried.reasons).items()
    }
    notes |= {mistake.field: fragment(request, "parts/mistake.html", mistake=mistake) for mistake in tried.mistakes}
    state = "malformed" if tried.mistakes else "open" if tried.reasons else "passed"
    return Checked(
        notes=notes,
        malformed={mistake.field: mistake.row for mistake in tried.mistakes},
        understood={
            name: t("review.understood", value=t.value(name, field.value))
            for name, field in tried.analysis.fields.items()
            if field.value != corrections.get(name, document.require_analysis().value(name))
        },
        verdict=t(f"review.verdict.{state}", count=len(tried.reasons)),
        passed=state == "passed",
        overtaken=await _overtaken(request, visit, document, answer.interrupt_id),
    )


@router.post("/decision")
async def decision(request: Request, visit: CurrentVisit, document: CurrentDocument, answer: Answer) -> Decided:
    resume = {answer.interrupt_id: answer.decision.model_dump()}
    run = await decide(visit.backend, visit.caller, document.thread_id or "", resume)
    await runs.wait_for_rest(visit.backend, run.thread, SETTLE_SECONDS)
    after = await store.load(visit.db, visit.caller, document.document_id)
    t, kind = language_of(request), answer.decision.decision
    if kind == "retry" or after.status in ("waiting_human", "failed"):
        message = t(f"review.done.{'retry' if kind == 'retry' else after.status}", name=document.filename)
        return Decided(go_to=document_path(document.document_id), message=message)
    following = (await overview.neighbours(visit.db, visit.caller, document.document_id)).next
    message = t(f"review.done.{kind}", name=document.filename)
    return Decided(go_to=document_path(following) if following else INBOX, message=message)


async def _overtaken(request: Request, visit: Visit, document: store.Document, interrupt_id: str) -> str | None:
    if document.review and document.review.interrupt_id == interrupt_id:
        return None
    decisions = await decisions_on(visit.db, document.document_id)
    first = next((past for past in decisions if past.interrupt_id == interrupt_id), None)
    return fragment(request, "parts/overtaken.html", document=document, decision=first)
