"""What deserves a second reading. Pure and cheap: it runs after every first analysis."""

from services.domain.analysis import FIELD_KINDS, Analysis, Box, Reason
from services.domain.pages import Content, Page, Region, Word

WHOLE_PAGE: Box = (0, 0, 1, 1)
CERTAIN = 0.97  # a word with this score reads the same at any size
ABOUT_READING = ("low_confidence", "missing_field", "totals_mismatch", "invalid_identifier")
LETTERHEAD = 0.3  # of the page, at its top or bottom
SMALLEST_PICTURE = (0.05, 0.008)  # width and height, as fractions of the page, that can hold a word
MOST_PICTURES = 6
SURE_NAME = 0.8


def regions_to_reread(content: Content, analysis: Analysis, reasons: list[Reason]) -> list[Region]:
    """Empty when a second look cannot help."""
    if content.einvoice or not content.pages:
        return []
    reasons = [reason for reason in reasons if reason.code in ABOUT_READING]
    return _doubtful_words(content, analysis, reasons) + _pictures(content, analysis)


def words_in(page: Page, box: Box) -> list[Word]:
    x0, y0, x1, y1 = box
    return [
        word
        for word in page.words
        if x0 <= (word.x0 + word.x1) / 2 / page.width <= x1 and y0 <= (word.y0 + word.y1) / 2 / page.height <= y1
    ]


def is_weak(word: Word) -> bool:
    return word.ocr and word.rival is None and word.score < CERTAIN and any(map(str.isalnum, word.text))


def _doubtful_words(content: Content, analysis: Analysis, reasons: list[Reason]) -> list[Region]:
    scans = {page.number: page for page in content.pages if page.kind == "scan"}
    names = {reason.field for reason in reasons}
    if any(reason.code == "missing_field" for reason in reasons):
        ends = {content.pages[0].number, content.pages[-1].number}
        return [Region(page=number, box=WHOLE_PAGE) for number in sorted(ends & scans.keys())]
    fields = [field for name, field in analysis.fields.items() if name in names]
    evidence = [field.evidence for field in fields]
    evidence += [other.evidence for field in fields for other in field.alternatives]
    if any(reason.code == "totals_mismatch" for reason in reasons):
        evidence += [field.evidence for name, field in analysis.fields.items() if FIELD_KINDS.get(name) == "amount"]
        evidence += [item.evidence for item in analysis.line_items]
    places = dict.fromkeys((seen.page, seen.box) for seen in evidence if seen and seen.page and seen.box)
    return [
        Region(page=number, box=box)
        for number, box in places
        if number in scans and any(map(is_weak, words_in(scans[number], box)))
    ]


def _pictures(content: Content, analysis: Analysis) -> list[Region]:
    """A letterhead or footer that is a picture, when the text names no sure vendor or no account to pay into."""
    if not analysis.payable:
        return []
    vendor = analysis.fields.get("vendor_name")
    lacks_vendor = vendor is None or vendor.confidence < SURE_NAME
    lacks_account = analysis.document_type == "invoice" and not analysis.fields.keys() & {"iban", "bank_account"}
    regions = [
        Region(page=page.number, box=box)
        for page in content.pages[:1] + content.pages[1:][-1:]
        if page.kind == "text" and not any(word.ocr for word in page.words)
        for box in page.images
        if (lacks_vendor and _may_hold_a_name(box)) or (lacks_account and _may_hold_an_account(box))
    ]
    return regions[:MOST_PICTURES]


def _may_hold_a_name(box: Box) -> bool:
    x0, y0, x1, y1 = box
    large_enough = x1 - x0 >= SMALLEST_PICTURE[0] and y1 - y0 >= SMALLEST_PICTURE[1]
    return large_enough and (y0 < LETTERHEAD or y1 > 1 - LETTERHEAD)


def _may_hold_an_account(box: Box) -> bool:
    """Wider than a logo or a QR code, and reaching the lower half of the page."""
    x0, y0, x1, y1 = box
    return x1 - x0 > 0.3 and y1 - y0 >= SMALLEST_PICTURE[1] and y1 > 0.5
