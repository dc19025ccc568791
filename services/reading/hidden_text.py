"""Where a file's invisible text says what its pages do not."""

from services.domain.analysis import Reason
from services.domain.pages import Page
from services.reading.accounts import read_iban
from services.reading.page.document import Document
from services.reading.page.layout import lines_of
from services.reading.totals.figures import figures_of


def hidden_text(pages: list[Page], visible: Document) -> list[Reason]:
    """An invisible total or account that the page does not show. The text layer under a scan is only old OCR."""
    lines = [line for page in pages if page.hidden and not _is_scanned(page) for line in lines_of(page, page.hidden)]
    if not lines:
        return []
    hidden = Document.of_lines(lines, visible.decimal_mark)
    totals = (each for each in figures_of(hidden)[0] if each.roles.keys() & {"total", "due"} and each.amount.money)
    claims = [f"a total of {each.value}" for each in totals if each.value and each.value not in visible.magnitudes]
    iban = read_iban(hidden)
    if iban and not visible.prints(iban.value):
        claims.append(f"the account {iban.value}")
    if not claims:
        return []
    said = " and ".join(dict.fromkeys((claims[0], claims[-1])))
    message = f"The file holds invisible text that gives {said}, which the page does not show."
    return [Reason(code="hidden_text", message=message)]


def _is_scanned(page: Page) -> bool:
    all_from_ocr = bool(page.words) and all(word.ocr for word in page.words)
    return page.kind == "scan" or page.needs_ocr is not None or all_from_ocr
