"""The day of the sale. A till seldom labels it, but nearly always prints the time beside it."""

from services.reading.dates import Dates, _customary_order, _doubt, _shown_order
from services.reading.page.candidates import Candidate, decide
from services.reading.page.document import Document
from services.reading.page.labels import concepts, label_before, label_to_the_left
from services.reading.page.spans import Date
from services.reading.receipts.kind import CLOCK
from services.values.currencies import currencies_of
from services.values.dates import DateOrder

YEARS = range(1990, 2050)
PLAIN, LABELLED, TIMED, ANOTHER_EVENT = 0.7, 0.16, 0.12, 0.4
ALONE = 0.14
_OTHER_EVENTS = concepts("period due until previous delivery from")
_MONTH_FIRST = frozenset({"US", "CA", "PH"})
_THEIR_CURRENCIES = frozenset({"USD", "CAD", "PHP"})


def read_date(document: Document, countries: set[str], habit: DateOrder | None) -> Dates:
    dates = [date for row in document.dates.values() for date in row if _score(date)]
    order = (
        _shown_order(document.only([date.line for date in dates]))
        or habit
        or _customary_order(document, countries, dates)
        or _order_by_money(document, countries)
    )
    candidates = [Candidate(date.printed.value(order).isoformat(), date, _score(date)) for date in dates]
    field = decide([each for each in candidates if int(each.value[:4]) in YEARS], unopposed_bonus=ALONE)
    if not field:
        return Dates({}, order, [])
    printed = [date.printed for date in dates if date.printed.value(order).isoformat() == field.value]
    findings = []
    if all(date.ambiguous and order not in date.readings for date in printed):
        findings.append(_doubt("issue_date", field, sorted({day.isoformat() for day in printed[0].readings.values()})))
    return Dates({"issue_date": field}, order, findings)


def _score(date: Date) -> float:
    label = label_before(date.phrase, date.start, prose=True)
    if not label.concepts and not label.unknown:
        label = label_to_the_left(date.phrase) or label
    labelled, timed = bool(label.concepts & {"date", "issued"}), bool(CLOCK.search(date.line.text))
    if date.text.isdigit() and not labelled and not timed:
        return 0
    if label.concepts & _OTHER_EVENTS:
        return ANOTHER_EVENT + 0.3 * timed
    in_a_code = date.phrase.text[date.start - 1 : date.start] in ("-", "/") or date.text.isdigit()
    return PLAIN + LABELLED * labelled + TIMED * timed - 0.2 * in_a_code - 0.1 * (label.unknown > 2)


def _order_by_money(document: Document, countries: set[str]) -> DateOrder | None:
    """Tills outside North America and the Philippines put the day first."""
    if countries & _MONTH_FIRST:
        return None
    marks = {amount.printed.mark for amounts in document.amounts.values() for amount in amounts if amount.printed.mark}
    if marks and not any(_THEIR_CURRENCIES.intersection(currencies_of(mark)) for mark in marks):
        return "dmy"
    return None
