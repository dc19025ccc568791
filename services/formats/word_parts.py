"""The parts of a DOCX that a person sees, and the pictures in them."""

import zipfile
from collections.abc import Iterator

from services.formats import markup, pictures
from services.formats.markup import Element, attributes
from services.formats.pictures import Picture
from services.formats.word_styles import is_on

BODIES = ("word/document.xml", "word/document2.xml")
SHOWN = "[not(ancestor::del or ancestor::moveFrom or ancestor::Fallback)]"


def shown_parts(package: zipfile.ZipFile) -> list[Element]:
    """Headers, the body, then footers."""
    path = next(name for name in BODIES if name in package.NameToInfo)
    body, paths = markup.part(package, path), markup.links(package, path)
    has_even_pages = is_on(markup.part(package, paths.get("settings")), "evenAndOddHeaders")
    headers, footers = (
        [markup.part(package, paths.get(link)) for link in dict.fromkeys(_margins(body, kind, has_even_pages))]
        for kind in ("header", "footer")
    )
    return [*headers, body, *footers]


def pictures_in(part: Element) -> Iterator[Picture]:
    """Stationery in a header may fill the page, and an embedded file may show as a mere icon."""
    drawn = part.xpath(f"//*[self::inline or self::anchor][.//blip]{SHOWN}/extent")
    old_style = part.xpath(f"//*[imagedata]{SHOWN}")
    for picture in (*map(pictures.of_extent, drawn), *map(pictures.of_lengths, old_style)):
        yield picture if part.tag == "document" else pictures.LOGO
    for _ in part.xpath(f"(//altChunk|//OLEObject[@DrawAspect = 'Icon' or starts-with(@ProgID, 'Excel')]){SHOWN}"):
        yield pictures.DOCUMENT


def _margins(body: Element, kind: str, has_even_pages: bool) -> Iterator[str]:
    """Word keeps the headers of first and even pages when they are switched off. A section inherits the last one's."""
    links: dict[str, str] = {}
    for section in body.xpath("//sectPr[not(parent::sectPrChange)]"):
        links |= {own.get("type", "default"): own["id"] for own in map(attributes, section.findall(f"{kind}Reference"))}
        used = {"first": is_on(section, "titlePg"), "default": True, "even": has_even_pages}
        yield from (links[pages] for pages in used if used[pages] and pages in links)
