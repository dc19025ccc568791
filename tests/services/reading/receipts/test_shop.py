"""Each head is written on one line: `|` parts its rows, and brackets hold the name."""

import pytest

from tests.services.reading.receipts.fading import analyse_faded
from tests.typeset import analyse, reasons

ADDRESS = "NO. 12, JALAN CAMAR 3/4|TAMAN CAMAR|81100 JOHOR BAHRU|TEL: 07-555 0142"
SALE = """
Date: 25/03/2026 14:05    Cashier: Ida
Oat biscuits                        2.40
Green tea       2 x 2.10            4.20
TOTAL                               6.60
Cash                               10.00
Change                              3.40
"""

CLEAR = [
    "[CAMAR BOOK|CO. (M) SDN BHD]",
    "[BAN LOONG HARDWARE|ENTERPRISE (SERI|CAMAR) SDN BHD]",
    "[BAN LOONG ELECTRICAL|ENGINEERING SDN BHD]",
    "[BAN LOONG HOUSEHOLD CENTRE SDN|BHD]",
    "[BAN LOONG AUTO PARTS AND|ACCESSORIES]",
    "[RESTORAN|SERI CAMAR]",
    "[BAN LOONG SDN BHD]1125111-U",
    "[BAN LOONG SDN BHD] - IPOH BRANCH",
    "[BAN LOONG BAKERY] Tel: 07-5550143",
    "[BAN LOONG ENTERPRISE]|Conpany No: SA0111222-D",
    "[Ban Loong Foods Sdn Bhd]|formerly known as|Hup Loong Foods Sdn Bhd",
    "[BAN LOONG TRADING]|A member of Hup Loong Holdings Berhad",
    "[BAN LOONG SDN BHD]|(CAMAR 16)|CO REG NO:797111-W",
    "^LOONG|[BAN LOONG MARKETING SDN BHD]",
    "LOONG|[BAN LOONG COPY CENTRE]",
    "^The Daily Tern|[BAN LOONG CONFECTIONERY SDN BHD]",
    "^TERNOIL|[BAN LOONG SERVICES]|(SA0111222-D)",
    "^POSTED|[BAN LOONG]",
    "Order #45|^TAKE AWAY|[BAN LOONG]",
    "万隆餐室|[RESTORAN BAN LOONG]",
    "[BAN LOONG]|Camar Sentral Mall",
    "[MOBILE CORNER]",
    "[Geraghty's]|Main St, Belmullet, Co. Mayo",
    "Merchant name: [BAN LOONG]",
]

OPEN_TO_DOUBT = [
    "GREEN TERN ORGANIC|[FARM PRODUCTS SDN BHD]",
    "^THE DAILY TERN|Operated by [Ban Loong Sdn Bhd]",
    "^THE DAILY TERN|Dimiliki oleh: [BAN LOONG SDN BHD]",
    "GREEN TERN|([BAN LOONG SDN BHD])",
    "[BAN LOONG|BISTRO & GRILL]",
    "[RESTORAN BAN LOONG]|SERI CAMAR",
    "[BAN LOONG]|HUP LOONG SZ:; BHD",
    "[3 TERNS FLYING]",
    "27 JALAN HELANG 2|[BAN LOONG SDN BHD]",
]


def slip(head):
    return f"{head}|{ADDRESS}".replace("[", "").replace("]", "").replace("|", "\n") + SALE


def name_in(head):
    return head[head.index("[") + 1 : head.index("]")].replace("|", " ")


@pytest.mark.parametrize("head", CLEAR)
def test_a_head_with_one_reading_gives_the_whole_name_and_nothing_else(head):
    analysis = analyse(slip(head), ocr=True)
    assert (analysis.value("vendor_name"), reasons(analysis)) == (name_in(head), [])


@pytest.mark.parametrize("head", OPEN_TO_DOUBT)
def test_a_head_with_two_readings_goes_to_a_person_with_the_likelier(head):
    analysis = analyse(slip(head), ocr=True)
    assert (analysis.value("vendor_name"), reasons(analysis)) == (name_in(head), [("low_confidence", "vendor_name")])


@pytest.mark.parametrize(
    ("misread", "meant"), [("SON BHD", "SDN BHD"), ("Sdn. 8hd.", "Sdn. Bhd."), ("5/8", "S/B"), ("SDN BHD", "SDN BHD")]
)
def test_a_misread_legal_form_is_mended(misread, meant):
    assert analyse(slip(f"BAN LOONG {misread}"), ocr=True).value("vendor_name") == f"BAN LOONG {meant}"


@pytest.mark.parametrize(("faint", "waits"), [("LOONG", True), ("HARDWARE", False), ("BHD", False)])
def test_a_faint_word_holds_up_a_name_unless_it_spells_a_trade_or_a_legal_form(faint, waits):
    analysis = analyse_faded(slip("BAN LOONG HARDWARE SDN BHD"), faint, 0.6)
    assert reasons(analysis) == [("low_confidence", "vendor_name")] * waits


def test_the_first_item_is_not_saved_as_the_shop():
    analysis = analyse("SALES RECEIPT\nCoastal Walks\n1 @ 6.60          6.60" + SALE, ocr=True)
    assert ("low_confidence", "vendor_name") in reasons(analysis)


def test_the_shop_follows_the_words_receipt_from():
    analysis = analyse(f"^Receipt from Harlow Quill Inc.\n{SALE}\nHarlow Quill Inc., 90 Foundry Lane, Dayton, OH 45401")
    assert analysis.value("vendor_name") == "Harlow Quill Inc."
