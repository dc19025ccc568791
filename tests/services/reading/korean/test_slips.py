import pytest

from tests.documents.korean import TaxInvoice, slip_pdf
from tests.services.reading.korean.outcome import Reading

VENDOR_ID = TaxInvoice.tax_id
ADDRESS = "서울 마포구 새터로 27"
SHOP = ("달빛분식 망원점", (f"사업자번호: {VENDOR_ID}", "대표: 김가온"), ("2026-03-17 12:41:09", "POS:01"))
MEAL = (("상품명", "단가", "수량", "금액"), ("떡볶이", "5,500", "2", "11,000"), ("김밥", "5,500", "1", "5,500"))


def test_a_till_roll_is_read_whole():
    sums = (("과세물품가액", "15,000"), ("부 가 세", "1,500"), ("합 계", "16,500"))
    cash = (("받은금액", "20,000"), ("거스름돈", "3,500"))
    result = Reading(slip_pdf("영 수 증", *SHOP, ("영수증번호: 20260317-01-0042",), *MEAL, *sums, *cash))
    assert result.values == {
        "invoice_number": "20260317-01-0042",
        "issue_date": "2026-03-17",
        "vendor_name": "달빛분식 망원점",
        "vendor_tax_id": VENDOR_ID,
        "currency": "KRW",
        "subtotal": "15000",
        "tax_total": "1500",
        "total": "16500",
    }
    assert result.items == [("떡볶이", "2", "5500", "11000"), ("김밥", "1", "5500", "5500")]
    assert (result.type, result.reasons) == ("receipt", [])


@pytest.mark.parametrize(
    ("sums", "total"),
    [
        ([("합 계", "16,500"), ("할인금액", "-2,200"), ("결제금액", "14,300")], "14300"),
        ([("면세물품", "5,500"), ("과세물품", "10,000"), ("부가세", "1,000"), ("합계", "16,500")], "16500"),
        ([("판매금액", "15,000"), ("부가세", "1,500"), ("봉사료", "1,000"), ("합계", "17,500")], "17500"),
        ([("합계", "16,500"), ("신용카드", "10,000"), ("현금", "6,500"), ("적립포인트", "1,650")], "16500"),
        ([("합 계", "16,500"), ("회원할인", "500"), ("신용카드", "16,000"), ("승인금액", "16,000")], "16000"),
        ([("주문금액", "16,500"), ("배달팁", "3,000"), ("결제금액", "19,500")], "19500"),
        ([("합계", "3", "16,500"), ("받은돈", "50,000"), ("거스름돈", "33,500")], "16500"),
    ],
)
def test_a_receipts_total_is_what_was_paid_for_the_sale(sums, total):
    result = Reading(slip_pdf("영수증", *SHOP, *MEAL, *sums))
    assert (result.values["total"], result.reasons) == (total, [])


def test_a_card_slip_is_dated_year_first_and_numbered_by_its_approval():
    slip = slip_pdf(
        "신용카드 매출전표",
        ("카드번호", "9410-****-****-1234"),
        ("거래일시", "26/03/07 18:02:11"),
        ("금 액", "15,000원"),
        ("부가세", "1,500원"),
        ("합 계", "16,500원"),
        ("승인번호", "30481177"),
        ("가맹점명", "달빛분식"),
        ("가맹점번호", "7100482211"),
    )
    result = Reading(slip)
    expected = {"issue_date": "2026-03-07", "invoice_number": "30481177", "vendor_name": "달빛분식", "total": "16500"}
    assert (result.pick(expected), result.reasons) == (expected, [])


@pytest.mark.parametrize("mark", ["[승인취소]", "** 반 품 **", "현금취소영수증"])
def test_a_cancelled_sale_is_never_saved_as_an_expense(mark):
    result = Reading(slip_pdf("신용카드 매출전표", mark, *SHOP, ("합계", "16,500")))
    assert result.type == "credit_note"
    assert ("low_confidence", "document_type") in result.reasons


