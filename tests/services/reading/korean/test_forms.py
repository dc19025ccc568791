import pytest

from services.domain.hints import Hints
from services.domain.policy import Company
from services.reading.korean.labels import misread_role
from services.reading.korean.won import from_words
from tests.documents import Canvas, merge
from tests.documents.korean import TaxInvoice, cells, paper_form_pdf, tax_invoice_pdf
from tests.documents.office import csv_file, xlsx_file
from tests.services.reading.korean.outcome import Reading

VENDOR, BUYER = TaxInvoice.vendor, TaxInvoice.buyer
VENDOR_ID, BUYER_ID = TaxInvoice.tax_id, TaxInvoice.buyer_tax_id
PARTIES = {"vendor_name": VENDOR, "vendor_tax_id": VENDOR_ID, "buyer_name": BUYER, "buyer_tax_id": BUYER_ID}
SUMS = {"currency": "KRW", "subtotal": "630000", "tax_total": "63000", "total": "693000"}
ITEMS = [("사무용 의자", "4", "120000", "480000"), ("회의 탁자", "1", "150000", "150000")]
TABLE = [
    ["No", "품 명", "규 격", "수 량", "단 가", "금 액"],
    [1, "사무용 의자", "CH-200", 4, 120000, 480000],
    [2, "회의 탁자", "1800", 1, 150000, 150000],
]


def bill(*sums, title="청 구 서", head=()):
    return [
        [title],
        ["청구번호", "B26-0412", "", "청구일자", "2026. 3. 17."],
        [f"{BUYER} 귀중"],
        ["공급자", "등록번호", VENDOR_ID],
        ["", "상 호", VENDOR, "대표자", "김가온 (인)"],
        *head,
        [],
        *TABLE,
        *[["", "", "", "", label, amount] for label, amount in sums],
    ]


def test_an_electronic_tax_invoice_is_read_whole():
    result = Reading(tax_invoice_pdf())
    assert result.values == {"invoice_number": TaxInvoice.number, "issue_date": "2026-03-17", **PARTIES, **SUMS}
    assert (result.type, result.items, result.reasons) == ("invoice", ITEMS, [])


def test_a_paper_form_with_a_box_for_each_digit_is_read_whole():
    result = Reading(paper_form_pdf())
    assert result.values == {"invoice_number": "26-031", "issue_date": "2026-03-17", **PARTIES, **SUMS}
    assert (result.items, result.reasons) == (ITEMS, [])


def test_an_amended_invoice_is_a_credit_note_under_its_own_number():
    note = "당초승인번호 20260102-41000027-00aa1b2c"
    result = Reading(tax_invoice_pdf(title="수정전자세금계산서", items=(("사무용 의자", -2, 120_000),), note=note))
    assert (result.type, result.reasons) == ("credit_note", [])
    assert (result.values["invoice_number"], result.values["total"]) == (TaxInvoice.number, "264000")
    assert result.items == [("사무용 의자", "2", "120000", "240000")]


def test_a_tax_free_invoice_has_no_tax():
    result = Reading(tax_invoice_pdf(title="전자계산서", taxed=False))
    assert result.pick(SUMS) == {"currency": "KRW", "subtotal": "630000", "tax_total": None, "total": "630000"}
    assert result.reasons == []


def test_a_tax_invoice_stays_in_won_when_a_remark_names_dollars():
    assert Reading(tax_invoice_pdf(note="USD 500.00 환율 1,386")).pick(SUMS) == SUMS


def test_a_printed_total_that_does_not_add_up_is_kept_and_reported():
    result = Reading(tax_invoice_pdf(total=639_000))
    assert result.values["total"] == "639000"
    assert ("totals_mismatch", "total") in result.reasons


def test_two_tax_invoices_in_one_file_go_to_review():
    second = tax_invoice_pdf(number="20260318-41000027-11112222", date="2026-03-18", items=(("책장", 1, 90_000),))
    assert ("multiple_documents", None) in Reading(merge(tax_invoice_pdf(), second)).reasons


