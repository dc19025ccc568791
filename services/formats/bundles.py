"""Mails and archives, flattened into the documents that they hold."""

from collections.abc import Iterator
from dataclasses import dataclass

from services.domain.limits import MAX_FILE_BYTES
from services.domain.pages import Attachment
from services.errors import Refused, TooLarge
from services.formats import archive, mail, media
from services.formats.characters import clean
from services.formats.refusals import SOME_FILE, check_unpacked_size, unreadable_as_refusal

MAX_DOCUMENTS = 1000
MAX_DEPTH = 4
READERS = {media.ZIP: archive.attachments, media.MAIL: mail.attachments}


def check(data: bytes, filename: str) -> None:
    for _ in _Unpacking(filename).documents(data):
        pass


def unpack(data: bytes, media_type: str) -> Iterator[Attachment]:
    return _Unpacking(SOME_FILE).documents(data, media_type)


@dataclass
class _Unpacking:
    """The limits hold for a bundle and everything nested in it, taken together."""

    filename: str
    size: int = 0
    count: int = 0

    def documents(self, data: bytes, media_type: str | None = None) -> Iterator[Attachment]:
        media_type = media_type or (media.ZIP if data.startswith(media.ZIP_SIGNATURES) else media.MAIL)
        found = False
        for document in self._flatten(data, media_type, 1):
            found = True
            yield document
        if not found and media_type == media.MAIL:
            remedy = "If the mail itself is the document, print it to PDF and send that."
            raise Refused("nothing_attached", f"{self.filename} is a mail with no attached document. {remedy}")
        if not found:
            raise Refused("nothing_attached", f"{self.filename} is an archive with no document in it. Pack it again.")

    def _flatten(self, data: bytes, media_type: str, depth: int) -> Iterator[Attachment]:
        if depth > MAX_DEPTH:
            message = f"{self.filename} is over the limit of {MAX_DEPTH} archives or mails in one another. Unpack it."
            raise TooLarge("nested_too_deeply", message)
        self.size += archive.unpacked_size(data) if media_type == media.ZIP else len(data)
        check_unpacked_size(self.size, self.filename)
        for name, content in READERS[media_type](data):
            self._count_one()
            inner = _bundle_type(content, name)
            before = self.count
            if inner:
                yield from self._flatten(content, inner, depth + 1)
            if self.count == before:  # a document, or an empty bundle for the door to refuse in plain sight
                yield Attachment(" ".join(clean(name).split()), content)

    def _count_one(self) -> None:
        self.count += 1
        if self.count > MAX_DOCUMENTS:
            message = f"{self.filename} is over the limit of {MAX_DOCUMENTS:,} files. Send it in parts."
            raise TooLarge("too_many_files", message)


def _bundle_type(content: bytes, name: str) -> str | None:
    if len(content) > MAX_FILE_BYTES:
        return None
    if media.is_mail(content):
        return media.MAIL
    if not content.startswith(media.ZIP_SIGNATURES):
        return None
    try:
        with unreadable_as_refusal():
            return media.ZIP if archive.detect(content, name) == media.ZIP else None
    except TooLarge:
        raise
    except Refused:
        return None
