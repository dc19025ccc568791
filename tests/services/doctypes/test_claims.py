from pathlib import Path

import pytest

from services import checks, formats, reading
from services.access.workspaces import set_policy
from services.doctypes.classification import read_as_own_type
from services.doctypes.files import read_schema
from services.domain.hints import Hints
from services.domain.policy import Policy
from services.errors import Invalid
from tests.documents import Canvas, invoice_pdf

EXAMPLE = Path(__file__).parents[3] / "docs/examples/insurance-claim"
POLICY = Policy(document_types={"insurance_claim": read_schema(EXAMPLE / "schema.toml").model_dump(exclude={"name"})})
ROWS = {
    "Policy number": "HM-5528-104",
    "Claimant": "Imogen Tarrant",
    "Claimant address": "4 Orchard Row",
    "Date of incident": "9 March 2026",
    "Value of loss": "£2,480.00",
    "Excess (GBP)": "250.00",
    "Amount claimed": "£2,230.00",
}
VALUES = {
    "document_type": "insurance_claim",
    "policy_number": "HM-5528-104",
    "claimant": "Imogen Tarrant",
    "incident_date": "2026-03-09",
    "loss": "2480.00",
    "excess": "250.00",
    "amount_claimed": "2230.00",
}
LAYOUTS = ("inline", "beside", "two to a line", "below", "grid")


def claim(layout="beside", rows=ROWS, title="Home Insurance Claim"):
    canvas = Canvas().text(50, 70, title or " ", size=18, bold=True)
    for place, (label, value) in enumerate(rows.items()):
        x, y = 50, 120 + 34 * place
        if layout in ("grid", "two to a line"):
            x, y = 50 + 270 * (place % 2), 120 + 34 * (place // 2)
        if layout in ("inline", "two to a line"):
            canvas.text(x, y, f"{label}: {value}")
        else:
            canvas.text(x, y, label, bold=True).text(*((200, y) if layout == "beside" else (x, y + 13)), value or " ")
    return canvas.pdf()


def read(pdf, policy=POLICY):
    content = formats.extract(pdf, "application/pdf")
    analysis = read_as_own_type(content, reading.read(content, Hints()), policy.document_types)
    return analysis, analysis and [(reason.code, reason.field) for reason in checks.check(analysis, policy)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_labelled_fields_are_read_in_any_common_layout(layout):
    analysis, reasons = read(claim(layout))
    assert (analysis.values(), reasons) == (VALUES, [])
    assert analysis.fields["claimant"].evidence.text == "Imogen Tarrant"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("label", "field"), [("Claimant", "claimant"), ("Policy number", "policy_number")])
def test_a_blank_field_does_not_pass_with_its_neighbour(layout, label, field):
    assert field in [name for _, name in read(claim(layout, ROWS | {label: ""}))[1]]


def test_a_korean_form_is_read():
    rows = {"증권번호": "2026-77120", "청 구 인": "김하늘", "사고일자": "2026년 3월 9일", "청구금액": "350,000원"}
    analysis, reasons = read(claim(rows=rows, title="보험금 청구서"))
    assert ([*analysis.values().values()][1:], reasons) == (["2026-77120", "김하늘", "2026-03-09", "350000"], [])


def test_a_broken_rule_asks_a_person():
    assert read(claim(rows=ROWS | {"Amount claimed": "2,480.00"}))[1] == [("rule_failed", "amount_claimed")]


def test_an_ambiguous_date_asks_unless_the_schema_gives_the_order():
    rows = {label.removesuffix(" (GBP)"): value.lstrip("£") for label, value in ROWS.items()}
    pdf, policy = claim(rows=rows | {"Date of incident": "03/09/2026"}), POLICY.model_copy(deep=True)
    assert read(pdf)[1] == [("ambiguous_date", "incident_date")]
    policy.document_types["insurance_claim"].date_order = "mdy"
    assert read(pdf, policy)[0].values() == VALUES


def test_without_its_title_a_form_is_only_suspected():
    assert read(claim(title=None))[1] == [("low_confidence", "document_type")]


def test_an_invoice_that_cites_a_claim_stays_an_invoice():
    canvas = Canvas(pdf=invoice_pdf()).text(50, 225, "Insurance claim", size=13, bold=True)
    assert read(canvas.text(50, 500, "Policy number: HM-5528-104").pdf())[0] is None


async def test_a_reviewer_corrects_the_types_own_fields_by_their_kinds(engine, caller, process, decide):
    await set_policy(engine.backend.db, caller, POLICY)
    waiting = await process(claim(rows=ROWS | {"Amount claimed": ""}))
    assert list(waiting.analysis.fields)[:2] == ["policy_number", "claimant"]
    for corrections in ({"amount_claimed": "plenty"}, {"invoice_number": "1"}):
        with pytest.raises(Invalid):
            await decide(waiting, **corrections)
    still_wrong = await decide(waiting, amount_claimed="2,000.00")
    assert [reason.code for reason in still_wrong.review.reasons] == ["rule_failed"]
    saved = await decide(still_wrong, amount_claimed="2,230.00")
    assert (saved.status, saved.analysis.values()) == ("completed", VALUES)


async def test_a_reviewer_can_change_a_document_to_an_own_type(engine, caller, process, decide):
    await set_policy(engine.backend.db, caller, POLICY)
    saved = await decide(await process(invoice_pdf(total="1.00")), **VALUES)
    assert (saved.status, saved.analysis.values()) == ("completed", VALUES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('name = "invoice"\n[fields.a]', "built-in type"),
        ('name = "x"\n[fields.total]', "must be amount"),
        ('name = "x"\n[fields.a]\nlabel = "A"', "fields.a.label"),
        ('name = "x"\n[fields.a]\n[[rules]]\ncheck = "b > 1"', "names b"),
        ("name = x", "not TOML"),
    ],
)
def test_a_faulty_schema_names_the_cause(tmp_path, text, cause):
    (tmp_path / "schema.toml").write_text(text, encoding="utf-8-sig")
    with pytest.raises(Invalid, match=cause):
        read_schema(tmp_path / "schema.toml")


def test_the_example_runs_as_its_page_says(installation):
    installation.cli("types", "add", EXAMPLE / "schema.toml")
    [record] = installation.cli_json("process", EXAMPLE / "claim.txt")
    fields = record["analysis"]["fields"]
    assert (record["status"], fields["amount_claimed"]["value"]) == ("completed", "2230.00")
    assert fields["circumstances"]["value"].endswith("night, and the water ruined the ceiling and the floor.")
