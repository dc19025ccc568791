"""One line from several readings of it: each place in it is put to a vote."""

from collections import defaultdict
from statistics import fmean
from string import digits

from services.ocr.hangul.aligning import Place, places_of
from services.ocr.hangul.terms import spell_terms
from services.ocr.hangul.tidying import tidied
from services.ocr.recognition import Glyph

NOTHING = ""
# RapidOCR's vote, against 1 for all of Tesseract's readings together. It takes strokes of Hangul for a letter or
# two, so it counts by how many sure neighbours a character has.
RAPID_WEIGHTS = (0.3, 0.75, 4.0)
SYLLABLE_BONUS = 2.0  # Tesseract splits 이 into 0 and 1 more often than it joins them
JURY = 3  # the best readings, whose agreement makes a syllable's score
AGREED = 0.75  # of that score. The rest is Tesseract's own confidence, which says far less.
DOUBTED = 0.7
STROKES = "H|"  # what it makes of the vowels ㅐ and ㅣ
TESSERACT_SIGNS = set("0123456789()[]:.,-/*%@&+ ")


def is_syllable(text: str) -> bool:
    return "가" <= text <= "힣"


def vote(rapid: list[Glyph], readings: list[list[Glyph]], aspect: float) -> list[Glyph]:
    """`rapid` is RapidOCR's reading and `readings` are Tesseract's."""
    readings = sorted(readings, key=quality, reverse=True)
    merits = [quality(reading) ** 4 for reading in readings]
    weights = [merit / (sum(merits) or 1) for merit in merits]
    places = places_of([*readings, rapid], aspect)
    firmness = dict(zip(rapid, _firmness(rapid, aspect), strict=True))
    tallies = [_tally(place, weights, firmness) for place in places]
    winners = [_winner(place, tally, len(readings)) for place, tally in zip(places, tallies, strict=True)]
    _doubt_extra_digits(winners, places, len(readings))
    _doubt_lost_syllables(winners, places)
    kept = [(glyph, tally) for glyph, tally in zip(winners, tallies, strict=True) if glyph.text]
    glyphs = spell_terms([glyph for glyph, _ in kept], [set(tally) for _, tally in kept])
    in_order = zip(glyphs, sorted(glyph.x for glyph in glyphs), strict=True)
    return tidied([glyph._replace(x=x) for glyph, x in in_order])


def _doubt_extra_digits(winners: list[Glyph], places: list[Place], rapid: int) -> None:
    """A digit that only Tesseract adds to a number is left out, and makes the number doubtful."""
    for index, (glyph, place) in enumerate(zip(winners, places, strict=True)):
        if glyph.text.isdigit() and rapid not in place.seen:
            for near in range(max(0, index - 1), min(len(places), index + 2)):
                if winners[near].text.isdigit() and rapid in places[near].seen:
                    winners[near] = winners[near]._replace(score=min(winners[near].score, DOUBTED))
                    winners[index] = glyph._replace(text=NOTHING)


def _doubt_lost_syllables(winners: list[Glyph], places: list[Place]) -> None:
    """Tesseract knows only the commoner syllables. For another it reads a different one each time, or none."""
    for index, (glyph, place) in enumerate(zip(winners, places, strict=True)):
        if not glyph.text and any(is_syllable(seen.text) for number, seen in place.seen.items() if number < JURY):
            for near in range(max(0, index - 1), min(len(places), index + 2)):
                winners[near] = winners[near]._replace(score=min(winners[near].score, DOUBTED))


def quality(reading: list[Glyph]) -> float:
    """A reading of a few sure characters must not beat one that saw the whole line."""
    scores = [glyph.score * (is_syllable(glyph.text) or glyph.text in TESSERACT_SIGNS) for glyph in reading]
    return sum(scores) / (len(scores) + 1)


def _firmness(rapid: list[Glyph], aspect: float) -> list[float]:
    """The weight of RapidOCR's vote for each of its characters."""
    sure = [glyph for glyph in rapid if glyph.text.isascii() and glyph.text not in " " + STROKES and glyph.score > 0.7]
    weights = []
    for glyph in rapid:
        near = [other for other in sure if other is not glyph and abs(other.x - glyph.x) * aspect < 1.25]
        figures = glyph.text.isdigit() and sum(other.text.isdigit() for other in near) > 1
        inside = any(other.x < glyph.x for other in near) and any(other.x > glyph.x for other in near)
        weight = RAPID_WEIGHTS[2 if figures or (inside and len(near) > 2) else min(1, len(near))]
        weights.append(weight * glyph.score**3)
    return weights


def _tally(place: Place, weights: list[float], firmness: dict[Glyph, float]) -> dict[str, float]:
    tally: dict[str, float] = defaultdict(float)
    for number, weight in enumerate(weights):
        glyph = place.seen.get(number)
        if glyph and is_syllable(glyph.text):
            tally[glyph.text] += weight * (0.3 + 0.7 * glyph.score) * SYLLABLE_BONUS
        elif glyph and glyph.text in TESSERACT_SIGNS:
            tally[glyph.text] += weight * glyph.score
        else:
            tally[NOTHING] += weight * (0.2 if glyph else 0.6)
    rapid = place.seen.get(len(weights))
    if rapid and (rapid.text.isascii() or rapid.text in "₩○") and rapid.text != "|":
        tally[rapid.text] += firmness[rapid]
        if rapid.text.isalpha() and rapid.score > 0.8:  # Tesseract's Korean has no Latin letters, and guesses digits
            tally.update(dict.fromkeys(tally.keys() & set(digits), 0.0))
    else:
        for digit in tally.keys() & set(digits):
            tally[digit] *= tally[digit] > 0.7  # RapidOCR seldom overlooks one
    tally[NOTHING] = max(tally[NOTHING], 0.15)
    return tally


def _winner(place: Place, tally: dict[str, float], rapid: int) -> Glyph:
    """`rapid` is the number of RapidOCR's reading, which comes after all of Tesseract's."""
    text = max(tally, key=tally.__getitem__)
    syllables = [candidate for candidate in tally if is_syllable(candidate)]
    if not text and sum(tally[syllable] for syllable in syllables) > tally[NOTHING]:
        text = max(syllables, key=tally.__getitem__)  # the readings agree that there is one, though not on which
    backers = {number: glyph for number, glyph in place.seen.items() if glyph.text == text}
    if not backers:
        return Glyph(NOTHING, place.x, 0)
    score = max(glyph.score for glyph in backers.values())
    if rapid in backers and text.isalnum():
        return backers[rapid]._replace(score=score)
    jury = min(JURY, rapid)
    share = sum(number < jury for number in backers) / jury
    if text.isdigit():
        share /= 2  # only the weaker engine saw it
    if not text.isalnum():
        share = 1  # a bracket or colon in doubt leaves the word beside it as sure as it was
    return Glyph(text, fmean(glyph.x for glyph in backers.values()), share * (AGREED + (0.97 - AGREED) * score))
