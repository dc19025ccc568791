"""Invoices as XML: on their own, or attached to a PDF as in Factur-X and ZUGFeRD."""

import re
from collections.abc import Iterable

from services.domain.analysis import Analysis, Reason
from services.domain.pages import Attachment, Content
from services.errors import Refused, TooLarge
from services.formats import decoding, markup
from services.formats.einvoice import cii, isdoc, korean, ubl
from services.formats.einvoice.statement import read
from services.formats.einvoice.syntax import Syntax
from services.formats.markup import Element
from services.formats.refusals import SOME_FILE, unreadable, unsupported

SYNTAXES = (cii.SYNTAX, ubl.SYNTAX, isdoc.SYNTAX, korean.SYNTAX)
ROOTS = {root for syntax in SYNTAXES for root in syntax.roots}
STANDARD_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml", "order-x.xml")
CODE_PAGE = re.compile(
    rb"""\s*<\?xml[^>]*encoding=["'](iso-8859-(?:[1-9]|1[3-6])|windows-125[0-8])["']""", re.IGNORECASE
)
MAX_TAGS = 1_200_000
"""About twice what an invoice of 10,000 lines has."""


def check(data: bytes, filename: str) -> None:
    _document(_decode(data, filename).text, filename)


def extract(data: bytes) -> Content:
    return Content(einvoice=_read(data))


def from_attachments(attachments: Iterable[Attachment]) -> tuple[Analysis | None, list[Reason]]:
    """The invoice that a PDF carries, and any doubt about it. Other attachments are of no concern."""
    found: list[Analysis] = []
    findings = []
    for name, data in sorted(attachments, key=_rank):
        try:
            stated = _read(data)
        except Refused:
            if name.lower() in STANDARD_NAMES:
                message = f"The PDF carries an e-invoice, {name}, that cannot be read. Only the page was read."
                findings.append(Reason(code="unreadable_einvoice", message=message))
            continue
        if stated.payable or (name.lower() in STANDARD_NAMES and not found):  # an invoice may enclose its order
            found.append(stated)
    if len({(invoice.value("invoice_number"), invoice.value("total")) for invoice in found}) > 1:
        message = "The PDF carries several e-invoices with different numbers or totals. Only the first was read."
        findings.append(Reason(code="multiple_documents", message=message))
    return (found[0] if found else None), findings


def _rank(attachment: Attachment) -> int:
    return (*STANDARD_NAMES, attachment.filename.lower()).index(attachment.filename.lower())


def _read(data: bytes) -> Analysis:
    xml, doubts = _decode(data, SOME_FILE)
    analysis = read(*_document(xml, SOME_FILE))
    analysis.findings += doubts
    return analysis


def _decode(data: bytes, filename: str) -> decoding.Decoded:
    if data.count(b"<") > MAX_TAGS:
        raise TooLarge("unpacks_too_large", f"{filename} is over the limit of {MAX_TAGS:,} XML tags. Send it in parts.")
    return decoding.decode(data, _code_pages(data))


def _document(xml: str, filename: str) -> tuple[Element, Syntax]:
    """The invoice's own element, which may stand inside an envelope."""
    root = _parse(xml, filename)
    if markup.declares_entities(root):
        raise unreadable(filename, "it declares XML entities, which no e-invoice standard allows")
    documents = [
        (element, syntax)
        for element in root.iter(*ROOTS)
        for syntax in SYNTAXES
        if element.tag in syntax.roots and element.xpath(syntax.sign)
    ]
    if not documents:
        remedy = "Send UBL, CII (Factur-X, ZUGFeRD, XRechnung), ISDOC or Korean TaxInvoice XML, or a PDF."
        raise unsupported(f"{filename} is XML, but not a known e-invoice.", remedy)
    if len(documents) > 1 and documents[0][0] is not root:
        raise unsupported(f"{filename} holds {len(documents)} e-invoices.", "Send each as a file of its own.")
    return documents[0]


def _parse(xml: str, filename: str) -> Element:
    try:
        return markup.parse(xml)
    except markup.ParseError as error:
        raise unreadable(filename, f"its XML is broken at line {error.lineno}") from None


def _code_pages(data: bytes) -> tuple[str, ...]:
    """Editors save as Unicode and leave the declaration, so it only settles which code page is meant."""
    if not (declared := CODE_PAGE.match(data)):
        return decoding.CODE_PAGES
    name = declared[1].decode().lower()
    return ("cp1252" if name == "iso-8859-1" else name,)
