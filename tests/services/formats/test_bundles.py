import email
import email.policy

import pytest

from services import formats
from services.errors import TooLarge
from tests.documents import invoice_pdf, scan
from tests.documents.office import invoice_rows, mail_file, xlsx_file, zip_file

PDF = invoice_pdf()
LOGO, PHOTO = scan(PDF, format="PNG", dpi=12), scan(PDF, format="JPEG", dpi=80)


def unpacked(data):
    return list(formats.unpack(data, formats.admit(data, "bundle")))


def names(data):
    return [attachment.filename for attachment in unpacked(data)]


@pytest.mark.parametrize("disposition", ["attachment", "inline"])
def test_a_mail_gives_its_documents_without_logos_and_signatures(disposition):
    files = {"logo.png": LOGO, "세금계산서.pdf": PDF, "smime.p7s": b"\x30\x82", "card.vcf": b"x", "photo.jpg": PHOTO}
    assert unpacked(mail_file(files, disposition=disposition)) == [("세금계산서.pdf", PDF), ("photo.jpg", PHOTO)]


def test_a_space_may_follow_the_name_of_an_attachments_encoding():
    assert unpacked(mail_file({"a.pdf": PDF}).replace(b"base64", b"base64 ")) == [("a.pdf", PDF)]


def test_a_forwarded_mail_gives_its_attachments():
    outer = email.message_from_bytes(mail_file({"a.pdf": PDF}), policy=email.policy.default)
    outer.add_attachment(email.message_from_bytes(mail_file({"b.pdf": PDF * 2}), policy=email.policy.default))
    assert names(outer.as_bytes()) == ["a.pdf", "b.pdf"]


def test_nested_bundles_are_flattened_but_workbooks_stay_whole():
    inner = zip_file({"../../b.pdf": PDF, "c.xlsx": xlsx_file(invoice_rows()), ".DS_Store": "x", "__MACOSX/b.pdf": "x"})
    outer = zip_file({"march/": "", "march/a.pdf": PDF, "mail.eml": mail_file({"inner.zip": inner})})
    assert names(outer) == ["a.pdf", "b.pdf", "c.xlsx"]


def test_what_cannot_be_read_is_passed_on_for_the_door_to_refuse():
    files = {
        "a.exe": b"MZ\0\0",
        "empty.pdf": b"",
        "broken.zip": b"PK\x03\x04",
        "note.eml": mail_file({}),
        "a.png": b"x",
    }
    assert names(zip_file(files)) == names(mail_file(files)) == list(files)


def test_names_from_korean_windows_are_decoded():
    assert names(zip_file({"abcdef.pdf": PDF}).replace(b"abcdef.pdf", "청구서.pdf".encode("cp949"))) == ["청구서.pdf"]


def test_nesting_and_numbers_are_bounded():
    nested = PDF
    for _ in range(5):
        nested = zip_file({"a": nested})
    for bundle in (nested, zip_file({f"{number}.txt": "x" for number in range(1001)})):
        with pytest.raises(TooLarge):
            unpacked(bundle)
