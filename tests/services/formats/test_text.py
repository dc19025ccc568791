import pytest

from services import formats
from tests.documents.office import csv_file
from tests.services.formats.contents import analysis_of, content_of


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "Société Žluťoučký"),
        ("utf-8-sig", "한울타리"),
        ("utf-16", "Müller"),
        ("cp1252", "São João, Año £ € Größe"),
        ("cp949", "(주)똠방각하"),
        ("cp932", "株式会社さくら"),
        ("cp1250", "Spółka Żółć"),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(delimiter, encoding, name):
    rows = [["Export"], [], ["From", name], ["Item", "Price", "Amount"], ["Paper, A4", "2,50", "1.250,00"]]
    saved = content_of(csv_file(rows, delimiter=delimiter, encoding=encoding))
    assert saved.pages == content_of(csv_file(rows)).pages
    assert [(word.text, word.cell) for word in saved.pages[0].words[-2:]] == [("2,50", "B5"), ("1.250,00", "C5")]


def bill_from(name, encoding):
    rows = [["Export"], [], ["From", name], ["Item", "Price", "Amount"], ["Paper", "2.50", "5.00"]]
    return csv_file(rows, encoding=encoding)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Müller GmbH"), ("cp1252", "Smith’s £5 Shop"), ("cp949", "한빛상사")]
)
def test_one_word_may_settle_the_code_page(encoding, name):
    assert content_of(bill_from(name, encoding)) == content_of(bill_from(name, "utf-8"))


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Åhléns"), ("cp1250", "Němec"), ("cp932", "田中")])
def test_a_word_that_leaves_the_code_page_open_goes_to_a_person_with_its_true_spelling(encoding, name):
    [finding] = analysis_of(f"{name}\n\nInvoice A-77\nDate 2026-03-04\nTotal EUR 100.00\n".encode(encoding)).findings
    assert (finding.code, f"“{name}”" in finding.message) == ("ambiguous_characters", True)


def test_prose_with_commas_and_mail_like_headings_is_plain_text():
    letter = b"From: Harlow Quill, Leeds\nTo: Marrowgate, Bristol\nDate: March 17, 2026\n\nTotal: 1,190.00\n"
    assert formats.admit(letter, "a.csv") == "text/plain"


def test_a_space_may_follow_each_comma():
    spaced = b"field, value\nnumber, A-77\ntotal, 9.00\n"
    assert content_of(spaced) == content_of(spaced.replace(b", ", b","))


TYPED_TABLES = {
    "tabs": "Description\t\tQty\tPrice\tAmount\nToner cartridge\t\t2\t45.00\t90.00\nPens\t\t\t4\t2.50\t10.00",
    "bars": """| Description | Qty | Price | Amount |
        |---|--:|--:|--:|
        | Toner cartridge | 2 | 45.00 | 90.00 |
        | Pens | 4 | 2.50 | 10.00 |""",
    "a frame": """
        │Description    │Qty│Price│Amount│
        ├───────────────┼───┼─────┼──────┤
        │Toner cartridge│  2│45.00│ 90.00│
        │Pens           │  4│ 2.50│ 10.00│""",
}


@pytest.mark.parametrize("way", TYPED_TABLES)
def test_a_typed_table_keeps_its_columns(way):
    analysis = analysis_of(f"Invoice A-77\n\n{TYPED_TABLES[way]}\n\nTotal\tEUR 100.00\n".encode())
    items = [(item.description, item.quantity, item.amount) for item in analysis.line_items]
    assert items == [("Toner cartridge", "2", "90.00"), ("Pens", "4", "10.00")]
