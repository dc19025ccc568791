"""Everything with a digit in it that may be a reference, a tax number or an account, with its labels."""

import re
from typing import NamedTuple

from services.reading.page.document import Document
from services.reading.page.headings import has_a_value_below
from services.reading.page.labels import INCOMPLETE, Label, concepts, label_before, labels_of
from services.reading.page.layout import Phrase
from services.reading.page.spans import Amount, Span
from services.reading.page.tokens import Token

_PREFIX = re.compile(r"[A-Z]{1,5}[ .]|[A-Z]{1,5} [-–/] |[^\W\d_]{1,6}[-–/&#_\\]")
_CONTINUATION = re.compile(
    r"(?: ?[-/] ?| )(?:[A-Z]{1,4} ?[-/] ?)?[A-Z]{0,2}\d[A-Za-z\d]*(?:[-/_.][A-Za-z\d]+)*"
    r"(?![\w:%]|,\d| %| of \d+(?![\w/.-]| [A-Z]\w+ \d{4}))"  # not a time, an amount, a rate or a page count
    r"|(?:[–\\+]|(?<=\d{3}):)[A-Za-z\d]+|\(\d\)"
    r"|(?<=\b[A-Z]{2}\d\d) [A-Z]{4}(?: [A-Z\d]{4}){2}"  # the bank's letters in an IBAN
)
_SUFFIX = re.compile(r"(?: ?/ ?[A-Z]{1,4}| [A-Z]| bis| ter)$")
_DAYS_TO_PAY = re.compile(r"NET \d\d?$")
_INTRODUCES = concepts("number tax_id invoice credit_note corrective receipt")
_NUMBERED = concepts("invoice credit_note corrective receipt order")
_OF_OTHER_NUMBERS = concepts("number page phone tax_id iban account company_id terms quantity")
_ALSO_PREFIXES = concepts("invoice order filler from to street code unit price amount your person")


class Code(NamedTuple):
    span: Span
    """With its prefix and any groups that follow after a space: `FV 12 / 2026`."""
    labels: list[Label]


def codes_of(document: Document) -> list[Code]:
    found = []
    sums = {each.phrase for amounts in document.amounts.values() for each in amounts if _is_only_a_sum(each)}
    for phrase in document.phrases:
        if not phrase.coded or phrase in sums:
            continue
        dates = [date.start for date in document.dates.get(phrase.line, ()) if date.phrase is phrase]
        end = 0
        for position, token in enumerate(phrase.tokens):
            if token.kind == "code" and token.start >= end:
                span = Span(phrase, _start(phrase, position, dates), _end(phrase.text, token, dates))
                end = span.end
                labels = labels_of(span)
                if dates and dates[0] < span.start and labels and labels[0].concepts == {"number"}:
                    labels = labels_of(span, prose=True)  # `Invoice of 3 May 2026 no. 17`
                found += _pair(span) or [Code(span, labels)]
    return found


def _pair(span: Span) -> list[Code]:
    """`Invoice no. / Customer no.` over `17 / 4410`: each number has its half of the label."""
    heading = span.phrase.above() if span.text == span.phrase.text and span.text.count(" / ") == 1 else None
    if not heading or heading.text.count("/") != 1:
        return []
    slash, cut = heading.text.index("/"), span.text.index(" / ")
    first, second = label_before(heading, slash), label_before(heading, floor=slash)
    if first.concepts == second.concepts or "number" not in first.concepts & second.concepts:
        return []  # one label in two languages, or a number with its date
    return [Code(Span(span.phrase, 0, cut), [first]), Code(Span(span.phrase, cut + 3, span.end), [second])]


def _is_only_a_sum(amount: Amount) -> bool:
    """`RM027` may be a number as well."""
    printed = amount.printed
    if amount.text.isalnum() and amount.text.isascii():
        return False
    return amount.end - amount.start == len(amount.phrase.text) and bool(
        printed.mark or printed.percent or "," in printed.digits
    )


def _start(phrase: Phrase, position: int, dates: list[int]) -> int:
    token = phrase.tokens[position]
    if not position:
        return token.start
    position -= position > 1 and phrase.tokens[position - 1].kind == "stop"
    before = phrase.tokens[position - 1]
    if before.kind != "word" or not _PREFIX.fullmatch(phrase.text, before.start, token.start):
        return token.start
    if not before.concepts or (token.start not in dates and _opens_the_value(phrase, position - 1)):
        return before.start
    earlier = phrase.tokens[position - 2] if position > 1 else None
    if earlier:
        introduced = earlier.kind == "colon" or bool(earlier.concepts & _INTRODUCES)
    else:
        introduced = phrase.index > 0 or ("order" not in before.concepts and _is_under_a_label(phrase))
    a_letter = before.end - before.start == 1 and "number" not in before.concepts and phrase.text[before.end] == " "
    is_a_prefix = a_letter or before.concepts <= _ALSO_PREFIXES or _is_a_series(phrase, position - 1)
    return before.start if introduced and is_a_prefix else token.start


def _opens_the_value(phrase: Phrase, position: int) -> bool:
    """`Invoice no.` is complete, so capitals past its colon or in the next cell open the value, even `GST`."""
    letters = phrase.tokens[position]
    labels_another = letters.concepts & _OF_OTHER_NUMBERS or _DAYS_TO_PAY.match(phrase.text, letters.start)
    if labels_another or not phrase.text_of(letters).isupper():
        return False
    if position:
        label = label_before(phrase, letters.start)
        return label.colon and _asks_for_a_number(label)
    left = phrase.left()
    if left and not left.coded and _asks_for_a_number(Label.of(left)):
        return not has_a_value_below(left)
    above = phrase.above() if letters.concepts <= INCOMPLETE else None
    if not above or above.coded or ((beside := above.right()) and beside.coded):
        return False
    return _asks_for_a_number(Label.of(above))


def _asks_for_a_number(label: Label) -> bool:
    return "number" in label.concepts and not label.unknown and not label.concepts.isdisjoint(_NUMBERED)


def _is_a_series(phrase: Phrase, position: int) -> bool:
    """Capitals after a `No.` that is not in capitals, whatever they spell."""
    letters, left = phrase.tokens[position], phrase.left()
    label = Label.of(left) if left and not position and not left.coded else label_before(phrase, letters.start)
    lead = phrase.text[: letters.start] or (left.text if left else "")
    numbered = "number" in label.concepts and letters.concepts.isdisjoint(_INTRODUCES | {"tax"})
    return numbered and phrase.text_of(letters).isupper() and not lead.isupper()


def _is_under_a_label(phrase: Phrase) -> bool:
    above = phrase.above()
    return above is not None and not above.coded and not above.concepts.isdisjoint(_INTRODUCES)


def _end(text: str, token: Token, dates: list[int]) -> int:
    end = token.end
    if end == len(text):
        return end
    while (more := _CONTINUATION.match(text, end)) and not any(token.start <= at < more.end() for at in dates):
        end = more.end()
    return suffix.end() if (suffix := _SUFFIX.match(text, end)) else end
