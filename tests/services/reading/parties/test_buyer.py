import pytest

from tests.services.reading.parts import (
    BODY,
    changed,
    invoice,
    saved,
)
from tests.typeset import analyse


def test_the_business_under_a_persons_name_is_the_buyer():
    assert (
        saved("buyer_name", buyer="Bill to\nIlse Varga\nMarrowgate Studios\n8 Canal Road\n\n") == "Marrowgate Studios"
    )


def test_a_guest_is_not_the_buyer_beside_an_addressed_firm():
    buyer = "\n" * 6 + "Marrowgate Ltd\n8 Canal Road\n\n\nGuest: Ilse Varga\n\n"
    assert saved("buyer_name", buyer=buyer) == "Marrowgate Ltd"


def test_the_address_beside_the_delivery_address_is_the_buyers():
    head = "^Invoice\n\nOrder 17\n\nIlse Varga          Ship to:\n8 Canal Road        Tomas Reyl\n"
    analysis = invoice(head=head + "York YO1 7HH        2 Mill Road\n\n", buyer="")
    assert (analysis.value("vendor_name"), analysis.value("buyer_name")) == (None, "Ilse Varga")


@pytest.mark.parametrize(
    ("buyer", "name"),
    [
        (
            "\nSOLD   MARROWGATE MILLS   SHIP   TALLIS\nTO     8 CANAL ROAD       TO     2 MILL RD\n\n",
            "MARROWGATE MILLS",
        ),
        ("\nBill to\nStrata Corp. No. 27\n8 Canal Road\n\n", "Strata Corp. No. 27"),
        ("Leeds LS1 4AB\nTel 0113 496 0000\n\n\nIlse Varga\nMarrowgate Cafe\n8 Canal Road\n\n", "Marrowgate Cafe"),
        ("\n\nCustomer      Route\n20881         N 03\n\n", "empty"),
        ("\n\n\nYour trip started here\n8 Canal Road\n\n", "empty"),
    ],
)
def test_the_buyer_is_right_or_empty(buyer, name):
    assert saved("buyer_name", buyer=buyer) == name


def test_a_traveller_is_not_the_buyer_beside_a_firm():
    buyer = "\n\nAccount                       Traveller\nMarrowgate Studios Ltd        Ilse Varga\nClifton\n\n"
    assert saved("buyer_name", buyer=buyer) in ("empty", "Marrowgate Studios Ltd")


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("Marrowgate Cafe\n8 Canal Road\nYork YO1 7HH\nilse@marrowgatecafe.com", "Marrowgate Cafe"),
        ("Marrowgate Cafe\n8 Canal Road\nYork YO1 7HH\n\n\nGuest: Ilse Varga", "Marrowgate Cafe"),
        ("Marrowgate Ltd\nAttn: Ilse Varga", "Marrowgate Ltd"),
        ("Bill to\nAccounts Payable Department\n8 Canal Road", "empty"),
        ("Bill to\nCanal Road\nYork YO1 7HH", "empty"),
    ],
)
def test_the_only_other_party_is_the_buyer_if_it_has_a_name(block, name):
    foot = "~~~\nHarlow Quill Ltd, 14 Foundry Lane, Leeds LS1 4AB, VAT GB980780684"
    assert saved("buyer_name", buyer=f"\n\n\n{block}\n\n\n", foot=foot) == name


def test_the_buyer_may_stand_far_from_its_label_in_a_list_of_details():
    details = f"{'Invoice number':<40}2041\n{'Date':<40}17 March 2026\n{'Bill to':<40}Marrowgate Cafe\n\n\n\n"
    assert saved("buyer_name", buyer="", details=details) == "Marrowgate Cafe"


def test_the_buyers_tax_number_is_not_given_to_the_vendor():
    analysis = analyse(changed("8 Canal Wharf", "8 Canal Wharf\nVAT no. DE274188039"))
    assert (analysis.value("vendor_tax_id"), analysis.value("buyer_tax_id")) == (None, "DE274188039")


def test_a_name_that_wraps_is_read_whole():
    analysis = analyse(changed("Marrowgate Studios Ltd", "Marrowgate Film &\nSound Ltd"))
    assert analysis.value("buyer_name") == "Marrowgate Film & Sound Ltd"


def test_for_beside_from_heads_the_buyer():
    analysis = analyse("From                    For\nIlse Varga              Tomas Reyl" + BODY)
    assert (analysis.value("vendor_name"), analysis.value("buyer_name")) == ("Ilse Varga", "Tomas Reyl")


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("Bill to\nOdile Fairbanks\nodile@example.com", "Odile Fairbanks"),
        ("Bill to\nMarrowgate Club\nPO Box 9, Brighton SA", "Marrowgate Club"),
        ("Bill to\nBusiness details\n8 Canal Road", "empty"),
        ("Buyer (BG-7)\nName (BT-44): Marrowgate Club", "Marrowgate Club"),
        ("丸門醸造株式会社\n総務部 御中", "丸門醸造株式会社"),
        ("Passenger: Ilse Varga\n\n\nGSTIN customer name: Marrowgate Ltd", "Marrowgate Ltd"),
    ],
)
def test_what_a_heading_or_an_honorific_points_to_is_the_buyer_or_nothing(block, name):
    assert saved("buyer_name", buyer=f"\n\n\n{block}\n\n\n") == name


