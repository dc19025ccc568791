"""A document has every field that its type requires."""

from collections.abc import Iterator

from services.checks.wording import noun
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    for name in policy.required_fields(analysis.document_type):
        if not analysis.value(name):
            yield Reason(code="missing_field", field=name, message=f"The {noun(name)} was not found.")
