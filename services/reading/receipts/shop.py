"""The shop's name: among the first rows, above its address. Where a brand and a company stand there, the company."""

import re
from typing import NamedTuple

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.page.candidates import Candidate, alternatives, joint_certainty
from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Span, evidence_of
from services.reading.parties.names import is_address
from services.reading.receipts.trades import TRADE
from services.values.names import LEGAL_FORM, name_key
from services.values.text import CJK, squeeze

HEAD_ROWS = 14
CLUES = {
    "labelled": 4.0, "legal": 3.0, "trade": 1.5, "over_details": 2.0, "near_details": 0.75, "first": 1.0,
    "repeated": 1.0, "large": 0.5, "below_details": -3.0, "scrawled": -2.0, "short": -1.5, "sentence": -2.5,
}  # fmt: skip
TRUSTED = 3.0
SAFE_MARGIN = 1.5

_NOT_A_NAME = concepts("invoice receipt date total subtotal phone web tax_id company_id greeting till buyer page")
_DETAILS = concepts("phone tax_id company_id")
_REGISTRATION = re.compile(r"\W*[A-Z]{0,3}\d{5,}[- ]*[A-Z]{0,3}\W*")
_INTRODUCTION = re.compile(r"(?i:\b(?:own\w*|operated|managed|run) by|^welcome to|^t/a|^trading as)\b:? ?")
_AFTERWORD = re.compile(r" ?[(<\[][^)]*\d{4}.*| ?#\d+.*| [A-Z]{0,2}\d{5,}.*")
_WEB = re.compile(r"\w@\w+\.|www\.|\.com\b", re.IGNORECASE)
_EASTERN = re.compile(f"[{CJK}]")


class _Name(NamedTuple):
    text: str
    spans: tuple[Span, ...]
    introduced: bool

    @property
    def certainty(self) -> float:
        return min(span.certainty for span in self.spans)


def read_shop(document: Document, company: Company) -> FieldValue | None:
    head = document.lines[:HEAD_ROWS]
    own = {name_key(name) for name in company.names}
    names = _joined([name for line in head if (name := _name_on(line)) and name_key(name.text) not in own])
    details = next(
        (line.index for line in head if names and line.index > names[0].spans[0].line.index and _is_detail(line)), None
    )
    scores = {name: sum(CLUES[clue] for clue in _clues(name, names, details, document)) for name in names}
    if not scores:
        return None
    best, *others = sorted(names, key=lambda name: -scores[name])
    key = name_key(best.text)
    rivals = [name for name in others if name_key(name.text) not in key and key not in name_key(name.text)]
    margin = scores[best] - max(0.0, scores[rivals[0]] if rivals else 0)
    confidence = min(0.96, 0.8 + 0.06 * (scores[best] - TRUSTED), 0.5 + 0.3 * margin / SAFE_MARGIN)
    twins = [name.spans[0] for name in others if name.text == best.text]
    certainty = joint_certainty([min(best.spans, key=lambda span: span.certainty), *twins])
    field = best.spans[0].field(best.text, max(0.1, min(confidence, certainty)))
    field.evidence = evidence_of(best.text, [word for span in best.spans for word in span.words], best.spans[0].line)
    field.alternatives = alternatives([Candidate(name.text, name.spans[0], scores[name]) for name in rivals])
    return field


