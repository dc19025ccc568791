import io
import struct

import pytest
from docx.oxml import parse_xml
from docx.shared import Pt
from PIL import Image

from services.errors import Refused
from tests.documents.office import docx_file, invoice_rows, ods_file, xls_file, xlsx_file
from tests.services.formats.contents import content_of, reasons_of

PAGE, TILL_RECEIPT, LOGO, BANNER = (450, 640), (150, 330), (110, 110), (520, 130)
NOTE = [["Dear Sam,"], ["Please find below the paper that came in the post last week."], ["Kind regards"], ["Jo"]]


def png(size):
    buffer = io.BytesIO()
    Image.new("1", size).save(buffer, "PNG", dpi=(72, 72))
    return buffer


def in_docx(rows, size):
    return docx_file(rows, lambda document: document.add_picture(png(size), Pt(size[0])))


def in_xlsx(rows, size):
    return xlsx_file(rows, lambda _, sheet: sheet.insert_image("F1", "a.png", {"image_data": png(size)}))


def in_ods(rows, size):
    return ods_file(rows, f'<shapes><frame width="{size[0]}pt" height="{size[1]}pt"><image/></frame></shapes>')


def in_xls(rows, size):
    """xlwt writes no drawings, so the picture's property and its anchor follow the workbook."""
    anchor = struct.pack("<HHI9H", 0, 0xF010, 18, 0, 0, 0, 0, 0, size[0] // 64, 0, size[1] // 15, 0)
    return xls_file(rows) + (struct.pack("<HI", 0x4104, 1) + anchor).ljust(512, b"\0")


EVERY_FORMAT = pytest.mark.parametrize("paste", [in_docx, in_xlsx, in_ods, in_xls])


@EVERY_FORMAT
def test_a_file_that_is_only_a_picture_is_refused_as_such(paste):
    with pytest.raises(Refused, match=r"only a picture.*Save it as PDF"):
        content_of(paste([], PAGE))


@EVERY_FORMAT
@pytest.mark.parametrize("size", [PAGE, TILL_RECEIPT])
def test_a_pasted_scan_goes_to_a_person(paste, size):
    assert reasons_of(paste(NOTE, size)) == ["unread_picture"]


@EVERY_FORMAT
@pytest.mark.parametrize("size", [LOGO, BANNER])
def test_a_logo_does_not_hold_up_an_invoice_that_names_its_vendor(paste, size):
    assert reasons_of(paste(invoice_rows(), size)) == []


@pytest.mark.parametrize("paste", [in_docx, in_xlsx])
def test_a_slogan_does_not_pass_for_a_vendor_whose_name_is_in_the_logo(paste):
    assert "unread_picture" in reasons_of(paste(invoice_rows(vendor="Fine Paper Goods"), LOGO))


def test_stationery_in_the_header_is_no_pasted_scan():
    def add(document):
        document.sections[0].header.paragraphs[0].add_run().add_picture(png(PAGE))

    content = content_of(docx_file(NOTE, add))
    assert (len(content.pages[0].images), content.findings) == (1, [])


def test_an_embedded_file_goes_to_a_person():
    def add(document):
        document.paragraphs[0].add_run()._r.append(parse_xml('<object><OLEObject DrawAspect="Icon"/></object>'))

    assert reasons_of(docx_file(NOTE, add)) == ["unread_picture"]
