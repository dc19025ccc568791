import pytest

from tests.services.reading.parts import (
    BODY,
    BUYER,
    DETAILS,
    INVOICE,
    LETTERHEAD,
    ONLY_A_LOGO,
    invoice,
    saved,
    saved_vendor,
)
from tests.typeset import analyse, reasons


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        ("^ParcelHop\n14 Foundry Lane\n^Invoice\n", "ParcelHop is a trading name of Harlow Quill Ltd"),
        (
            "^ParcelHop\n14 Foundry Lane\n^Invoice\n",
            "~~~\nHarlow Quill Ltd, 2 Mill Rd, Bath BA1 2QT, VAT GB980780684",
        ),
        (ONLY_A_LOGO, "Kind regards,\nHarlow Quill Ltd"),
        (LETTERHEAD, "Pay to: Tallis Factoring Ltd"),
    ],
)
def test_the_firm_behind_a_brand_or_a_logo_is_the_vendor(head, foot):
    assert saved("vendor_name", head=head, foot=foot) == "Harlow Quill Ltd"


@pytest.mark.parametrize(("right", "vendor"), [("ilse@example.com", "Harlow Quill Ltd"), ("8 Canal Road", None)])
def test_of_two_firms_side_by_side_the_first_is_the_vendor_only_if_its_block_is_the_fuller(right, vendor):
    head = f"^Invoice\n\nHarlow Quill Ltd              Marrowgate Ltd\n14 Foundry Lane               {right}\n\n"
    assert saved("vendor_name", head=head, buyer="") == vendor


def test_a_whole_address_beside_the_buyers_is_the_vendors():
    head = "^Invoice\n" + "\n" * 9 + "Ilse Varga              Bill to\n14 Foundry Lane         Marrowgate Ltd\n"
    assert saved("vendor_name", head=head + "Leeds LS1 4AB           8 Canal Road\n\n", buyer="") == "Ilse Varga"


@pytest.mark.parametrize("name", ["Harlow Quill (Leeds)", "P.H.U. Kwiatex"])
def test_a_name_keeps_its_branch_and_its_initials(name):
    assert saved("vendor_name", head=f"^{name}\n14 Foundry Lane\n^Invoice\n") == name


def test_the_supplier_for_whom_an_agent_acts_is_the_vendor():
    foot = "Acting as agent for your landlord and supplier: Tarnwick Estates Ltd"
    assert saved("vendor_name", foot=foot) == "Tarnwick Estates Ltd"


def test_a_street_in_the_south_east_is_no_company():
    head = "From Harlow Quill                    ^Invoice\n212 SE Foundry St\nPortland, OR 97214\n\n"
    assert saved("vendor_name", head=head) == "Harlow Quill"


def test_the_fuller_name_under_a_logo_is_the_vendor():
    head = "^QUILL                         ^Invoice\nHarlow Quill Stationers\n14 Foundry Lane\n\n"
    assert saved("vendor_name", head=head) == "Harlow Quill Stationers"


def test_an_address_that_touches_its_dash_is_no_part_of_the_name():
    assert saved("vendor_name", head="^Harlow Quill Ltd -14 Foundry Lane\n\n^Invoice\n\n") == "Harlow Quill Ltd"


def test_a_label_may_end_in_the_code_of_its_field():
    head = "^Invoice\n\nSeller\nCompany name (BT-27)    Harlow Quill Ltd\n\n"
    assert saved("vendor_name", head=head) == "Harlow Quill Ltd"


@pytest.mark.parametrize("number", ["516719211", "CHE394922718MWST"])
def test_a_tax_number_in_a_partys_own_row_is_that_partys(number):
    rows = f"Supplier    Harlow Quill Ltd    VAT no.    {number}\nCustomer    Marrowgate Ltd      VAT no.    511712111"
    assert invoice(head=f"^Invoice\n\n{rows}\n\n", buyer="").value("vendor_tax_id") == number


