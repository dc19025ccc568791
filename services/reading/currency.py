"""The currency that the total is stated in."""

import re
from collections import Counter
from collections.abc import Iterator, Set

from services.domain.analysis import FieldValue
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.page.spans import Amount, Span, whole
from services.values.currencies import ANY_MARK, OF_COUNTRY, SHARED_SIGNS, currencies_of
from services.values.text import squeeze
from services.values.vocabulary import detail, vocabulary

BESIDE_THE_TOTAL = 0.99
ONLY_ONE_NAMED = 0.96
SIGN_AND_COUNTRY = 0.92
MOSTLY_NAMED = 0.86
COUNTRY_ALONE = 0.82
DOUBTFUL = 0.6
CLEAR_MAJORITY = 3
LONGEST_LABEL = 6

_Mention = tuple[tuple[str, ...], Span]
"""The currencies that a mark may stand for, and where it stands."""

_CAPITALS = re.compile(r" ?\(?(?!HT|CR|DR)(?:[A-Z]\.?){2,4}\)? ?")
_OF_LANGUAGE = {"ja": "JPY", "ko": "KRW", "sv": "SEK", "pl": "PLN", "cs": "CZK"}
_EURO_LANGUAGES = ("de", "fr", "nl", "it", "es", "pt")
_NATIONAL = ("BRL", "CHF")
"""Currencies of countries that share a language with the euro area."""
_NAMES_MONEY = frozenset({"currency", "total", "amount", "price", "net", "gross", "tax", "due", "subtotal"})


def read_currency(
    document: Document, total: Amount | None, countries: set[str], of_the_buyer: Set[str] = frozenset()
) -> FieldValue | None:
    """`of_the_buyer` are the countries that only the buyer's address shows, where that is known."""
    if total and total.text == total.phrase.text and len(own := currencies_of(total.printed.mark or "")) == 1:
        return total.field(own[0], BESIDE_THE_TOTAL)
    mentions = _mentions(document)
    beside = _beside(total, mentions) if total else []
    if exact := {options[0]: span for options, span in beside if len(options) == 1}:
        code, span = next(iter(exact.items()))
        return span.field(code, BESIDE_THE_TOTAL if len(exact) == 1 else DOUBTFUL)
    field = _from_elsewhere(document, mentions, beside, countries, of_the_buyer)
    if not field or not total:
        return field
    marks = [span for options, span in mentions if options == (field.value,)]
    foreign = field.value not in map(OF_COUNTRY.get, countries)
    if _has_a_strange_mark(total) or (foreign and _is_in_passing(marks, total, document)):
        field.confidence = min(field.confidence, DOUBTFUL)
    return field


def _from_elsewhere(
    document: Document, mentions: list[_Mention], beside: list[_Mention], countries: set[str], of_the_buyer: Set[str]
) -> FieldValue | None:
    named = [(options[0], span) for options, span in mentions if len(options) == 1]
    shared = beside or [(options, span) for options, span in mentions if len(options) > 1]
    if shared and (beside or len(shared) > len(named)):
        options, span = shared[0]
        fitting = [(code, where) for code, where in named if code in options]
        if fitting:
            return _most_named(fitting)
        if declared := [(code, where) for code, where in named if _is_declared(where)]:
            return declared[0][1].field(declared[0][0], DOUBTFUL)  # it contradicts the sign
        return _by_country(document, options, span, countries, of_the_buyer)
    return _most_named(named) if named else _unstated(document, countries | of_the_buyer)


def _has_a_strange_mark(total: Amount) -> bool:
    """Capitals that we do not know stand where a currency would: `TT$120`, `$120 CDN`, `120 BTC`."""
    text = total.phrase.text
    marks = filter(None, (_CAPITALS.fullmatch(text[: total.start]), _CAPITALS.fullmatch(text[total.end :])))
    return any(len(word := squeeze(mark[0])) == 2 or word not in vocabulary().concepts for mark in marks)


def _is_in_passing(marks: list[Span], total: Amount, document: Document) -> bool:
    """It is named once: in an exchange rate, or with some other amount than the total."""
    if len({span.line for span in marks}) != 1 or _is_declared(marks[0]):
        return False
    line = marks[0].line
    amounts = {abs(each.value) for each in document.money_on(line)}
    another = bool(amounts) and abs(total.value) not in amounts and "due" not in line.concepts
    return another or "capital" in line.concepts


