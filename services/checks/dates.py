"""A document is not dated far from today, and does not fall due before it is issued."""

from collections.abc import Iterator
from datetime import date, timedelta

from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy

FIRST_YEAR = "1971"
"""Programs print the first day of 1970 for a date that is not set."""
FARTHEST_AHEAD = timedelta(days=366)


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    issued, due = analysis.value("issue_date"), analysis.value("due_date")
    if issued and not FIRST_YEAR <= issued <= (date.today() + FARTHEST_AHEAD).isoformat():
        message = f"The issue date, {issued}, is too far from today. It may be mistyped, or of another calendar."
        yield Reason(code="implausible_date", field="issue_date", message=message)
    elif issued and due and due < issued:
        message = f"The due date, {due}, is before the issue date, {issued}."
        yield Reason(code="implausible_date", field="due_date", message=message)
