"""The XML files that a PDF carries."""

from collections.abc import Iterator

from pymupdf import mupdf

from services.domain.limits import MAX_FILE_BYTES
from services.domain.pages import Attachment
from services.formats.characters import clean

MAX_ATTACHMENTS = 20
ENDINGS = (".xml", ".isdoc")


def xml_attachments(document: mupdf.PdfDocument) -> list[Attachment]:
    found: dict[int, Attachment] = {}
    for entry in _file_entries(document):
        stream = entry.pdf_dict_getp("EF/F")
        if not stream.pdf_is_stream():
            stream = entry.pdf_dict_getp("EF/UF")
        name = clean(entry.pdf_dict_gets("UF").pdf_to_text_string() or entry.pdf_dict_gets("F").pdf_to_text_string())
        is_new = stream.pdf_is_stream() and stream.pdf_to_num() not in found
        is_xml = name.lower().endswith(ENDINGS) or stream.pdf_dict_gets("Subtype").pdf_to_name().endswith("/xml")
        if is_new and is_xml and len(found) < MAX_ATTACHMENTS:
            found[stream.pdf_to_num()] = Attachment(name, _read(stream))
    return list(found.values())


def _file_entries(pdf: mupdf.PdfDocument) -> Iterator[mupdf.PdfObj]:
    """Writers list a file in the tree of names, as an associated file, or both."""
    named = mupdf.pdf_load_name_tree(pdf, mupdf.pdf_new_name("EmbeddedFiles"))
    yield from (named.pdf_dict_get_val(index) for index in range(named.pdf_dict_len()))
    associated = mupdf.pdf_trailer(pdf).pdf_dict_getp("Root/AF")
    yield from (associated.pdf_array_get(index) for index in range(associated.pdf_array_len()))


def _read(stream: mupdf.PdfObj) -> bytes:
    """Nothing, if it unpacks past the limit on a file."""
    if mupdf.pdf_open_stream(stream).fz_skip(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
        return b""
    return bytes(mupdf.pdf_load_stream(stream).fz_buffer_extract())
