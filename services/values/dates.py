"""Dates as they are printed, each with all its possible readings."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from services.values.text import squeeze
from services.values.vocabulary import detail, vocabulary

DateOrder = Literal["dmy", "mdy", "ymd"]
Readings = dict[DateOrder | None, date]
"""By order. The key None holds the reading of a date that says nothing about order, such as `3 May 2026`."""

YEARS = range(1950, 2100)
CENTURY_PIVOT = 69
SHORTEST = len("1/2/26")
ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "民國": 1911}

_ORDINAL = r"(?:st|nd|rd|th|er|ste|de|o|°|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_CLOCK = r"\d\d:\d\d:\d\d (?:[A-Z]{2,5} )?"
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_NO_DATE_STARTS = r"(?!(?<= )\d\d?(?:[./-]\d\d?[./-]\d|\S{0,2} [^\W\d]{3,9} \d{4}|-[^\W\d]{3}-\d))"
"""In `2026/12 / 17.03.2026`, the day is not the third part of what stands before it."""
_NUMERIC = re.compile(
    rf"(?<![\d/])(?<!\d[.,])(\d{{1,4}}) ?([./–-]) ?(\d\d?) ?\2 ?{_NO_DATE_STARTS}(\d{{4}}|\d\d?)(?![\d/]|\2\d|,\d\d\b)"
)
_SHORT_YEAR = r"\d\d(?![:.,/]\d|(?:st|nd|rd|th)?,? 20[0-3]\d(?![\d/-]))"
"""Not the day in `INV-12 - March 17, 2026`."""
_WITH_TIME = re.compile(r"(?<![\d/])(\d{1,4})([./-])(\d\d)\2(\d{4}|\d\d)(?=\d\d:\d\d)")
_EASTERN = re.compile(r"(?:(令和|平成|民國|R|H) ?(\d{1,3}|元)|(\d{4}|\d\d)) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]?")
_ERA_DOTTED = re.compile(r"(?<![A-Za-z\d])(R(?=[01]?\d\b)|H(?=[23]\d\b))(\d\d?)()[./](\d\d?)[./](\d\d?)(?![\d./])")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_DAY_AND_MONTH_FIRST = re.compile(
    rf"(?<![\w./-])(\d\d?)(?:/(\d\d?)-|[. ] ?({'|'.join(_ROMAN)})[. ] ?)(20\d\d)(?![\w/-])"
)
"""The Nordic `17/3-2026` and the Polish `17.III.2026`."""
_COMPACT = re.compile(r"(?<![\w./-])(20[0-4]\d)(\d\d)(\d\d)(?![\w/-]|[.,]\d)")
_WORDED = (
    re.compile(rf"(?<!\d)(?P<day>\d\d?){_ORDINAL}[ /-]{{0,3}}(?:de |of )?{_MONTH}[ ,/'-]{{0,3}}(?:del? )?"
               rf"(?P<year>\d{{4}}|{_SHORT_YEAR})(?!\d)", re.IGNORECASE),
    re.compile(rf"(?<![^\W\d_])(?<!\w/){_MONTH}[ /-]?(?P<day>\d\d?){_ORDINAL}[ ,/-]{{1,3}}"
               rf"(?:{_CLOCK}|['’])?(?P<year>\d{{4}}|(?<=['’])\d\d)(?!\d)", re.IGNORECASE),
    re.compile(rf"(?<!\d)(?P<year>\d{{4}})[ /-]{_MONTH}[ /-](?P<day>\d\d?)(?!\d)"),
)  # fmt: skip
_MAY_HOLD_A_DATE = re.compile(r"\d(?:\D{1,20}\d{1,2}\D{1,3}\d|\D{3,20}\d\d|\D{1,5}\d{4}|\d{7})")


class PrintedDate(NamedTuple):
    start: int
    end: int
    readings: Readings
    separator: str = ""

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def value(self, order: DateOrder | None) -> date:
        return self.readings.get(order) or next(iter(self.readings.values()))


def find_dates(text: str) -> list[PrintedDate]:
    """The dates in a text, left to right."""
    if len(text) < SHORTEST or not _MAY_HOLD_A_DATE.search(text):
        return []
    found: list[PrintedDate] = []
    for printed in _candidates(text):
        if printed.readings and all(printed.end <= other.start or other.end <= printed.start for other in found):
            found.append(printed)
    return sorted(found, key=lambda printed: printed.start)


def _candidates(text: str) -> Iterator[PrintedDate]:
    if not text.isascii() or "R" in text or "H" in text:
        yield from _by_era(text)
    for match in (*_NUMERIC.finditer(text), *(_WITH_TIME.finditer(text) if ":" in text else ())):
        yield PrintedDate(match.start(), match.end(), _numeric_readings(match[1], match[3], match[4]), match[2])
    if any(_month(word) for word in _LETTERS.findall(text)):
        for pattern in _WORDED:
            yield from _worded(pattern, text)
    for match in _DAY_AND_MONTH_FIRST.finditer(text):
        month = match[2] or str(_ROMAN.index(match[3]) + 1)
        yield PrintedDate(*match.span(), _reading(None, match[4], month, match[1]))
    for match in _COMPACT.finditer(text):
        yield PrintedDate(*match.span(), _reading(None, match[1], match[2], match[3]))


def _worded(pattern: re.Pattern[str], text: str) -> Iterator[PrintedDate]:
    """`57 dated 17` has the shape of a date, and must not use up the day of `17 March 2026`."""
    position = 0
    while match := pattern.search(text, position):
        month = _month(match["month"])
        position = match.end() if month else match.end("month")
        if month:
            yield PrintedDate(*match.span(), _reading(None, match["year"], month, match["day"]))


def _by_era(text: str) -> Iterator[PrintedDate]:
    for match in (*_EASTERN.finditer(text), *_ERA_DOTTED.finditer(text)):
        era, era_year, year, month, day = match.groups()
        year = str(ERAS[era] + int(era_year.replace("元", "1"))) if era else year
        yield PrintedDate(*match.span(), _reading(None, year, month, day))


@lru_cache(maxsize=8192)
def _month(word: str) -> str | None:
    return detail(vocabulary().concepts.get(squeeze(word), frozenset()), "month")


def _numeric_readings(first: str, second: str, third: str) -> Readings:
    if len(first) > 2:
        return _reading(None, first, second, third) if len(third) <= 2 else {}
    year_first = _reading("ymd", first, second, third) if len(first) == len(second) == len(third) == 2 else {}
    return _reading("dmy", third, second, first) | _reading("mdy", third, first, second) | year_first


def _reading(order: DateOrder | None, year: str, month: str, day: str) -> Readings:
    full_year = int(year)
    if len(year) == 2:
        full_year += 1900 if full_year > CENTURY_PIVOT else 2000
    try:
        return {order: date(full_year, int(month), int(day))} if full_year in YEARS else {}
    except ValueError:
        return {}
