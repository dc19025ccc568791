"""Several readings of one line, laid over each other character by character."""

from dataclasses import dataclass

from services.ocr.recognition import Glyph

SKIP_COST = 0.7
FARTHEST = 3  # line heights between two characters that may be the same one


@dataclass
class Place:
    x: float
    seen: dict[int, Glyph]
    """By the number of the reading."""

    def cost(self, glyph: Glyph, aspect: float) -> float:
        unlike = min(_unlikeness(glyph.text, other.text) for other in self.seen.values())
        return unlike + 0.6 * max(0.0, abs(glyph.x - self.x) * aspect - 0.25)


def places_of(readings: list[list[Glyph]], aspect: float) -> list[Place]:
    """`aspect` is the line's length over its height."""
    places: list[Place] = []
    for number, reading in enumerate(readings):
        places = _aligned(places, reading, number, aspect)
    return places


def _aligned(places: list[Place], reading: list[Glyph], number: int, aspect: float) -> list[Place]:
    """The cheapest way to put the reading's characters into the places so far, opening new places where need be."""
    costs = [[SKIP_COST * (i + j) for j in range(len(reading) + 1)] for i in range(len(places) + 1)]
    for i, place in enumerate(places):
        for j, glyph in enumerate(reading):
            skipped = min(costs[i][j + 1], costs[i + 1][j]) + SKIP_COST
            near = abs(glyph.x - place.x) * aspect < FARTHEST
            costs[i + 1][j + 1] = min(skipped, costs[i][j] + place.cost(glyph, aspect)) if near else skipped
    merged = []
    i, j = len(places), len(reading)
    while i or j:
        skips_place = i and (not j or costs[i][j] == costs[i - 1][j] + SKIP_COST)
        skips_glyph = j and (not i or costs[i][j] == costs[i][j - 1] + SKIP_COST)
        if skips_place and not (skips_glyph and reading[j - 1].x > places[i - 1].x):
            i -= 1
            merged.append(places[i])
        elif skips_glyph:
            j -= 1
            merged.append(Place(reading[j].x, {number: reading[j]}))
        else:
            i, j = i - 1, j - 1
            merged.append(Place(places[i].x, places[i].seen | {number: reading[j]}))
    return merged[::-1]


def _unlikeness(one: str, other: str) -> float:
    if one == other:
        return 0
    if " " in (one, other):
        return 3
    return 0.5 if one.isascii() == other.isascii() else 0.9
