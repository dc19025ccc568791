"""What an e-invoice states, as an analysis."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from services.domain.analysis import (
    FIELD_KINDS,
    Alternative,
    Analysis,
    Conventions,
    Evidence,
    FieldValue,
    LineItem,
    Reason,
    TaxLine,
)
from services.formats.einvoice.syntax import Syntax, first, select, texts
from services.formats.markup import Element

UNSURE = 0.5
UNSTATED_ROUNDING = Decimal(1)
"""Not every sender states what it added to reach a whole amount."""
NUMBER = re.compile(r"[+-]?(\d{1,18}(\.\d*)?|\.\d+)", re.ASCII)
DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)", re.ASCII)
YEARS = range(1970, 2200)
"""Programs write the first or the last day of their calendar for a date that was left empty."""
CURRENCY = re.compile("[A-Z]{3}")
NUMBERS = ("vendor_tax_id", "buyer_tax_id", "account")
NOT_GIVEN = re.compile(r"[\W0]*|n\W?a\W?|none|null", re.IGNORECASE)
IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}")


def read(document: Element, syntax: Syntax) -> Analysis:
    fields, findings = _fields(document, syntax)
    document_type, type_confidence = _document_type(document, syntax)
    analysis = Analysis(
        document_type=document_type,
        confidence=type_confidence,
        type_confidence=type_confidence,
        fields=fields,
        line_items=_line_items(document, syntax),
        tax_lines=list(_tax_lines(document, syntax)),
        language=syntax.language,
        conventions=Conventions(decimal_mark=".", date_order="ymd"),
        findings=findings,
    )
    if analysis.payable and Decimal(analysis.value("total") or 0) < 0:
        _turn_into_credit_note(analysis)
    analysis.findings += _contradictions(analysis, first(document, syntax.currency_of_total))
    return analysis


def _fields(document: Element, syntax: Syntax) -> tuple[dict[str, FieldValue], list[Reason]]:
    fields = {name: FieldValue(value=value, confidence=1, source="xml") for name, value in syntax.implied.items()}
    findings = []
    for name, paths in syntax.fields.items():
        for text, element in _stated(document, paths):
            if _is_a_filler(name, text):
                continue
            target, value = _account(text) if name == "account" else (name, _normal(name, text))
            evidence = Evidence(text=text, path=element.getroottree().getpath(element))
            if value and name.endswith("tax_id"):
                value = syntax.write_tax_id(value)
            if value is None:
                message = f"The e-invoice gives its {name.replace('_', ' ')} as “{text[:40]}”, which is not valid."
                findings.append(Reason(code="unreadable_einvoice", message=message, field=name))
            elif target not in fields:
                fields[target] = FieldValue(value=value, confidence=1, source="xml", evidence=evidence)
            elif value != fields[target].value:
                fields[target].alternatives.append(Alternative(value=value, evidence=evidence))
    return fields, findings


def _stated(document: Element, paths: tuple[str, ...]) -> list[tuple[str, Element]]:
    """All that the first fruitful path gives."""
    return next(filter(None, (list(texts(document, path)) for path in paths)), [])


def _is_a_filler(name: str, text: str) -> bool:
    """What senders write where the standard demands a value and they have none."""
    if name in NUMBERS:
        return not re.search("[1-9]", text)
    return name in ("invoice_number", "order_number") and bool(NOT_GIVEN.fullmatch(text))


def _document_type(document: Element, syntax: Syntax) -> tuple[str, float]:
    by_root, code = syntax.roots[document.tag], first(document, syntax.type_code)
    if by_root != "invoice" or code is None:
        return by_root, 1
    return (syntax.types[code], 1) if code in syntax.types else (by_root, UNSURE)


def _contradictions(analysis: Analysis, currency_of_total: str | None) -> Iterator[Reason]:
    currency = analysis.value("currency")
    if currency and currency_of_total and currency != currency_of_total.upper():
        message = f"The e-invoice is in {currency}, but gives its total in {currency_of_total[:40]}."
        yield Reason(code="unreadable_einvoice", message=message, field="currency")
    total, due, rounding = (Decimal(analysis.value(name) or 0) for name in ("total", "amount_due", "rounding"))
    if total and due > total + max(rounding, UNSTATED_ROUNDING) and not analysis.value("prepaid"):
        message = f"The e-invoice asks for {due}, which is more than its total, {total}."
        yield Reason(code="totals_mismatch", message=message, field="amount_due")


def _line_items(document: Element, syntax: Syntax) -> list[LineItem]:
    items, parents = [], {}
    for place, line in enumerate(select(document, syntax.lines), 1):
        stated = {name: first(line, paths) for name, paths in syntax.line_fields.items()}
        description = stated.pop("description") or ""
        numbers = {name: _number(text) for name, text in stated.items()}
        per, price = numbers.pop("price_per", None), numbers["unit_price"]
        if price and per and Decimal(per) not in (0, 1):
            numbers["unit_price"] = f"{Decimal(price) / Decimal(per):f}"
        is_blank = not description and not Decimal(numbers["amount"] or 0)
        if (numbers["amount"] is None or is_blank) and not Decimal(numbers["quantity"] or 0):
            continue  # a heading, a note or an unused row of the form
        parent = line.getparent()
        if parent not in parents:  # asking for each line's own path would take quadratic time
            parents[parent] = line.getroottree().getpath(parent)
        evidence = Evidence(text=description, path=f"{parents[parent]}/{line.tag}[{place}]")
        items.append(LineItem(description=description, evidence=evidence, **numbers))
    return items


def _tax_lines(document: Element, syntax: Syntax) -> Iterator[TaxLine]:
    for tax in select(document, syntax.taxes):
        rate, base, amount = (_number(first(tax, syntax.tax_fields[name])) for name in ("rate", "base", "amount"))
        if amount is not None:
            yield TaxLine(rate=rate, base=base, amount=amount)


def _turn_into_credit_note(analysis: Analysis) -> None:
    """The type carries the sign, so every amount changes its own."""
    analysis.document_type = "credit_note"
    for name, stated in analysis.fields.items():
        if FIELD_KINDS[name] == "amount":
            stated.value = _negated(stated.value)
    for tax in analysis.tax_lines:
        tax.amount, tax.base = _negated(tax.amount), tax.base and _negated(tax.base)
    for item in analysis.line_items:
        item.amount = item.amount and _negated(item.amount)
        if item.unit_price and Decimal(item.unit_price) < 0:
            item.unit_price = _negated(item.unit_price)
        else:
            item.quantity = item.quantity and _negated(item.quantity)


def _negated(number: str) -> str:
    return f"{-Decimal(number):f}"


def _account(text: str) -> tuple[str, str]:
    compact = re.sub(r"^IBAN|[ .:-]", "", text.upper())
    return ("iban", compact) if IBAN.fullmatch(compact) else ("bank_account", text)


def _normal(name: str, text: str) -> str | None:
    kind = FIELD_KINDS[name]
    if kind == "amount":
        return _number(text)
    if kind == "currency":
        return text.upper() if CURRENCY.fullmatch(text.upper()) else None
    return _date(text) if kind == "date" else text


def _date(text: str) -> str | None:
    if (parts := DATE.match(text)) and int(parts[1]) in YEARS:
        with suppress(ValueError):
            return datetime.date(*map(int, parts.groups())).isoformat()
    return None


def _number(text: str | None) -> str | None:
    return f"{Decimal(text):f}" if text and NUMBER.fullmatch(text) else None
