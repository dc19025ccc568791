"""How the cells of an XLSX look: number format, type, and whether they can be seen against their ground."""

from typing import NamedTuple

from services.formats import markup
from services.formats.markup import Element
from services.formats.sheets import display
from services.formats.typesetting import SIZE, SMALLEST_TYPE

YES = ("1", "true")
WHITE, BLACK = "FFFFFF", "000000"
COLOUR_NAMES = {"theme0": WHITE, "indexed1": WHITE, "indexed9": WHITE, "theme1": BLACK, "indexed8": BLACK}


class Style(NamedTuple):
    number_format: str = "General"
    size: float = SIZE
    bold: bool = False
    invisible: bool = False
    struck: bool = False


def read_styles(root: Element) -> list[Style]:
    formats = display.BUILT_IN_FORMATS | {
        int(entry.get("numFmtId")): entry.get("formatCode") for entry in root.iterfind("numFmts/numFmt")
    }
    fonts, fills = dict(enumerate(root.iterfind("fonts/*"))), dict(enumerate(root.iterfind("fills/*")))
    styles = []
    for entry in root.iterfind("cellXfs/xf"):
        number_format = formats.get(int(entry.get("numFmtId", 0)), "General")
        font, fill = fonts.get(int(entry.get("fontId", 0)), entry), fills.get(int(entry.get("fillId", 0)), entry)
        size = float(markup.attributes(font.find(".//sz")).get("val", SIZE))
        invisible = size < SMALLEST_TYPE or _colour(font.find(".//color"), BLACK) == _ground(fill)
        styles.append(Style(number_format, size, is_set(font, ".//b"), invisible, is_set(font, ".//strike")))
    return styles


def is_set(parent: Element, path: str) -> bool:
    switch = parent.find(path)
    return switch is not None and switch.get("val", "1") in YES


def _ground(fill: Element) -> str:
    if fill.find("gradientFill") is not None:
        return "gradient"
    if markup.attributes(fill.find("patternFill")).get("patternType", "none") == "none":
        return WHITE
    return _colour(fill.find("patternFill/fgColor"), "pattern")


def _colour(element: Element | None, default: str) -> str:
    """A name that is equal for equal colours."""
    parts = markup.attributes(element)
    if "rgb" in parts:
        return parts["rgb"][-6:].upper()
    name = "".join(f"{key}{value}" for key, value in sorted(parts.items()) if key != "tint" or float(value))
    return COLOUR_NAMES.get(name, name or default)
