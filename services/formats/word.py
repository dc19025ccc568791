"""DOCX, read from its XML, since invoice templates keep much of their text in content controls and text boxes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from services.domain.pages import Content
from services.formats import archive, markup, pictures
from services.formats.markup import Element
from services.formats.refusals import SOME_FILE
from services.formats.sheets.cells import Cell, Sheet, check_cell_count
from services.formats.sheets.grid import lay_out
from services.formats.typesetting import MARGIN, PAGE_WIDTH, text_width
from services.formats.word_parts import pictures_in, shown_parts
from services.formats.word_styles import Styles, setting

MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "sdtPr", "txbxContent"}
"""Tracked deletions, the duplicate kept for old viewers, properties, and text boxes, which are read apart."""
TEXT_PART = re.compile(r"word/(header|document|footer)\d*\.xml")
COLUMN_BREAK = re.compile(r"\t+| {4,}")


def check(data: bytes, filename: str) -> None:
    package = archive.open_office_file(data, filename)
    parts = [archive.read(package, name) for name in package.namelist() if TEXT_PART.fullmatch(name)]
    check_cell_count(sum(part.count(b"p>") for part in parts), filename)
    if not any(re.search(rb"[</:]t>", part) for part in parts):
        raise pictures.nothing_to_read(filename, "holds no text", has_pictures=pictures.any_in(package))


def extract(data: bytes) -> Content:
    package = archive.open_office_file(data, SOME_FILE)
    flow = _Flow(Styles(markup.part(package, "word/styles.xml")))
    parts, seen = shown_parts(package), set()
    for part in parts:
        if (text := "".join(part.itertext())) not in seen:  # first, odd and even pages often repeat a header
            seen.add(text)
            flow.add_blocks(part)
    return pictures.noted(lay_out(flow.sheets, stacked=True), [each for part in parts for each in pictures_in(part)])


@dataclass
class _Flow:
    """Each table and each stretch of paragraphs becomes a grid of its own."""

    styles: Styles
    sheets: list[Sheet] = field(default_factory=list)
    tables: int = 0

    def add_blocks(self, parent: Element) -> None:
        prose, row = None, 0
        for block in _children(parent, ("p", "tbl")):
            if block.tag == "tbl":
                self._add_table(block)
                prose = None
            else:
                if prose is None:
                    prose, row = Sheet("", addressed=False), 0
                    self.sheets.append(prose)
                row = self._add_paragraph(prose, block, row)
            for box in sorted(_text_boxes(block), key=_place):
                self.add_blocks(box)
                prose = None

    def _add_paragraph(self, prose: Sheet, paragraph: Element, top: int) -> int:
        """Split into columns at its tabs. Gives the row after it."""
        lines, unseen = self._lines(paragraph)
        for row, line in enumerate(lines, top):
            pieces = COLUMN_BREAK.split(line.text)
            spare = PAGE_WIDTH - 2 * MARGIN - text_width(line.text, line.size) if len(pieces) == 1 else 0
            indent = self.styles.indent(paragraph, spare)
            prose.cells += [
                replace(line, row=row, column=column, text=piece, indent=indent) for column, piece in enumerate(pieces)
            ]
        prose.cells.append(replace(unseen, row=top))
        return top + len(lines)

    def _add_table(self, table: Element) -> None:
        self.tables += 1
        sheet, top = Sheet(f"Table{self.tables}"), 0
        self.sheets.append(sheet)
        for row, line in enumerate(_children(table, ("tr",))):
            column, height = int(setting(line, "trPr/gridBefore") or 0), 1
            for element in _children(line, ("tc",)):
                span = int(setting(element, "tcPr/gridSpan") or 1)
                if element.find(".//tbl") is None:
                    for down, cell in self._table_cell(element):
                        place = replace(cell, row=top + down, column=column, columns=span, origin=(row, column))
                        sheet.cells.append(place)
                        height = max(height, down + 1)
                else:  # a table used to arrange the page
                    self.add_blocks(element)
                    sheet = Sheet(sheet.name)
                    self.sheets.append(sheet)
                column += span
            top += height

    def _table_cell(self, element: Element) -> Iterator[tuple[int, Cell]]:
        """Its lines, each with its place from the top."""
        paragraphs = [self._lines(paragraph) for paragraph in _children(element, ("p",))]
        yield from enumerate(line for lines, _ in paragraphs for line in lines if line.text.strip())
        yield from enumerate(unseen for _, unseen in paragraphs if unseen.text.strip())

    def _lines(self, paragraph: Element) -> tuple[list[Cell], Cell]:
        """What shows, in the type of its first word, and what does not."""
        shown, unseen = Cell(0, 0), Cell(0, 0, hidden=True)
        for run in _children(paragraph, ("r",)):
            text = _text(run)
            if self.styles.is_struck(run, paragraph):
                text = re.sub(r"[^\t\n]", "", text)  # its tabs still set off columns
            if self.styles.is_hidden(run, paragraph):
                unseen.text += text
                continue
            if not shown.text.strip():
                shown.size, shown.bold = self.styles.size(run, paragraph), self.styles.is_bold(run, paragraph)
            shown.text += text
        return [replace(shown, text=line) for line in shown.text.split("\n")], unseen


def _text(run: Element) -> str:
    """A word with furigana over it stands in runs of its own, inside this one."""
    parts = (part for child in run for part in (child.iterfind("rubyBase/r/t") if child.tag == "ruby" else [child]))
    return "".join((part.text or "") if part.tag == "t" else MARKS.get(part.tag, "") for part in parts)


def _children(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants with these tags, through content controls, links and tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in SKIPPED:
            yield from _children(child, tags)


def _text_boxes(block: Element) -> Iterator[Element]:
    for child in block:
        if child.tag == "txbxContent":
            yield child
        elif child.tag not in SKIPPED and not (child.tag == "tc" and child.find(".//tbl") is not None):
            yield from _text_boxes(child)


def _place(box: Element) -> list[int]:
    """Down, then across. The file has its boxes in the order in which they were drawn."""
    return [int(box.xpath(f"sum(ancestor::anchor[1]/position{axis}/posOffset)")) for axis in "VH"]
