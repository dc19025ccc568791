"""From rated candidates to one value, with a confidence that reflects the runner-up."""

from typing import NamedTuple

from services.domain.analysis import Alternative, FieldValue
from services.reading.page.spans import Span

HIGHEST = 0.99
MIN_SCORE = 0.25
SAFE_MARGIN = 0.14
UNOPPOSED = 0.22
"""The margin from which a runner-up is no opposition."""
REPEAT_BONUS = 0.05
MAX_ALTERNATIVES = 3


class Candidate(NamedTuple):
    value: str
    span: Span
    score: float


def decide(candidates: list[Candidate], *, unopposed_bonus: float = 0.0) -> FieldValue | None:
    """The best value. Being printed again counts for it; a close rival or doubtful characters count against it."""
    groups: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.score >= MIN_SCORE:
            groups.setdefault(candidate.value, []).append(candidate)
    if not groups:
        return None
    best, *rivals = sorted(groups.values(), key=lambda group: -_support(group))
    margin = _support(best) - _support(rivals[0]) if rivals else 1.0
    if rivals:
        margin = max(margin, best[0].score - rivals[0][0].score)
    confidence = min(HIGHEST, _support(best) + unopposed_bonus * (margin >= UNOPPOSED))
    confidence *= 0.5 + 0.5 * min(1.0, margin / SAFE_MARGIN) ** 2
    field = best[0].span.field(best[0].value, min(confidence, joint_certainty([each.span for each in best])))
    field.alternatives = alternatives([group[0] for group in rivals])
    return field


def alternatives(candidates: list[Candidate]) -> list[Alternative]:
    return [Alternative(value=each.value, evidence=each.span.evidence()) for each in candidates[:MAX_ALTERNATIVES]]


def joint_certainty(spans: list[Span]) -> float:
    """OCR seldom makes the same slip in two places."""
    first, second, *_ = [*sorted((span.certainty for span in spans), reverse=True), 0.0]
    return 1 - (1 - first) * (1 - second)


def _support(group: list[Candidate]) -> float:
    return group[0].score + REPEAT_BONUS * (len(group) > 1)
