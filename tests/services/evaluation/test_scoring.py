import pytest

from services.domain.analysis import Analysis, FieldValue, LineItem, Reason
from services.domain.policy import Policy
from services.domain.record import Record, Review
from services.errors import Invalid
from services.evaluation.cases import Case, labelled_cases, reviewed_cases
from services.evaluation.configurations import configure
from services.evaluation.figures import figures_of
from services.evaluation.scoring import score
from services.settings import Settings
from tests.documents import invoice_pdf

READ = {"vendor_name": "Acme Ltd", "total": "119.00", "vendor_tax_id": "DE123456789"}
ROW = LineItem(description="Toner, black", quantity="2", amount="90.00")


def figures(fields, reasons=(), **label):
    values = {name: FieldValue(value=value, confidence=1, source="layout") for name, value in READ.items()}
    record = Record(
        filename="a.pdf",
        status="waiting_human" if reasons else "completed",
        analysis=Analysis(document_type="invoice", confidence=1, fields=values, line_items=[ROW]),
        review=Review(reasons=[Reason(code=code, message="") for code in reasons]),
    )
    return figures_of("", [score(Case(name="a", path="a", fields=fields, **label), record, Policy())], [], 0)


@pytest.mark.parametrize(
    ("fields", "reasons", "expected"),
    [
        ({"vendor_name": ["Other", "ACME Limited"], "total": "119", "vendor_tax_id": "123456789"}, (), (1, 1, 0)),
        ({"total": "119.01"}, (), (0, 0, 1)),
        ({"total": "119.01"}, ("low_confidence",), (0, 0, 0)),
        ({"total": "119.01"}, ("duplicate",), (0, 0, 1)),
        ({"total": "119.00", "due_date": "2026-01-01"}, (), (0.5, 1, 0)),
        ({"issue_date": "2026-01-01"}, (), (0, 0, 1)),
        ({"vendor_tax_id": None, "iban": None}, (), (0.5, 0, 1)),
    ],
)
def test_accuracy_touchless_and_wrong_saves(fields, reasons, expected):
    result = figures(fields, reasons)
    assert (result.field_accuracy, result.touchless, result.wrong_saves) == expected


def test_saving_what_must_be_reviewed_is_a_wrong_save():
    result = figures({"total": "119.00"}, must_review=True)
    assert (result.touchless, result.wrong_saves) == (None, 1)
    assert figures({}, ["invalid_identifier"], must_review=True).wrong_saves == 0


def test_a_found_row_answers_for_one_labelled_row():
    assert figures({}, line_items=[ROW.model_copy(update={"description": "Toner"})] * 2).line_item_f1 == 0.6667


@pytest.mark.parametrize(
    ("line", "cause"), [("{", "line 2"), ("[]", "looks like"), ('{"file": "b.pdf", "fields": {}}', "no file")]
)
def test_a_faulty_label_names_its_line(tmp_path, line, cause):
    (tmp_path / "labels.jsonl").write_text(f"\r\n{line}")
    with pytest.raises(Invalid, match=cause):
        labelled_cases(tmp_path)


@pytest.mark.parametrize("text", ["settings.database_url = 'x'", "settings.data_dir = 'x'", "policy.erp = {}", "a = 1"])
def test_a_configuration_cannot_reach_what_is_live(tmp_path, text):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(Invalid, match=r"c\.toml"):
        configure(Settings(_env_file=None), Policy(), tmp_path / "c.toml")


def test_live_connections_and_another_endpoints_key_are_not_inherited(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCAGENT_DATABASE_URL", "postgresql:///live")
    monkeypatch.setenv("DOCAGENT_MODEL_KEY", "secret")
    (tmp_path / "c.toml").write_text("settings.model_url = 'https://model.invalid'")
    policy = Policy(review_threshold=0.5, erp={"url": "https://erp.invalid"})
    made = configure(Settings(_env_file=None), policy, tmp_path / "c.toml")
    assert (made.settings.database_url, made.settings.model_key) == (None, None)
    assert made.policy == Policy(review_threshold=0.5)


async def test_reviewed_documents_are_labelled_as_they_were_approved(engine, caller, process, decide, tmp_path):
    await process(invoice_pdf(number="A-1"))
    await decide(await process(invoice_pdf(number="A-2", total="1.00")), "reject")
    pdf = invoice_pdf(number="A-3", total="1.00")
    await decide(await process(pdf), total="119.00", buyer_name=None)
    [case] = await reviewed_cases(engine.backend.db, engine.backend.files, caller.workspace, 10, tmp_path)
    assert (case.fields["total"], case.fields["buyer_name"], case.path.read_bytes()) == ("119.00", None, pdf)
