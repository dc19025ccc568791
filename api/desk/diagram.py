"""Lays a graph out for drawing: its nodes in one column, with jumps ahead on the right and loops back on the left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

NODE_WIDTH, NODE_HEIGHT, ROW = 168, 30, 52
LANE, CORNER, PORT, MARGIN = 16, 8, 6, 8

Span = tuple[int, int]
"""The rows at which an edge starts and ends."""


@dataclass(frozen=True)
class Node:
    name: str
    y: int
    visits: int


@dataclass(frozen=True)
class Edge:
    outline: str
    taken: bool


@dataclass(frozen=True)
class Diagram:
    """Nodes stand at x = 0."""

    nodes: list[Node]
    edges: list[Edge]
    view_box: tuple[int, int, int, int]
    node_size: tuple[int, int] = (NODE_WIDTH, NODE_HEIGHT)


def draw(names: Sequence[str], edges: Iterable[tuple[str, str]], path: Sequence[str]) -> Diagram:
    row_of = {name: row for row, name in enumerate(names)}
    taken = {(row_of.get(source), row_of.get(target)) for source, target in pairwise(path)}
    spans = sorted({(row_of[source], row_of[target]) for source, target in edges})
    ahead = _lanes([(start, end) for start, end in spans if end > start + 1])
    back = _lanes([(start, end) for start, end in spans if end <= start])
    drawn = [Edge(_outline(span, ahead.get(span, 0) - back.get(span, 0)), span in taken) for span in spans]
    left, right = (max(lanes.values(), default=0) * LANE + CORNER + MARGIN for lanes in (back, ahead))
    return Diagram(
        nodes=[Node(name, row * ROW, path.count(name)) for name, row in row_of.items()],
        edges=sorted(drawn, key=lambda edge: edge.taken),
        view_box=(-left, -MARGIN, left + NODE_WIDTH + right, (len(names) - 1) * ROW + NODE_HEIGHT + 2 * MARGIN),
    )


def _lanes(spans: list[Span]) -> dict[Span, int]:
    """From 1. Short edges run nearest to the nodes, and no two share a stretch of a lane."""
    lanes: dict[Span, int] = {}
    for span in sorted(spans, key=lambda span: max(span) - min(span)):
        used = {lane for other, lane in lanes.items() if min(span) <= max(other) and min(other) <= max(span)}
        lanes[span] = min(set(range(1, len(spans) + 1)) - used)
    return lanes


def _outline(span: Span, lane: int) -> str:
    """An SVG path. Lane 0 is straight down; the others lie to the right or, if negative, to the left."""
    start, end = (row * ROW for row in span)
    if lane == 0:
        return f"M{NODE_WIDTH // 2} {start + NODE_HEIGHT}V{end}"
    side, sign = (NODE_WIDTH, 1) if lane > 0 else (0, -1)
    x, turn = side + lane * LANE + sign * CORNER, sign * CORNER
    y0, y1 = start + NODE_HEIGHT // 2 + sign * PORT, end + NODE_HEIGHT // 2 - sign * PORT
    return f"M{side} {y0}H{x - turn}Q{x} {y0} {x} {y0 + turn}V{y1 - turn}Q{x} {y1} {x - turn} {y1}H{side}"
