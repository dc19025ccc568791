"""Where a file says one thing to a person and another to a machine."""

from decimal import Decimal

from services.domain.analysis import Analysis, Reason
from services.domain.pages import Page
from services.reading.accounts import read_iban
from services.reading.page.document import Document
from services.reading.page.layout import lines_of
from services.reading.totals.figures import figures_of
from services.values.identifiers import compact, iban_is_valid

SURE_OF_THE_PAGE = 0.8


def hidden_text(pages: list[Page], visible: Document) -> list[Reason]:
    """An invisible total or account that the page does not show. The text layer under a scan is only old OCR."""
    lines = [line for page in pages if page.hidden and not _is_scanned(page) for line in lines_of(page, page.hidden)]
    if not lines:
        return []
    hidden = Document.of_lines(lines, visible.decimal_mark)
    shown = _amounts(visible)
    totals = (each for each in figures_of(hidden)[0] if each.roles.keys() & {"total", "due"} and each.amount.money)
    claims = [f"a total of {each.value}" for each in totals if each.value and each.value not in shown]
    iban = read_iban(hidden)
    if iban and iban.value not in _characters(visible):
        claims.append(f"the account {iban.value}")
    if not claims:
        return []
    said = " and ".join(dict.fromkeys((claims[0], claims[-1])))
    message = f"The file holds invisible text that gives {said}, which the page does not show."
    return [Reason(code="hidden_text", message=message)]


def xml_mismatches(stated: Analysis, seen: Analysis, page: Document) -> list[Reason]:
    """`stated` is what the embedded XML says, and `seen` what was read from the page."""
    found = []
    total, printed = stated.value("total"), seen.fields.get("total")
    if total and printed and abs(Decimal(total)) != Decimal(printed.value):
        also_stated = {abs(Decimal(value)) for name in ("amount_due", "subtotal") if (value := stated.value(name))}
        sure = printed.confidence >= SURE_OF_THE_PAGE and Decimal(printed.value) not in also_stated
        if sure or abs(Decimal(total)) not in _amounts(page):
            found.append(_mismatch("total", "total", total, printed.value))
    for name in ("iban", "bank_account"):
        account, shown = stated.value(name), seen.fields.get(name)
        if account and shown and compact(account) != compact(shown.value):
            listed = {compact(other.value) for other in shown.alternatives}
            misread = shown.source == "ocr" and name == "iban" and not iban_is_valid(shown.value)
            if compact(account) not in listed and compact(account) not in _characters(page) and not misread:
                found.append(_mismatch(name, "bank account", account, shown.value))
    return found


def _mismatch(field: str, noun: str, stated: str, seen: str) -> Reason:
    message = f"The page gives the {noun} as {seen}, but the XML inside the file says {stated}."
    return Reason(code="xml_mismatch", field=field, message=message, details={"xml": stated, "page": seen})


def _is_scanned(page: Page) -> bool:
    all_from_ocr = bool(page.words) and all(word.ocr for word in page.words)
    return page.kind == "scan" or page.needs_ocr is not None or all_from_ocr


def _amounts(document: Document) -> set[Decimal]:
    return {abs(amount.value) for amounts in document.amounts.values() for amount in amounts}


def _characters(document: Document) -> str:
    return compact("".join(phrase.text for phrase in document.phrases))