def _name_on(line: Line) -> _Name | None:
    """A row's words, without an introduction before them and a registration number after."""
    phrases = [phrase for phrase in line.phrases if _is_wording(phrase)]
    text = " ".join(phrase.text for phrase in phrases)
    introduction = _INTRODUCTION.search(text)
    start = introduction.end() if introduction else 0
    label, colon, _ = text.partition(":")
    labelled = bool(colon and phrases[0].concepts & {"seller", "name"} and not phrases[0].concepts & _NOT_A_NAME)
    if labelled:
        start = len(label) + 1
    afterword = _AFTERWORD.search(text, start + 1)
    name = text[start : afterword.start() if afterword else None].strip(" ,:*-_=\"'").replace("_", " ")
    form = LEGAL_FORM.search(" " + name)
    if sum(map(str.isalpha, name)) < 2 or ":" in name or _WEB.search(name):
        return None
    spans, offset = [], 0
    first = text.find(name[0], start)
    for phrase in phrases:
        span = Span(phrase, max(0, first - offset), min(len(phrase.text), first + len(name) - offset))
        spans += [span] * (span.start < span.end)
        offset += len(phrase.text) + 1
    found = {c for span in spans for t in span.phrase.tokens if span.start <= t.start < span.end for c in t.concepts}
    unknown = any(phrase.unknown for phrase in phrases)
    if (
        not form
        and not labelled
        and (found & _NOT_A_NAME or is_address(name, frozenset(found)) or not (unknown or TRADE.search(name)))
    ):
        return None
    return _Name(name if form else name.rstrip("."), tuple(spans), labelled or bool(introduction))


def _is_wording(phrase: Phrase) -> bool:
    """Not a filing number or a speck beside the name."""
    return len(phrase.line.phrases) == 1 or not re.fullmatch(r"[A-Z]?\d{4,}\w?|[^\w&]+|[a-z]", phrase.text)


def _joined(names: list[_Name]) -> list[_Name]:
    """A name runs on when its next row holds nothing but a trade and a legal form."""
    joined: list[_Name] = []
    for name in names:
        last = joined[-1] if joined else None
        rest = squeeze(TRADE.sub("", LEGAL_FORM.sub("", " " + name.text)))
        follows = (
            last and name.spans[0].line.index == last.spans[-1].line.index + 1 and not LEGAL_FORM.search(last.text)
        )
        if last and follows and (len(rest) < 2 or last.text.endswith("&") or name.text.startswith("&")):
            joined[-1] = _Name(f"{last.text} {name.text}", last.spans + name.spans, last.introduced)
        else:
            joined.append(name)
    return joined


def _is_detail(line: Line) -> bool:
    """An address, a phone number or a registration number."""
    if LEGAL_FORM.search(line.text) and not line.concepts & {"street"}:
        return False
    numbered = line.concepts & _DETAILS and any(phrase.coded for phrase in line.phrases)
    return bool(numbered or _REGISTRATION.fullmatch(line.text) or is_address(line.text, line.concepts - {"number"}))


def _clues(name: _Name, names: list[_Name], details: int | None, document: Document) -> list[str]:
    text, row = name.text, name.spans[-1].line.index
    words = text.split()
    key = name_key(text)
    legal = bool(LEGAL_FORM.search(text))
    between = [other for other in names if details and row < other.spans[0].line.index < details]
    elsewhere = (line for line in document.lines if all(line is not span.line for span in name.spans))
    clues = {
        "labelled": name.introduced,
        "legal": legal,
        "trade": bool(TRADE.search(text)),
        "over_details": details is not None and row < details and not between,
        "near_details": details is not None and row < details and len(between) == 1,
        "first": name is next((other for other in names if not _is_scrawled(other)), None),
        "repeated": len(key) > 3 and any(key in squeeze(line.text) for line in elsewhere),
        "large": name.spans[0].phrase.size > 1.25 * document.body_size,
        "below_details": details is not None and row > details and not name.introduced,
        "scrawled": _is_scrawled(name) and not legal,
        "short": len(key) < 3 and not _EASTERN.search(text),
        "sentence": sum(word.islower() for word in words) > 2 or text.endswith("!"),
    }
    return [clue for clue, holds in clues.items() if holds]


def _is_scrawled(name: _Name) -> bool:
    """Handwriting above the print: in small letters, or hardly legible."""
    scores = [word.score for span in name.spans for word in span.words]
    return name.text.islower() or (sum(scores) / len(scores) < 0.6 and not _EASTERN.search(name.text))
