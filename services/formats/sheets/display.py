"""A cell's value as its number format shows it, less what depends on the viewer's country.

Dates come out as ISO and numbers with a decimal point and no grouping, so that neither can be misread.
"""

import datetime
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

from services.formats.sheets.cells import Cell, Value

EPOCH = datetime.datetime(1899, 12, 30)
DAYS_TO_1904 = 1462
LAST_DAY = 2_958_465
BUILT_IN_FORMATS = {
    **dict.fromkeys((1, 3, 5, 6, 37, 38, 41, 42), "0"),
    **dict.fromkeys((2, 4, 7, 8, 39, 40, 43, 44), "0.00"),
    9: "0%",
    10: "0.00%",
    17: "mmm-yy",
    **dict.fromkeys((14, 15, 16, 22, *range(27, 32), 34, 35, 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 46, 47), "h:mm"),
}
TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]|[\\_*].|General|G/표준|.', re.IGNORECASE | re.DOTALL)
GENERAL = ("general", "g/표준", "@")
PLACES = ("0", "#", "?")
WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def show(cell: Cell, *, from_1904: bool = False) -> None:
    """Fills in the cell's text. A format such as `;;;` hides the cell."""
    cell.text = _display(cell.value, cell.number_format, from_1904)
    if not cell.text and cell.value:
        cell.text, cell.hidden = _display(cell.value, "General", from_1904), True


def serial(moment: datetime.date) -> float:
    if not isinstance(moment, datetime.datetime):
        moment = datetime.datetime.combine(moment, datetime.time())
    return (moment.replace(tzinfo=None) - EPOCH) / datetime.timedelta(days=1)


def _display(value: Value, number_format: str, from_1904: bool) -> str:
    if value is None or isinstance(value, bool):
        return ""
    sections = _sections(number_format)
    if isinstance(value, str):
        tokens = sections[3] if len(sections) > 3 else sections[0] if "@" in sections[0] else ["@"]
        return "".join(value if token == "@" else _literal(token) for token in tokens)
    if not math.isfinite(value):
        return ""
    tokens = sections[2] if value == 0 and len(sections) > 2 else sections[0]
    letters = {token.lower() for token in tokens}
    if letters >= set("ym") and "d" not in letters:
        return _month(day_or_time(value + DAYS_TO_1904 * from_1904, is_date=True), tokens)
    if letters & set("ydhs") or "m" in letters:
        return day_or_time(
            value + DAYS_TO_1904 * from_1904, is_date=bool(letters & set("yd")) or not letters & set("hs")
        )
    if value == 0 and not letters & {"0", *GENERAL}:
        return ""  # shown as a dash or not at all
    return _number(Decimal(f"{value:.15g}"), tokens)


def _sections(number_format: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(number_format or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1:
        return {'"': token.strip('"'), "\\": token[1], "_": " ", "*": " "}.get(token[0], "")
    return token


def day_or_time(days: float, *, is_date: bool) -> str:
    if not 0 <= days <= LAST_DAY or (is_date and days < 1):
        return ""
    when = EPOCH + datetime.timedelta(seconds=round(days * 86400))
    return when.date().isoformat() if is_date else f"{when:%H:%M}"


def _month(day: str, tokens: list[str]) -> str:
    """Excel takes a number such as 03/2026 for the first of that month. No day is shown, so none is read."""
    year, month = day[:4], day[5:7]
    pattern = "".join(map(_literal, tokens)).lower()
    if "mmm" in pattern:
        pattern = "mm/yyyy"  # Mar-26 would pass for a day
    parts = {"yyyy": year, "yy": year[2:], "mm": month, "m": month.lstrip("0")}
    return day and re.sub("|".join(parts), lambda part: parts[part[0]], pattern)


def _number(number: Decimal, tokens: list[str]) -> str:
    slots = [index for index, token in enumerate(tokens) if token in PLACES or token.lower() in GENERAL]
    if not slots:
        return "".join(map(_literal, tokens)).strip()
    before, body, after = tokens[: slots[0]], tokens[slots[0] : slots[-1] + 1], tokens[slots[-1] + 1 :]
    if "%" in after:
        number *= 100
    if body[0] not in PLACES or {"E", "e", "/"} & set(body):
        digits = plain(round(number, 6) if abs(number) < 10**15 else number, 0)
    elif "." in body:
        decimals = body[body.index(".") + 1 :]
        digits = plain(_rounded(number, len(decimals)), decimals.count("0"))
    else:
        digits = _masked(f"{_rounded(number, 0):f}", body)
    prefix, suffix = ("".join(_literal(token) for token in side if token not in ",.") for side in (before, after))
    return f"{prefix}{digits}{suffix}".strip()


def _rounded(number: Decimal, places: int) -> Decimal:
    return WIDE.plus(number.quantize(Decimal(1).scaleb(-places), context=WIDE))


def plain(number: Decimal, least_decimals: int) -> str:
    whole, _, fraction = f"{number:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(least_decimals, "0")
    if len(fraction) == 3:  # 1.234 could be taken for a thousand and more
        fraction += "0"
    return f"{whole}.{fraction}" if fraction else whole


def _masked(whole: str, mask: list[str]) -> str:
    """Fills a pattern such as 000-00-00000 from the right."""
    sign, digits, shown = "-" * whole.startswith("-"), list(whole.lstrip("-")), []
    for token in reversed(mask):
        if token in PLACES:
            shown.append(digits.pop() if digits else "0" * (token == "0"))
        elif token != "," and _literal(token).strip():
            shown.append(_literal(token))
    return sign + "".join(digits) + "".join(reversed(shown))
