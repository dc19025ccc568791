"""What the words on a document mean, from one data file a language.

A file maps concepts to terms: `"total gross" = "total ttc, montant ttc"`. Labels are composed from their terms'
concepts, so a file lists words rather than every label that can be made of them.
"""

import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from services.values.text import squeeze

Concepts = frozenset[str]

MONTHS: Concepts = frozenset(f"month:{month}" for month in range(1, 13))
MIN_PART = 3
MAX_COMPOUND = 40
MIN_MISREAD = 6
SHORT_ENDINGS = ("nr", "no", "id", "ht")
NEVER_A_PART = frozenset({"month", "country", "currency", "street", "to", "from", "honorific"})
LOOK_ALIKES = str.maketrans("l", "i")


@dataclass
class Vocabulary:
    concepts: dict[str, Concepts] = field(default_factory=dict)
    """By squeezed term."""
    language: dict[str, str | None] = field(default_factory=dict)
    """None for a term that several languages share."""
    prefixes: set[str] = field(default_factory=set)
    spaced: set[str] = field(default_factory=set)
    """The terms of several words. Any other may match across a space by accident."""

    def add(self, term: str, concepts: Concepts, language: str) -> None:
        key = squeeze(term) or term.strip()
        self.concepts[key] = self.concepts.get(key, concepts) | concepts
        self.language[key] = language if self.language.get(key, language) == language else None
        self.prefixes.update(key[:end] for end in range(1, len(key)))
        if " " in term.strip():
            self.spaced.add(key)


@cache
def vocabulary() -> Vocabulary:
    known = Vocabulary()
    for file in sorted((files("services.values") / "languages").iterdir(), key=lambda file: file.name):
        for names, terms in tomllib.loads(file.read_text(encoding="utf-8")).items():
            concepts = frozenset(names.split())
            for term in terms.split(","):
                known.add(term, concepts, file.name.removesuffix(".toml"))
    return known


def detail(concepts: Concepts, kind: str) -> str | None:
    """The `3` of a concept such as `month:3`."""
    return next((name.partition(":")[2] for name in concepts if name.startswith(kind + ":")), None)


@lru_cache(maxsize=16384)
def compound(key: str) -> Concepts | None:
    """The meaning of a word made of known terms: a German compound, or a label whose spaces OCR lost."""
    if not MIN_PART + 2 <= len(key) <= MAX_COMPOUND:
        return None
    # The most even split first: a short piece matches some term by accident.
    for cut in sorted(range(MIN_PART, len(key) - 1), key=lambda cut: abs(len(key) - 2 * cut)):
        head = _part(key[:cut])
        if head is None:
            continue
        for rest in (key[cut:], key[cut:].removeprefix("s")):
            tail = _part(rest) or compound(rest)
            if tail and _of_one_language(key[:cut], rest):
                return head | tail
    return None


def by_its_stem(key: str) -> Concepts | None:
    """The meaning of `Rechnungs-`, and of a kind of invoice or sum that no file lists, such as `Leasingrechnung`."""
    if len(key) > MIN_MISREAD and key.endswith("s") and (stem := _part(key[:-1])):
        return stem
    endings = (_part(key[cut:]) for cut in range(MIN_PART + 1, min(len(key), MAX_COMPOUND) - MIN_MISREAD + 1))
    return next((found | {"qualified"} for found in endings if found and found <= {"invoice", "amount"}), None)


def _of_one_language(head: str, tail: str) -> bool:
    """`Summit` is not the English `sum` and the German `mit`. English lends only its longer words to compounds."""
    languages = {vocabulary().language.get(head), vocabulary().language.get(tail)} - {None}
    return len(languages) < 2 or ("en" in languages and min(len(head), len(tail)) > MIN_PART)


def _part(key: str) -> Concepts | None:
    concepts = vocabulary().concepts.get(key) if len(key) >= MIN_PART or key in SHORT_ENDINGS else None
    if not concepts or any(name.partition(":")[0] in NEVER_A_PART for name in concepts):
        return None
    return None if "filler" in concepts and len(key) <= MIN_PART else concepts


@lru_cache(maxsize=4096)
def misread(key: str) -> Concepts | None:
    """The meaning of a term in which OCR got one letter wrong."""
    terms = _terms_by_shape()
    shape = key.translate(LOOK_ALIKES)
    if shape in terms and len(key) > MIN_PART:
        return terms[shape]
    if len(key) < MIN_MISREAD:
        return None
    match = process.extractOne(shape, _long_shapes(), scorer=Levenshtein.distance, score_cutoff=1)
    return terms[match[0]] if match else None


@cache
def _terms_by_shape() -> dict[str, Concepts]:
    return {key.translate(LOOK_ALIKES): concepts for key, concepts in vocabulary().concepts.items() if _part(key)}


@cache
def _long_shapes() -> list[str]:
    return [shape for shape in _terms_by_shape() if len(shape) > MIN_MISREAD]
