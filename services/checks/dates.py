"""A document does not fall due before it is issued."""

from collections.abc import Iterator

from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    issued, due = analysis.value("issue_date"), analysis.value("due_date")
    if issued and due and due < issued:
        message = f"The due date, {due}, is before the issue date, {issued}."
        yield Reason(code="implausible_date", field="due_date", message=message)
