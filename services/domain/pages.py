"""The one page model: every format becomes words with boxes, so one reader serves them all."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from services.domain.analysis import Analysis, Box, Reason


class Word(NamedTuple):
    """A run of characters without a space, in the units of its upright page. Stored by position: append only."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    bold: bool = False
    score: float = 1.0
    """How sure OCR is of the word's weakest character; 1 for a text layer."""
    cell: str | None = None
    """The sheet or table cell that holds the word, such as `Sheet1!B7`."""
    ocr: bool = False
    rival: str | None = None
    """What a second reading saw here: the same text if it agrees. None if there was none."""


class Region(BaseModel):
    page: int
    box: Box


class Page(BaseModel):
    number: int
    """From 1."""
    width: float
    height: float
    kind: Literal["text", "scan", "sheet", "flow"]
    """`text` and `scan` have a picture. `sheet` and `flow` were laid out by us, from cells or paragraphs."""
    words: list[Word] = []
    """What a person sees."""
    watermarks: list[str] = []
    """Slanted text. It cuts across the rows, and gives no value."""
    hidden: list[Word] = []
    """Text in the file that a person does not see. It never supplies a value."""
    images: list[Box] = []
    """Pictures, which may hold a name or an account that no word does. Only those on a `text` page go to OCR."""
    needs_ocr: Literal["no_text", "garbled"] | None = None
    corners: list[tuple[float, float]] | None = None
    """If OCR straightened the page: its corners, clockwise from top left, as fractions of the stored picture."""


class Content(BaseModel):
    pages: list[Page] = []
    einvoice: Analysis | None = None
    """What the file states as XML, on its own or inside a PDF."""
    findings: list[Reason] = []
    """Doubts about the file itself."""


class Attachment(NamedTuple):
    filename: str
    data: bytes
