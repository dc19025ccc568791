"""A document of one of the user's own types keeps that type's rules."""

from collections.abc import Iterator

from services.checks.wording import noun
from services.doctypes import rules
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    """A rule waits while one of its fields is empty. Whether it may be is for `required` to say."""
    schema, values = policy.document_types[analysis.document_type], analysis.values()
    for rule in schema.rules:
        names = rules.fields_in(rule.check)
        if not all(name in values for name in names):
            continue
        figures = ", ".join(f"{noun(name)} {values[name]}" for name in names)
        try:
            if rules.holds(rule.check, schema.kinds, values):
                continue
            message = f"{rule.message or f'The rule {rule.check} does not hold.'} ({figures})"
        except (ValueError, ArithmeticError):  # read before the schema gave a field another kind
            message = f"The rule {rule.check} cannot be judged. Read the document again. ({figures})"
        yield Reason(code="rule_failed", field=names[0], message=message, details={"rule": rule.check})
