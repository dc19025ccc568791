"""The account that the vendor wants to be paid into."""

import re

from services.domain.analysis import FieldValue
from services.reading.page.candidates import Candidate, alternatives, decide
from services.reading.page.codes import Code
from services.reading.page.document import Document
from services.reading.page.labels import Label, label_before, labels_of
from services.reading.page.layout import Phrase
from services.reading.page.meaning import Meaning
from services.reading.page.spans import DISPUTED, Span, whole
from services.reading.page.tokens import UNKNOWN
from services.values.currencies import CODES
from services.values.identifiers import IBAN_SHAPE, compact, iban_is_valid, iban_length

VALID = 0.99
AS_LABELLED = 0.9
CALLED_OLD = 0.6
"""With no other account a person looks, since a notice of new bank details is how fraud begins."""
MIN_ACCOUNT_DIGITS = 6
SHORTEST_START = len("DE89370")
BANK_DETAILS_REACH = 3
"""In lines."""

_START = re.compile(r"(?:(?<![A-Za-z\d])|(?<=IBAN))[A-Z]{2} ?\d\d(?=[ .-]?[A-Z\d]{3}|$)")
_GROUPS = re.compile(r"(?:[ .-]?[A-Z\d]++(?![a-z]))+")
_TRAILING_WORDS = re.compile(r"(?:[ .-][A-Z]{3,}.*)$")
_MASKED = re.compile(r"[*•]{2}|[Xx]{4}")
"""An account that is shown only in part is the buyer's."""
_SORT_CODE = re.compile(r"(?i)\b(?:sort|s/?c):? \d\d-\d\d-\d\d\b")
_NEW_ZEALAND_ACCOUNT = re.compile(r"\d\d-\d{4}-\d{7}-\d{2,3}")
_ACCOUNT = Meaning(
    {"account number": 0.92, "bank account": 0.98, "account": 0.86},
    allows="number bank payment seller",
    vetoes="buyer iban bank_code phone holder total balance contact card reference",
)


def read_iban(document: Document, currency: str | None = None) -> FieldValue | None:
    """The first account listed for the currency, unless it is the buyer's own, to be debited."""
    found = [
        candidate
        for phrase in document.phrases
        if phrase.coded and len(phrase.text) >= SHORTEST_START
        for match in _START.finditer(phrase.text)
        if (candidate := _iban_at(phrase, match.start())) and not _is_the_buyers(candidate.span)
    ]
    found = [each._replace(score=CALLED_OLD) if _is_called_old(each.span) else each for each in found]
    if not found:
        return None
    best, *others = sorted(found, key=lambda each: (-each.score, _is_for_another_currency(each.span, currency)))
    field = best.span.field(best.value, best.score)
    field.alternatives = alternatives(list({each.value: each for each in others if each.value != best.value}.values()))
    return field


def _lead(account: Span) -> Span:
    """The words before it, back to another number, in its phrase or in the one to its left."""
    phrase, left = account.phrase, account.phrase.left()
    if not account.start and left and not left.coded:
        return whole(left)
    start = max((token.end for token in phrase.tokens_in(0, account.start) if token.kind == "code"), default=0)
    return Span(phrase, start, account.start)


def _is_called_old(account: Span) -> bool:
    lead = _lead(account)
    return any("closed" in token.concepts for token in lead.phrase.tokens_in(lead.start, lead.end))


def _is_for_another_currency(account: Span, currency: str | None) -> bool:
    named = CODES.intersection(re.findall(r"\w+", _lead(account).text))
    return bool(currency and named) and currency not in named


def read_bank_account(codes: list[Code]) -> FieldValue | None:
    """An account number counts only among bank details. Elsewhere it is the customer's account with the vendor."""
    for span, labels in codes:
        score = AS_LABELLED if _NEW_ZEALAND_ACCOUNT.fullmatch(span.text) else _as_an_account(span, labels)
        if score:
            return decide([Candidate(span.text, span, score)])
    return None


def _as_an_account(span: Span, labels: list[Label]) -> float:
    if (
        not any("account" in label.concepts for label in labels)
        or sum(map(str.isdigit, span.text)) < MIN_ACCOUNT_DIGITS
    ):
        return 0.0
    if IBAN_SHAPE.fullmatch(compact(span.text)) or not _among_bank_details(span):
        return 0.0
    lead = [token.concepts for token in span.phrase.tokens_in(0, span.start)]
    after_its_bank = lead[-1:] == [{"account"}] and any("bank" in each for each in lead)
    return max(_ACCOUNT.score(labels), AS_LABELLED if after_its_bank and not _is_the_buyers(span) else 0.0)


def _iban_at(phrase: Phrase, start: int) -> Candidate | None:
    length = iban_length(phrase.text[start : start + 2])
    groups = _GROUPS.match(phrase.text, start)
    if not groups or _MASKED.search(phrase.text, start, groups.end() + 3):
        return None
    span = Span(phrase, start, groups.end())
    printed = compact(span.text)
    joined = (printed + _continuation(span))[:length] if length and len(printed) < length else printed[:length]
    if length and iban_is_valid(joined):
        span.end = _end_of(span, length)
        return Candidate(joined, span, VALID)
    span.end = start + len(_TRAILING_WORDS.sub("", span.text)) if len(printed) != length else span.end
    if not IBAN_SHAPE.fullmatch(compact(span.text)) or not any("iban" in each.concepts for each in labels_of(span)):
        return None
    value = joined if len(joined) == length and len(printed) < length else compact(span.text)
    slipped = phrase.words[0].ocr and len(value) != (length or len(value))
    return Candidate(value, span, DISPUTED if slipped else min(AS_LABELLED, span.certainty))


def _continuation(span: Span) -> str:
    """The rest of an account that wraps, or whose groups stand far apart."""
    if span.end < len(span.phrase.text):
        return ""
    beside = span.line.phrases[span.phrase.index + 1 :]
    spread = beside and all(len(phrase.text) <= 4 for phrase in beside[:2])
    rest = beside if spread else filter(None, [span.phrase.below(1.0)])
    groups = _GROUPS.match(" ".join(phrase.text for phrase in rest))
    return compact(groups[0]) if groups else ""


def _end_of(span: Span, length: int) -> int:
    ends = [span.start + offset + 1 for offset, character in enumerate(span.text) if character.isalnum()]
    return ends[:length][-1]


def _is_the_buyers(span: Span) -> bool:
    """`Your IBAN`, or an account that a direct debit is taken from. `Our` or a request to pay say otherwise."""
    label = label_before(span.phrase, span.start, prose=True).concepts
    if label >= {"your", "account"} and label.isdisjoint({"our", "due", "payment", "invoice", "holder"}):
        return True
    above = span.phrase.above(1.0)
    around = span.phrase.concepts | (above.concepts if above and not above.concepts & {"iban"} else UNKNOWN)
    heading = above.above(1.0) if above and not above.coded else None
    if heading and "debited" in heading.concepts and not around & {"our", "due", "bank"}:
        return True
    if around & {"our", "due", "holder"} and "debited" not in span.phrase.concepts:
        return False
    return "debited" in around or (bool(label & {"your", "buyer"}) and not label & {"payment", "bank", "invoice"})


def _among_bank_details(span: Span) -> bool:
    if _SORT_CODE.search(span.phrase.text):
        return True
    return any(line.concepts & {"bank", "bank_code", "iban"} for line in span.line.around(BANK_DETAILS_REACH))
