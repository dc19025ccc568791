import pytest

from services.checks import check, worst_first
from services.domain.analysis import Analysis, FieldValue, LineItem, Reason
from services.domain.policy import Company, Policy

SOUND = {
    "invoice_number": "17",
    "issue_date": "2026-03-01",
    "vendor_name": "Acme Ltd",
    "buyer_name": "Orchard Bakery Ltd",
    "currency": "EUR",
    "subtotal": "100.00",
    "tax_total": "19.00",
    "total": "119.00",
}


def analysis(document_type="invoice", lines=(), **changes):
    values = {name: value for name, value in (SOUND | changes).items() if value}
    return Analysis(
        document_type=document_type,
        confidence=0,
        fields={name: FieldValue(value=value, confidence=0.9, source="layout") for name, value in values.items()},
        line_items=[LineItem(amount=amount) for amount in lines],
    )


def found(document, **policy):
    return [(reason.code, reason.field) for reason in check(document, Policy(**policy))]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"lines": ["60.00", "40.00"]},
        {"lines": ["119.00"]},
        {"lines": ["110.00"], "lines_total": "110.00"},
        {"charges": "10.00", "discount": "5.00", "rounding": "-0.02", "total": "123.98"},
        {"withheld": "15.00", "total": "104.00"},
        {"rounding": "0.50", "prepaid": "19.00", "amount_due": "100.50"},
        {"document_type": "receipt", "invoice_number": None, "currency": None},
        {"document_type": "quote", "total": "5.00", "vendor_name": None},
    ],
)
def test_a_sound_document_needs_nobody(changes):
    assert found(analysis(**changes)) == []


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"total": "119.05"}, ("totals_mismatch", "total")),
        ({"tax_total": None}, ("totals_mismatch", "total")),
        ({"subtotal": None, "tax_total": "190.00"}, ("totals_mismatch", "total")),
        ({"subtotal": None, "tax_total": None, "total": "-5.00"}, ("totals_mismatch", "total")),
        ({"lines": ["60.00", "30.00"]}, ("totals_mismatch", "line_items")),
        ({"prepaid": "19.00", "amount_due": "90.00"}, ("totals_mismatch", "amount_due")),
        ({"invoice_number": None}, ("missing_field", "invoice_number")),
        ({"due_date": "2026-02-01"}, ("implausible_date", "due_date")),
        ({"issue_date": "2082-03-17"}, ("implausible_date", "issue_date")),
        ({"issue_date": "1970-01-01"}, ("implausible_date", "issue_date")),
        ({"iban": "DE89370400440532013001"}, ("invalid_identifier", "iban")),
        ({"vendor_tax_id": "DE274188030"}, ("invalid_identifier", "vendor_tax_id")),
    ],
)
def test_each_fault_gives_its_reason(changes, reason):
    assert found(analysis(**changes)) == [reason]


def test_a_wrong_sum_is_spelt_out():
    (reason,) = check(analysis(subtotal="90.00"), Policy())
    assert reason.message == "90.00 + 19.00 is 109.00, not 119.00"


def test_the_threshold_applies_to_each_field_and_to_the_type():
    document = analysis()
    assert len(found(document, review_threshold=0.95)) == len(SOUND)
    document.type_confidence = 0.5
    assert found(document) == [("low_confidence", "document_type")]


def test_a_doubtful_reading_of_an_account_is_not_blamed_on_the_vendor():
    document = analysis(iban="DE89370400440532013001")
    document.fields["iban"].confidence = 0.5
    assert found(document) == [("low_confidence", "iban")]


@pytest.mark.parametrize(
    ("company", "codes"),
    [
        (Company(names=["orchard bakery"]), []),
        (Company(names=["ACME Limited"]), ["issued_by_own_company"]),
        (Company(names=["Quayside Florists"]), ["addressed_to_another"]),
        (Company(names=["Quayside Florists"], tax_ids=["274188039"]), []),
    ],
)
def test_the_users_own_company_must_be_the_buyer(company, codes):
    assert [code for code, _ in found(analysis(buyer_tax_id="DE274188039"), company=company)] == codes


def test_signs_of_fraud_come_before_doubts():
    codes = ["approval_required", "low_confidence", "totals_mismatch", "bank_account_changed", "low_confidence"]
    ordered = worst_first(Reason(code=code, message="") for code in codes)
    assert [reason.code for reason in ordered] == [codes[3], codes[2], codes[1], codes[0]]
