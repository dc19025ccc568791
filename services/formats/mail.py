"""The attachments of a mail, without its logos, signatures and invitations."""

import email
import email.policy
import mimetypes
from collections.abc import Iterator
from email.message import MIMEPart

from services.domain.pages import Attachment

CLUTTER_TYPES = ("signature", "pgp-keys", "calendar", "/ics", "vcard", "delivery-status", "rfc822-headers")
CLUTTER_ENDINGS = (".p7s", ".asc", ".sig", ".ics", ".vcf")
DECORATION_TYPES = ("image/gif", "image/svg+xml")
SMALLEST_PAGE = (300, 600)
"""Pixels across the shorter and the longer side. Anything less cannot hold a readable receipt."""
BANNER_SHAPE = 2.5


def attachments(data: bytes) -> Iterator[Attachment]:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    for number, part in enumerate(_leaves(message), 1):
        name, kind = part.get_filename(), part.get_content_type()
        is_body = not name and not part.is_attachment() and part.get_content_maintype() == "text"
        if is_body or kind.endswith(CLUTTER_TYPES) or (name or "").lower().endswith(CLUTTER_ENDINGS):
            continue
        if encoding := part["Content-Transfer-Encoding"]:  # a space after its name would leave the part undecoded
            part.replace_header("Content-Transfer-Encoding", encoding.strip())
        payload = part.get_payload(decode=True)
        content = payload if isinstance(payload, bytes) else b""
        if (name and content.isspace()) or (part.get_content_maintype() == "image" and _is_decoration(kind, content)):
            continue  # Apple Mail puts a blank text between attachments
        name = name or f"attachment-{number}{mimetypes.guess_extension(kind) or ''}"
        yield Attachment(name.replace("\\", "/").rpartition("/")[2], content)


def _leaves(message: MIMEPart) -> Iterator[MIMEPart]:
    """Reaches into forwarded mails too."""
    return (part for part in message.walk() if not part.is_multipart())


def _is_decoration(kind: str, content: bytes) -> bool:
    """Judged by shape, since phones send real photos inline and some mailers attach their logos."""
    from services.formats import images

    if kind in DECORATION_TYPES:
        return True
    try:
        page = images.extract(content).pages[0]
    except Exception:  # the door will say what is wrong with it
        return False
    shorter, longer = sorted((page.width, page.height))
    return shorter < SMALLEST_PAGE[0] or longer < SMALLEST_PAGE[1] or page.width > BANNER_SHAPE * page.height < 2000