@pytest.mark.parametrize("name", ["Ames, Bell LLP", "Ames, Bell, Cole PC", "Ames - Bau GmbH", "Ames, P.C."])
def test_a_name_is_not_cut_at_its_own_punctuation(name):
    assert saved("vendor_name", head=f"^Invoice\n\nFrom\n{name}\n14 Foundry Lane\n\n") == name


def test_a_firm_in_large_type_needs_no_address_under_it():
    head = "^Harlow Quill Ltd             14 Foundry Lane\n\n\n\n\nMarrowgate Ltd\n8 Canal Road\n"
    assert saved("vendor_name", head=head + "\n^Invoice\n", buyer="") == "Harlow Quill Ltd"


def test_an_icon_is_not_another_firms_brand():
    head = "^Invoice                    ^◆\n\n\n\n\n\n\n\n\nHarlow Quill Ltd\n14 Foundry Lane\n\n"
    assert saved("vendor_name", head=head, buyer="\nBill to\nMarrowgate Cafe\n\n\n") == "Harlow Quill Ltd"


def test_a_spanish_tax_number_needs_no_label():
    head = "^Papelera Sol S.L.\nB58378431\nCalle Mayor 14\n\n^Factura\n"
    parts = {"buyer": "", "details": "Número: 41\nFecha: 17/03/2026\n", "items": "", "sums": ["Importe total|120,00 €"]}
    assert invoice(head=head, **parts).value("vendor_tax_id") == "B58378431"


def test_whoever_is_named_as_the_seller_outranks_a_marketplaces_letterhead():
    text = INVOICE + "\nSold by\nTarnwick Trading Ltd\n2 Foundry Park\n~~~\nHarlow Quill Ltd, www.harlowquill.com"
    assert analyse(text).value("vendor_name") == "Tarnwick Trading Ltd"


@pytest.mark.parametrize("name", ["Ilse Varga", "Total Roofing", "Le Bon Grain", "Skylark Mobile"])
def test_the_address_that_heads_a_letter_is_the_vendors(name):
    head = f"{name}\n14 Foundry Lane\nLeeds LS1 4AB\n\n\nMarrowgate Studios\n8 Canal Road\nYork YO1 7HH"
    assert saved_vendor(head) == name


@pytest.mark.parametrize(("label", "vendor"), [("Supplier", "Ilse Varga"), ("Seller", None)])
def test_a_supplier_needs_no_address_but_a_seller_may_be_a_clerk(label, vendor):
    assert saved_vendor("\n" * 12 + f"Invoice\n\n\n\n\n\n\n\n{label}: Ilse Varga\n\n\nCustomer: Marrowgate") == vendor


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("Ames - Bell\n14 Foundry Lane", "Ames - Bell"),
        ("Varga, Ilse\n14 Foundry Lane", None),
        ("Ilse Varga\nEditorial Consultant\n14 Foundry Lane", "Ilse Varga"),
        ("Ilse Varga\nJelledreef 8\n8757 HB\nMeerssen", "Ilse Varga"),
        ("Harlow Quill\nilse@example.com\nCalgary AB", "Harlow Quill"),
        ("Ilse Varga\nNorrsken AB\nStorgatan 14", "Norrsken AB"),
        ("Riverbank Dental\n14 Foundry Lane", "Riverbank Dental"),
    ],
)
def test_under_its_heading_the_vendor_is_whole_and_is_no_town_or_job_title(block, name):
    assert saved("vendor_name", head=f"^Invoice\n\n\nFrom\n{block}\n\n") == name


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("^Bocca e figli\n14 Foundry Lane", "Bocca e figli"),
        ("^KESTREL MOBILE WELDING\n14 Foundry Lane", "KESTREL MOBILE WELDING"),
        ("^Harlow Quill Ltd\nThe Old Dairy, Mill Lane, Stroud GL5 2QN", "Harlow Quill Ltd"),
        ("^AMES & BELL\nRechtsanwälte PartG mbB\n14 Foundry Lane", "AMES & BELL Rechtsanwälte PartG mbB"),
        ("^MOOR              Koffiehuis Moor BV\n                   14 Foundry Lane", "Koffiehuis Moor BV"),
    ],
)
def test_a_letterhead_gives_one_vendor(head, name):
    assert saved("vendor_name", head=f"{head}\n\n^Invoice\n") == name


