"""Account and tax numbers pass their check digits."""

from collections.abc import Iterator

from services.checks.wording import noun
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy
from services.values.identifiers import iban_is_valid, tax_id_is_valid

_TESTS = {"iban": iban_is_valid, "vendor_tax_id": tax_id_is_valid}


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    """A number below the review threshold is already reported as doubtful: the fault may be in the reading."""
    for name, is_valid in _TESTS.items():
        field = analysis.fields.get(name)
        if field and field.confidence >= policy.review_threshold and is_valid(field.value) is False:
            message = f"The {noun(name)} {field.value} fails its check digits. Confirm it with the vendor."
            yield Reason(code="invalid_identifier", field=name, message=message)
