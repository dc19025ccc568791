"""The document's own number."""

import re

from services.domain.analysis import FieldValue
from services.reading.classification.titles import KINDS
from services.reading.page.candidates import Candidate, decide
from services.reading.page.codes import Code
from services.reading.page.document import Document
from services.reading.page.labels import HEADING_REACH, NEUTRAL, Label, concepts
from services.reading.page.layout import Phrase
from services.reading.page.meaning import Meaning
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN
from services.reading.references.meanings import NUMBER_BY_TYPE, SELF_BILLED_NUMBER
from services.reading.references.misreadings import mind_misreadings
from services.reading.references.shapes import is_a_part, plausibility
from services.reading.references.unlabelled import TITLE_REACH, by_the_title, names_itself

PLAUSIBLE = 0.55
CITED = 0.7
CLEARLY_LABELLED = 0.8
IN_THE_TITLE = 0.86
BESIDE_THE_TITLE = 0.9
UNOPPOSED_BONUS = 0.03
LONGEST_COUNT = 2
TITLE_WORDS = 3
SENTENCE_WORDS = 8
LARGE_TYPE = 1.15

_IN_A_TITLE = NEUTRAL | concepts("number paid balance qualified")

_SENTENCE_GOES_ON = re.compile(r"(?: [a-zà-ÿ]+){3}")
_NOT_ALPHANUMERIC = re.compile(r"\W")


def read_number(document: Document, codes: list[Code], document_type: str, title: Phrase | None) -> FieldValue | None:
    self_billed = document_type == "invoice" and "self_billed" in document.concepts
    meaning = SELF_BILLED_NUMBER if self_billed else NUMBER_BY_TYPE.get(document_type)
    if not meaning:
        return None
    rated = ((code, max(meaning.score(code.labels), _in_a_heading(code, title, document))) for code in codes)
    labelled = [(code, _rate(document, code, score, title)) for code, score in rated if score]
    scores = {code.span: score for code, score in labelled}
    if not any(score >= CLEARLY_LABELLED and _settles_it(document, code) for code, score in labelled):
        spans = [span for span in by_the_title(codes, title) if not _is_a_quantity(span, document)] if title else []
        if not spans and document_type == "invoice":
            spans = [span for span, labels in codes if names_itself(span) and not meaning.vetoed(labels)]
        scores |= {span: BESIDE_THE_TITLE * plausibility(document, span) for span in spans}
    candidates = _first_page_first([Candidate(span.text, span, score) for span, score in scores.items()], document)
    field = decide(_one_spelling(candidates), unopposed_bonus=UNOPPOSED_BONUS)
    if not field:
        return None
    in_pieces = any(is_a_part(document, code.span) for code, _ in labelled if meaning.score(code.labels) == 1)
    best = max(each.score for each in candidates)
    if (in_pieces and best < 1) or _may_stand_in(best, document, meaning) or _may_be_a_stage(field, title):
        field.confidence = min(field.confidence, CITED)
    if field.source == "ocr":
        mind_misreadings(field, [each.span for each in candidates if each.value == field.value])
    return field


def _in_a_heading(code: Code, title: Phrase | None, document: Document) -> float:
    """A prominent title may have a word that we do not know: `Receipted invoice 17`, `Facture acquittée n° 17`."""
    span, phrase = code.span, code.span.phrase
    if phrase is not title or not (phrase.words[0].bold or phrase.size >= LARGE_TYPE * document.body_size):
        return 0.0
    lead = phrase.tokens_in(0, span.start)
    found = UNKNOWN.union(*(token.concepts for token in lead))
    leads_up = bool(lead) and all(token.kind == "word" for token in lead) and lead[-1].concepts & (KINDS | {"number"})
    one_kind = len(found & KINDS) == 1 and found - KINDS <= _IN_A_TITLE
    return IN_THE_TITLE if leads_up and one_kind and len(lead) <= TITLE_WORDS else 0.0


