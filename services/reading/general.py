"""Reading a document of any layout."""

from services.domain.analysis import Analysis, Conventions, FieldValue
from services.domain.hints import Hints
from services.reading.accounts import read_bank_account, read_iban
from services.reading.classification import UNSURE, Signs, classify, lists_invoices, misses_its_title, titles_of
from services.reading.countries import countries_by_side, countries_using
from services.reading.currency import read_currency
from services.reading.dates import read_dates
from services.reading.items.readings import line_sums, readings_of
from services.reading.items.reconcile import reconcile, suggested_total
from services.reading.items.tables import find_tables
from services.reading.page.codes import Code, codes_of
from services.reading.page.document import Document
from services.reading.parties.agency import misses_the_principal
from services.reading.parties.clues import entities_of
from services.reading.parties.entities import Entity
from services.reading.parties.roles import MAX_MENTIONS, UNCORROBORATED, Parties, assign
from services.reading.parties.tax_ids import read_tax_ids
from services.reading.parties.zones import Zone, zones_of
from services.reading.references import read_number, read_order_number
from services.reading.totals.fields import fields_of, tax_lines_of
from services.reading.totals.solver import Solution, solve


def read_layout(document: Document, hints: Hints) -> Analysis:
    """Every field that the page suggests, however doubtful."""
    tables = find_tables(document)
    readings = readings_of(tables)
    head = document.without({phrase for table in tables for phrase in table.phrases()})
    codes = codes_of(head)
    zones = zones_of(head)
    at_home, of_the_buyer = countries_by_side(head, zones)

    titles = titles_of(head)
    paid = bool(titles) and titles[0].concept == "receipt"
    solution = solve(head, line_sums(tables, readings), paid=paid)
    items = reconcile(readings, solution, head, document)
    signs = _signs(solution, document)
    kind = classify(head, titles, signs)
    currency = read_currency(document, solution.total.amount if solution else None, at_home, of_the_buyer)
    countries = (at_home | of_the_buyer) or countries_using(currency)
    dates = read_dates(document, head, countries, hints.conventions.date_order, kind.document_type)
    parties = assign(entities_of(head, zones), zones, hints.company)
    if misses_its_title(head, kind, signs, parties.names):
        kind = kind._replace(confidence=UNSURE)
    found = {
        "invoice_number": read_number(head, codes, kind.document_type, kind.title),
        **dates.fields,
        **_party_fields(parties, head, zones, codes, hints),
        "order_number": read_order_number(head, codes),
        "currency": currency,
        "lines_total": items.lines_total,
        **(fields_of(solution, head) if solution else suggested_total(readings)),
        "iban": read_iban(head, currency.value if currency else None),
        "bank_account": read_bank_account(codes),
    }
    return Analysis(
        document_type=kind.document_type,
        confidence=0.0,
        type_confidence=kind.confidence,
        fields={name: field for name, field in found.items() if field},
        line_items=items.items,
        tax_lines=tax_lines_of(solution) if solution else [],
        language=document.language,
        conventions=Conventions(decimal_mark=document.decimal_mark, date_order=dates.order),
        findings=dates.findings,
    )


def _party_fields(
    parties: Parties, head: Document, zones: list[Zone], codes: list[Code], hints: Hints
) -> dict[str, FieldValue]:
    if parties.vendor and _may_be_on_anothers_paper(parties.vendor, head):
        vendor = parties.fields["vendor_name"]
        vendor.confidence = min(vendor.confidence, UNCORROBORATED)
    return parties.fields | read_tax_ids(codes, zones, parties, hints.company, head.language)


def _may_be_on_anothers_paper(vendor: Entity, head: Document) -> bool:
    """The letterhead of a self-billed invoice is the buyer's, and that of one issued on someone's behalf an agent's."""
    if "seller" in vendor.clues:
        return False
    return "self_billed" in head.concepts or misses_the_principal(head, [*vendor.names[:MAX_MENTIONS]])


def _signs(solution: Solution | None, document: Document) -> Signs:
    return Signs(
        total=solution is not None,
        negative=solution is not None and solution.total.amount.value < 0,
        taxed=solution is not None and solution.ledger.taxed,
        due=solution is not None and solution.due is not None,
        priced=any(map(document.money_on, document.amounts)),
        lists_invoices=lists_invoices(document),
    )
