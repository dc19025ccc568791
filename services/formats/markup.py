"""XML, parsed so that it can neither reach outside nor blow up, with namespaces left off."""

import zipfile
from collections.abc import Iterable
from typing import Any

from lxml import etree

from services.formats import archive

Element = Any
ParseError = etree.XMLSyntaxError


def parse(data: bytes | str) -> Element:
    """Text that is already decoded overrides whatever encoding its declaration names."""
    encoding = "utf-8" if isinstance(data, str) else None
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # an e-invoice may carry an attachment of many megabytes as one text
        encoding=encoding,
    )
    root = etree.fromstring((data.encode() if isinstance(data, str) else data).lstrip(), parser)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root


def part(package: zipfile.ZipFile, name: str | None) -> Element:
    """One XML file of an Office document, or an empty element if it has no such part."""
    return parse(archive.read(package, name) if name and name in package.NameToInfo else b"<absent/>")


def links(package: zipfile.ZipFile, path: str) -> dict[str, str]:
    """The parts that one refers to, both by id and by kind."""
    folder, _, name = path.rpartition("/")
    return {
        key: archive.resolve(folder, link.get("Target"))
        for link in part(package, f"{folder}/_rels/{name}.rels")
        for key in (link.get("Id"), link.get("Type").rpartition("/")[2])
    }


def declares_entities(root: Element) -> bool:
    declarations = root.getroottree().docinfo.internalDTD
    return declarations is not None and bool(declarations.entities())


def attributes(element: Element | None) -> dict[str, str]:
    pairs: Iterable[tuple[str, str]] = () if element is None else element.items()
    return {name.rpartition("}")[2]: value for name, value in pairs}
