import csv
import io
import json
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from services.documents.lines import lines_like_total
from services.domain.analysis import Analysis
from services.errors import Conflict, NotFound
from services.export import selection, workbook
from services.export.selection import Wanted, open_export
from tests.documents import Canvas, invoice_pdf
from tests.manual import examples

FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def export(office):
    async def run(**wanted):
        async with open_export(office.backend.db, office.caller, Wanted(**wanted)) as opened:
            data = b"".join([chunk async for chunk in opened.chunks()])
            await opened.delivered()
        return data

    return run


@pytest.fixture
async def books(office):
    """Two documents that belong in an export, and two that do not."""
    odd = {"vendor_name": '주식회사 한빛, "문구"', "invoice_number": "000123", "buyer_name": FORMULA}
    await office.approve(await office.receive(total="191.00"), total="119.00", order_number="<r>x</r>", **odd)
    other = {"vendor": "Pennant Row Print Ltd", "tax_id": None, "iban": None}
    await office.receive(title="Credit note", number="CN-7", date="2026-05-20", items=[("Ink", "1", "45.00")], **other)
    await office.receive(title="Quote", number="Q-1")
    await office.receive(number="INV-3", total="191.00")


def rows(data, **options):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), **options))


def numbers(data):
    return [row["invoice_number"] for row in rows(data)]


async def test_csv_holds_completed_payables_with_credit_notes_negative_and_formulas_as_text(books, export, monkeypatch):
    monkeypatch.setattr(selection, "PAGE", 1)
    data = await export()

    invoice, credit = rows(data)
    assert data.startswith(b"\xef\xbb\xbf")
    assert (invoice["vendor_name"], invoice["buyer_name"]) == ('주식회사 한빛, "문구"', f"'{FORMULA}")
    assert (invoice["total"], credit["total"], credit["tax_total"]) == ("119.00", "-53.55", "-8.55")
    lines = [(row["invoice_number"], row["amount"]) for row in rows(await export(rows="lines"))]
    assert lines == [("000123", "90.00"), ("000123", "10.00"), ("CN-7", "-45.00")]
    assert rows(await export(decimal_comma=True), delimiter=";")[1]["total"] == "-53,55"
    objects = [json.loads(line) for line in (await export(format="jsonl")).splitlines()]
    assert (objects[0]["buyer_name"], objects[1]["line_items"][0]["amount"]) == (FORMULA, "-45.00")


