"""Plain text, with its columns where a fixed-width font puts them."""

import codecs
import re

from services.domain.pages import Content, Page, Word
from services.formats import media
from services.formats.characters import clean
from services.formats.refusals import check_page_count, empty, unsupported
from services.formats.typesetting import LINE, MARGIN, SIZE, page_of, set_line

LINES_A_PAGE = 66
CHARACTERS_A_PAGE = 5000
SAMPLE = 64 * 1024
MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
CODE_PAGES = {
    "utf-16-le": re.compile(rb"\A(?:[\t-~]\0){4}"),
    "utf-8-sig": re.compile(rb""),
    "cp949": re.compile(rb"(?:[\xb0-\xc8][\xa1-\xfe]){2}|\(\xc1\xd6\)|\d\xbf\xf8"),
    "cp932": re.compile(rb"(?:[\x81-\x9f][\x40-\xfc]){2}"),
    "cp1250": re.compile(rb"[a-z\xf3][\xb3\xb9\x9c\x9e\xbf][a-z]|\xf8\xed|\xc8\xe1|I\xc8O"),
}
"""Each with bytes that its languages hardly do without. Statistical guessers misread short CP1252 files."""
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MAX_CONTROL_SHARE = 0.01
WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|meta|table|div)\b", re.IGNORECASE)
MARKUP = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|[\w.:-]+\s+xmlns|[\w.:-]+>\s*<)")


def decode(data: bytes) -> str:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    for encoding, sign in CODE_PAGES.items():
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if sign.search(data, 0, SAMPLE):
            return text
    return data.decode("cp1252", "replace")


def plain(data: bytes) -> str:
    """Without the padding and the end-of-file mark of old exports."""
    return decode(data).rstrip("\x1a").replace("\0", " ")


def detect(data: bytes, filename: str) -> str:
    from services.formats.sheets import delimited

    sample = decode(data)[:SAMPLE]
    if len(CONTROL.findall(sample)) > MAX_CONTROL_SHARE * len(sample):
        raise unsupported(f"{filename} is not a type of file that can be read.")
    if not sample.strip():
        raise empty(f"{filename} is empty.")
    if WEB_PAGE.match(sample):
        raise unsupported(f"{filename} is a web page, which is not supported.", "Open it and print it to PDF.")
    if MARKUP.match(sample):
        return media.XML
    return media.CSV if delimited.find_delimiter(sample) else media.TEXT


def check(data: bytes, filename: str) -> None:
    lines = max(data.count(b"\n"), data.count(b"\r"))
    check_page_count(max(lines // LINES_A_PAGE, data.count(b"\f"), len(data) // CHARACTERS_A_PAGE), filename)


def extract(data: bytes) -> Content:
    sheets = [sheet for sheet in plain(data).split("\f") if sheet.strip()]
    return Content(pages=[_page(number, sheet) for number, sheet in enumerate(sheets, 1)])


def _page(number: int, text: str) -> Page:
    lines = clean(text).strip("\r\n").splitlines()
    words: list[Word] = []
    for row, line in enumerate(lines):
        words += set_line(line.replace("\t", "  \t").expandtabs(), MARGIN, MARGIN + row * LINE, SIZE)
    return page_of(words, number, "flow")