def test_the_two_ends_of_a_flight_are_no_parties():
    analysis = invoice(buyer="\n\nPNR: Q7KD2M    Flight: MN 512    From: BLR    To: PNQ\n\n")
    assert (analysis.value("vendor_name"), analysis.value("buyer_name")) == ("Harlow Quill Ltd", None)


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("^Jannik Oberhaus\n\n\nJ. Oberhaus, Lindenweg 4, 37073 Göttingen", "Jannik Oberhaus"),
        ("^quillkart\n14 Foundry Lane", "quillkart"),
        ("^Kestrel Builders Mart\nFoundry Road, Lahore", "Kestrel Builders Mart"),
        ("^Kestrel Hollow              310 Orchard Lane, Dayton, OH 45419", "Kestrel Hollow"),
        ("\n\n\n\nfrom    nullpunkt OÜ\n        Telliskivi 57, 10412 Tallinn", "nullpunkt OÜ"),
    ],
)
def test_a_name_may_be_shortened_set_in_small_letters_or_apart_from_its_address(head, name):
    assert saved("vendor_name", head=f"{head}\n\n\n^Invoice\n") == name


@pytest.mark.parametrize(
    ("head", "foot", "name"),
    [
        ("^HQ\nHarlow Quill Engineering Ltd\n14 Foundry Lane", "", "Harlow Quill Engineering Ltd"),
        ("^Harlow Quill", "Harlow Quill Leasing plc. Registered office: 14 Foundry Lane", "Harlow Quill Leasing plc"),
        ("^Quillkart\n14 Foundry Lane", "Quillkart Payments is a limited payment agent of your host.", "Quillkart"),
        ("^Zipp", "Issued by Zipp Operations Ltd in the name and on behalf of Harlow Cabs Ltd.", "Harlow Cabs Ltd"),
    ],
)
def test_the_firm_is_told_from_its_monogram_its_agent_and_the_sentence_around_it(head, foot, name):
    assert saved("vendor_name", head=f"{head}\n\n\n^Invoice\n", foot=foot).rstrip(".") == name


def test_seller_and_buyer_side_by_side_need_no_address():
    head = "^Invoice\n\nSeller                        Buyer\nRosalind Okuneva              Ashford Medhurst\n\n"
    assert saved("vendor_name", head=head, buyer="") == "Rosalind Okuneva"


@pytest.mark.parametrize(("note", "name"), [("Original for recipient", "Vayunet Ltd"), ("For the recipient", None)])
def test_a_note_on_whose_copy_it_is_does_not_head_the_buyer(note, name):
    head = f"^Invoice     {note}\n             ^vayunet\n             Vayunet Ltd\n             19 Mill Road\n"
    assert saved("vendor_name", head=head, buyer="\nPrerna Diagnostics Ltd\n97 Canal Road\n\n") == name


def test_of_two_like_blocks_side_by_side_the_higher_is_not_taken_for_the_sender():
    head = f"""{"":40}^Cafetería El Mirador, S.L.
{"":40}Avda. del Puerto, 71
^Suministros Albufera, S.L.{"":14}46023 Valencia
Calle Mayor, 44{"":25}N.I.F. B25791641
50016 Zaragoza
C.I.F. B92413715

^Invoice
"""
    assert saved("vendor_name", head=head, buyer="") in (None, "Suministros Albufera, S.L.")


@pytest.mark.parametrize(("name", "waits"), [("株式会社霞野精工", False), ("株式会社霞野精工霞野", True)])
def test_a_seal_that_ocr_joined_to_the_name_is_not_saved(name, waits):
    analysis = analyse(f"Seller: {name}\n14 Foundry Lane\n{BUYER}{BODY}", ocr=True)
    assert (("low_confidence", "vendor_name") in reasons(analysis)) == waits


