"""CSV, with commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator

from services.domain.pages import Content
from services.formats import text
from services.formats.sheets import content_of
from services.formats.sheets.cells import Cell, Sheet, check_cell_count

DECLARED = re.compile(r'\A"?sep=(.)"?[\r\n]+')
QUOTED = re.compile(r'"[^"]*"')
SEPARATORS = {
    "\t": re.compile(r"\t"),
    ";": re.compile(r";"),
    "|": re.compile(r"\|"),
    ",": re.compile(r"(?<!\d),(?! )|,(?![\d ])|,.*,.*,"),  # not as in `1,200` or `Leeds, UK`
}
SHARE_OF_LINES = 0.4
ALIGNED_BY_SPACES = re.compile(r"\S {3,}\S")
FORCED_TEXT = re.compile(r'\A="(.*)"\Z|\A\'(?=[\d=+-])')
"""Two ways to keep a spreadsheet from dropping leading zeros."""


def find_delimiter(sample: str) -> str | None:
    """None for text that is not a table. Title rows and notes need not have the delimiter."""
    if declared := DECLARED.match(sample):
        return declared[1]
    lines = [line for line in QUOTED.sub("x", sample).splitlines() if line.strip()]
    counts = {mark: sum(1 for line in lines if pattern.search(line[:1000])) for mark, pattern in SEPARATORS.items()}
    counts[","] -= max(counts[";"], counts["\t"]) // 2  # decimal commas stand in the other kinds
    if len({line.count(", ") for line in lines}) == 1 and ", " in sample:  # no prose has as many on every line
        counts[","] = max(counts[","], len(lines) - 1)
    best = max(counts, key=lambda mark: counts[mark])
    aligned = sum(1 for line in lines if ALIGNED_BY_SPACES.search(line))
    is_table = counts[best] >= SHARE_OF_LINES * len(lines) and counts[best] > aligned
    return best if is_table and not _is_typed(lines, best) else None


def _is_typed(lines: list[str], delimiter: str) -> bool:
    """A person draws a table with bars and rules, or presses the tab key until the columns line up."""
    if delimiter == "|":
        return any(text.RULE.fullmatch(line) and "--" in line for line in lines)
    rows = [line.rstrip().rpartition("\t")[0] + "\t" for line in lines if len(re.findall(r"[^\t]+", line)) > 2]
    return delimiter == "\t" and len({row.count("\t") for row in rows}) > len({len(row.expandtabs()) for row in rows})


def check(data: bytes, filename: str) -> None:
    text.check(data, filename)
    check_cell_count(sum(len(values) - values.count("") for values in _rows(text.plain(data).text)), filename)


def extract(data: bytes) -> Content:
    decoded, findings = text.plain(data)
    cells = [
        Cell(row, column, FORCED_TEXT.sub(r"\1", value))
        for row, values in enumerate(_rows(decoded))
        for column, value in enumerate(values)
        if value
    ]
    content = content_of([Sheet("", cells)])
    content.findings += findings
    return content


def _rows(content: str) -> Iterator[list[str]]:
    delimiter = find_delimiter(content[: text.SAMPLE]) or ","
    return csv.reader(io.StringIO(DECLARED.sub("", content), newline=""), delimiter=delimiter, skipinitialspace=True)
