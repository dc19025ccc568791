import pytest

from tests.documents.office import csv_file, xlsx_file
from tests.services.formats.contents import content_of, seen_and_hidden

BESIDE_AND_ABOVE = pytest.mark.parametrize(
    "arrange",
    [lambda label, value: [[label, value]], lambda label, value: [["Name", label], ["Quill", value]]],
    ids=["label beside", "label above"],
)


def with_general_format(rows):
    return xlsx_file([], lambda _, sheet: [sheet.write_row(row, 0, values) for row, values in enumerate(rows)])


@BESIDE_AND_ABOVE
@pytest.mark.parametrize(
    ("save", "label", "value", "shown"),
    [
        (csv_file, "Unit price", "7.5E-01", "0.75"),
        (csv_file, "Unit price", "1,2005E+02", "120,05"),
        (csv_file, "Item", "1E10", "1E10"),
        (csv_file, "Invoice date", "46098", "2026-03-17"),
        (csv_file, "Invoice date", "41226", "41226"),
        (csv_file, "Invoice number", "46098", "46098"),
        (csv_file, "Total", "46098", "46098"),
        (csv_file, "Customer", "NULL", None),
        (with_general_format, "Invoice number", 26.001, "26.001"),
        (with_general_format, "Unit price", 26.001, "26.0010"),
    ],
)
def test_a_spoiled_value_is_mended_where_that_is_sure(arrange, save, label, value, shown):
    seen, _ = seen_and_hidden(save(arrange(label, value)))
    assert [text for text in seen if text not in ("Name", "Quill", *label.split())] == ([shown] if shown else [])


@BESIDE_AND_ABOVE
@pytest.mark.parametrize(
    ("save", "label", "value", "codes"),
    [
        (csv_file, "Invoice number", "2.02603E+11", ["lost_digits"]),
        (csv_file, "계좌번호", "1.10234E+11", ["lost_digits"]),
        (csv_file, "EAN", "4.00638E+12", []),
        (xlsx_file, "Invoice number", 20260317410000277, ["lost_digits"]),
        (xlsx_file, "Invoice number", 202603174100, []),
    ],
)
def test_a_number_that_lost_its_last_digits_goes_to_a_person(arrange, save, label, value, codes):
    assert [finding.code for finding in content_of(save(arrange(label, value))).findings] == codes
