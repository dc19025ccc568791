"""What model calls cost. Each is a step in the audit, so a run's usage is the sum over its steps."""

from collections.abc import Iterable
from decimal import Decimal

from pydantic import BaseModel

from services.runs.steps import Step

MODEL_STEP = "model"


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal = Decimal(0)
    """In the currency of the configured prices."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})


def usage_of(steps: Iterable[Step]) -> Usage:
    calls = (Usage.model_validate((step.output or {}) | {"calls": 1}) for step in steps if step.tool == MODEL_STEP)
    return sum(calls, Usage())
