from dataclasses import replace

import pytest

from services import checks, formats, reading
from services.domain.hints import Hints
from services.domain.policy import Company, Policy
from services.learning import applying, teaching
from services.reviews.corrections import correct
from tests.documents.vendors import BUYER, BUYER_TAX_ID, VENDORS, errors_in

BY_HABIT = {vendor.habit: vendor for vendor in VENDORS}
LOGO = BY_HABIT["name only in a logo"]
DECOY = BY_HABIT["`Invoice` labels the customer's account"]
POLICY = Policy()


def read(vendor, index, lessons=(), **changes):
    pdf, truth = vendor.invoice(index, **changes)
    content = formats.extract(pdf, "application/pdf")
    return content, applying.apply(content, reading.read(content, Hints()), POLICY, lessons), truth


def teach(vendor, index=0, known=None, policy=POLICY, **corrections):
    content, analysis, truth = read(vendor, index)
    approved, _ = correct(analysis, errors_in(analysis, truth) | corrections, policy)
    return teaching.teach(content, approved, policy, known)


def reasons(analysis):
    return [(reason.code, reason.field) for reason in checks.check(analysis, POLICY)]


@pytest.fixture(scope="module")
def lessons():
    return [teach(vendor) for vendor in VENDORS]


@pytest.mark.parametrize("habit", BY_HABIT)
def test_one_correction_carries_over_to_a_longer_invoice_on_two_pages(lessons, habit):
    content, analysis, truth = read(BY_HABIT[habit], 7, lessons)
    assert len(content.pages) == 2
    assert (errors_in(analysis, truth), reasons(analysis)) == ({}, [])


@pytest.mark.parametrize("habit", [habit for habit in BY_HABIT if "logo" in habit or "brand" in habit])
def test_another_vendor_with_the_same_layout_and_buyer_gets_no_lesson(lessons, habit):
    stranger = replace(BY_HABIT[habit], name="Stranger Ltd", address="90 Other Road, Leeds LS1 4AP")
    assert read(stranger, 1, lessons)[1] == read(stranger, 1)[1]


def test_the_buyers_tax_id_approved_as_the_vendors_does_not_spread():
    vendor = replace(LOGO, has_tax_id=False)
    careless = teach(vendor, vendor_tax_id=BUYER_TAX_ID, buyer_tax_id=None, buyer_name=None)
    stranger = replace(vendor, name="Stranger Ltd", address="90 Other Road, Leeds LS1 4AP")
    assert read(stranger, 1, [careless])[1].value("vendor_name") != vendor.name


def test_nothing_is_learned_under_the_users_own_name():
    assert teach(LOGO, vendor_name=BUYER, policy=Policy(company=Company(names=[BUYER]))) is None


def test_a_page_that_merely_cites_a_known_vendor_keeps_its_own():
    known = BY_HABIT["$ means CAD"]
    citing = replace(known, name="Stranger Ltd", address="9 Elm Road, York", footer=f"{known.name}, {known.address}")
    analysis = read(citing, 1, [teach(known)])[1]
    assert all(field.source != "learned" for field in analysis.fields.values())


def test_a_learned_total_must_still_add_up():
    vendor = BY_HABIT["Finnish"]
    assert ("totals_mismatch", "total") in reasons(read(vendor, 2, [teach(vendor)], surcharge=5)[1])


def test_a_value_that_was_wrong_before_is_doubted_when_its_place_has_gone():
    analysis = read(replace(DECOY, number_label="Batch"), 1, [teach(DECOY)])[1]
    assert ("low_confidence", "invoice_number") in reasons(analysis)


def test_a_learned_currency_yields_to_one_that_the_page_names():
    vendor = BY_HABIT["$ means CAD"]
    assert read(replace(vendor, money="{} USD"), 1, [teach(vendor)])[1].value("currency") == "USD"


def test_a_learned_type_does_not_hold_under_another_title():
    vendor = BY_HABIT["Finnish"]
    analysis = read(replace(vendor, title="Tarjous"), 1, [teach(vendor)])[1]
    assert not analysis.payable or reasons(analysis)


def test_a_date_that_breaks_the_vendors_habit_is_read_as_the_page_shows():
    vendor = BY_HABIT["month before day"]
    _, analysis, truth = read(replace(vendor, date_format="%d/%m/%Y"), 2, [teach(vendor)])
    assert int(truth["issue_date"][-2:]) > 12
    assert analysis.value("issue_date") == truth["issue_date"]


def test_a_value_printed_twice_asks_once_more_when_the_two_differ():
    vendor = replace(BY_HABIT["number under a word of its own"], decoy=("Crate", "KJ/{n}"))
    number = vendor.invoice(0)[1]["invoice_number"]
    first = teach(replace(vendor, decoy=("Crate", number)))
    assert ("low_confidence", "invoice_number") in reasons(read(vendor, 1, [first])[1])
    _, analysis, truth = read(vendor, 2, [teach(vendor, 1, known=first)])
    assert (errors_in(analysis, truth), reasons(analysis)) == ({}, [])


def test_a_cleared_field_stays_empty_unless_it_is_an_account():
    vendor = replace(LOGO, decoy=("Order number", "PO-{n}"))
    assert read(vendor, 1)[1].value("order_number")
    analysis = read(vendor, 1, [teach(vendor, order_number=None, iban=None)])[1]
    assert (analysis.value("order_number"), analysis.value("iban")) == (None, vendor.iban)