@pytest.mark.parametrize(
    "sums",
    [
        [("공급가액", 630000), ("부가세", 63000), ("합계", 693000)],
        [("합 계", 630000), ("세 액", 63000), ("총 합 계", 693000)],
        [("소계", "630,000원"), ("VAT (10%)", "63,000원"), ("합계금액 (공급가액+세액)", "₩693,000")],
        [("합계금액", 630000), ("부가가치세", 63000), ("청구금액", 693000)],
        [("공급가액", 630000), ("세액", 63000)],
    ],
)
def test_the_arithmetic_tells_which_sum_is_the_total(sums):
    result = Reading(xlsx_file(bill(*sums)))
    assert result.pick(SUMS) == SUMS
    assert result.pick(["invoice_number", "issue_date", "vendor_name", "buyer_name"]) == {
        "invoice_number": "B26-0412",
        "issue_date": "2026-03-17",
        "vendor_name": VENDOR,
        "buyer_name": BUYER,
    }
    assert (result.items, result.reasons) == (ITEMS, [])


def test_a_sum_before_tax_is_not_saved_as_the_total():
    assert ("low_confidence", "total") in Reading(xlsx_file(bill(("합계 (부가세 별도)", 630000)))).reasons


def test_an_amount_in_words_that_differs_from_the_figures_goes_to_review():
    sums = [("공급가액", 630000), ("세액", 63000), ("합계", 693000)]
    agreeing, differing = ([["합계금액", f"일금 {words}원정"]] for words in ("육십구만삼천", "구십육만삼천"))
    assert Reading(xlsx_file(bill(*sums, head=agreeing))).reasons == []
    assert ("low_confidence", "total") in Reading(xlsx_file(bill(*sums, head=differing))).reasons


def test_arrears_are_due_but_no_part_of_the_total():
    sums = [("공급가액", 630000), ("부가세", 63000), ("당월합계", 693000), ("전월미납액", 110000), ("청구금액", 803000)]
    result = Reading(xlsx_file(bill(*sums)))
    assert result.pick(["total", "amount_due"]) == {"total": "693000", "amount_due": "803000"}


def test_a_discount_and_a_deposit_leave_lines_and_total_standing():
    sums = [("소계", 630000), ("할인", -30000), ("공급가액", 600000), ("부가세", 60000), ("합계", 660000)]
    result = Reading(xlsx_file(bill(*sums, ("계약금", 200000), ("청구금액", 460000))))
    assert result.pick(["total", "amount_due"]) == {"total": "660000", "amount_due": "460000"}
    assert (result.items, result.reasons) == (ITEMS, [])


def test_a_number_beside_the_signature_is_the_vendors():
    rows = [["청구서"], ["고객명", BUYER], *TABLE, ["합계금액", 693000], [VENDOR, f"사업자등록번호 {VENDOR_ID}"]]
    assert Reading(xlsx_file(rows)).pick(PARTIES) == {**PARTIES, "buyer_tax_id": None}


def test_a_bill_gives_its_due_date_and_account():
    head = [["납부기한", "2026년 4월 10일"], ["입금계좌", f"새봄은행 301-0482-7715-61 (예금주: {VENDOR})"]]
    result = Reading(csv_file(bill(("합계금액", "630,000"), head=head), encoding="cp949"))
    assert result.pick(["due_date", "bank_account"]) == {"due_date": "2026-04-10", "bank_account": "301-0482-7715-61"}


@pytest.mark.parametrize(
    ("title", "kind"), [("견 적 서", "quote"), ("거래명세서", "delivery_note"), ("발 주 서", "purchase_order")]
)
def test_what_only_looks_like_a_bill_is_not_payable(title, kind):
    result = Reading(xlsx_file(bill(("공급가액", 630000), ("부가세", 63000), ("합계", 693000), title=title)))
    assert (result.type, result.values["total"], result.reasons) == (kind, "693000", [])


def test_a_statement_of_transaction_that_asks_for_payment_goes_to_review():
    result = Reading(xlsx_file(bill(("청구금액", 630000), title="거래명세서")))
    assert ("low_confidence", "document_type") in result.reasons


@pytest.mark.parametrize("vendor_first", [True, False])
def test_headings_above_the_parties_say_who_is_who(vendor_first):
    sides = [("공 급 자", VENDOR_ID, VENDOR), ("공급받는자", BUYER_ID, BUYER)][:: 1 if vendor_first else -1]
    canvas = Canvas().text(297, 50, "청 구 서", size=18, align="centre")
    for x, (heading, number, name) in zip((30, 300), sides, strict=True):
        y = cells(canvas, 80, [(265, heading)], x=x)
        y = cells(canvas, y, [(80, "등록번호"), (185, number)], x=x)
        cells(canvas, y, [(80, "상호"), (185, name)], x=x)
    cells(canvas, 170, [(100, "합계금액"), (100, "693,000")])
    assert Reading(canvas.pdf()).pick(PARTIES) == PARTIES


