"""What deserves a second reading."""

from services.domain.analysis import Analysis, Reason
from services.domain.pages import Content, Region


def regions_to_reread(content: Content, analysis: Analysis, reasons: list[Reason]) -> list[Region]:
    doubted = {reason.field for reason in reasons}
    scanned = {page.number for page in content.pages if any(word.ocr for word in page.words)}
    evidence = [field.evidence for name, field in analysis.fields.items() if name in doubted and field.evidence]
    return [Region(page=seen.page, box=seen.box) for seen in evidence if seen.box and seen.page in scanned]
