import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.domain.hints import Hints
from services.domain.pages import Content
from services.reading import read
from tests.services.reading.parts import (
    INVOICE,
    saved,
)
from tests.typeset import analyse, page, reasons


def test_a_sound_invoice_is_summarised_with_evidence_and_its_tax():
    analysis = analyse(INVOICE)
    assert reasons(analysis) == []
    assert analysis.summary == "Invoice 2041 from Harlow Quill Ltd, dated 2026-03-17, for 119.00 EUR."
    evidence = analysis.fields["total"].evidence
    assert (evidence.text, evidence.page) == ("EUR 119.00", 1)
    assert evidence.box == pytest.approx((0.406, 0.241, 0.484, 0.253), abs=0.002)
    assert [(line.rate, line.amount) for line in analysis.tax_lines] == [("19", "19.00")]


def test_a_file_without_words_needs_a_person():
    assert reasons(read(Content(pages=[page("")]), Hints())) == [("low_confidence", "document_type")]


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.sampled_from([*INVOICE.split(), *":,-(%)€0", "\n", "\n", "   ", "   ", "\n===\n"]), max_size=80))
def test_any_jumble_of_an_invoices_words_is_read_without_an_error(words):
    assert 0 <= analyse(" ".join(words)).confidence <= 1


@pytest.mark.parametrize(
    ("field", "note", "value"),
    [
        ("due_date", "Deadline for artwork: 1 May 2026", "empty"),
        ("due_date", "Deadline for payment: 1 May 2026", "2026-05-01"),
        ("vendor_tax_id", "Agent VAT no. DE136695976", "empty"),
        ("invoice_number", "Master invoice no.: 1999", "2041"),
        ("iban", "For donations: NL91 ABNA 0417 1643 00\nIBAN DE89 3704 0044 0532 0130 00", "DE89370400440532013000"),
    ],
)
def test_a_label_that_is_about_something_else_gives_no_value(field, note, value):
    assert saved(field, details="No.: 2041\nDate: 17 March 2026\n", foot=note) == value
