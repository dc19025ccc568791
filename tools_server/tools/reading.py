"""Tools that read a document and check the result, in the order in which a run uses them."""

from uuid import UUID

from pydantic import Field

from services import formats
from services.access.callers import Caller
from services.backend import Backend
from services.documents import analyses, bundles, contents, recognition, splitting, store, validation
from services.domain.analysis import Reason
from services.model.reading import to_investigate
from tools_server.tool import Action, DocumentInput, Result, tool
from tools_server.tools.lookup import AnalysisResult


class ExtractionResult(Result):
    page_count: int = 0
    scanned_pages: list[int] = []
    children: list[UUID] | None = None


@tool()
async def extract_document_content(backend: Backend, caller: Caller, args: DocumentInput) -> ExtractionResult:
    """Take the text out of a document's file. Use it first. NO_TEXT_FOUND means that pages need run_ocr.

    A mail or an archive answers BUNDLE: read its children instead.
    """
    document = await store.load(backend.db, caller, args.document_id)
    if formats.is_bundle(document.require_media_type()):
        children = await bundles.open_bundle(backend, caller, document) if caller.lease else document.children
        return ExtractionResult(reason="BUNDLE", children=children)
    found = await contents.extract(backend, document)
    result = ExtractionResult(
        suggested_action="ANALYZE", page_count=found.page_count, scanned_pages=found.scanned_pages
    )
    if found.scanned_pages or found.is_blank:
        result.success, result.reason, result.suggested_action = False, "NO_TEXT_FOUND", "OCR"
    return result


class OcrInput(DocumentInput):
    second_reading: bool = Field(False, description="Look again, more closely, at what the analysis doubts.")
    page: int | None = Field(None, ge=1, description="Look again at all of this page, for print that its text lacks.")


class OcrResult(Result):
    pages_read: list[int]


@tool()
async def run_ocr(backend: Backend, caller: Caller, args: OcrInput) -> OcrResult:
    """Recognise the text of scanned pages. Use it when another tool suggests OCR. No page is read twice."""
    document = await store.load(backend.db, caller, args.document_id)
    pages = await recognition.recognise(backend, caller, document, second=args.second_reading, page=args.page)
    return OcrResult(suggested_action="ANALYZE", pages_read=pages)


class AnalyzeInput(DocumentInput):
    again: bool = Field(False, description="Read anew although there is an analysis, as after a second reading.")
    proposal: dict[str, str | None] = Field({}, description="Values to weigh. Only for the document's own run.")


@tool()
async def analyze_document(backend: Backend, caller: Caller, args: AnalyzeInput) -> AnalysisResult:
    """Read the type, fields and line items, with evidence and confidence. Use it once the pages have text."""
    document = await store.load(backend.db, caller, args.document_id)
    read = await (
        analyses.take_proposal(backend, caller, document, args.proposal)
        if args.proposal
        else analyses.analyze(backend, caller, document, again=args.again)
    )
    if read is None:
        return AnalysisResult(success=False, reason="NO_TEXT_FOUND", suggested_action="OCR")
    read = await splitting.split_if_stack(backend, caller, document, read)
    if read.analysis.document_type == "bundle":
        return AnalysisResult(reason="BUNDLE", analysis_version=read.version, analysis=read.analysis)
    return AnalysisResult(suggested_action="VALIDATE", analysis_version=read.version, analysis=read.analysis)


class ValidateInput(DocumentInput):
    known_version: int | None = Field(None, description="If this is the current version, the answer leaves it out.")


class ValidationResult(AnalysisResult):
    passed: bool
    reasons: list[Reason]
    open_fields: dict[str, str] = Field({}, description="What a closer look could settle, if the sums failed.")


@tool()
async def validate_analysis(backend: Backend, caller: Caller, args: ValidateInput) -> ValidationResult:
    """Check the current analysis, and list every reason for a review. Use it before save_analysis."""
    document = await store.load(backend.db, caller, args.document_id)
    verdict = await validation.validate(backend.db, document)
    action: Action = "SAVE" if verdict.passed else "REVIEW"
    return ValidationResult(
        suggested_action="OCR" if document.doubts and not document.approval else action,
        passed=verdict.passed,
        reasons=verdict.reasons,
        open_fields=to_investigate(document, verdict.reasons),
        analysis_version=document.analysis_version,
        analysis=None if args.known_version == document.analysis_version else document.analysis,
    )
