import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.shared import Pt, RGBColor

from tests.documents.office import docx_file
from tests.services.formats.contents import content_of, seen_and_hidden

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def words_of(change):
    return {word.text: word for word in content_of(docx_file([["body"]], change)).pages[0].words}


def test_a_word_file_shows_controls_boxes_and_headers_but_not_hidden_or_deleted_text():
    def add(document):
        document.sections[0].header.paragraphs[0].text = "header"
        paragraph = document.add_paragraph()
        paragraph.add_run("vanished ").font.hidden = True
        paragraph.add_run("white").font.color.rgb = RGBColor(255, 255, 255)
        for xml in (
            "<w:sdt {}><w:sdtContent><w:r><w:t>control</w:t></w:r></w:sdtContent></w:sdt>",
            "<w:del {}><w:r><w:delText>deleted</w:delText></w:r></w:del>",
            "<w:r {}><w:pict><w:txbxContent><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>",
        ):
            paragraph._p.append(parse_xml(xml.format(WORD)))

    assert seen_and_hidden(docx_file([["body"]], add)) == (["header", "body", "control", "box"], ["vanished", "white"])


@pytest.mark.parametrize(("switched_on", "words"), [(False, ["body"]), (True, ["first", "body", "even"])])
def test_the_margins_of_first_and_even_pages_count_only_when_switched_on(switched_on, words):
    def add(document):
        section = document.sections[0]
        section.first_page_header.paragraphs[0].text, section.even_page_footer.paragraphs[0].text = "first", "even"
        section.different_first_page_header_footer = document.settings.odd_and_even_pages_header_footer = switched_on

    assert list(words_of(add)) == words


def test_struck_words_and_furigana_are_left_out():
    def add(document):
        document.add_paragraph().add_run("struck").font.strike = True
        ruby = "<w:rt><w:r><w:t>さくら</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>桜</w:t></w:r></w:rubyBase>"
        document.add_paragraph()._p.append(parse_xml(f"<w:r {WORD}><w:ruby>{ruby}</w:ruby></w:r>"))

    assert list(words_of(add)) == ["body", "桜"]


def test_text_boxes_are_read_from_the_top_down():
    def add(document):
        for text, down in (("lower", 900), ("upper", 100)):
            place = f"<w:positionV><w:posOffset>{down}</w:posOffset></w:positionV>"
            box = f"<w:txbxContent><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:txbxContent>"
            document.paragraphs[0]._p.append(parse_xml(f"<w:r {WORD}><w:anchor>{place}{box}</w:anchor></w:r>"))

    assert list(words_of(add)) == ["body", "upper", "lower"]


def test_a_paragraph_keeps_its_indent_and_alignment():
    def add(document):
        document.add_paragraph("indented").paragraph_format.left_indent = Pt(200)
        document.add_paragraph("right").alignment = WD_ALIGN_PARAGRAPH.RIGHT

    words = words_of(add)
    assert (words["indented"].x0 - words["body"].x0, words["right"].x1) == (200, 555)


def test_each_line_of_a_cell_keeps_its_own_type():
    def add(document):
        cell = document.add_table(1, 1).cell(0, 0)
        cell.paragraphs[0].add_run("name").font.size = Pt(20)
        cell.add_paragraph("street")

    words = words_of(add)
    assert [(words[text].y1 - words[text].y0, words[text].cell) for text in ("name", "street")] == [
        (20, "Table1!A1"),
        (10, "Table1!A1"),
    ]


@pytest.mark.parametrize(("style", "shows"), [("Medium Shading 1 Accent 1", True), ("Table Grid", False)])
def test_white_text_shows_only_in_a_table_whose_style_shades_it(style, shows):
    def add(document):
        run = document.add_table(1, 1, style).cell(0, 0).paragraphs[0].add_run("heading")
        run.font.color.rgb = RGBColor(255, 255, 255)

    assert ("heading" in words_of(add)) == shows
