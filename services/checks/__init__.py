"""Every reason why a document needs a person, from its analysis alone. A new check is a file and a line here."""

from services.checks import company, completeness, confidence, dates, identifiers, lines, rules, totals
from services.checks.order import worst_first
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy

__all__ = ["check", "worst_first"]

CHECKS = (completeness.check, totals.check, lines.check, dates.check, identifiers.check, company.check)
"""For payable documents. Of any other built-in type, only the type has to be sure."""
OWN_TYPE_CHECKS = (completeness.check, rules.check)


def check(analysis: Analysis, policy: Policy) -> list[Reason]:
    reasons = [*analysis.findings, *confidence.check(analysis, policy)]
    if analysis.payable:
        reasons += [reason for each in CHECKS for reason in each(analysis, policy)]
    elif analysis.document_type in policy.document_types:
        reasons += [reason for each in OWN_TYPE_CHECKS for reason in each(analysis, policy)]
    return worst_first(reasons)
