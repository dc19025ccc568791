"""Each file in layouts/ is an invented document, under the values that a bookkeeper would read from it."""

from pathlib import Path

import pytest

from tests.typeset import analyse, reasons

LAYOUTS = sorted((Path(__file__).parent / "layouts").glob("*.txt"))


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_an_unknown_layout_is_read_without_a_person(path):
    head, _, text = path.read_text(encoding="utf-8").partition("\n---\n")
    expected = dict(line.split(": ", 1) for line in head.splitlines())
    expected.setdefault("type", "invoice")

    analysis = analyse(text)

    found = {name: field.value for name, field in analysis.fields.items()}
    found["type"] = analysis.document_type
    found["items"] = "; ".join(f"{item.quantity or '-'} for {item.amount}" for item in analysis.line_items)
    assert {name: found.get(name) or "none" for name in expected} == expected
    assert [reason for reason in reasons(analysis) if reason[0] != "invalid_identifier"] == []
