"""Nothing is saved unattended with less confidence than the workspace asks for."""

from collections.abc import Iterator

from services.checks.wording import noun
from services.domain.analysis import Analysis, FieldValue, Reason
from services.domain.policy import Policy


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    if analysis.type_confidence < policy.review_threshold:
        message = f"The type of document is uncertain. It may be: {noun(analysis.document_type)}."
        yield Reason(code="low_confidence", field="document_type", message=message)
    if not analysis.payable and analysis.document_type not in policy.document_types:
        return
    explained = {finding.field for finding in analysis.findings}
    for name, field in analysis.fields.items():
        if field.confidence < policy.review_threshold and name not in explained:
            yield Reason(code="low_confidence", field=name, message=_message(name, field))


def _message(name: str, field: FieldValue) -> str:
    doubt = f"The {noun(name)} may be “{field.value}”, but that is only {field.confidence:.0%} sure."
    return f"{doubt} It could also be “{field.alternatives[0].value}”." if field.alternatives else doubt
