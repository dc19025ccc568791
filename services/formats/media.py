"""Which format a file is, judged from its bytes. A new format needs a line in `MODULES`, a signature and a module."""

import re

from services.formats.refusals import locked, unsupported

PDF = "application/pdf"
PNG = "image/png"
JPEG = "image/jpeg"
WEBP = "image/webp"
HEIC = "image/heic"
TIFF = "image/tiff"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLS = "application/vnd.ms-excel"
ODS = "application/vnd.oasis.opendocument.spreadsheet"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
CSV = "text/csv"
TEXT = "text/plain"
XML = "application/xml"
MAIL = "message/rfc822"
ZIP = "application/zip"

MODULES = {
    PDF: "pdf",
    **dict.fromkeys((PNG, JPEG, WEBP, HEIC, TIFF), "images"),
    XLSX: "sheets.xlsx",
    XLS: "sheets.xls",
    ODS: "sheets.ods",
    CSV: "sheets.delimited",
    DOCX: "word",
    TEXT: "text",
    XML: "einvoice",
    MAIL: "bundles",
    ZIP: "bundles",
}
"""Each module has `check(data, filename)`, and `extract(data)` unless it is a bundle."""

SIGNATURES = {
    PDF: re.compile(rb"%PDF-"),
    PNG: re.compile(rb"\x89PNG\r\n"),
    JPEG: re.compile(rb"\xff\xd8\xff"),
    WEBP: re.compile(rb"RIFF....WEBP", re.DOTALL),
    HEIC: re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", re.DOTALL),
    TIFF: re.compile(rb"II[*+]\0|MM\0[*+]"),
}
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
LATE_PDF_HEADER = re.compile(rb"%PDF-\d\.\d\s")
PDF_HEADER_WINDOW = 1024
MAIL_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
MAIL_ONLY_HEADER = re.compile(rb"^(mime-version|message-id|received|content-type):", re.IGNORECASE | re.MULTILINE)
"""A plain-text invoice may well begin with From, To and Date."""
MAIL_HEADER_WINDOW = 256 * 1024

UNPACK = "Unpack it and send the documents, or pack them as ZIP."
SAVE_AS_PDF = "Save it as PDF and send that."
KNOWN_UNSUPPORTED = {
    b"Rar!": ("a RAR archive", UNPACK),
    b"7z\xbc\xaf": ("a 7z archive", UNPACK),
    b"\x1f\x8b": ("a gzip archive", UNPACK),
    b"GIF8": ("a GIF image", "Save it as PNG and send that."),
    b"{\\rtf": ("an RTF document", SAVE_AS_PDF),
    b"%!PS": ("a PostScript file", SAVE_AS_PDF),
}
UNSUPPORTED_STREAMS = {
    "__properties_version1.0": ("an Outlook .msg mail", "Save it as .eml, or send its attachments."),
    "WordDocument": ("an old Word .doc file", "Save it as DOCX or PDF and send that."),
    "HwpSummaryInformation": ("a Hangul .hwp document", SAVE_AS_PDF),
    "PowerPoint Document": ("a presentation", SAVE_AS_PDF),
}


def detect(data: bytes, filename: str) -> str:
    for media_type, signature in SIGNATURES.items():
        if signature.match(data):
            return media_type
    if data.startswith(ZIP_SIGNATURES):
        from services.formats import archive

        return archive.detect(data, filename)
    if data.startswith(COMPOUND_FILE_SIGNATURE):
        return _detect_compound_file(data, filename)
    for start, (kind, remedy) in KNOWN_UNSUPPORTED.items():
        if data.startswith(start):
            raise unsupported(f"{filename} is {kind}, which is not supported.", remedy)
    if is_mail(data):
        return MAIL
    if LATE_PDF_HEADER.search(data, 0, PDF_HEADER_WINDOW):  # viewers forgive bytes before the header
        return PDF
    from services.formats import text

    return text.detect(data, filename)


def is_mail(data: bytes) -> bool:
    headers = MAIL_HEADERS.match(data, 0, MAIL_HEADER_WINDOW)
    return bool(headers and MAIL_ONLY_HEADER.search(headers[0]))


def _detect_compound_file(data: bytes, filename: str) -> str:
    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        raise locked(filename)
    for stream, (kind, remedy) in UNSUPPORTED_STREAMS.items():
        if has_stream(stream):
            raise unsupported(f"{filename} is {kind}, which is not supported.", remedy)
    return XLS
