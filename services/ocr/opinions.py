"""What to believe when a word has been read two or three times."""

from services.domain.pages import Word
from services.ocr.recognition import Glyph, text_of

SURE = 0.9
SPECKS = ".,:;'‘’`_~|"  # what Tesseract makes of dirt at the ends of a word


def is_confirmed(word: Word, closer: list[Glyph]) -> bool:
    return _text(closer) == word.text and _score(closer) >= SURE


def settle(word: Word, closer: list[Glyph], tesseract: str | None) -> Word:
    """Two readings outvote one, unless that one was sure. A dissent that stands is kept as the word's rival."""
    first, second = (word.text, word.score), (_text(closer), _score(closer))
    third = "".join(tesseract.split()) if tesseract else None
    third = next((text for text, _ in (first, second) if third and third.strip(SPECKS) == text.strip(SPECKS)), third)
    if first[0] == second[0]:
        score = max(first[1], second[1])
        return word._replace(score=score, rival=word.text if score >= SURE or third == word.text else third)
    if not second[0]:
        return word._replace(rival=third)
    winner, loser = sorted((first, second), key=lambda seen: (seen[0] == third, seen[1]), reverse=True)
    outvoted = winner[0] == third and loser[1] < SURE
    return word._replace(text=winner[0], score=winner[1], rival=winner[0] if outvoted else loser[0])


def _text(glyphs: list[Glyph]) -> str:
    return "".join(text_of(glyphs).split())


def _score(glyphs: list[Glyph]) -> float:
    return round(min((glyph.score for glyph in glyphs if glyph.text != " "), default=0), 3)
