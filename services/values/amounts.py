"""Numbers as they are printed: `1.234,50`, `3 038,14`, `2'606.35`, `60,21,446.00`, `12.100,-`, `120€50`, `(45.00)`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from services.values.currencies import LAST_OF_A_MARK, MARK
from services.values.text import CJK

DecimalMark = Literal[".", ","]

ZERO = Decimal(0)
CENT = Decimal("0.01")
MAX_DIGITS = 18
_DIGITS = re.compile(
    r"(?:(?<![\d.,])[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)(?P<cents>€\d\d(?![\d.,]))?"
    r"|(?<![\w.])\.\d\d\b"
)
_SCALE = re.compile(r"(?:[kKmM]|bn| ?(?i:thousand|million|mio|lakhs?|crores?))\b")
"""`$12k` is no exact amount."""
_DIGIT = re.compile(r"\d")
_MINUS = "-−–△▲"
_BEFORE = re.compile(
    rf"(?P<open>\( ?)?(?P<minus>(?<![\w.,/])[{_MINUS}]|^[{_MINUS}] )?(?:(?P<mark>{MARK}) ?(?P<inner>[{_MINUS}(] ?)?)?$"
)
_AFTER = re.compile(
    rf"(?:[.,:][-–=]{{1,2}}(?!\d))?(?P<minus>-(?!\w))?(?P<percent> ?%)?(?P<shut>\))?(?: ?(?P<mark>{MARK})(?!\d))?"
    r"(?P<credit> ?(?:CR|Cr)\b)?(?P<close> ?\))?"
)
_PART_OF_A_CODE_BEFORE = re.compile(rf"(?:[^\W{CJK}]|\w[-/+]|\d:)$")
_PART_OF_A_CODE_AFTER = re.compile(r"[-/:]\d|[A-Za-z]+\d|[Ee][-+]\d")
_UNLISTED_SIGN = re.compile(r"[A-Z][A-Za-z]{0,2}/?(?:\d{1,3}(?:[ ,.]\d{3})*|\d+)[.,]\d\d")
"""Cents after a letter or two are money, as the rand in `R850.00`."""
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:(?:\{mark}\d{{3}})+|(?:\{mark}\d\d)+\{mark}\d{{3}})") for mark in ".,"}
_ONE_MARK_FOR_BOTH = re.compile(r"[1-9]\d{0,2}([.,])\d{3}\1\d\d")
"""`1.387.10`: in a scan, a comma and a point look alike."""
_NUMBERING = re.compile(r"\d+[.,]\d")
_GROUP_SPACES = str.maketrans("", "", " '’")
_CLOSED_BY_A_DASH = ("¥", "₩")
"""`¥5,000-` guards against added digits, and is no minus."""
_LOOKBACK = 9
_MAY_LEAD = LAST_OF_A_MARK | {*_MINUS, "("}


class Printed(NamedTuple):
    """A number in a text, with its sign and currency mark."""

    start: int
    end: int
    digits: str
    negative: bool = False
    mark: str | None = None
    percent: bool = False

    def value(self, decimal_mark: DecimalMark | None) -> Decimal:
        """Where nothing says otherwise, three digits after a separator are thousands."""
        options = readings(self.digits)
        value = options[decimal_mark] if decimal_mark and decimal_mark in options else max(options.values())
        return -value if self.negative and value else value


@lru_cache(maxsize=256)
def readings(digits: str) -> Mapping[DecimalMark, Decimal]:
    """The value under each decimal mark that the digits allow."""
    if digits.isdigit():
        return {".": Decimal(digits), ",": Decimal(digits)}
    digits = digits.translate(_GROUP_SPACES)
    if _ONE_MARK_FOR_BOTH.fullmatch(digits):
        return dict.fromkeys((".", ","), Decimal(digits[:-3].replace(digits[-3], "") + "." + digits[-2:]))
    found: dict[DecimalMark, Decimal] = {}
    pairs: tuple[tuple[DecimalMark, str], ...] = ((".", ","), (",", "."))
    for mark, separator in pairs:
        whole, _, fraction = digits.partition(mark)
        if (fraction.isdigit() or not fraction) and (separator not in whole or _GROUPED[separator].fullmatch(whole)):
            found[mark] = Decimal(whole.replace(separator, "") + "." + fraction)
    return found


def find_amounts(text: str) -> Iterator[Printed]:
    """Every number that stands by itself, rather than inside a code, a time or a phone number."""
    first = _DIGIT.search(text)  # far quicker than the full pattern at passing over words
    for match in _DIGITS.finditer(text, max(0, first.start() - 1)) if first else ():
        start, end = match.span()
        digits = match[0].replace("€", ",")
        if len(digits) > MAX_DIGITS or not readings(digits):
            continue
        if len(digits) == len(text) and not match["cents"]:
            yield Printed(start, end, digits)
            return
        lead = text[max(0, start - _LOOKBACK) : start]
        before = _BEFORE.search(text, start - len(lead) if lead.rstrip()[-1:] in _MAY_LEAD else start, start)
        after = _AFTER.match(text, end)
        assert before and after  # every part of both is optional
        coded = before.start() == start and _PART_OF_A_CODE_BEFORE.search(text, max(0, start - 2), start)
        if coded and _UNLISTED_SIGN.fullmatch(text):
            yield Printed(0, end, digits, mark="ZAR" if text[:start] == "R" else None)
            continue
        if (coded and not after["percent"]) or (not after["mark"] and _PART_OF_A_CODE_AFTER.match(text, end)):
            continue
        mark = "€" if match["cents"] else before["mark"] or after["mark"]
        if mark and _SCALE.match(text, end):
            continue
        opened = before["open"] or (before["inner"] or "").startswith("(")
        bracketed = opened and (after["shut"] or after["close"]) and (mark or not digits.isdigit())
        minus = before["minus"] or (before["inner"] and not opened) or after["credit"]
        minus = minus or (after["minus"] and mark not in _CLOSED_BY_A_DASH)
        percent = bool(after["percent"])
        yield Printed(before.start(), after.end(), digits, bool(minus or (bracketed and not percent)), mark, percent)


def decimal_mark_of(numbers: Iterable[Printed]) -> DecimalMark | None:
    """The mark that most of the numbers with only one reading use. Rates, and numbering such as `1.2`, do not count."""
    votes: Counter[DecimalMark] = Counter()
    for number in numbers:
        no_money = number.percent or (not number.mark and _NUMBERING.fullmatch(number.digits))
        if not (number.digits.isdigit() or no_money) and len(options := readings(number.digits)) == 1:
            votes[next(iter(options))] += 3 if number.digits[-3:-2] in (".", ",") else 1
    return None if votes["."] == votes[","] else votes.most_common(1)[0][0]


def stored(amount: Decimal) -> str:
    """A decimal string, never with an exponent or a negative zero."""
    return format(amount if amount else abs(amount), "f")
