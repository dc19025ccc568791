"""Bank accounts and tax numbers: their shapes and check digits. `stdnum` is loaded on first use, being slow to load."""

import re
from functools import cache
from importlib import import_module

IBAN_SHAPE = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{10,30}")

VAT_NUMBER = re.compile(
    r"ATU\d{8}|BE[01]?\d{9}|BG\d{9,10}|CY\d{8}[A-Z]|CZ\d{8,10}|(?:DE|EE|EL|PT|EU)\d{9}|(?:DK|FI|HU|LU|MT|SI)\d{8}"
    r"|ES[A-Z0-9]\d{7}[A-Z0-9]|FR[A-Z0-9]{2}\d{9}|(?:GB|XI)\d{9}(?:\d{3})?|(?:HR|IT|LV)\d{11}|IE\d[A-Z0-9]\d{5}[A-Z]{1,2}"
    r"|LT\d{9}(?:\d{3})?|NL\d{9}B\d\d|NO\d{9}MVA|(?:PL|SK)\d{10}|RO\d{6,10}|SE\d{12}"
    r"|CHE\d{9}(?:MWST|TVA|IVA)?"
)
"""A European VAT number, compacted."""

_NATIONAL_SHAPES = (
    (re.compile(r"\d\d\.\d{3}\.\d{3}/\d{4}-\d\d"), "br.cnpj"),
    (re.compile(r"\d\d[A-Z]{5}\d{4}[A-Z][A-Z0-9]Z[A-Z0-9]"), "in_.gstin"),
    (re.compile(r"T\d{13}"), "jp.cn"),
    (re.compile(r"\d\d \d{3} \d{3} \d{3}"), "au.abn"),
)
_KOREAN_SHAPE = re.compile(r"\d{3}-\d\d-\d{5}")
_KOREAN_WEIGHTS = (1, 3, 7, 1, 3, 7, 1, 3, 5, 1)
_OUTSIDE_THE_EU = {"CH": "ch.uid", "GB": "gb.vat", "NO": "no.mva"}
_SWISS_SUFFIX = re.compile(r"(?<=^CHE\d{9})(?:MWST|TVA|IVA)$")
_SEPARATORS = re.compile(r"[\W_]+")


def compact(number: str) -> str:
    return _SEPARATORS.sub("", number).upper()


@cache
def iban_length(country: str) -> int | None:
    """None for a country that the IBAN registry lacks."""
    from stdnum import numdb

    layout = numdb.get("iban").info(country)[0][1].get("bban")  # such as `8!n10!n`
    return len("DE89") + sum(map(int, re.findall(r"\d+", layout))) if layout else None


def iban_is_valid(number: str) -> bool:
    iban = compact(number)
    if not IBAN_SHAPE.fullmatch(iban) or iban_length(iban[:2]) not in (len(iban), None):
        return False
    return _passes("iso7064.mod_97_10", iban[4:] + iban[:4])


def tax_id_is_valid(number: str) -> bool | None:
    """None if the number's shape does not tell which scheme it follows."""
    bare = compact(number)
    if VAT_NUMBER.fullmatch(bare):
        return _passes(_OUTSIDE_THE_EU.get(bare[:2], "eu.vat"), without_suffix(bare))
    if _KOREAN_SHAPE.fullmatch(number):
        return _passes("kr.brn", bare) and _has_its_korean_check_digit(bare)
    scheme = next((scheme for shape, scheme in _NATIONAL_SHAPES if shape.fullmatch(number)), None)
    return _passes(scheme, bare.removeprefix("T")) if scheme else None


def without_suffix(number: str) -> str:
    """Compacted. A Swiss number is the same with or without the name of the tax after it."""
    return _SWISS_SUFFIX.sub("", compact(number))


def same_tax_id(one: str, other: str) -> bool:
    """Equal, with or without the country prefix."""
    shorter, longer = sorted((without_suffix(one), without_suffix(other)), key=len)
    return bool(shorter) and (shorter == longer or (longer[:2].isalpha() and longer[2:] == shorter))


def _has_its_korean_check_digit(number: str) -> bool:
    """`stdnum` checks only the form of these. The tens of the ninth product count once more."""
    products = [int(digit) * weight for digit, weight in zip(number, _KOREAN_WEIGHTS, strict=True)]
    return (sum(products) + products[8] // 10) % 10 == 0


def _passes(scheme: str, number: str) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number))
