"""An evaluation's result under one configuration."""

from decimal import Decimal

from pydantic import BaseModel, Field

from services.evaluation.cases import Case
from services.evaluation.scoring import Miss, Outcome
from services.model.usage import MODEL_STEP, usage_of
from services.runs.steps import Step


class Figures(BaseModel):
    """A share is None where there was nothing to score."""

    configuration: str
    documents: int
    field_accuracy: float | None
    line_item_f1: float | None = Field(title="Line items (F1)")
    touchless: float | None
    wrong_saves: int
    failed: int = Field(title="Failed or refused")
    seconds: float
    tool_calls: int
    tool_errors: int
    model_calls: int
    tokens: int
    cost: Decimal
    misses: list[Miss]


def figures_of(configuration: str, outcomes: list[Outcome], steps: list[Step], seconds: float) -> Figures:
    misses = [miss for outcome in outcomes for miss in outcome.misses]
    labelled = sum(len(outcome.case.fields) for outcome in outcomes)
    rows = sum(outcome.rows_found + len(outcome.case.line_items or ()) for outcome in outcomes)
    sound = [outcome for outcome in outcomes if not outcome.case.must_review]
    calls, usage = [step for step in steps if step.tool != MODEL_STEP], usage_of(steps)
    return Figures(
        configuration=configuration,
        documents=len(outcomes),
        field_accuracy=_share(labelled - len(misses), labelled),
        line_item_f1=_share(2 * sum(outcome.rows_right for outcome in outcomes), rows),
        touchless=_share(sum(outcome.unattended and not outcome.wrong for outcome in sound), len(sound)),
        wrong_saves=sum(outcome.unattended and (outcome.wrong or outcome.case.must_review) for outcome in outcomes),
        failed=sum(outcome.failed for outcome in outcomes),
        seconds=round(seconds, 1),
        tool_calls=len(calls),
        tool_errors=sum(step.status != "ok" for step in calls),
        model_calls=usage.calls,
        tokens=usage.tokens,
        cost=usage.cost,
        misses=misses + [_unreviewed(each.case) for each in outcomes if each.unattended and each.case.must_review],
    )


def _unreviewed(case: Case) -> Miss:
    return Miss(file=case.name, field="status", expected="waiting_human", found="completed", saved=True)


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