def test_a_buyer_in_the_town_of_the_footers_address_is_not_the_vendor():
    head = f"{'':40}Transports Vidal Ltd\n^Harlow Quill Ltd\n{'':40}15 Canal Road\n{'':40}Leeds LS11 5QP\n\n^Invoice\n"
    foot = "~~~\n53 Foundry Lane, Leeds LS11 5QP · VAT no. GB303475916"
    assert saved("vendor_name", head=head, buyer="", foot=foot) in (None, "Harlow Quill Ltd")


def test_whoever_a_brazilian_receipt_was_received_from_is_not_its_vendor():
    head = "^Recibo\nRecebemos de Instituto Claro, a importância de R$ 120,00\n\n"
    assert invoice(head=head, buyer="").value("vendor_name") != "Instituto Claro"


@pytest.mark.parametrize("label", ["Contractor:", "Issuer:", "Supplier:", "Billed by:", "Sold by our agent"])
def test_a_firm_mentioned_once_on_anothers_paper_is_not_saved_as_the_vendor(label):
    assert saved("vendor_name", foot=f"{label} Fenwick Trading Ltd") in (None, "Harlow Quill Ltd")


def test_a_fiscal_representatives_number_is_not_the_vendors():
    assert saved("vendor_tax_id", foot="Fiscal representative VAT no. DE136695976") == "empty"


@pytest.mark.parametrize(
    ("head", "vendor"),
    [
        ("^QW\nQuillwork Supplies GmbH\nFoundry Lane 14", "Quillwork Supplies GmbH"),
        ("^Harlow\nHarlow Quill Online, 5 Mill Sq, Dayton OH 45401", "Harlow Quill Online"),
        ("^Harlow\nHarlow Quill Online 45401 Dayton", None),
        ("^XKT\nQuillwork Supplies GmbH\nFoundry Lane 14", None),
        ("^Quillwork GmbH &\nFoundry Lane 14", None),
    ],
)
def test_a_logo_is_not_saved_for_the_name_that_it_shortens(head, vendor):
    assert saved("vendor_name", head=f"{head}\n\n^Invoice\n") == vendor


def test_the_buyers_tax_number_is_not_left_over_for_the_vendor():
    head = f"^Harlow Quill SA{'':30}^Invoice\n\n\nChemin des Moulins\n13520 Maussane\nVAT: FR18878242270\n"
    lines = ("Marrowgate Studios", "5 place du Marché", "12000 Rodez", "VAT: FR33880766118")
    buyer = "".join(f"{'':50}{line}\n" for line in lines)
    assert saved("vendor_tax_id", head=head, buyer=buyer) in ("empty", "FR18878242270")


@pytest.mark.parametrize(
    ("head", "vendor"),
    [
        ("A-1 Plumbing\nHeating engineers", "A-1 Plumbing"),
        *((name, name) for name in ("Inspired by Nature Ltd", "Farm to Table LLC", "Boulangerie de la Gare SARL")),
        ("Varga, Ames and Bell | ABN 36 457 127 855", "Varga, Ames and Bell"),
        ("Varga, Ames & Bell LLP - VAT GB980780684", "Varga, Ames & Bell LLP"),
    ],
)
def test_a_name_may_hold_a_code_a_comma_or_a_verb(head, vendor):
    assert saved("vendor_name", head=f"{head}\n14 Foundry Lane\n\n^Invoice\n") == vendor


def test_the_line_under_a_name_that_reads_as_a_label_does_not_stand_in_for_it():
    head = "Bill Varga Consulting\nHarlow Wharf\n14 Foundry Lane\n\n^Invoice\n"
    assert saved("vendor_name", head=head) in (None, "Bill Varga Consulting")


def test_a_buyer_that_is_named_after_its_domain_does_not_become_the_vendor():
    buyer = "\nMarrowgate.com, Inc.\n8 Canal Wharf\n\n"
    assert saved("vendor_name", head="^Harlow Quill Ltd\n\n", buyer=buyer) in (None, "Harlow Quill Ltd")


