"""How the runs and paragraphs of a DOCX look: their type, their place, and whether they can be seen."""

from services.formats.markup import Element, attributes
from services.formats.typesetting import SIZE, SMALLEST_TYPE

WHITE = "FFFFFF"
OFF = (None, "0", "false", "off")
TWIPS = 20
ALIGNMENTS = {"center": 0.5, "right": 1.0, "end": 1.0}


class Styles:
    def __init__(self, root: Element) -> None:
        self.by_id = {attributes(style).get("styleId", ""): style for style in root.iterchildren("style")}

    def size(self, run: Element, paragraph: Element) -> float:
        return float(self._of_run(run, paragraph, "sz") or 2 * SIZE) / 2

    def is_bold(self, run: Element, paragraph: Element) -> bool:
        return self._has(run, paragraph, "b")

    def is_struck(self, run: Element, paragraph: Element) -> bool:
        return self._has(run, paragraph, "strike") or self._has(run, paragraph, "dstrike")

    def is_hidden(self, run: Element, paragraph: Element) -> bool:
        vanishes = self._has(run, paragraph, "vanish")
        return vanishes or self.size(run, paragraph) < SMALLEST_TYPE or self._blends_in(run, paragraph)

    def indent(self, paragraph: Element, spare: float) -> float:
        """In points, for a line that leaves `spare` of the page's width."""
        sources = [paragraph, *self._lineage(setting(paragraph, "pPr/pStyle"))]
        indents = attributes(_nearest(sources, "pPr/ind"))
        left = indents.get("left") or indents.get("start") or ""
        alignment = ALIGNMENTS.get(attributes(_nearest(sources, "pPr/jc")).get("val", ""), 0)
        return max(int(left) / TWIPS if left.isdecimal() else 0, alignment * spare)

    def _has(self, run: Element, paragraph: Element, name: str) -> bool:
        return self._of_run(run, paragraph, name) not in OFF

    def _of_run(self, run: Element, paragraph: Element, name: str) -> str | None:
        sources = [run, *self._lineage(setting(run, "rPr/rStyle")), *self._lineage(setting(paragraph, "pPr/pStyle"))]
        return _value(_nearest(sources, f"rPr/{name}"))

    def _lineage(self, style_id: str | None) -> list[Element]:
        """A style and those that it is based on."""
        styles: list[Element] = []
        while style_id and (style := self.by_id.get(style_id)) is not None and style not in styles:
            styles.append(style)
            style_id = setting(style, "basedOn")
        return styles

    def _blends_in(self, run: Element, paragraph: Element) -> bool:
        """Only colour set on the run itself counts: a template's white heading stands on a shape or a table style."""
        colour = (setting(run, "rPr/color") or "").upper()
        if not colour or colour == "AUTO" or run.find("rPr/highlight") is not None:
            return False
        for holder in (run, *run.iterancestors("p", "tc", "tr", "tbl", "txbxContent")):
            fill = attributes(holder.find("./*/shd")).get("fill", "auto").upper()
            if fill != "AUTO":
                return fill == colour
            if holder.tag == "txbxContent" or self._is_shaded_by_style(holder):
                return False
        return colour == WHITE and paragraph.getroottree().find(".//anchor") is None

    def _is_shaded_by_style(self, holder: Element) -> bool:
        styles = self._lineage(setting(holder, "tblPr/tblStyle") or setting(holder, "pPr/pStyle"))
        is_styled_row = holder.find("trPr/cnfStyle") is not None
        return is_styled_row or any(style.xpath(".//shd[@*[local-name() = 'fill'] != 'auto']") for style in styles)


def setting(element: Element, path: str) -> str | None:
    return _value(element.find(path))


def is_on(element: Element, path: str) -> bool:
    return setting(element, path) not in OFF


def _value(element: Element | None) -> str | None:
    return None if element is None else attributes(element).get("val", "true")


def _nearest(sources: list[Element], path: str) -> Element | None:
    return next((found for source in sources if (found := source.find(path)) is not None), None)
