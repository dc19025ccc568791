"""The day of the sale. A till seldom labels it, but nearly always prints the time beside it."""

import re
from collections.abc import Iterator

from services.domain.analysis import FieldValue
from services.reading.dates import Dates
from services.reading.dates.order import ambiguity, customary_order, is_unsettled, shown_order
from services.reading.page.candidates import Candidate, decide
from services.reading.page.document import Document
from services.reading.page.labels import concepts, label_before, label_to_the_left
from services.reading.page.spans import Date
from services.reading.receipts.kind import CLOCK
from services.values.dates import DateOrder, find_dates
from services.values.text import squeeze

YEARS = range(1990, 2050)
PLAIN, LABELLED, TIMED, ANOTHER_EVENT = 0.7, 0.16, 0.12, 0.4
ALONE = 0.14
FADED = "?"
SURE_CURRENCY = 0.85
_OTHER_EVENTS = concepts("period due until previous delivery from")
_GLUED = re.compile(r"[A-Za-z/-]$")
_FADED = re.compile(
    r"(?<![\d-])([0-3]\d)[\W1]?([01]\d)[\W17]?(20[0-4]\d)(?![\w-])"
    r"|(?<![\d.,-])([0-3]?\d)[^\w:] ?([01]?\d)[^\w:] ?((?:20)?[0-4]\d)(?![\d.,:])"
)
_LOOK_ALIKES = str.maketrans("OoQDlI|SBZ", "0000111582")
_MONTH_FIRST = frozenset({"US", "CA", "PH"})
_THEIR_CURRENCIES = frozenset({"USD", "CAD", "PHP"})


def read_date(document: Document, countries: set[str], currency: FieldValue | None, habit: DateOrder | None) -> Dates:
    dates = [date for row in document.dates.values() for date in row if _score(date)]
    dates = dates or list(_faded(document))
    order = (
        shown_order(document.only([date.line for date in dates]), habit)
        or habit
        or customary_order(document, countries, dates)
        or _order_by_place(document, countries, currency)
    )
    candidates = [Candidate(date.printed.value(order).isoformat(), date, _score(date)) for date in dates]
    field = decide([each for each in candidates if int(each.value[:4]) in YEARS], unopposed_bonus=ALONE)
    if not field:
        return Dates({}, order, [])
    printed = [date.printed for date in dates if date.printed.value(order).isoformat() == field.value]
    unsettled = all(is_unsettled(date, order) for date in printed)
    days = sorted({day.isoformat() for day in printed[0].readings.values()})
    return Dates({"issue_date": field}, order, [ambiguity("issue_date", field, days)] if unsettled else [])


def _faded(document: Document) -> Iterator[Date]:
    """Dates whose slashes did not print, or whose digits read as letters: offered to a person, never saved."""
    for phrase in document.phrases:
        if match := phrase.coded and _FADED.search(phrase.text.translate(_LOOK_ALIKES)):
            day, month, year = filter(None, match.groups())
            if len(year) == 4 or "date" in phrase.line.concepts or CLOCK.search(phrase.line.text):
                for printed in find_dates(f"{day}/{month}/{year}"):
                    yield Date(phrase, *match.span(), printed._replace(separator=FADED))


def _score(date: Date) -> float:
    if date.printed.separator == FADED:
        return ANOTHER_EVENT
    label = label_before(date.phrase, date.start, prose=True)
    if not label.concepts and not label.unknown:
        label = label_to_the_left(date.phrase) or label
    labelled, timed = bool(label.concepts & {"date", "issued"}), bool(CLOCK.search(date.line.text))
    if date.text.isdigit() and not labelled and not timed:
        return 0
    if label.concepts & _OTHER_EVENTS:
        return ANOTHER_EVENT + 0.3 * timed
    in_a_code = bool(_GLUED.search(date.phrase.text, 0, date.start)) or date.text.isdigit()
    if in_a_code and not labelled and not timed:
        return ANOTHER_EVENT
    return PLAIN + LABELLED * labelled + TIMED * timed - 0.2 * in_a_code - 0.1 * (label.unknown > 2)


def _order_by_place(document: Document, countries: set[str], currency: FieldValue | None) -> DateOrder | None:
    """Tills outside North America and the Philippines put the day first. `GST` on a `tax invoice` is not theirs."""
    if countries & _MONTH_FIRST:
        return None
    foreign_money = currency and currency.confidence >= SURE_CURRENCY and currency.value not in _THEIR_CURRENCIES
    text = squeeze("".join(line.text for line in document.lines if line.concepts & {"invoice", "tax", "tax_id"}))
    elsewhere = foreign_money or "day_first" in document.concepts or ("gst" in text and "taxinv" in text)
    return "dmy" if elsewhere else None