@pytest.mark.parametrize(
    "line",
    [
        "Verkäufer Harlow Quill GmbH",
        "Razão Social Harlow Quill GmbH",
        "Operated by Harlow Quill GmbH",
        "This is a VAT invoice. Harlow Quill GmbH",
        "Please pay Harlow Quill GmbH",
        "Goods remain the property of Harlow Quill GmbH",
        "Eine Rechnung der Harlow Quill GmbH",
        "Un service de Harlow Quill GmbH",
        "Head office Harlow Quill GmbH",
        "Harlow Quill GmbH Geschäftsführer Ilse Varga",
        "Harlow Quill GmbH Registered Office",
        "THE SOLICITORS ACT 1974. HARLOW QUILL GMBH IS",
    ],
)
def test_a_label_or_a_sentence_is_not_saved_with_the_name(line):
    assert saved("vendor_name", head=f"{line}\n14 Foundry Lane\n\n^Invoice\n") in (None, "Harlow Quill GmbH")


def test_a_tax_number_past_a_gap_in_the_buyers_column_is_not_presumed_the_vendors():
    lines = ("Bill to", "Marrowgate Studios Ltd", "8 Canal Wharf", "", "", "VAT no. GB980780684", "")
    assert saved("vendor_tax_id", buyer="".join(f"{'':50}{line}\n" for line in lines)) == "empty"


@pytest.mark.parametrize(
    "foot", ["Fenwick Software GmbH www.fenwick.de", "Printed by Fenwick Press Ltd, 1 Mill Road, Leeds LS1 4DY"]
)
def test_a_firm_that_signs_the_foot_of_the_page_does_not_overrule_the_letterhead(foot):
    head = "^Harlow Quill\n14 Foundry Lane\n\n^Invoice\n"
    assert saved("vendor_name", head=head, foot=f"~~~\n{foot}") in (None, "Harlow Quill")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_recipient_on_a_payment_slip_is_not_the_buyer(gap):
    foot = f"Account     IBAN FI21 1234 5600 0007 85{gap}Recipient   Harlow Quill Ltd\n"
    assert saved("vendor_name", buyer="\n\nMarrowgate Studios Ltd\n8 Canal Wharf\n\n", foot=foot) == "Harlow Quill Ltd"


def test_an_occupation_before_the_address_is_not_the_vendor():
    head = "^Ilse Varga\nTrainerin · Donaulände 8 · 4020 Linz · UID ATU64584051\n\n^Invoice\n"
    assert saved("vendor_name", head=head) in (None, "Ilse Varga")


@pytest.mark.parametrize("line", ["Pty Ltd", "Harbour House", "Photographe", "11122 Stockholm, SE"])
def test_what_stands_under_a_logo_is_not_saved_as_its_name(line):
    assert saved("vendor_name", head=f"{line}\n14 Foundry Lane\nTel. 0113 496 0000\n\n^Invoice\n") is None


@pytest.mark.parametrize(
    ("block", "vendor"),
    [
        ("Ausgestellt von ridenow im Namen von\nHarlow Taxi", None),
        ("From\nIlse Varga\ntrading as Varga Consulting", "Varga Consulting"),
    ],
)
def test_the_words_that_lead_to_a_name_are_not_saved_with_it_or_for_it(block, vendor):
    assert saved("vendor_name", head=f"^Invoice\n\n{block}\n14 Foundry Lane\n") == vendor


def test_a_large_name_may_wrap_before_a_word_that_we_know():
    head = "^Harlow Quill\n^Company\n14 Foundry Lane\n\n^Invoice\n"
    assert saved("vendor_name", head=head) == "Harlow Quill Company"


@pytest.mark.parametrize("rest", ["®", " PAID", " VAT GB980780684", " c/o Fenwick", " hello@harlow.example"])
def test_what_follows_a_plain_name_in_one_breath_is_not_saved_with_it(rest):
    head = f"^Harlow Quill Studio{rest}\n14 Foundry Lane\n\n^Invoice\n"
    assert saved("vendor_name", head=head) in (None, "Harlow Quill Studio")


