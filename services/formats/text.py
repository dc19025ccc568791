"""Plain text, with its columns where a fixed-width font puts them."""

import re
from itertools import groupby

from services.domain.pages import Content, Page
from services.formats import media
from services.formats.characters import clean
from services.formats.decoding import Decoded, decode
from services.formats.refusals import check_page_count, empty, unsupported
from services.formats.typesetting import LINE, MARGIN, SIZE, page_of, set_line

LINES_A_PAGE = 66
CHARACTERS_A_PAGE = 5000
SAMPLE = 64 * 1024
TAB, COLUMN_GAP, WIDEST_COLUMN = 8, 3, 80
BAR = re.compile("[|│║]")
RULED_ROW = re.compile(rf"\s*{BAR.pattern}")
RULE = re.compile(r"\s*[+|\u2500-\u257f][-=+|: \u2500-\u257f]+")
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MAX_CONTROL_SHARE = 0.01
WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|meta|table|div)\b", re.IGNORECASE)
MARKUP = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|[\w.:-]+\s+xmlns|[\w.:-]+>\s*<)")


def plain(data: bytes) -> Decoded:
    """Without the padding and the end-of-file mark of old exports."""
    text, findings = decode(data)
    return Decoded(text.rstrip("\x1a").replace("\0", " "), findings)


def detect(data: bytes, filename: str) -> str:
    from services.formats.sheets import delimited

    sample = decode(data).text[:SAMPLE]
    only_passes_for_utf16 = b"\0" in data and not re.search(r"\s", sample) and not sample.isascii()
    if only_passes_for_utf16 or len(CONTROL.findall(sample)) > MAX_CONTROL_SHARE * len(sample):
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
    text, findings = plain(data)
    sheets = [sheet for sheet in text.split("\f") if sheet.strip()]
    return Content(pages=[_page(number, sheet) for number, sheet in enumerate(sheets, 1)], findings=findings)


def _page(number: int, text: str) -> Page:
    lines = clean(text).strip("\r\n").splitlines()
    runs = groupby((line for line in lines if not RULE.fullmatch(line)), key=lambda line: bool(RULED_ROW.match(line)))
    lines = [line for is_table, run in runs for line in (_lined_up(list(run)) if is_table else map(_without_tabs, run))]
    words = [word for row, line in enumerate(lines) for word in set_line(line, MARGIN, MARGIN + row * LINE, SIZE)]
    return page_of(words, number, "flow")


def _lined_up(table: list[str]) -> list[str]:
    """Rows whose columns are set off by bars, which need not stand under one another."""
    if len({len(line.rstrip()) for line in table}) == 1:
        return [BAR.sub(" " * COLUMN_GAP, line) for line in table]
    rows = [[cell.strip() + " " * COLUMN_GAP for cell in BAR.split(line)[1:]] for line in table]
    fullest = max(map(len, rows))
    columns = zip(*(row for row in rows if len(row) == fullest), strict=True)
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in columns]
    return ["".join(map(str.ljust, row, widths)) for row in rows]


def _without_tabs(line: str) -> str:
    """Tab stops are spread out, so that columns still line up but never stand just a space apart."""
    first, *others = line.split("\t")
    spread, column = first, len(first)
    for piece in others:
        stop = column // TAB + 1
        spread, column = spread.ljust(stop * (TAB + COLUMN_GAP)) + piece, stop * TAB + len(piece)
    return spread
