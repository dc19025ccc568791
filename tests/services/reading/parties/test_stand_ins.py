import pytest

from services.domain.hints import Hints
from services.domain.policy import Company
from services.reading import read
from tests.services.reading.parts import (
    BODY,
    BUYER,
    ITEMS,
    LETTERHEAD,
    ONLY_A_LOGO,
    changed,
    invoice,
    saved,
    saved_vendor,
)
from tests.typeset import analyse, content, reasons


@pytest.mark.parametrize(
    "foot",
    [
        "Pay to: Tallis Factoring Ltd",
        "Pay to:\nTallis Capital Ltd\nThis debt has been assigned.",
        "~~~\nPrinted by Formcraft Ltd",
        "~~~\n© 2019 Sheetworks LLC",
        "~~~\nInvoice Template, Sheetworks LLC",
    ],
)
def test_a_factor_or_a_printer_is_not_saved_as_the_vendor(foot):
    assert saved("vendor_name", head=ONLY_A_LOGO, foot=foot) is None


@pytest.mark.parametrize("stamp", ["DRAFT", "Sample", "Your Logo Here"])
def test_a_stamp_is_not_saved_as_the_vendor(stamp):
    assert invoice(head=f"^{stamp}\n^Invoice\n").value("vendor_name") is None


def test_a_form_about_one_person_is_not_about_the_vendor():
    head = "^Invoice\n\nName: Ilse Varga\nAddress: 8 Canal Road\nEmail: ilse@varga.com\n\n"
    assert saved("vendor_name", head=head, buyer="") is None


def test_a_column_of_journeys_does_not_head_the_vendor():
    journeys = "Flight     From        To          Departure     Class\nZ12        Bern T2     Graz T1\n"
    assert invoice(items=journeys + ITEMS).value("vendor_name") == "Harlow Quill Ltd"


def test_the_letterhead_of_a_self_billed_invoice_is_not_the_vendors():
    assert saved("vendor_name", head=LETTERHEAD.replace("Invoice", "Self-billing invoice")) is None


def test_the_group_in_the_footer_is_no_rival_of_the_vendor():
    foot = "~~~\nA member of the Arden Group plc      VAT no. GB980780684"
    assert saved("vendor_name", foot=foot) == "Harlow Quill Ltd"


@pytest.mark.parametrize("under", ["Your VAT no. GB980780684", "8 Canal Road"])
def test_the_addressee_is_not_made_the_sender_by_a_code_that_looks_like_an_address(under):
    assert saved("vendor_name", head=f"Marrowgate Ltd\n{under}\n\n\nBooking\nB-77120\n\n^Invoice\n", buyer="") is None


@pytest.mark.parametrize(
    "stand_in",
    ["Attorneys at Law", "Grafik und Illustration", "Kiln Trading Estate", "Unit 4 Kiln Park", "بيت الورق"],
)
def test_what_stands_under_a_logo_is_not_saved_for_lack_of_a_rival(stand_in):
    assert saved("vendor_name", head=f"{stand_in}                    ^Invoice\n14 Foundry Lane\n\n") is None


def test_a_person_who_writes_from_another_firms_domain_is_not_saved_as_the_vendor():
    head = "Ilse Varga                    ^Invoice\n14 Foundry Lane\nilse@harlowquill.com\n\n"
    assert saved("vendor_name", head=head) is None


@pytest.mark.parametrize(
    ("foot", "vendor"),
    [
        ("", None),
        ("~~~\nKestrel Operations Ltd VAT GB980780684\nIBAN DE89 3704 0044 0532 0130 00", "Kestrel Operations Ltd"),
    ],
)
def test_the_addressee_under_a_brand_is_not_the_vendor(foot, vendor):
    head = "                    ^Hotel Kestrel\n\nMarrowgate Ltd\n8 Canal Road\n\n\n^Invoice\n"
    assert saved("vendor_name", head=head, buyer="Guest: Ilse Varga\n\n", foot=foot) == vendor


def test_the_mail_address_of_the_second_block_does_not_make_it_the_vendor():
    head = "^Invoice\n\nHarlow Quill              Marrowgate Ltd\n14 Foundry Lane           ilse@marrowgate.com\n\n"
    assert saved("vendor_name", head=head, buyer="") is None


@pytest.mark.parametrize(
    "parts",
    [
        {"buyer": BUYER + "Vendor\nTallis Parts LLC\n\n", "foot": "Payable to Harlow Quill Ltd"},
        {"items": ITEMS + "Supplier: Tallis Parts LLC\n"},
        {"foot": "~~~\nLicensee of Tallis Parts SE, 2 Mill Rd, Bath BA1 2QT, VAT GB980780684"},
    ],
)
def test_a_supplier_or_licensor_behind_the_vendor_is_not_saved_in_its_place(parts):
    assert saved("vendor_name", **parts) in (None, "Harlow Quill Ltd")


@pytest.mark.parametrize(
    "parts",
    [
        {"head": "Northern Branch                  ^Invoice\n14 Foundry Lane\n\n"},
        {"head": "^ParcelHop\n^Invoice\n\n\nInvoice from\n14 Foundry Lane\nLeeds LS1 4AB\n\n"},
        {"head": "^Invoice\n\nSeller\nCompany:\nAddress:   14 Foundry Lane\nName:      Ilse Varga\n\n"},
        {"head": "^Invoice\n\nSold by\nQuillshop\n\n", "foot": "~~~\nParcelHop Ltd, 2 Mill Rd, Bath BA1 2QT"},
        {"head": "^Invoice\n\nVendor\nTallis Parts LLC\n\n", "foot": "Payable to Harlow Quill Ltd"},
        {"head": ONLY_A_LOGO, "foot": "===\nOur customers\n~~~\nTallis Parts Ltd"},
        {
            "head": "^Invoice\n\n" + " " * 30 + "Tallis Ltd\n14 Foundry Lane" + " " * 15 + "ilse@example.com\n",
            "buyer": "",
        },
    ],
)
def test_whoever_is_left_when_the_vendors_name_is_lost_is_not_saved_in_its_place(parts):
    assert saved("vendor_name", **parts) is None