async def test_a_workbook_has_typed_cells_and_goes_on_when_a_sheet_is_full(books, export, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    book = openpyxl.load_workbook(io.BytesIO(await export(format="xlsx")))

    names, *cells = book["Documents"].rows
    invoice, credit = ({name.value: cell for name, cell in zip(names, row, strict=True)} for row in cells)
    assert (invoice["buyer_name"].value, invoice["buyer_name"].data_type) == (FORMULA, "s")
    assert (invoice["invoice_number"].value, invoice["order_number"].value) == ("000123", "<r>x</r>")
    assert invoice["vendor_name"].value.startswith("주식회사")
    assert (credit["total"].value, credit["issue_date"].value) == (-53.55, datetime(2026, 5, 20))
    assert {sheet.title: sheet.max_row for sheet in book} == {"Documents": 3, "Line items": 3, "Line items 2": 2}


async def test_filters_narrow_or_widen_the_export(books, export):
    assert numbers(await export(date_from="2026-05-01")) == ["CN-7"]
    assert numbers(await export(vendor="한빛")) == ["000123"]
    assert numbers(await export(status="waiting_human")) == ["INV-3"]
    assert [row["document_type"] for row in rows(await export(type=["quote"]))] == ["quote"]


async def test_new_gives_each_document_once_and_a_batch_can_be_had_again(office, books, export):
    first = await export(new=True)
    assert (numbers(first), numbers(await export(new=True))) == (["000123", "CN-7"], [])
    await office.receive(number="INV-4")

    assert numbers(await export(new=True)) == numbers(await export(batch=2)) == ["INV-4"]
    assert await export(batch=1) == first
    with pytest.raises(NotFound, match="the latest is 2"):
        await export(batch=3)


async def test_an_export_that_breaks_off_leaves_its_documents_new_and_none_runs_beside_it(office, export):
    await office.receive()

    async with open_export(office.backend.db, office.caller, Wanted(new=True)) as undelivered:
        assert undelivered.count == 1
        with pytest.raises(Conflict):
            await export(new=True)

    assert numbers(await export(new=True)) == ["INV-2041"]


async def test_a_batch_of_lines_loses_no_document_that_has_none(office, export):
    await office.approve(await office.receive(total="191.00"), total="119.00", line_items=[])

    assert rows(await export(rows="lines")) == []
    [row] = rows(await export(rows="lines", new=True))
    assert (row["invoice_number"], row["line"], row["amount"]) == ("INV-2041", "", "")


def amendments(data, column="total"):
    return [(row["amendment"], row[column]) for row in rows(data)]


async def test_a_correction_after_an_export_reverses_the_old_values_and_gives_the_new(office, export):
    saved = await office.approve(await office.receive(total="191.00"))
    first = await export(new=True)
    reopened = await office.look_again(saved)
    assert rows(await export(new=True)) == []
    await office.approve(reopened, total="119.00")
    async with open_export(office.backend.db, office.caller, Wanted(new=True)) as undelivered:
        assert (undelivered.count, undelivered.amended) == (1, 1)

    second = await export(new=True, date_from="2030-01-01")

    assert amendments(second) == [("reversal", "-191.00"), ("correction", "119.00")]
    assert [amount for _, amount in amendments(await export(batch=2, rows="lines"), "amount")] == [
        *("-90.00", "-10.00"),
        *("90.00", "10.00"),
    ]
    assert (await export(batch=1), await export(batch=2), rows(await export(new=True))) == (first, second, [])
    assert amendments(await export()) == [("", "119.00")]


async def test_a_rejection_after_an_export_is_reversed_and_a_later_approval_gives_it_again(office, export):
    saved = await office.receive(title="Credit note")
    await export(new=True)
    rejected = await office.decide(await office.look_again(saved), "reject")

    assert amendments(await export(new=True)) == [("reversal", "119.00")]
    await office.approve(await office.retry(rejected))
    assert amendments(await export(new=True)) == [("correction", "-119.00")]


async def test_a_review_that_changes_no_value_amends_nothing(office, export):
    saved = await office.receive()
    await export(new=True)

    confirmed = await office.approve(await office.look_again(saved), total="119.00")

    assert (confirmed.saved_version, rows(await export(new=True))) == (saved.saved_version + 1, [])


async def test_a_retyped_document_leaves_one_types_books_and_enters_the_others(office, export):
    saved = await office.receive()
    await export(new=True)
    await office.approve(await office.look_again(saved), document_type="quote")

    assert amendments(await export(new=True, type=["quote"]), "document_type") == [("", "quote")]
    assert amendments(await export(new=True), "document_type") == [("reversal", "invoice")]


async def test_an_own_field_named_like_one_of_our_columns_is_not_lost(office, export):
    await office.configure(document_types={"claim": {"fields": {"status": {"required": True}}}})
    await office.receive(Canvas().text(50, 70, "CLAIM", size=18).text(50, 120, "Status: Disputed").pdf())

    [row] = rows(await export(type=["claim"]))

    assert (row["fields.status"], row["status"]) == ("Disputed", "completed")


@pytest.mark.parametrize("printed", [("2", "5", "10"), ("-2", "5", "-10"), ("2", "-5", "-10")])
def test_a_credit_notes_lines_have_one_sign_however_they_are_printed(printed):
    item = dict(zip(("quantity", "unit_price", "amount"), printed, strict=True))

    [line] = lines_like_total(Analysis(document_type="credit_note", confidence=1, line_items=[item]))

    assert [Decimal(value) for value in (line.quantity, line.unit_price, line.amount)] == [2, 5, 10]


def test_the_route_and_the_command_share_what_is_new(server, submitter, reviewer, workspace):
    submitter.upload(invoice_pdf())
    assert numbers(submitter.http.get("/export").content) == ["INV-2041"]
    assert numbers(server.user("admin", f"{workspace}-other").http.get("/export").content) == []
    assert submitter.http.post("/export?new=true").status_code == 403
    assert reviewer.http.get("/export?new=true").status_code == 422

    answer = reviewer.http.post("/export?new=true&format=jsonl")
    assert (answer.headers["x-export-batch"], answer.json()["total"]) == ("1", "119.00")
    submitter.upload(invoice_pdf(number="INV-2042"))
    installation = server.installation
    march, new = ([*command, "--workspace", workspace] for command in examples("export.md"))

    assert "2 documents." in installation.cli(*march).stderr
    assert "1 document as batch 2" in installation.cli(*new).stderr
    assert "file_exists" in installation.cli(*new, code=1).stderr
    assert numbers((installation.home / "new.csv").read_bytes()) == ["INV-2042"]
