"""What is payable comes from someone else and is addressed to the user's own company."""

from collections.abc import Iterator

from services.domain.analysis import Analysis, Reason
from services.domain.policy import Company, Policy
from services.values.identifiers import same_tax_id
from services.values.names import name_key


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    company = policy.company
    vendor, buyer = analysis.value("vendor_name"), analysis.value("buyer_name")
    vendor_id, buyer_id = analysis.value("vendor_tax_id"), analysis.value("buyer_tax_id")
    if _has_name(company, vendor) or _has_tax_id(company, vendor_id):
        message = "Your own company issued this document, so it is probably a sale rather than a purchase."
        yield Reason(code="issued_by_own_company", field="vendor_name", message=message)
        return
    comparable = (buyer and company.names) or (buyer_id and company.tax_ids)
    if comparable and not _has_name(company, buyer) and not _has_tax_id(company, buyer_id):
        message = f"The document is addressed to {buyer or buyer_id}, which is not your company."
        yield Reason(code="addressed_to_another", field="buyer_name", message=message)


def _has_name(company: Company, name: str | None) -> bool:
    return name is not None and any(name_key(name) == name_key(own) for own in company.names)


def _has_tax_id(company: Company, tax_id: str | None) -> bool:
    return tax_id is not None and any(same_tax_id(tax_id, own) for own in company.tax_ids)
