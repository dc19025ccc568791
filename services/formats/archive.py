"""ZIP: archives of documents, and the container of every modern Office format."""

import copy
import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from services.domain.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from services.domain.pages import Attachment
from services.errors import TooLarge
from services.formats import media
from services.formats.refusals import MEGABYTE, check_unpacked_size, locked, unsupported

ENCRYPTED, UTF8_NAME = 0x1, 0x800
MAX_ENTRIES = 10_000
ENTRY_SIGNATURE = b"PK\x01\x02"
MAX_MARKUP_BYTES = 32 * MEGABYTE
"""Several times what 500 pages of an Office file take."""
OFFICE_PARTS = {"xl/workbook.xml": media.XLSX, "word/document.xml": media.DOCX, "word/document2.xml": media.DOCX}
UNSUPPORTED_PARTS = {
    "xl/workbook.bin": "a binary Excel workbook",
    "ppt/presentation.xml": "a presentation",
    "Contents/header.xml": "a Hangul .hwpx document",
    "Index/Document.iwa": "an Apple iWork document",
    "content.xml": "an OpenDocument file other than a spreadsheet",
}
CLUTTER = ("thumbs.db", "desktop.ini")


def detect(data: bytes, filename: str) -> str:
    if data.count(ENTRY_SIGNATURE) > MAX_ENTRIES:
        raise TooLarge("too_many_files", f"{filename} is over the limit of {MAX_ENTRIES:,} entries. Send it in parts.")
    archive = open_archive(data)
    names = set(archive.namelist())
    _check_entries(archive, filename)
    for part, media_type in OFFICE_PARTS.items():
        if part in names:
            return media_type
    if "mimetype" in names and read(archive, "mimetype").startswith(media.ODS.encode()):
        return media.ODS
    for part, kind in UNSUPPORTED_PARTS.items():
        if part in names and names & {"mimetype", "[Content_Types].xml", "Metadata/Properties.plist"}:
            raise unsupported(f"{filename} is {kind}, which is not supported.", media.SAVE_AS_PDF)
    return media.ZIP


def attachments(data: bytes) -> Iterator[Attachment]:
    archive = open_archive(data)
    for entry in archive.infolist():
        *folders, name = _name(entry).replace("\\", "/").split("/")
        if name and not name.startswith((".", "~$")) and name.lower() not in CLUTTER and "__MACOSX" not in folders:
            yield Attachment(name, read(archive, entry))


def unpacked_size(data: bytes) -> int:
    return sum(entry.file_size for entry in open_archive(data).infolist())


def open_archive(data: bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(data))


def open_office_file(data: bytes, filename: str) -> zipfile.ZipFile:
    archive = open_archive(data)
    if sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml")) > MAX_MARKUP_BYTES:
        limit = MAX_MARKUP_BYTES // MEGABYTE
        message = f"{filename} is over the limit of {limit} MB of unpacked text and cells. Send just the document."
        raise TooLarge("unpacks_too_large", message)
    return archive


def read(archive: zipfile.ZipFile, entry: str | zipfile.ZipInfo) -> bytes:
    """At most one byte past the limit on a file, which is enough for the door to refuse it."""
    with archive.open(entry) as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def resolve(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(folder, target)).lstrip("/")


def _check_entries(archive: zipfile.ZipFile, filename: str) -> None:
    entries = archive.infolist()
    if any(entry.flag_bits & ENCRYPTED for entry in entries):
        raise locked(filename)
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise unsupported(f"{filename} is packed with an unusual method.", "Pack it as an ordinary ZIP.")
    check_unpacked_size(sum(entry.file_size for entry in entries), filename)
    size = 0
    for entry in entries:
        unbounded = copy.copy(entry)
        unbounded.file_size = 2 * MAX_UNPACKED_BYTES  # the stated size may be a lie, so count
        with archive.open(unbounded) as stream:
            while chunk := stream.read(MEGABYTE):
                size += len(chunk)
                check_unpacked_size(size, filename)


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 and Korean Windows CP949 without saying so."""
    if not entry.flag_bits & UTF8_NAME:
        for encoding in ("utf-8", "euc-kr"):
            with suppress(UnicodeError):
                return entry.filename.encode("cp437").decode(encoding)
    return entry.filename
