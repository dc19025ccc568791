"""Whether a document writes the day or the month first."""

import re
from datetime import date, timedelta

from services.domain.analysis import Alternative, FieldValue, Reason
from services.reading.page.document import Document
from services.reading.page.spans import Date
from services.values.dates import DateOrder, PrintedDate

USUAL_TERMS = frozenset({7, 10, 14, 15, 20, 21, 28, 30, 31, 45, 60, 90})
MUCH_OLDER = 5
A_YEAR = timedelta(days=366)
LONGEST_TERM = 120
AMBIGUOUS = 0.5

_DAY_FIRST = frozenset({"GB", "IE", "AU", "NZ", "IN", "SG", "MY", "HK", "ZA", "AE", "PK"})
_YEAR_FIRST_LANGUAGES = ("ja", "ko", "sv")
_STATED_DAYS = re.compile(r"\b\d{1,3}\b")


def shown_order(document: Document, habit: DateOrder | None = None) -> DateOrder | None:
    """The one order in which all numeric dates can be read, or in which one repeats a date written out."""
    printed = [each.printed for dates in document.dates.values() for each in dates]
    numeric = [each for each in printed if None not in each.readings]
    orders: list[DateOrder] = ["dmy", "mdy", "ymd"]
    orders = [order for order in orders if all(order in each.readings for each in numeric)]
    year_may_lead = habit == "ymd" or document.language in _YEAR_FIRST_LANGUAGES
    if not year_may_lead and len(orders) > 1 and "ymd" in orders:
        orders.remove("ymd")
    if len(orders) > 1:
        plain = {each.readings[None] for each in printed if None in each.readings}
        orders = [order for order in orders if any(day.ambiguous and day.readings[order] in plain for day in numeric)]
    return orders[0] if len(orders) == 1 else None


def implied_order(
    document: Document, issue: Date | None, due: Date | None, countries: set[str], habit: DateOrder | None
) -> DateOrder | None:
    """By the days from issue to payment: the stated terms, any terms, or usual ones. Failing that, by custom."""
    issue = issue or due
    custom = habit or customary_order(document, countries, [each for each in (issue, due) if each])
    if not issue or not due or custom == "ymd":
        return custom
    orders: tuple[DateOrder, ...] = ("dmy", "mdy")
    days = {order: (due.printed.value(order) - issue.printed.value(order)).days for order in orders}
    stated = _stated_terms(document)
    for terms in (stated, range(LONGEST_TERM + 1), USUAL_TERMS):
        fitting = [order for order in orders if days[order] in terms]
        if len(fitting) == 1:
            order = fitting[0]
            against_custom = custom and custom != order and days[custom] >= 0
            return None if against_custom and days[order] not in stated else order
    return custom


def _stated_terms(document: Document) -> set[int]:
    phrases = (phrase for phrase in document.phrases if phrase.coded and phrase.concepts & {"days", "net", "terms"})
    return {int(number) for phrase in phrases for number in _STATED_DAYS.findall(phrase.text)} & USUAL_TERMS


def customary_order(document: Document, countries: set[str], dates: list[Date]) -> DateOrder | None:
    """English from a country that does not speak it settles nothing: its software may follow either custom."""
    if document.language in _YEAR_FIRST_LANGUAGES and any("ymd" in each.printed.readings for each in dates):
        return "ymd"
    if document.language not in ("en", None):
        return None if countries & {"US", "CA"} else "dmy"
    if any(each.printed.separator == "." for each in dates) and "US" not in countries:
        return "dmy"
    if countries == {"US"}:
        return "mdy"
    return "dmy" if countries & _DAY_FIRST and not countries & {"US", "CA"} else None


def is_unsettled(printed: PrintedDate, order: DateOrder | None) -> bool:
    """Documents are read soon after they are written. So `26/03/14`, read in 2026, may well have its year first."""
    if not printed.ambiguous:
        return False
    if order not in printed.readings:
        return True
    if order == "ymd" or "ymd" not in printed.readings:
        return False
    age, age_with_the_year_first = (date.today() - printed.readings[each] for each in (order, "ymd"))
    if age_with_the_year_first < timedelta(0):
        return False
    return age < -A_YEAR or age > MUCH_OLDER * age_with_the_year_first + A_YEAR


def ambiguity(name: str, field: FieldValue, options: list[str]) -> Reason:
    field.confidence = min(field.confidence, AMBIGUOUS)
    others = [Alternative(value=option, evidence=field.evidence) for option in options if option != field.value]
    field.alternatives = others + field.alternatives
    printed = field.evidence.text if field.evidence else field.value
    message = f"{printed} could be {' or '.join(options)}, and nothing on the document says which."
    return Reason(code="ambiguous_date", field=name, message=message)
