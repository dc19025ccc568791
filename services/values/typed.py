"""What a person typed, in ISO form or the local way, turned into the stored form."""

import re
import unicodedata

from services.domain.analysis import Conventions, FieldKind
from services.errors import Invalid
from services.values.amounts import find_amounts, readings, stored
from services.values.currencies import currencies_of
from services.values.dates import find_dates
from services.values.identifiers import IBAN_SHAPE, compact

MAX_LENGTH = 500


def normalise(kind: FieldKind, text: str, conventions: Conventions) -> str:
    """Raises `Invalid` if the text is malformed, or could mean two things on this document."""
    text = " ".join(text.split())
    if not text:
        raise _invalid("The value is empty. Type one, or clear the field.")
    if len(text) > MAX_LENGTH:
        raise _invalid(f"The value is longer than {MAX_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise _invalid("The value holds a control character. Type it again as plain text.")
    if kind == "text":
        return text
    text = unicodedata.normalize("NFKC", text)
    if kind == "amount":
        return _amount(text, conventions)
    if kind == "date":
        return _date(text, conventions)
    return _currency(text) if kind == "currency" else _iban(text)


def _amount(text: str, conventions: Conventions) -> str:
    text = text.removeprefix("+")
    number = next(find_amounts(text), None)
    if not number or (number.start, number.end) != (0, len(text)) or number.percent or _unbalanced(text):
        raise _invalid(f"“{text}” is not an amount. Write it like 1234.50.")
    options = readings(number.digits)
    # A point and three digits is both our stored form and a comma country's thousand: only the person knows.
    mark = conventions.decimal_mark or ("." if "." in number.digits else None)
    unsettled = mark is None or (mark == "," and "." in number.digits)
    if len(set(options.values())) > 1 and unsettled:
        small, large = sorted(options.values())
        raise _invalid(f"“{text}” could be {large} or a little over {int(small)}. Write {large} or {small}0.")
    return stored(number.value(mark))


def _unbalanced(text: str) -> bool:
    return text.count("(") != text.count(")")


def _date(text: str, conventions: Conventions) -> str:
    text = text.removesuffix(".")
    found = find_dates(text)
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(text)):
        raise _invalid(f"“{text}” is not a date. Write it as year-month-day, like 2026-03-31.")
    printed = found[0]
    order = conventions.date_order or ("dmy" if printed.separator == "." and "ymd" not in printed.readings else None)
    if printed.ambiguous and order not in printed.readings:
        options = " or ".join(sorted({day.isoformat() for day in printed.readings.values()}))
        raise _invalid(f"“{text}” could be {options}. Write the one you mean that way.")
    return printed.value(order).isoformat()


def _currency(text: str) -> str:
    from babel.numbers import is_currency

    options = currencies_of(text) or currencies_of(text.upper())
    if len(options) > 1:
        raise _invalid(f"“{text}” stands for several currencies. Write the code, such as {options[0]} or {options[1]}.")
    if options:
        return options[0]
    if re.fullmatch("[A-Za-z]{3}", text) and is_currency(text.upper()):
        return text.upper()
    raise _invalid(f"“{text}” is not a currency. Write its three-letter code, such as EUR.")


def _iban(text: str) -> str:
    iban = compact(text).removeprefix("IBAN")
    if not IBAN_SHAPE.fullmatch(iban):
        raise _invalid(f"“{text}” is not an IBAN: two letters for the country, two check digits, then the account.")
    return iban


def _invalid(message: str) -> Invalid:
    return Invalid("invalid_value", message)
