"""Bank accounts and tax numbers: their shapes and check digits."""

import re
from importlib import import_module

_IBAN_COUNTRIES = {
    15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ", 24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "PT",
    26: "IS TR", 27: "FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HU LB PL", 29: "BR EG QA UA", 30: "JO KW MU", 31: "MT",
}  # fmt: skip
IBAN_LENGTHS = {country: length for length, countries in _IBAN_COUNTRIES.items() for country in countries.split()}
IBAN_SHAPE = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{10,30}")

VAT_NUMBER = re.compile(
    r"ATU\d{8}|BE[01]?\d{9}|BG\d{9,10}|CY\d{8}[A-Z]|CZ\d{8,10}|(?:DE|EE|EL|PT|EU)\d{9}|(?:DK|FI|HU|LU|MT|SI)\d{8}"
    r"|ES[A-Z0-9]\d{7}[A-Z0-9]|FR[A-Z0-9]{2}\d{9}|(?:GB|XI)\d{9}(?:\d{3})?|(?:HR|IT|LV)\d{11}|IE\d[A-Z0-9]\d{5}[A-Z]{1,2}"
    r"|LT\d{9}(?:\d{3})?|NL\d{9}B\d\d|NO\d{9}MVA|(?:PL|SK)\d{10}|RO\d{6,10}|SE\d{12}"
    r"|CHE\d{9}(?:MWST|TVA|IVA)?"
)
"""A European VAT number, compacted."""

_NATIONAL_SHAPES = (
    (re.compile(r"\d{3}-\d\d-\d{5}"), "kr.brn"),
    (re.compile(r"\d\d\.\d{3}\.\d{3}/\d{4}-\d\d"), "br.cnpj"),
    (re.compile(r"\d\d[A-Z]{5}\d{4}[A-Z][A-Z0-9]Z[A-Z0-9]"), "in_.gstin"),
    (re.compile(r"T\d{13}"), "jp.cn"),
    (re.compile(r"\d\d \d{3} \d{3} \d{3}"), "au.abn"),
)
_OUTSIDE_THE_EU = {"CH": "ch.uid", "GB": "gb.vat", "NO": "no.mva"}
_SWISS_LENGTH = len("CHE123456789")
_SEPARATORS = re.compile(r"[\W_]+")


def compact(number: str) -> str:
    return _SEPARATORS.sub("", number).upper()


def iban_is_valid(number: str) -> bool:
    iban = compact(number)
    if not IBAN_SHAPE.fullmatch(iban) or len(iban) != IBAN_LENGTHS.get(iban[:2], len(iban)):
        return False
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97 == 1


def tax_id_is_valid(number: str) -> bool | None:
    """None if the number's shape does not tell which scheme it follows."""
    bare = compact(number)
    if VAT_NUMBER.fullmatch(bare):
        return _passes(_OUTSIDE_THE_EU.get(bare[:2], "eu.vat"), bare[:_SWISS_LENGTH] if bare[:2] == "CH" else bare)
    scheme = next((scheme for shape, scheme in _NATIONAL_SHAPES if shape.fullmatch(number)), None)
    return _passes(scheme, bare.removeprefix("T")) if scheme else None


def same_tax_id(one: str, other: str) -> bool:
    """Equal, with or without the country prefix."""
    shorter, longer = sorted((compact(one), compact(other)), key=len)
    return bool(shorter) and (shorter == longer or (longer[:2].isalpha() and longer[2:] == shorter))


def _passes(scheme: str, number: str) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number))