def _mentions(document: Document) -> list[_Mention]:
    """Marks on amounts, and codes or names that stand alone or in a label."""
    amounts = (amount for amounts in document.amounts.values() for amount in amounts)
    found: list[_Mention] = [(currencies_of(each.printed.mark), each) for each in amounts if each.printed.mark]
    marked = {span.phrase for _, span in found}
    for phrase in document.phrases:
        if "filler" in phrase.concepts or "$" in phrase.text or not phrase.text.isascii():
            found += _loose_marks(phrase, on_an_amount=phrase in marked)
    for label in (each for each in document.phrases if "currency" in each.concepts and not each.unknown):
        if (value := label.right()) and value.text.islower():
            found.append((currencies_of(value.text.upper()), whole(value)))
    if detail(document.concepts, "currency"):
        for phrase in document.phrases:
            codes = ((detail(token.concepts, "currency"), token) for token in phrase.tokens)
            found += [((code,), Span(phrase, token.start, token.end)) for code, token in codes if code]
    return [(options, span) for options, span in found if options]


def _loose_marks(phrase: Phrase, *, on_an_amount: bool) -> Iterator[_Mention]:
    """Codes and signs in a label, or codes in capitals amid small letters."""
    for match in ANY_MARK.finditer(phrase.text):
        mark, is_a_code = match[0], len(match[0]) == len("EUR")
        in_a_word = mark in "元円원" and len(phrase.text) > 1 and "(" not in phrase.text
        stands_out = is_a_code and mark.isupper() and not phrase.text.isupper()
        labelled = phrase.concepts & _NAMES_MONEY or not (phrase.unknown or mark == "Ft")  # also feet, or a flat rate
        labelled = labelled and not (is_a_code and phrase.unknown > LONGEST_LABEL)  # `WE TRY TO KEEP THE PRICE`
        if (labelled or stands_out) and not in_a_word and (is_a_code or not on_an_amount):
            yield currencies_of(mark), Span(phrase, *match.span())


def _beside(total: Amount, mentions: list[_Mention]) -> list[_Mention]:
    own = [(options, span) for options, span in mentions if span.phrase is total.phrase]
    neighbours = (total.phrase.left(), total.phrase.right())
    near = [(options, span) for options, span in mentions if span.phrase in neighbours and not isinstance(span, Amount)]
    return own if any(len(options) == 1 for options, _ in own) else own + near


def _most_named(named: list[tuple[str, Span]]) -> FieldValue:
    declared = [(code, span) for code, span in named if _is_declared(span)]
    if len({code for code, _ in declared}) == 1:
        return declared[0][1].field(declared[0][0], ONLY_ONE_NAMED)
    (code, count), *others = Counter(code for code, _ in named).most_common()
    confidence = MOSTLY_NAMED if others and count >= CLEAR_MAJORITY * others[0][1] else DOUBTFUL
    span = next(span for other, span in named if other == code)
    return span.field(code, confidence if others else ONLY_ONE_NAMED)


def _is_declared(span: Span) -> bool:
    labels = (span.phrase, span.phrase.left(), span.phrase.above())
    return any(
        phrase and "currency" in phrase.concepts and phrase.concepts.isdisjoint({"tax", "base"}) for phrase in labels
    )


def _by_country(
    document: Document, options: tuple[str, ...], sign: Span, countries: set[str], of_the_buyer: Set[str]
) -> FieldValue:
    local = {OF_COUNTRY.get(country) for country in countries} | {_OF_LANGUAGE.get(document.language or "")}
    fitting = [code for code in options if code in local or code in map(OF_COUNTRY.get, of_the_buyer)]
    if len(fitting) == 1:
        # A buyer in Canada may well be billed in US dollars, but then without GST.
        imported = options is SHARED_SIGNS["$"] and fitting[0] not in {*local, "USD"}
        domestic = "gst" in document.concepts or document.language != "en"
        return sign.field(fitting[0], DOUBTFUL if imported and not domestic else SIGN_AND_COUNTRY)
    # The other dollars come with their country's address, its GST or its language.
    foreign = fitting or document.language != "en" or "gst" in document.concepts
    american = options is SHARED_SIGNS["$"] and not foreign
    return sign.field((fitting or options)[0], COUNTRY_ALONE if american else DOUBTFUL)


def _unstated(document: Document, countries: set[str]) -> FieldValue | None:
    """A domestic invoice often names no currency."""
    local = {OF_COUNTRY.get(country) for country in countries}
    spoken = "EUR" if document.language in _EURO_LANGUAGES else _OF_LANGUAGE.get(document.language or "")
    if len(local) == 1 and (code := local.pop()):
        confidence = COUNTRY_ALONE if spoken in (code, None) or code in _NATIONAL else DOUBTFUL
        return FieldValue(value=code, confidence=confidence, source="derived")
    if local or not spoken:
        return None
    return FieldValue(value=spoken, confidence=DOUBTFUL if spoken == "EUR" else COUNTRY_ALONE, source="derived")