@pytest.mark.parametrize("head", ["^Harlow Quill Ltd\n14 Foundry Lane\n\n^Invoice\n", "^Harlow Quill Ltd\n"])
def test_a_mail_address_does_not_make_the_addressee_the_vendor(head):
    buyer = "\n\nMarrowgate Studios Ltd\n8 Canal Wharf\nap@marrowgate.example\nBath BA1 2QT\n\n"
    assert saved("vendor_name", head=head, buyer=f"{buyer}^Invoice\n") in (None, "Harlow Quill Ltd")


def test_a_centred_heading_heads_the_short_lines_at_the_margin():
    seller = f"""{"Seller":>59}
VAT no. GB980780684
Name: Harlow Quill Ltd
Address: 14 Foundry Lane, Northgate Park, Leeds LS1 4DY, United Kingdom
"""
    assert saved_vendor(f"^Invoice\n\n{seller}") == "Harlow Quill Ltd"


@pytest.mark.parametrize(
    "lead",
    [
        "Invoice issued by Ridenow B.V. on behalf of:",
        "Facture émise par Ridenow SAS au nom et pour le compte\nde :",
        "Factuur uitgereikt door Ridenow B.V. namens",
    ],
)
def test_the_firm_on_whose_behalf_a_platform_bills_is_the_vendor(lead):
    head = f"^Ridenow\n\n^Invoice\n\n{lead}\nHarlow Taxi\n14 Foundry Lane\nVAT no. GB980780684\n"
    assert saved("vendor_name", head=head) == "Harlow Taxi"


@pytest.mark.parametrize(
    "foot", ["Invoice issued on behalf of the host.", "Issued by Harlow Quill Ltd on behalf of the host."]
)
def test_a_platform_that_bills_for_someone_unnamed_is_not_saved_as_the_vendor(foot):
    assert saved("vendor_name", foot=foot) is None


def test_work_on_a_clients_behalf_leaves_the_vendor_alone():
    assert saved("vendor_name", foot="Fees paid on behalf of the client") == "Harlow Quill Ltd"


def test_the_sender_of_a_parcel_is_not_the_vendor_on_the_carriers_bill():
    details = f"{DETAILS}\nSender        Oberrain Dichtungen GmbH\nWeight        18 kg\n"
    assert saved("vendor_name", details=details) in (None, "Harlow Quill Ltd")


@pytest.mark.parametrize(
    ("imprint", "vendor"),
    [
        ("Harlow Télécom - SAS au capital de 1 000 Euros - TVA FR60855319729", "Harlow Télécom"),
        (
            "Harlow Redes, S.L.U. CIF B76433192. Domicilio social: Ronda Norte 21, 46004 Valencia",
            "Harlow Redes, S.L.U.",
        ),
    ],
)
def test_the_name_in_the_imprint_is_saved_rather_than_the_logo(imprint, vendor):
    head = "^harlow\n14 Foundry Lane\nwww.harlow.example\n\n^Invoice\n"
    assert saved("vendor_name", head=head, foot=f"~~~\n{imprint}") == vendor


def test_a_tax_number_may_stand_in_a_sentence():
    foot = "~~~\nExemption certificate on file. Federal Tax ID 31-1878663. Returns need approval."
    assert saved("vendor_tax_id", foot=foot) == "31-1878663"


@pytest.mark.parametrize("label", ["Merchant:", "From:", "Absender:", "Contractor:", "End customer:"])
def test_a_firm_that_is_only_mentioned_does_not_overrule_a_plain_letterhead(label):
    head = "Harlow Quill\n14 Foundry Lane\n\n^Invoice\n"
    assert saved("vendor_name", head=head, details=f"{DETAILS}{label} Fenwick Foods Ltd\n") in (None, "Harlow Quill")