def _rate(document: Document, code: Code, score: float, title: Phrase | None) -> float:
    """`score` is that of its label. `Customer no. / Invoice no.` heads two numbers, so neither is sure."""
    span, labels = code
    cited = not any("number" in label.concepts for label in labels) and _is_cited(document, span, title)
    paired = "/" in span.text and any(label.concepts >= {"buyer", "number"} for label in labels)
    if span.phrase is title and score >= CLEARLY_LABELLED:
        score = max(score, BESIDE_THE_TITLE)  # no label elsewhere overrules it unseen
    return score * (CITED if cited or paired else 1) * plausibility(document, span)


def _is_a_quantity(span: Span, document: Document) -> bool:
    """Under `No.`, in a row with prices and no date."""
    left = span.phrase.left()
    labelled = span.start or (left and "number" in left.concepts)
    return not labelled and document.is_priced(span.line) and span.line not in document.dates


def _is_cited(document: Document, span: Span, title: Phrase | None) -> bool:
    """`Invoice 17` beside an amount, in a sentence or far below the title, is an earlier invoice."""
    line = span.line
    priced = line.index > TITLE_REACH and document.is_priced(line)
    if title and line in title.line.around(1):
        return priced and title.coded
    if span.phrase is not title and len(span.phrase.text[: span.start].split()) > SENTENCE_WORDS:
        return True
    return priced or span.phrase.y0 > line.page.height / 2 or bool(_SENTENCE_GOES_ON.match(span.phrase.text, span.end))


def _settles_it(document: Document, code: Code) -> bool:
    """`Invoice ref`, `Document no.`, `Stage invoice 4` or a later page's label yields to `No.` by the title."""
    if len(code.span.text) <= LONGEST_COUNT and code.span.phrase.unknown:
        return False
    if all(label.unknown for label in code.labels):
        return False  # `Rail bill no.`
    found = {name for label in code.labels for name in label.concepts}
    if found & {"your", "seller"} or ("document" in found and found.isdisjoint(KINDS)):
        return False  # `Supplier invoice no.` may be that of a bill which is passed on
    return code.span.line.page is document.first_page and ("reference" not in found or "number" in found)


def _may_stand_in(score: float, document: Document, meaning: Meaning) -> bool:
    """Where `Invoice number` heads nothing that we can read, a lesser number is no substitute."""
    labels = [each for each in document.phrases if "number" in each.concepts and meaning.score([Label.of(each)]) == 1]
    if score < CLEARLY_LABELLED:
        return bool(labels)
    labels = [each for each in labels if not each.text[0].islower()]  # or it ends a sentence
    return score < BESIDE_THE_TITLE and bool(labels) and not any(map(_has_a_code, labels))


def _may_be_a_stage(number: FieldValue, title: Phrase | None) -> bool:
    """`Facture de situation n° 2` counts the bills for one job, and has its own number elsewhere."""
    if not title or len(number.value) > LONGEST_COUNT or not number.alternatives:
        return False
    return title.text.endswith(f" {number.value}") and (len(title.words) > TITLE_WORDS or "qualified" in title.concepts)


def _has_a_code(label: Phrase) -> bool:
    return any(each and each.coded for each in (label, label.right(), label.below(HEADING_REACH)))


def _first_page_first(candidates: list[Candidate], document: Document) -> list[Candidate]:
    """A well-labelled number on a later page cannot simply overrule a plausible one on the first."""
    first = [each for each in candidates if each.span.line.page is document.first_page]
    if all(each.score < PLAUSIBLE for each in first):
        return candidates
    values = {each.value for each in first}
    return [each if each.value in values else each._replace(score=each.score * CITED) for each in candidates]


def _one_spelling(candidates: list[Candidate]) -> list[Candidate]:
    """`F 120` in the title, and `F120` or `120` in the footer, are one number."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    series, _, serial = ranked[0].value.partition(" ") if ranked else ("", "", "")
    spellings = {_bare(serial): ranked[0].value} if series.isalpha() else {}
    return [each._replace(value=spellings.setdefault(_bare(each.value), each.value)) for each in ranked]


def _bare(number: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", number)