def test_the_recipient_of_the_payment_is_not_the_buyer():
    foot = "Recipient: Ilse Varga\nIBAN DE89 3704 0044 0532 0130 00"
    assert invoice(buyer="\n\n\nTomas Reyl\n8 Canal Road\n\n", foot=foot).value("buyer_name") == "Tomas Reyl"


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("Bill to\nIlse Varga\nMarrow Valley Orchards\n8 Canal Road", "empty"),
        ("Bill to\nM/s Marrowgate Diagnostics\nKestrel 4th Block, Kochi", "Marrowgate Diagnostics"),
        ("Bill to\nVarga - De Smet\n8 Canal Road", "empty"),
        ("Made out to\nIlse Varga\n8 Canal Road", "empty"),
        ("Invoice for Ground Hire", "empty"),
        ("Plate           Make\n141-T-2208      Transit", "empty"),
    ],
)
def test_a_contact_a_district_or_a_heading_is_not_saved_as_the_buyer(block, name):
    assert saved("buyer_name", buyer=f"\n\n\n{block}\n\n\n") == name


def test_for_under_from_heads_the_buyer():
    head = "^Invoice\n\nFrom\nHarlow Quill Ltd\n14 Foundry Lane\n\nFor\nMarrowgate\n\n"
    assert saved("buyer_name", head=head, buyer="") == "Marrowgate"


def test_the_next_label_of_a_list_is_not_the_patient():
    assert saved("buyer_name", buyer="\nPatient     Ilse Varga\nDOB         22.07.1968\n\n") == "Ilse Varga"


def test_a_block_beside_its_heading_ends_at_the_next_heading():
    head = "^Invoice\n\nCustomer     The Lantern Cafe\nSupplier     Harlow Quill Ltd\n"
    analysis = invoice(head=head, buyer="\n")
    assert (analysis.value("vendor_name"), analysis.value("buyer_name")) == ("Harlow Quill Ltd", "The Lantern Cafe")


def test_the_town_that_ends_a_service_address_is_no_firm():
    assert invoice(buyer="\nService address   64 Aspen Cres, Lacombe, AB\n\n").value("buyer_name") is None


def test_a_french_call_for_attention_may_head_the_buyer():
    buyer = "\n\nÀ l'attention de\nMadame Jeanne Morel\nSociété Lambda\n\n"
    assert invoice(buyer=buyer).value("buyer_name") == "Société Lambda"


def test_a_colon_may_stand_by_the_name_rather_than_by_its_heading():
    buyer = "\nInvoice to     :Lough Derg Studios\nEvent          :Staff training day\n\n"
    assert invoice(buyer=buyer).value("buyer_name") == "Lough Derg Studios"


def test_a_lone_word_over_a_row_of_charges_is_not_the_buyer():
    items = "\nElectricity\nCapacity 9,2 kW x 31, peak          100.00\n"
    assert invoice(buyer="\n", items=items).value("buyer_name") is None


def test_the_heading_of_a_column_under_passenger_is_not_the_buyer():
    items = "Passenger         Oakmere Data Ltd\n\nTicket                  Price\nLeeds to York          100.00\n"
    assert invoice(buyer="\n", items=items).value("buyer_name") in (None, "Oakmere Data Ltd")


@pytest.mark.parametrize(
    ("printed", "buyer"),
    [("Herrn Uwe Varga", "Uwe Varga"), ("Frau Varga", "Frau Varga"), ("Madame Rose Tea SARL", "Madame Rose Tea SARL")],
)
def test_a_form_of_address_is_no_part_of_a_full_name(printed, buyer):
    assert saved("buyer_name", buyer=f"\nBill to\n{printed}\n8 Canal Wharf\n\n") == buyer


def test_the_next_label_of_a_list_is_not_the_buyer():
    rows = "Issued on     17 March 2026\nInvoice to    Marrowgate University\nDelegate      Dr Hana Varga\n"
    assert saved("buyer_name", buyer="", details=f"Invoice no.   2041\n{rows}") == "Marrowgate University"


@pytest.mark.parametrize("firm", ["Ames & Sons", "City of Harlow", "Gasthof zur Post"])
def test_a_firm_without_a_legal_form_is_the_buyer_rather_than_its_contact(firm):
    assert saved("buyer_name", buyer=f"\nBill to\nIlse Varga\n{firm}\n8 Canal Wharf\n\n") == firm


