"""Korean documents, laid out as the tax office's forms and common till rolls are."""

from dataclasses import dataclass

from tests.documents.canvas import Canvas

RULE = (0.8, 0.2, 0.2)
ROW = 24


@dataclass(frozen=True)
class TaxInvoice:
    """The defaults come to 480,000 + 150,000 = 630,000 net, 63,000 tax and 693,000 won."""

    title: str = "전자세금계산서"
    number: str = "20260317-41000027-7c30a915"
    date: str = "2026-03-17"
    vendor: str = "(주)가온누리상사"
    tax_id: str = "214-87-40937"
    buyer: str = "한울타리 주식회사"
    buyer_tax_id: str = "305-81-62744"
    items: tuple = (("사무용 의자", 4, 120_000), ("회의 탁자", 1, 150_000))
    taxed: bool = True
    total: int | None = None
    note: str = ""

    @property
    def lines(self):
        return [(text, count, price, count * price, count * price // 10) for text, count, price in self.items]

    @property
    def subtotal(self):
        return sum(line[3] for line in self.lines)

    @property
    def tax(self):
        return sum(line[4] for line in self.lines) if self.taxed else 0

    @property
    def printed_total(self):
        return self.subtotal + self.tax if self.total is None else self.total


def tax_invoice_pdf(**changes):
    """An electronic tax invoice as the tax office prints it. Takes any field of `TaxInvoice`."""
    invoice, canvas = TaxInvoice(**changes), Canvas()
    cells(canvas, 50, [(265, invoice.title, 15), (70, "승인번호"), (200, invoice.number)], height=32)
    y = parties(canvas, 82, invoice)
    tax = [(110, "세 액"), (110, f"{invoice.tax:,}")] if invoice.taxed else [(110, "수정사유"), (110, "")]
    y = cells(canvas, y, [(90, "작성일자"), (120, "공 급 가 액"), tax[0], (215, "비 고")])
    y = cells(canvas, y, [(90, invoice.date), (120, f"{invoice.subtotal:,}"), tax[1], (215, invoice.note)])
    y = item_table(canvas, y, invoice)
    payments = [(80, label) for label in ("현금", "수표", "어음", "외상미수금")]
    cells(canvas, y, [(100, "합계금액"), *payments])
    cells(canvas, y + ROW, [(100, f"{invoice.printed_total:,}"), *[(80, "")] * 4])
    cells(canvas, y, [(115, "이 금액을 (청구) 함")], x=450, height=2 * ROW)
    return canvas.pdf()


def paper_form_pdf(**changes):
    """The handwriting form, with one digit in each box and a count of the boxes left empty."""
    invoice, canvas = TaxInvoice(**{"title": "세 금 계 산 서", "number": "26-031", **changes}), Canvas()
    heading = [(255, invoice.title, 15), (130, "(공급받는자 보관용)"), (70, "일련번호"), (80, invoice.number)]
    y = parties(canvas, cells(canvas, 50, heading, height=32), invoice)
    y = cells(canvas, y, [(90, "작 성"), (228, "공 급 가 액"), (180, "세 액"), (37, "비고")])
    places = "백십억천백십만천백십일"
    y = cells(canvas, y, [(40, "년"), (25, "월"), (25, "일"), (30, "공란수"), *_boxes(places + places[1:]), (37, "")])
    date = list(zip((40, 25, 25), invoice.date.split("-"), strict=True))
    blanks = (30, str(len(places) - len(str(invoice.subtotal))))
    y = cells(canvas, y, [*date, blanks, *_boxes(f"{invoice.subtotal:>11}{invoice.tax:>10}"), (37, "")])
    y = item_table(canvas, y, invoice)
    y = cells(canvas, y, [(135, "합계금액"), (200, "현금"), (200, "외상미수금")])
    cells(canvas, y, [(135, f"{invoice.printed_total:,}"), (200, ""), (200, "")])
    return canvas.pdf()


def slip_pdf(*lines):
    """A till roll. A line is centred text, or a tuple of texts spread from the left edge to the right."""
    canvas = Canvas((240, 50 + 16 * len(lines)))
    for row, line in enumerate(lines):
        y = 30 + 16 * row
        if isinstance(line, str):
            canvas.text(120, y, line, align="centre")
            continue
        canvas.text(12, y, line[0], size=9)
        for x, text in zip((228, 175, 145), reversed(line[1:]), strict=False):
            canvas.text(x, y, text, size=9, align="right")
    return canvas.pdf()


def cells(canvas, y, row, *, x=30, height=ROW):
    """One ruled row of (width, text) or (width, text, type size). Returns its lower edge."""
    for width, text, *size in row:
        canvas.box(x, y, x + width, y + height, color=RULE)
        if text.strip():
            canvas.text(x + width / 2, y + height / 2 + 3.5, text, size=size[0] if size else 9, align="centre")
        x += width
    return y + height


def parties(canvas, y, invoice):
    sides = [
        (30, "공급자", invoice.tax_id, invoice.vendor, "김가온", "서울특별시 마포구 새터로 27", "도소매"),
        (297.5, "공급받는자", invoice.buyer_tax_id, invoice.buyer, "박한울", "대전광역시 유성구 솔내로 8", "서비스"),
    ]
    for x, role, tax_id, name, owner, address, trade in sides:
        cells(canvas, y, [(20, "")], x=x, height=4 * ROW)
        for place, letter in enumerate(role):
            canvas.text(x + 10, y + 4 * ROW * (place + 1) / (len(role) + 1) + 3, letter, size=9, align="centre")
        rows = [
            [(56, "등록번호"), (191.5, tax_id)],
            [(56, "상호(법인명)"), (111.5, name), (32, "성명"), (48, owner)],
            [(56, "사업장주소"), (191.5, address)],
            [(56, "업 태"), (79.5, trade), (32, "종목"), (80, "사무용품")],
        ]
        for index, row in enumerate(rows):
            cells(canvas, y + index * ROW, row, x=x + 20)
    return y + 4 * ROW


def item_table(canvas, y, invoice):
    widths = (22, 22, 141, 45, 40, 70, 85, 70, 40)
    _, month, day = invoice.date.split("-")
    rows = [("월", "일", "품 목", "규격", "수량", "단가", "공급가액", "세액" if invoice.taxed else "", "비고")]
    for text, count, price, amount, tax in invoice.lines:
        rows.append((month, day, text, "", str(count), f"{price:,}", f"{amount:,}", f"{tax:,}" * invoice.taxed, ""))
    for row in [*rows, ("",) * len(widths)]:
        y = cells(canvas, y, list(zip(widths, row, strict=True)))
    return y


def _boxes(letters):
    return [(18, letter) for letter in letters]