def test_a_name_is_whole_when_it_wraps_or_holds_a_word_like_a_label():
    canvas = Canvas().text(297, 50, "청 구 서", size=18, align="centre").text(40, 100, "공급자").text(100, 100, "상호")
    canvas.text(150, 94, "주식회사 가온누리").text(150, 106, "정보통신").text(40, 200, "합계금액 693,000")
    assert Reading(canvas.pdf()).values["vendor_name"] == "주식회사 가온누리 정보통신"
    assert Reading(tax_invoice_pdf(vendor="새봄 카드 주식회사")).values["vendor_name"] == "새봄 카드 주식회사"


@pytest.mark.parametrize("addressee", [f"수신: {BUYER} 귀하", f"{BUYER} 귀중", f"거래처: {BUYER}"])
@pytest.mark.parametrize("number_first", [True, False])
def test_a_box_without_a_heading_is_the_vendors_when_the_buyer_is_addressed(addressee, number_first):
    canvas = Canvas().text(297, 50, "청 구 서", size=18, align="centre").text(40, 95, addressee)
    name, number = [(90, "상호"), (160, VENDOR)], [(90, "사업자등록번호"), (160, VENDOR_ID)]
    first, second = (number, name) if number_first else (name, number)
    cells(canvas, cells(canvas, 80, first, x=310), second, x=310)
    result = Reading(canvas.text(40, 200, "합계금액 693,000").pdf())
    assert result.pick(PARTIES) == {**PARTIES, "buyer_tax_id": None}
    assert ("low_confidence", "vendor_name") not in result.reasons


@pytest.mark.parametrize("one_row_each", [True, False])
def test_a_number_belongs_to_the_party_named_before_it(one_row_each):
    pairs = [["공급자", VENDOR], ["사업자번호", VENDOR_ID], ["공급받는자", BUYER], ["사업자번호", BUYER_ID]]
    rows = [pairs[0] + pairs[1], pairs[2] + pairs[3]] if one_row_each else pairs
    assert Reading(xlsx_file([["청구서"], *rows, ["합계금액", 693000]])).pick(PARTIES) == PARTIES


def test_a_stacked_heading_outweighs_a_name_just_above_its_box():
    box = [["공", "사업자등록번호", VENDOR_ID], ["급", "상호", VENDOR], ["자", "업태", "도소매"]]
    rows = [["청구서"], ["거래처", f"{BUYER} 대전지점"], [], *box, ["합계금액", 693000]]
    assert Reading(xlsx_file(rows)).values["vendor_tax_id"] == VENDOR_ID


def test_parties_without_headings_are_told_apart_only_by_the_own_company():
    rows = [["청구서"], ["상호", BUYER, "상호", VENDOR], ["합계금액", 693000]]
    assert ("low_confidence", "vendor_name") in Reading(xlsx_file(rows)).reasons
    result = Reading(xlsx_file(rows), Hints(company=Company(names=["한울타리"])))
    assert result.values["vendor_name"] == VENDOR
    assert ("low_confidence", "vendor_name") not in result.reasons


def test_a_bill_in_dollars_is_not_read_as_won():
    result = Reading(xlsx_file([*bill()[:5], ["합계금액", "USD 630.50"]]))
    assert result.pick(["currency", "total"]) == {"currency": "USD", "total": "630.50"}


def test_an_approval_number_that_wraps_in_its_cell_is_whole():
    canvas = Canvas().text(60, 60, "전자세금계산서", size=15).text(300, 56, "승인번호")
    canvas.text(380, 54, "20260317-41000027-").text(380, 66, "7c30a915").text(40, 120, f"등록번호 {VENDOR_ID}")
    assert Reading(canvas.text(40, 150, "합계금액 693,000").pdf()).values["invoice_number"] == TaxInvoice.number


def test_a_scanned_date_that_the_approval_number_contradicts_goes_to_review():
    result = Reading(tax_invoice_pdf(date="2026-08-17"), change=lambda word: word._replace(ocr=True))
    assert result.reasons == [("low_confidence", "issue_date")]