@pytest.mark.parametrize("line", ["Formerly Fenwick Foods Ltd", "A Fenwick Group company"])
def test_an_old_name_or_a_parent_under_the_vendors_does_not_take_its_place(line):
    assert saved("vendor_name", head=f"Harlow Quill\n{line}\n14 Foundry Lane\n\n^Invoice\n") in (None, "Harlow Quill")


def test_initials_beside_the_name_are_not_saved_for_it():
    head = "^TJ                         ^Tennis Jednota Harlow\n14 Foundry Lane\nTel. 0113 496 0000\n\n^Invoice\n"
    assert saved("vendor_name", head=head) in (None, "Tennis Jednota Harlow")


def test_a_franchisor_is_not_the_vendor():
    foot = "~~~\nAn independently operated franchise of Harlow Franchise Systems, Inc."
    assert saved("vendor_name", head="^Harlow of Leeds\n14 Foundry Lane\n\n^Invoice\n", foot=foot) == "Harlow of Leeds"


@pytest.mark.parametrize("logo", ["zoomo", "MAKSETTU"])
def test_the_firm_under_a_logo_is_the_vendor(logo):
    head = f"^{logo}\nHarlow Quill Ltd\n14 Foundry Lane\nVAT no. GB980780684\n\n^Invoice\n"
    assert saved("vendor_name", head=head) == "Harlow Quill Ltd"


def test_the_words_on_behalf_of_may_wrap():
    head = "^Invoice\n\nInvoice issued by Ridenow\nTechnologies Ltd on\nbehalf of:\n\n\n\n\nName: Harlow Taxi\n"
    foot = "~~~\nRidenow Technologies Ltd, 14 Foundry Lane, Leeds LS1 4DY     VAT no. GB980780684"
    assert saved("vendor_name", head=head, foot=foot) in (None, "Harlow Taxi")


@pytest.mark.parametrize(
    ("head", "foot", "name"),
    [
        ("^PAKRO      pakro.de\n           14 Foundry Lane\n^Invoice\n", "Make checks payable to PAKRO", "PAKRO"),
        ("^Ilse Varga\nArchitect · 14 Foundry Lane · Leeds LS1 4AB\n^Invoice\n", "", "Ilse Varga"),
        ("^Harlow\n^Invoice\n", "~~~\nFacture acquittée. Harlow B.V., Keizerskade 7, 1017 DR Delft", "Harlow B.V."),
    ],
)
def test_what_stands_by_the_name_does_not_take_its_place(head, foot, name):
    assert saved("vendor_name", head=head, foot=foot) == name


def test_the_title_of_a_statement_is_no_vendor():
    head = "^ENERGY STATEMENT\nHarlow Gas and Electric\n14 Foundry Lane\n^Invoice\n"
    assert invoice(head=head).value("vendor_name") == "Harlow Gas and Electric"


@pytest.mark.parametrize("heading", ["Sender", "Absender"])
def test_the_sender_on_a_carriers_paper_waits(heading):
    parties = f"{heading:30}Receiver\n{'Tomas Reyl':30}Ilse Varga\n{'2 Mill Road':30}8 Canal Road\n\n"
    assert saved("vendor_name", buyer=parties) is None
    assert saved("vendor_name", head=ONLY_A_LOGO + "\n", buyer=parties) == "Tomas Reyl"


def test_an_indian_firm_may_set_messrs_before_its_own_name():
    assert saved("vendor_name", head="^M/S DUTTA TEXTILES\n14 Foundry Lane\n^Invoice\n") == "DUTTA TEXTILES"


@pytest.mark.parametrize(
    "name", ["Swift Logistics", "Alfa - Artes Gráficas, Lda", "Verlag Dr. Otto Varga KG", "Varga & Partner mbB"]
)
def test_a_name_with_a_known_word_or_a_dash_in_it_is_read_whole(name):
    assert saved("vendor_name", head=f"^{name}\n14 Foundry Lane\n^Invoice\n") == name


