"""Which way up a page's lines lie."""

import numpy as np

from services.ocr.detection import Quad, cut, resized, size_of
from services.ocr.models import Grey, turn_classifier
from services.ocr.recognition import read_line
from services.ocr.search import search

JURY = 8
MAYBE_TURNED = 0.2  # the classifier knows no Hangul, and is undecided about it either way up
MOST_WITNESSES = 60
CLEAR_LEAD = 20  # characters


def locate(picture: Grey) -> tuple[list[Quad], int]:
    """The lines, each with its corners in reading order, and the quarter turns (anticlockwise) that right them."""
    quads = search(picture)
    turns = 0
    if _sideways(quads):
        turns = 1
        width = picture.shape[1]
        found = search(np.ascontiguousarray(np.rot90(picture)))
        quads = [np.stack([width - quad[:, 1], quad[:, 0]], axis=1) for quad in found]
    if _upside_down(picture, quads):
        return [np.roll(quad, 2, axis=0) for quad in quads], turns + 2
    return quads, turns


def _sideways(quads: list[Quad]) -> bool:
    sizes = [size_of(quad) for quad in quads]
    return sum(h for w, h in sizes if h > 2 * w) > sum(w for w, h in sizes if w > 2 * h)


def _upside_down(picture: Grey, quads: list[Quad]) -> bool:
    """A small classifier clears most pages. When it has doubts, the side that reads better wins."""
    longest = sorted(quads, key=lambda quad: -size_of(quad)[0] / size_of(quad)[1])
    votes: list[float] = []
    for quad in longest[:: max(1, len(longest) // (2 * JURY))][:JURY]:
        start = cut(picture, quad)[:, : round(5 * size_of(quad)[1])]
        votes.append(float(turn_classifier()(resized(start, 192, 48))[1]))
        if len(votes) == JURY // 2 and max(votes) < MAYBE_TURNED:
            break
    if not votes or np.mean(votes) < MAYBE_TURNED:
        return False
    as_is = turned = 0.0
    for quad in longest[:MOST_WITNESSES]:
        strip = cut(picture, quad)[:, : round(12 * size_of(quad)[1])]
        as_is, turned = as_is + _legibility(strip), turned + _legibility(strip[::-1, ::-1])
        if abs(as_is - turned) > max(CLEAR_LEAD, min(as_is, turned)):
            break
    return turned * (0.4 + float(np.mean(votes))) > as_is


def _legibility(strip: Grey) -> float:
    return sum(glyph.score**4 for glyph in read_line(np.ascontiguousarray(strip)) if glyph.text.isalnum())
