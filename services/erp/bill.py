"""What an ERP is told of a document."""

import hashlib
from decimal import Decimal
from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import to_json

from services.documents.lines import lines_like_total
from services.domain.analysis import Analysis, LineItem, TaxLine


class Bill(BaseModel):
    """The values alone, without their evidence. A credit note's are positive: the type carries the sign."""

    values: dict[str, str]
    line_items: list[LineItem]
    tax_lines: list[TaxLine]

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        values = dict(sorted(analysis.values().items()))
        return cls(values=values, line_items=lines_like_total(analysis), tax_lines=analysis.tax_lines)

    def amount(self, name: str) -> Decimal:
        return Decimal(self.values.get(name, 0))

    def flat(self) -> dict[str, Any]:
        return self.values | self.model_dump(exclude={"values": True, "line_items": {"__all__": {"evidence"}}})

    def fingerprint(self) -> bytes:
        return hashlib.sha256(to_json(self.flat())).digest()
