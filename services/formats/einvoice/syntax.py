"""An e-invoice standard as a table of paths, and the texts that such paths lead to."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from lxml import etree

from services.formats.characters import clean
from services.formats.einvoice import codes
from services.formats.markup import Element

Paths = Mapping[str, tuple[str, ...]]
"""For each name, XPath expressions without namespaces, best first."""


@dataclass(frozen=True)
class Syntax:
    roots: Mapping[str, str]
    """Root elements, each with the document type that it stands for unless a type code says otherwise."""
    sign: str
    """A path that only this standard has."""
    type_code: tuple[str, ...]
    fields: Paths
    lines: str
    line_fields: Paths
    """description, quantity, unit_price, price_per, amount and tax_rate"""
    types: Mapping[str, str] = field(default_factory=lambda: codes.TYPES)
    """The document type of each type code. With any other code, the type is unsure."""
    currency_of_total: tuple[str, ...] = ()
    taxes: str = "absent"
    tax_fields: Paths = field(default_factory=dict)
    """rate, base and amount"""
    implied: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    write_tax_id: Callable[[str], str] = str
    """Gives a tax id the form in which it is printed."""


def select(parent: Element, path: str) -> list[Element]:
    return _compiled(path)(parent)


def first(parent: Element, paths: tuple[str, ...]) -> str | None:
    return next((text for path in paths for text, _ in texts(parent, path)), None)


def texts(parent: Element, path: str) -> Iterator[tuple[str, Element]]:
    """Each with the element that holds it. Empty ones are left out."""
    for found in select(parent, path):
        is_attribute = isinstance(found, str)
        if text := " ".join(clean(found if is_attribute else "".join(found.itertext())).split()):
            yield text, found.getparent() if is_attribute else found


@cache
def _compiled(path: str) -> Callable[[Element], list[Element]]:
    compiled: Callable[[Element], list[Element]] = etree.XPath(path)
    return compiled
