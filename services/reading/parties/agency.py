"""Bills that one firm issues on behalf of another, as platforms do for drivers and hosts. The other is the vendor."""

from itertools import islice

from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.page.tokens import Token

WRAPPED_LINES = 2

_OF_ISSUING = concepts("invoice receipt credit_note issued seller")


def heads_the_principal(phrase: Phrase) -> bool:
    """It ends in `on behalf of`, and the name follows below."""
    token = _on_behalf_in(phrase)
    return token is not None and not phrase.text[token.end :].strip(" :")


def is_the_agent(name: Span) -> bool:
    """Its sentence goes on to say `on behalf of`."""
    token = _on_behalf_in(name.phrase)
    if token or not name.phrase.concepts & _OF_ISSUING:
        return token is not None and name.end <= token.start
    below = islice(name.phrase.column_below(1.0), WRAPPED_LINES)
    return any(name.phrase in _lines_before(each) for each in below if "principal" in each.concepts)


def misses_the_principal(document: Document, mentions: list[Span]) -> bool:
    """The bill is issued on behalf of someone, and none of these mentions follows the words that say so."""
    said = [(each, token) for each in document.phrases if (token := _on_behalf_in(each))]
    return bool(said) and not any(_follows(name, *words) for name in mentions for words in said)


def _on_behalf_in(phrase: Phrase) -> Token | None:
    """Only after words that speak of issuing the bill: work is done on a client's behalf, too."""
    if "principal" not in phrase.concepts:
        return None
    token = next(each for each in phrase.tokens if "principal" in each.concepts)
    lead: list[Phrase | Token] = [*_lines_before(phrase), *phrase.tokens_in(0, token.end)]
    return token if any(each.concepts & _OF_ISSUING for each in lead) else None


def _lines_before(phrase: Phrase) -> list[Phrase]:
    """Of a sentence that wraps, as its opening in small letters shows."""
    first = phrase.above(1.0) if phrase.text[0].islower() else None
    return [each for each in (first, first.above(1.0) if first else None) if each]


def _follows(name: Span, phrase: Phrase, token: Token) -> bool:
    if name.phrase is phrase:
        return name.start >= token.end
    return name.phrase in (phrase.right(), *islice(phrase.column_below(), WRAPPED_LINES))