def test_a_doubtful_name_is_no_surer_for_having_two_labels():
    canvas = Canvas().text(297, 50, "청 구 서", size=18, align="centre").text(40, 94, "상호").text(40, 106, "(법인명)")
    canvas.text(120, 100, VENDOR).text(40, 200, "합계금액 693,000")
    result = Reading(canvas.pdf(), change=lambda word: word._replace(ocr=True, score=0.6))
    assert ("low_confidence", "vendor_name") in result.reasons


def test_a_party_and_its_label_may_be_one_word():
    pairs = [["공급자사업자등록번호", VENDOR_ID], ["공급자상호", VENDOR]]
    pairs += [["공급받는자사업자등록번호", BUYER_ID], ["공급받는자상호", BUYER]]
    assert Reading(xlsx_file([["청구서"], *pairs, ["합계금액", 693000]])).pick(PARTIES) == PARTIES


def test_two_companies_under_labels_that_are_not_known_go_to_review():
    rows = [["청구서"], ["위탁사", BUYER, "수행사", VENDOR], ["합계금액", 693000]]
    assert ("low_confidence", "vendor_name") in Reading(xlsx_file(rows)).reasons


def test_an_order_is_addressed_to_its_vendor():
    result = Reading(xlsx_file([["발주서"], ["수신", VENDOR], ["발주처", BUYER], ["합계금액", 693000]]))
    assert (result.values["vendor_name"], result.values["buyer_name"]) == (VENDOR, BUYER)


def test_a_discount_before_tax_is_part_of_the_sum():
    result = Reading(xlsx_file(bill(("소계", 630000), ("할인", -30000), ("부가세", 60000), ("청구금액", 660000))))
    expected = {"subtotal": "630000", "discount": "30000", "tax_total": "60000", "total": "660000"}
    assert (result.pick(expected), result.reasons) == (expected, [])


def test_a_priced_statement_of_transaction_is_not_filed_without_its_date():
    title, _, *rest = bill(("공급가액", 630000), ("부가세", 63000), ("합계", 693000), title="거래명세서")
    assert Reading(xlsx_file([title, *rest])).reasons == [("low_confidence", "document_type")]


def test_a_word_that_ends_in_a_title_is_one():
    result = Reading(xlsx_file(bill(("합계금액", 630000), title="용역대금청구서")))
    assert (result.type, result.reasons) == ("invoice", [])


def test_a_tax_invoice_without_its_title_is_known_by_its_approval_number():
    result = Reading(tax_invoice_pdf(title=""))
    assert (result.type, result.values["invoice_number"], result.reasons) == ("invoice", TaxInvoice.number, [])


def test_an_approval_number_that_is_cut_short_goes_to_review():
    assert Reading(tax_invoice_pdf(number="20260317-41000027")).reasons == [("low_confidence", "invoice_number")]


def test_a_receipt_with_a_due_date_may_be_a_bill_with_a_stub():
    result = Reading(xlsx_file(bill(("합계금액", 630000), title="영수증", head=[["납부기한", "2026-04-10"]])))
    assert (result.type, result.reasons) == ("invoice", [("low_confidence", "document_type")])


def test_only_a_near_miss_is_taken_for_a_label():
    assert (misread_role("공급가엑"), misread_role("감사합니다"), misread_role("함께")) == ("net", None, None)


@pytest.mark.parametrize(
    ("words", "value"),
    [("사백일십이만이백칠십", 4_120_270), ("만오천", 15_000), ("일억 이천만", 120_000_000), ("壹拾萬", 100_000)],
)
def test_amounts_in_words_are_understood(words, value):
    assert from_words(words) == value


@pytest.mark.parametrize(
    ("score", "value", "waits_for"), [(0.99, "214-87-40337", ["invalid_identifier"]), (0.8, None, [])]
)
def test_a_number_that_fails_its_check_digit_is_never_saved(score, value, waits_for):
    def scanned(word):
        return word._replace(ocr=True, score=score if "40337" in word.text else 1)

    result = Reading(tax_invoice_pdf(tax_id="214-87-40337"), change=scanned)
    assert (result.values.get("vendor_tax_id"), [code for code, _ in result.reasons]) == (value, waits_for)
