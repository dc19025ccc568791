"""Currency codes, the marks that stand for them, and the countries that use them."""

import re

CODES = frozenset(
    re.findall(
        r"\w+",
        """AED ARS AUD BAM BBD BDT BGN BHD BRL CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP EUR FJD GBP GHS GTQ HKD HRK
        HUF IDR ILS INR ISK JMD JOD JPY KES KRW KWD KZT LKR MAD MDL MKD MUR MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN
        QAR RON RSD RUB SAR SEK SGD THB TND TRY TTD TWD TZS UAH UGX USD UYU VND XAF XCD XOF XPF ZAR""",
    )
)
"""The codes looked for on a page. The rest of ISO 4217 is rare, and many of those spell words."""

SIGNS = {
    "€": "EUR", "Euro": "EUR", "EURO": "EUR", "euro": "EUR", "euros": "EUR", "Euros": "EUR", "Eur": "EUR",
    "EUROS": "EUR",
    "£": "GBP", "₹": "INR", "₩": "KRW", "원": "KRW", "円": "JPY", "RMB": "CNY", "₽": "RUB", "₺": "TRY",
    "₪": "ILS", "฿": "THB", "₫": "VND", "₱": "PHP", "₦": "NGN", "₴": "UAH", "zł": "PLN", "zl": "PLN", "Kč": "CZK",
    "Kc": "CZK", "Ft": "HUF", "RM": "MYR", "Rp": "IDR", "SFr.": "CHF", "US$": "USD",
    "U$S": "USD", "$US": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "S$": "SGD",
    "SG$": "SGD", "HK$": "HKD", "NT$": "TWD", "R$": "BRL", "MX$": "MXN", "Ksh": "KES", "KSh": "KES", "Kshs": "KES",
    "US $": "USD", "AU $": "AUD", "CA $": "CAD", "NZ $": "NZD", "HK $": "HKD", "CDN$": "CAD", "Can$": "CAD",
    "Mex$": "MXN", "RD$": "DOP", "E£": "EGP", "CN¥": "CNY", "JP¥": "JPY",
}  # fmt: skip

_DOLLARS = (
    "USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU", "DOP", "JMD", "TTD", "BBD",
    "FJD", "XCD",
)  # fmt: skip
_CROWNS = ("SEK", "NOK", "DKK", "ISK")
_RUPEES = ("INR", "PKR", "LKR", "NPR", "MUR")
SHARED_SIGNS = {
    "$": _DOLLARS, "¥": ("JPY", "CNY"), "元": ("CNY", "TWD"), "kr": _CROWNS, "Kr": _CROWNS, "Rs": _RUPEES,
    "Rs.": _RUPEES, "Fr.": ("CHF", "XOF", "XAF", "XPF"), "lei": ("RON", "MDL"),
}  # fmt: skip
"""Signs that several currencies use, the likeliest first."""

IN_WHOLE_UNITS = frozenset({"CLP", "ISK", "JPY", "KRW", "VND"})
IN_THOUSANDTHS = frozenset({"BHD", "JOD", "KWD", "OMR", "TND"})
"""Their amounts are written with no decimals, and with three."""
DECIMAL_MARKS = dict.fromkeys(("EUR", "BRL", "CZK", "DKK", "NOK", "PLN", "SEK", "TND"), ",") | dict.fromkeys(
    ("USD", "GBP", "AED", "AUD", "CAD", "HKD", "INR", "MYR", "NZD", "PHP", "QAR", "SAR", "SGD"), "."
)
"""As they are mostly written at home."""

OF_COUNTRY = dict.fromkeys(("AT", "BE", "DE", "ES", "FI", "FR", "GR", "IE", "IT", "LU", "NL", "PT", "SK"), "EUR") | {
    code[:2]: code for code in CODES if code != "EUR" and not code.startswith("X")
}


def _alternatives(marks: list[str]) -> str:
    return "|".join(re.escape(mark) for mark in sorted(marks, key=lambda mark: (-len(mark), mark)))


_MARKS = [*CODES, *SIGNS, *SHARED_SIGNS]
_LETTERED = _alternatives([mark for mark in _MARKS if mark[0].isascii() and len(mark) > 1])
_OPENING = "".join(f"[{re.escape(''.join({mark[at] for mark in _MARKS if len(mark) > 1}))}]" for at in (0, 1))
_SINGLE = "".join(mark for mark in _MARKS if len(mark) == 1)
MARK = rf"[{_SINGLE}](?:US\b)?|(?<![A-Za-z])(?={_OPENING})(?:{_LETTERED})(?![A-Za-zÀ-ž])"
"""A pattern for any code or sign. Its first two characters rule out most places quickly."""
ANY_MARK = re.compile(MARK)
LAST_OF_A_MARK = frozenset(mark[-1] for mark in _MARKS)


def currencies_of(mark: str) -> tuple[str, ...]:
    """What a code or sign may stand for."""
    if mark in SHARED_SIGNS:
        return SHARED_SIGNS[mark]
    return (SIGNS.get(mark, mark),) if mark in SIGNS or mark in CODES else ()
