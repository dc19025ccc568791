"""A document's lines, with every date and amount found in them."""

from __future__ import annotations

import re
from bisect import insort
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from statistics import median
from typing import TypeVar

from services.domain.pages import Page
from services.reading.page.layout import Line, Phrase, lines_of
from services.reading.page.spans import Amount, Date
from services.reading.page.tokens import UNKNOWN
from services.reading.page.wrapped import wrapped_dates
from services.values.amounts import DecimalMark, Printed, decimal_mark_of, find_amounts
from services.values.currencies import ANY_MARK, IN_THOUSANDTHS, currencies_of
from services.values.dates import find_dates
from services.values.identifiers import compact
from services.values.vocabulary import Concepts, detail

Value = TypeVar("Value", Amount, Date)

_ZERO_AS_A_LETTER = re.compile(r"(?<![A-Za-z])\d[\d.,]*+O[\dO.,]*+(?![A-Za-z])")
_CENTS = re.compile(r"[.,]\d\d$")


@dataclass(eq=False)
class Document:
    lines: list[Line]
    dates: dict[Line, list[Date]]
    amounts: dict[Line, list[Amount]]
    """Left to right. Only lines that hold one are keys."""
    decimal_mark: DecimalMark | None
    left_out: set[Phrase] = field(default_factory=set)

    @classmethod
    def of(cls, pages: list[Page], usual_mark: DecimalMark | None = None) -> Document:
        return cls.of_lines([line for page in pages for line in lines_of(page, page.words)], usual_mark)

    @classmethod
    def of_lines(cls, lines: list[Line], usual_mark: DecimalMark | None = None) -> Document:
        dates: dict[Line, list[Date]] = {}
        numbers: list[tuple[Phrase, Printed]] = []
        for phrase in (phrase for line in lines for phrase in line.phrases if phrase.coded):
            text = phrase.text
            if "O" in text:
                text = _ZERO_AS_A_LETTER.sub(lambda match: match[0].replace("O", "0"), text)
            for day in find_dates(text):
                dates.setdefault(phrase.line, []).append(Date(phrase, day.start, day.end, day))
                text = text[: day.start] + "|" * (day.end - day.start) + text[day.end :]
            numbers += [(phrase, number) for number in find_amounts(text)]
        for date in wrapped_dates(lines):
            insort(dates.setdefault(date.line, []), date, key=lambda each: (each.phrase.index, each.start))
        mark = decimal_mark_of(number for _, number in numbers) or usual_mark or _before_thousandths(lines, numbers)
        return cls(lines, dates, _amounts(numbers, mark), mark)

    def only(self, lines: list[Line]) -> Document:
        dates = {line: self.dates[line] for line in lines if line in self.dates}
        amounts = {line: self.amounts[line] for line in lines if line in self.amounts}
        return Document(lines, dates, amounts, self.decimal_mark, self.left_out)

    def without(self, phrases: set[Phrase]) -> Document:
        lines = [line for line in self.lines if not phrases.issuperset(line.phrases)]
        return Document(
            lines, _outside(self.dates, phrases), _outside(self.amounts, phrases), self.decimal_mark, phrases
        )

    @property
    def first_page(self) -> Page:
        return self.lines[0].page

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [phrase for line in self.lines for phrase in line.phrases if phrase not in self.left_out]

    @cached_property
    def concepts(self) -> Concepts:
        return UNKNOWN.union(*{phrase.concepts for phrase in self.phrases})

    @cached_property
    def body_size(self) -> float:
        """The size of ordinary type."""
        return median(phrase.size for phrase in self.phrases) if self.phrases else 1.0

    @cached_property
    def language(self) -> str | None:
        """By the distinct terms that belong to one language alone. Short ones are too often an accident."""
        terms = {
            (token.language, phrase.text_of(token).lower())
            for phrase in self.phrases
            if phrase.concepts
            for token in phrase.tokens
            if token.language and (token.end - token.start > 3 or token.language in ("ja", "ko"))
        }
        votes = Counter(language for language, _ in terms)
        return max(sorted(votes), key=votes.__getitem__, default=None)

    @cached_property
    def magnitudes(self) -> set[Decimal]:
        """Every amount printed, without its sign."""
        return {abs(amount.value) for amounts in self.amounts.values() for amount in amounts}

    def prints(self, code: str) -> bool:
        """Whether a number or an account stands anywhere, however it is spaced or wrapped."""
        return compact(code) in compact("".join(phrase.text for phrase in self.phrases))

    def money_on(self, line: Line) -> list[Amount]:
        return [amount for amount in self.amounts.get(line, ()) if amount.money]

    def is_priced(self, line: Line) -> bool:
        """Whether it holds money that cannot be a mere count."""
        return any(not amount.printed.digits.isdigit() for amount in self.money_on(line))


def _outside(values: dict[Line, list[Value]], phrases: set[Phrase]) -> dict[Line, list[Value]]:
    kept = ((line, [value for value in found if value.phrase not in phrases]) for line, found in values.items())
    return {line: found for line, found in kept if found}


def _before_thousandths(lines: list[Line], numbers: list[tuple[Phrase, Printed]]) -> DecimalMark | None:
    """`991.650` dinars are less than a thousand. Only Tunisia writes them with a comma."""
    if all(number.digits.isdigit() or number.percent for _, number in numbers):
        return None
    phrases = [phrase for line in lines for phrase in line.phrases]
    named = {code for each in phrases for mark in ANY_MARK.findall(each.text) for code in currencies_of(mark)}
    named |= {code for each in phrases if (code := detail(each.concepts, "currency"))}
    if not named or not named <= IN_THOUSANDTHS:
        return None
    return "," if named == {"TND"} and any("," in number.digits for _, number in numbers) else "."


def _amounts(numbers: list[tuple[Phrase, Printed]], mark: DecimalMark | None) -> dict[Line, list[Amount]]:
    with_cents = [not number.percent and bool(_CENTS.search(number.digits)) for _, number in numbers]
    shows_cents = sum(with_cents) >= 2 and not any(phrase.words[0].cell for phrase, _ in numbers)
    has_cents = any(with_cents)
    amounts: dict[Line, list[Amount]] = {}
    for (phrase, number), cents in zip(numbers, with_cents, strict=True):
        plain = not shows_cents and number.end == len(phrase.text) and not re.match(r"0\d|\d{9}", number.digits)
        plain = plain and not (has_cents and "card" in phrase.concepts)  # its last digits
        alone = number.end - number.start == len(phrase.text) and not number.digits.replace(" ", "").isdigit()
        money = not number.percent and (cents or plain or alone or number.mark is not None)
        amount = Amount(phrase, number.start, number.end, number, number.value(mark), money)
        amounts.setdefault(phrase.line, []).append(amount)
    return amounts