def test_the_addressee_is_not_taken_for_a_vendor_whose_name_is_only_in_the_logo():
    text = changed("^Harlow Quill Ltd", " " * 17, "14 Foundry Lane", "", "Bill to", " " * 7)
    assert ("low_confidence", "vendor_name") in reasons(analyse(text))
    hints = Hints(company=Company(names=["Marrowgate Studios"]))
    assert analyse(text, hints).value("buyer_name") == "Marrowgate Studios Ltd"


@pytest.mark.parametrize("sign", ["Phone 0113 496 0000", "VAT number GB980780684"])
def test_the_first_address_is_not_trusted_when_the_second_looks_like_a_senders(sign):
    head = f"Ilse Varga\n14 Foundry Lane\nLeeds LS1 4AB\n\n\nMarrowgate Studios\n8 Canal Road\nYork YO1 7HH\n{sign}"
    assert saved_vendor(head) != "Ilse Varga"


@pytest.mark.parametrize("line", ["2611 AB Delft", "Elko, NV 89801", "Batch AB.204"])
def test_letters_in_a_postcode_or_a_code_are_no_legal_form(line):
    assert saved_vendor(f"{line}\n\n\nBill to\nMarrowgate Studios Ltd\n8 Canal Wharf") is None


def test_a_headline_is_not_saved_as_the_vendor():
    assert saved_vendor("^Printed View Of Your Electronic Records\n\n\nBill to\nMarrowgate Ltd\n8 Canal Wharf") is None


def test_a_bare_address_beside_the_buyer_is_suggested_but_not_saved():
    head = "Invoice\n" + "\n" * 9 + "Ilse Varga              Bill to\n14 Foundry Lane         Marrowgate Studios Ltd"
    assert (analyse(head + BODY).value("vendor_name"), saved_vendor(head)) == ("Ilse Varga", None)


@pytest.mark.parametrize("words", ["WHICH ARE INCORPORATED HEREIN BY", "AND GOVERN ANY HIRE FROM QUILL LTD"])
def test_a_piece_of_a_sentence_in_capitals_is_not_the_vendor(words):
    foot = f"~~~\nTHIS BILL IS SUBJECT TO THE TERMS OF HIRE, {words}\nREFERENCE. FEIN 47-2993449"
    assert saved("vendor_name", head=ONLY_A_LOGO, foot=foot) is None


def test_a_street_of_an_unknown_kind_is_not_the_vendor():
    head = (
        "^Harlow Quill              ^Invoice\n\n\n905 Howard Underpass, Austin, TX 78701 · Federal Tax ID 47-5167848\n"
    )
    assert saved("vendor_name", head=head) in (None, "Harlow Quill")


@pytest.mark.parametrize("size", ["", "^"])
@pytest.mark.parametrize("label", ["Remit to", "Payable to:"])
def test_a_payee_between_a_name_and_its_address_is_not_saved_as_the_vendor(size, label):
    head = f"{size}Harlow Quill\n{label} Cobalt Finance Ltd\n14 Foundry Lane\nLeeds LS1 4AB\n^Invoice\n"
    assert saved("vendor_name", head=head) in (None, "Harlow Quill")


ADDRESSEE = "Marrowgate Studios Ltd\n8 Canal Road\nYork YO1 7HH\n\n"


@pytest.mark.parametrize("words", ["Vaani Rentals\nInternet Bundle 400       90.00\n", "Vragen?\nBellen naar 120\n"])
def test_words_over_a_number_do_not_make_the_addressee_the_sender(words):
    assert saved("vendor_name", head=f"{ADDRESSEE}\n\n{words}\n^Invoice\n", buyer="") is None


def test_the_only_party_under_a_picture_may_be_the_addressee():
    document = content("\n".join([".", "", "^" + ADDRESSEE, BODY]))
    assert reasons(read(document, Hints())) == []
    document.pages[0].images = [(0.06, 0.02, 0.3, 0.06)]
    assert reasons(read(document, Hints())) == [("low_confidence", "vendor_name")]


def test_a_firm_that_is_not_the_payee_needs_more_than_its_place():
    head = f"^{ADDRESSEE}\nIlse Varga\n2 Mill Road\nLeeds LS1 4AB\n^Invoice\n"
    assert saved("vendor_name", head=head, buyer="", foot="Make checks payable to Harlow Quill Ltd") is None


def test_half_a_title_is_no_vendor():
    assert saved("vendor_name", head="^Itinerary / Invoice\n", foot="~~~\n\n\nCheck this itinerary.") is None


def test_the_end_of_a_wrapped_value_is_no_vendor():
    head = "Régimen fiscal: General de Ley Personas\nMorales\nLugar de expedición: 88000\n^Invoice\n"
    assert saved("vendor_name", head=head) is None


def test_the_second_line_of_the_title_is_not_the_vendor():
    assert saved("vendor_name", head="^INVOICE\n^ABRIDGED\n\n") is None
