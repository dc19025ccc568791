import io
import random
import struct
import subprocess
import sys
import zipfile

import pymupdf
import pytest
from PIL import Image

from services import formats
from services.domain.limits import MAX_FILE_BYTES, MAX_PAGES
from services.errors import Refused, TooLarge
from services.formats import media, refusals
from tests.documents import Invoice, invoice_pdf, scan
from tests.documents.einvoices import ubl_xml
from tests.documents.office import (
    csv_file,
    docx_file,
    invoice_rows,
    mail_file,
    ods_file,
    text_file,
    xls_file,
    xlsx_file,
    zip_file,
)
from tests.services.formats.contents import seen_and_hidden

PDF, ROWS = invoice_pdf(), invoice_rows()
SAMPLES = {
    media.PDF: PDF,
    **{getattr(media, name): scan(PDF, format=name, dpi=20) for name in ("PNG", "JPEG", "WEBP", "TIFF")},
    media.XLSX: xlsx_file(ROWS),
    media.XLS: xls_file(ROWS),
    media.ODS: ods_file(ROWS),
    media.DOCX: docx_file(ROWS),
    media.CSV: csv_file(ROWS),
    media.TEXT: text_file(ROWS),
    media.XML: ubl_xml(),
    media.MAIL: mail_file({"a.pdf": PDF}),
    media.ZIP: zip_file({"a.pdf": PDF}),
}


def refusal(data):
    with pytest.raises(Refused) as caught:
        formats.admit(data, "march.pdf")
    assert "march.pdf" in caught.value.message
    return caught.value


def encrypted(**passwords):
    return pymupdf.open(stream=PDF).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_128, **passwords)


def compound_file(stream):
    return media.COMPOUND_FILE_SIGNATURE + bytes(504) + f"{stream}\0".encode("utf-16-le")


def with_directory_field(archive, offset, form, value):
    patched = bytearray(archive)
    struct.pack_into(form, patched, archive.index(b"PK\x01\x02") + offset, value)
    return bytes(patched)


@pytest.mark.parametrize("media_type", SAMPLES)
def test_the_type_comes_from_the_bytes(media_type):
    assert formats.admit(SAMPLES[media_type], "misnamed.docx") == media_type


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "empty_file", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty_file", "empty"),
        (xlsx_file([]), "empty_file", "no filled cell"),
        (docx_file([]), "empty_file", "no text"),
        (random.Random(1).randbytes(3000), "unsupported_type", "Send a PDF"),
        (b"MZ\0\1\2" * 99, "unsupported_type", "Send a PDF"),
        (b"Rar!\x1a\x07\x00", "unsupported_type", "RAR"),
        (b"<!DOCTYPE html><p>Invoice", "unsupported_type", "web page"),
        (b"<?xml version='1.0'?><feed/>", "unsupported_type", "not a known e-invoice"),
        (compound_file("HwpSummaryInformation"), "unsupported_type", ".hwp"),
        (compound_file("EncryptedPackage"), "password_locked", "password"),
        (encrypted(user_pw="secret"), "password_locked", "password"),
        (with_directory_field(SAMPLES[media.ZIP], 8, "<H", 1), "password_locked", "password"),
        (b"%PDF-1.7\nnothing more", "unreadable_file", "damaged"),
        (SAMPLES[media.PNG][:-400], "unreadable_file", "cut short"),
        (SAMPLES[media.XLSX][:-200], "unreadable_file", "cut short"),
        (SAMPLES[media.XML][:-40], "unreadable_file", "line"),
        (mail_file({}), "nothing_attached", "no attached document"),
        (zip_file({"__MACOSX/._a.pdf": "x"}), "nothing_attached", "no document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, code, cause):
    error = refusal(data)
    assert (error.code, error.status) == (code, 422)
    assert cause in error.message


@pytest.mark.parametrize(
    "data",
    [encrypted(owner_pw="secret"), b"junk\r\n" + PDF, PDF.replace(b"startxref", b"startxxxx")],
    ids=["owner password", "bytes before the header", "damaged cross-reference"],
)
def test_a_pdf_that_viewers_open_is_read(data):
    assert Invoice.number in seen_and_hidden(data)[0]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_each_limit_is_named():
    pages = pymupdf.open()
    for _ in range(MAX_PAGES + 1):
        pages.new_page()
    poster = io.BytesIO()
    Image.new("1", (10_001, 10_000)).save(poster, "PNG")
    repeated = (
        '<table:table-row table:number-rows-repeated="999999"><table:table-cell office:value="1"/></table:table-row>'
    )
    for data, limit in [
        (PDF.ljust(MAX_FILE_BYTES + 1), "50 MB"),
        (pages.tobytes(), "500 pages"),
        (b"line\n" * 40_000, "500 pages"),
        (poster.getvalue(), "100 megapixels"),
        (with_directory_field(SAMPLES[media.XLSX], 24, "<I", 2**31), "500 MB unpacked"),
        (ods_file([], repeated), "250,000 filled cells"),
    ]:
        with pytest.raises(TooLarge, match=limit):
            formats.admit(data, "a")


def test_an_archive_that_lies_about_its_size_is_measured(monkeypatch):
    monkeypatch.setattr(refusals, "MAX_UNPACKED_BYTES", 2**20)
    liar = with_directory_field(zip_file({"a.txt": bytes(2**21)}), 24, "<I", 10)
    assert zipfile.ZipFile(io.BytesIO(liar)).infolist()[0].file_size == 10
    assert refusal(liar).code == "unpacks_too_large"
    assert refusal(zip_file({f"{n}.zip": zip_file({"a.txt": bytes(2**19)}) for n in range(3)})).status == 413


@pytest.mark.parametrize("media_type", SAMPLES)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(media_type):
    dice = random.Random(7)
    for _ in range(12):
        data = bytearray(SAMPLES[media_type])
        for _ in range(3):
            data[dice.randrange(len(data))] = dice.randrange(256)
        data = bytes(data[: dice.choice([len(data), dice.randrange(len(data))])])
        try:
            found = formats.admit(data, "a")
            result = list(formats.unpack(data, found)) if formats.is_bundle(found) else formats.extract(data, found)
        except Refused as error:
            assert error.message.endswith(".")
        else:
            assert formats.is_bundle(found) or "\\u0000" not in result.model_dump_json()


def test_importing_the_package_loads_no_parser():
    script = "import sys, services.formats; print({'pymupdf', 'PIL', 'lxml', 'xlrd', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