def test_slips_of_ocr_in_labels_and_commas_do_no_harm():
    slips = {"합계": "할계", "16,500": "16.500", "15,000": "15,.000", "부가세": "부가셰"}
    slip = slip_pdf("영수증", *SHOP, ("공급가액", "15,000"), ("부가세", "1,500"), ("합계", "16,500"))
    result = Reading(slip, change=lambda word: word._replace(text=slips.get(word.text, word.text), ocr=True))
    assert result.pick(["subtotal", "total"]) == {"subtotal": "15000", "total": "16500"}


def test_a_shops_terms_for_returns_do_not_make_a_sale_one():
    result = Reading(slip_pdf("영수증", *SHOP, ("합계", "16,500"), ("취소금액", "0"), "반품 및 교환은 7일 이내"))
    assert (result.type, result.reasons) == ("receipt", [])


def test_a_card_charged_another_amount_than_the_total_goes_to_review():
    sums = (("과세물품", "15,000"), ("부가세", "1,500"), ("합계", "16,500"))
    result = Reading(slip_pdf("영수증", *SHOP, *sums, ("신용카드", "14,000"), ("승인금액", "14,000")))
    assert result.reasons == [("low_confidence", "total")]


def test_a_tables_order_is_not_saved_as_a_receipt():
    result = Reading(slip_pdf("(영수증이 아닙니다)", ("상호: 달빛분식",), SHOP[2], *MEAL, ("합계", "16,500")))
    assert ("low_confidence", "document_type") in result.reasons


def test_rows_without_headings_are_items():
    rows = (("떡볶이", "2", "11,000"), ("김밥", "1", "5,500"))
    result = Reading(slip_pdf("영수증", *SHOP, *rows, ("합계", "16,500")))
    assert result.items == [("떡볶이", "2", None, "11000"), ("김밥", "1", None, "5500")]


def headed(*lines):
    sale = (("2026-03-17 12:41:09",), ("과세물품", "15,000"), ("부가세", "1,500"), ("신용카드", "16,500"))
    return Reading(slip_pdf(*[(line,) for line in lines], *sale, ("합계", "16,500")))


@pytest.mark.parametrize(
    "head",
    [
        ("달빛분식", f"{VENDOR_ID} 김가온", ADDRESS),
        ("달빛분식", f"{VENDOR_ID.replace('-', '')} 김가온", ADDRESS),
        (f"달빛분식/{VENDOR_ID}/김가온", ADDRESS),
        ("새봄정보통신(주)", "신용승인", "달빛분식", VENDOR_ID),
        ("가맹점명/주소가 실제와 다른경우 신고안내", "달빛분식", VENDOR_ID),
        ("사업자명: 달빛분식", f"사업자번호: {VENDOR_ID}"),
    ],
)
def test_the_shop_is_the_name_by_its_tax_number(head):
    result = headed(*head)
    assert (result.values["vendor_name"], result.values["vendor_tax_id"], result.reasons) == ("달빛분식", VENDOR_ID, [])


@pytest.mark.parametrize(
    "text", ["망원역사거리점", "매장명: 홍대 입구점", "포장 주문", "김가온", "달빛분식 김가온", "[매장] POS-01"]
)
def test_what_only_stands_where_the_shops_name_might_goes_to_review(text):
    assert [field for _, field in headed(text, f"사업자: {VENDOR_ID}", ADDRESS).reasons] == ["vendor_name"]


def test_a_note_close_over_the_shops_name_is_no_part_of_it():
    def lowered(word):
        return word._replace(y0=word.y0 + 3, y1=word.y1 + 3) if word.text == "(기사용)" else word

    head = (("", "(기사용)"), ("상 호:", "한들운수(주)"), *SHOP[1:])
    result = Reading(slip_pdf("영 수 증", *head, ("합 계", "18,300")), change=lowered)
    assert result.values["vendor_name"] == "한들운수(주)"