@pytest.mark.parametrize("words", ["A company limited by guarantee", "We are a private limited company"])
def test_the_kind_of_a_company_is_not_its_name(words):
    foot = f"~~~\n\n\n{words}, no. 04418820. 6 Mill Street, Burton DE14 3RD. VAT registration 807 4412 45"
    assert invoice(head="^The Harlow Institute\n^Invoice\n", foot=foot).value("vendor_name") == "The Harlow Institute"


def test_the_general_partner_in_the_imprint_is_not_the_vendor():
    head = "^Harlow                    ^Rechnung\n\nHarlow Mietwagen GmbH & Co. KG, Gießereistr. 14, 82049 Pullach\n"
    foot = "~~~\n\n\nHRA 81184     Harlow Verwaltungs-GmbH     USt-IdNr.: DE136695976"
    assert saved("vendor_name", head=head, foot=foot) == "Harlow Mietwagen GmbH & Co. KG"


def test_the_footer_under_a_column_of_the_stub_is_not_the_buyer():
    foot = f"~~~\n{'':60}Client      Facture      Montant\n{'':60}7714209     2041         120.00\n"
    foot += f"{'':30}Harlow Quill SAS au capital de 850 000 € · 4 rue Neuve, 91140 Villebon · RCS Évry 418823829"
    head = f"{'':42}^Facture\n\n{'':42}Marrowgate SARL\n{'':42}18 rue Haute\n{'':42}44000 Nantes\n\n"
    assert invoice(head=head, buyer="", foot=foot).value("vendor_name") == "Harlow Quill SAS"


FORM = """
^MUNICÍPIO DE VALE FUNDO
Tel. 11 4589 8400
NOTA FISCAL DE SERVIÇOS
RPS nº 1161

{heading}
CNPJ:    18.803.491/0001-74                            Inscrição Municipal: 7176889
Nome/Razão Social: Harlow Quill Ltda.

                                                     TOMADOR DE SERVIÇOS
Nome/Razão Social: Marrowgate Ltda.
Endereço:    Rua do Canal, 14
"""


def test_the_town_hall_that_heads_a_form_is_not_the_vendor():
    assert saved_vendor(FORM.format(heading=" " * 48 + "PRESTADOR DE SERVIÇOS")) == "Harlow Quill Ltda."
    assert saved_vendor(FORM.format(heading="")) in (None, "Harlow Quill Ltda.")


def test_the_holder_of_a_utility_contract_is_not_saved_as_the_vendor():
    parties = """Harlow Quill, S.L.               Marrowgate, S.L.
CIF B46798468                    Calle del Canal 8
Calle del Molino 14              46988 Paterna


                                 Titular: Marrowgate, S.L.
                                 NIF: B46937850
"""
    assert saved_vendor("^Factura\n\n\nEnergía\n\nLuz\n\nGas\n\n" + parties) in (None, "Harlow Quill, S.L.")


def test_a_firm_that_trades_as_the_brand_beside_it_is_the_vendor():
    head = """^Southgate Cars       Harlow Quill Ltd trading as Southgate Cars
                      VAT No. GB980780684
                      14 Foundry Lane, Leeds LS1 4AB

^Invoice
"""
    assert saved("vendor_name", head=head, buyer="\nMarrowgate Ltd\n8 Canal Wharf\n\n") == "Harlow Quill Ltd"


def test_a_name_keeps_a_trade_in_brackets():
    foot = "~~~\nHarlow Quill (Builders Merchants) Ltd. VAT No. GB980780684"
    assert saved("vendor_name", head=ONLY_A_LOGO, foot=foot) == "Harlow Quill (Builders Merchants) Ltd."


def test_a_web_address_needs_no_www_to_show_the_vendor():
    head = "Harlow Quill\nharlowquill.co.uk\n14 Foundry Lane\n\n^Invoice\n\n"
    buyer = "Marrowgate Ltd\n8 Canal Road\naccounts@marrowgate.co.uk\n\n"
    assert invoice(head=head, buyer=buyer).value("vendor_name") == "Harlow Quill"