@pytest.mark.parametrize(
    "rows",
    [
        "Messrs. Marrowgate Studios Ltd\n8 Canal Wharf",
        "To        Marrowgate Studios Ltd, 8 Canal Wharf, Bath BA1 2QT\nJobsite   Harlow Academy",
    ],
)
def test_a_label_is_neither_the_buyer_nor_a_part_of_its_name(rows):
    assert saved("buyer_name", buyer=f"\n{rows}\n\n") in ("empty", "Marrowgate Studios Ltd")


def test_a_street_named_after_a_trade_is_not_the_buyer():
    assert saved("buyer_name", buyer="\nBill to\nOakhollow Press\nShop Street, Galway\n\n") == "Oakhollow Press"


def test_a_passenger_is_not_saved_as_the_buyer_beside_a_firm_that_pays():
    buyer = (
        "\nPaid by:   Marrowgate Studios Ltd\n\n\nPassenger      Flight\nMs Ilse Varga  CQ571\nMs Ilse Varga  CQ572\n\n"
    )
    assert saved("buyer_name", buyer=buyer) in ("empty", "Marrowgate Studios Ltd")


def test_a_name_is_not_cut_at_a_comma_before_its_last_word():
    buyer = "\nBill to\nQuinta da Fraga, Vinhos, Lda.\n8 Canal Wharf\n\n"
    assert saved("buyer_name", buyer=buyer) in ("empty", "Quinta da Fraga, Vinhos, Lda.")


def test_a_heading_may_have_a_labelled_name_beside_it():
    buyer = "\nBuyer          Name: Marrowgate Ltd\n               Address: 8 Canal Wharf\nPayment means  SEPA\n\n"
    assert saved("buyer_name", buyer=buyer) == "Marrowgate Ltd"


def test_a_title_under_a_list_of_labels_is_not_the_buyer():
    buyer = "\nCustomer no.     4471\nBill to          Marrowgate Ltd\nSpring Campaign\n\n"
    assert saved("buyer_name", buyer=buyer) == "Marrowgate Ltd"


def test_a_name_that_spells_a_label_across_a_space_stays_whole():
    assert saved("buyer_name", buyer="\nBill to\nKlient a syn a.s.\n8 Canal Road\n\n") == "Klient a syn a.s."


def test_to_in_the_header_of_a_table_heads_no_buyer():
    items = "\nTo                          Costs     VAT rate      VAT\n"
    items += "Local authority search      90.00          20%    18.00\n"
    items += "Registry fee                10.00          20%     2.00\n"
    assert saved("buyer_name", buyer="\n\nIlse Varga\n8 Canal Road\nYork YO1 7HH\n\n", items=items) == "Ilse Varga"


def test_a_storey_is_no_legal_form():
    buyer = "\nBill to\nIlse Varga\nWohnung 2. OG\nKanalstraße 8\n\n"
    assert saved("buyer_name", buyer=buyer) == "Ilse Varga"


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("Mrs I. Varga\nRose Cottage\nHigh Street\nYork YO1 7HH", "empty"),
        ("Mrs I. Varga\nStreet Address\nCity, ST ZIP Code", "Mrs I. Varga"),
        ("Mr Tomas Reyl\nMarrowgate Studios\n8 Canal Road", "Marrowgate Studios"),
    ],
)
def test_the_line_under_a_titled_person_is_the_buyer_only_if_it_is_a_business(block, name):
    assert saved("buyer_name", buyer=f"\nBill to\n{block}\n\n") == name


def test_the_period_of_a_bill_is_no_buyer():
    assert saved("buyer_name", buyer="\nELECTRICITY BILL FOR THE MONTH OF March, 2026\n\n") == "empty"


def test_a_word_of_justified_terms_heads_no_buyer():
    terms = "\n4.  Customer  shall  review  all  declarations  and\nadvise of errors."
    buyer = "\n\n\nMarrowgate Studios Ltd\n8 Canal Road\nYork YO1 7HH\n\n"
    assert saved("buyer_name", buyer=buyer, foot=terms) == "Marrowgate Studios Ltd"


def test_a_firm_close_beside_its_heading_is_the_buyer_whatever_stands_below():
    buyer = "\nClient  Marrowgate Studios Ltd\nProject Phase Two\n\n"
    assert saved("buyer_name", buyer=buyer) == "Marrowgate Studios Ltd"


def test_a_passenger_is_not_the_buyer_beside_a_firm_that_is_called_the_customer():
    buyer = """Passenger Name    : Ilse Varga
PNR               : W54KQT
Flight No         : 7A-939        GSTIN Customer Name   : Marrowgate Private Limited

"""
    assert saved("buyer_name", buyer=buyer) in ("empty", "Marrowgate Private Limited")
