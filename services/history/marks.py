"""Marks: digests of the facts by which documents find each other, so that one index answers every question."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from hashlib import blake2b
from uuid import UUID

from services.domain.analysis import Analysis
from services.values.identifiers import VAT_NUMBER, compact, without_suffix
from services.values.names import name_key
from services.values.text import squeeze

ACCOUNT_FIELDS = ("iban", "bank_account")
REMEMBERED = 1024
"""A run asks for the same marks when it reads, checks and saves."""


def tax_key(tax_id: str) -> str:
    """The same with or without a VAT number's country."""
    bare = without_suffix(tax_id)
    return bare[2:] if VAT_NUMBER.fullmatch(bare) else bare


def account_key(field: str, account: str) -> str:
    """A domestic account is its digits, with or without the bank's name beside them."""
    return (field != "iban" and re.sub(r"\D", "", account)) or compact(account)


@lru_cache(maxsize=REMEMBERED)
def _keys(name: str | None, tax_id: str | None) -> tuple[tuple[str, str], ...]:
    keys = {"name": name_key(name or ""), "tax_id": tax_key(tax_id or "")}
    return tuple((kind, key) for kind, key in keys.items() if key)


@lru_cache(maxsize=REMEMBERED, typed=True)
def _mark(*fact: object) -> UUID:
    return UUID(bytes=blake2b(json.dumps(fact).encode(), digest_size=16).digest())


@dataclass(frozen=True)
class Marks:
    """Each fact gives one mark for the vendor's name and one for its tax id: either makes it the same vendor."""

    workspace: str
    analysis: Analysis

    def own(self) -> list[UUID]:
        """What other documents find this one by."""
        accounts = [mark for field in self.accounts() for mark in self.account(field)]
        paid = self.any_account() if accounts else []
        return list({*self.number(), *self._day(numbered=bool(self.number())), *accounts, *paid})

    def vendor(self, *fact: object) -> list[UUID]:
        return [_mark(self.workspace, kind, key, *fact) for kind, key in self._vendor_keys]

    def number(self) -> list[UUID]:
        number = squeeze(self.analysis.value("invoice_number") or "")
        return self.vendor("number", self._is_credit, number) if number else []

    def same_day(self) -> list[UUID]:
        """Date and total make twins only where one of the two has no number to tell them apart."""
        return self._day(numbered=False) + ([] if self.number() else self._day(numbered=True))

    def accounts(self) -> dict[str, str]:
        return {field: account for field in ACCOUNT_FIELDS if (account := self.analysis.value(field))}

    def account(self, field: str, fact: str = "account") -> list[UUID]:
        return self.vendor(fact, account_key(field, self.accounts()[field]))

    def any_account(self) -> list[UUID]:
        return self.vendor("any account")

    @cached_property
    def _vendor_keys(self) -> tuple[tuple[str, str], ...]:
        value = self.analysis.value
        return _keys(value("vendor_name"), value("vendor_tax_id")) if self.analysis.payable else ()

    @property
    def _is_credit(self) -> bool:
        """Credit notes are numbered apart, while an invoice and its receipt are one debt."""
        return self.analysis.document_type == "credit_note"

    def _day(self, *, numbered: bool) -> list[UUID]:
        day, total = self.analysis.value("issue_date"), self.analysis.value("total")
        if not (day and total and self.analysis.payable):
            return []
        return self.vendor("day", self._is_credit, numbered, day, f"{Decimal(total).normalize():f}")
