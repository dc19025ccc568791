"""Whether a name is only one line of a longer one. A contact over a firm, or a firm over its trade, looks the same."""

from itertools import islice

from services.reading.page.labels import NEUTRAL
from services.reading.page.layout import Phrase
from services.reading.parties.addresses import is_a_way_to_reach, is_an_address
from services.reading.parties.blocks import is_a_slogan
from services.reading.parties.entities import Entity, fullest_mentions
from services.reading.parties.names import Name
from services.reading.parties.wording import ALSO_IN_NAMES, OF_A_LABEL
from services.reading.parties.zones import party_of
from services.values.names import LEGAL_FORM, is_a_department, is_a_job_title

LEADING = 0.6
SPACE = 0.3
NARROWEST_COLUMN = 11
"""In type sizes."""
BLOCK_LINES = 3

_OF_ANOTHER_LINE = OF_A_LABEL | {"contact", "person", "web", "address", "street"}


def may_wrap(party: Entity) -> bool:
    """No mention shows the name on a line that it cannot share."""
    names = fullest_mentions(party)
    longest = max(len(name.key) for name in names)
    return all(may_be_one_line_of_it(name) for name in names if len(name.key) == longest)


def may_be_one_line_of_it(name: Name) -> bool:
    return _may_go_on(name) or _may_begin_above(name)


def _may_go_on(name: Name) -> bool:
    last = name.rest[-1] if name.rest else name.phrase
    below = None if name.end < len(name.phrase.text.rstrip(",")) or _is_complete(name.in_full) else last.below(LEADING)
    return below is not None and _is_more_of_a_name(below) and _breaks(last, below)


def _may_begin_above(name: Name) -> bool:
    above = None if name.start else name.phrase.above(LEADING)
    if not above or _is_complete(above.text) or not _is_more_of_a_name(above):
        return False
    return _breaks(above, name.phrase)


def _is_complete(text: str) -> bool:
    return any(form.end() == len(text) for form in LEGAL_FORM.finditer(text))


def _is_more_of_a_name(line: Phrase) -> bool:
    labelled = (line.concepts - ALSO_IN_NAMES if line.unknown > 1 else line.concepts) & _OF_ANOTHER_LINE
    if line.coded or ":" in line.text or labelled or is_a_way_to_reach(line):
        return False
    if line.text.startswith("(") or is_a_slogan(line.text):
        return False
    a_country = not line.unknown and any(name.startswith("country:") for name in line.concepts)
    labels = not line.unknown and party_of(line.concepts - NEUTRAL or line.concepts) is not None
    return not (a_country or labels or is_a_department(line.text) or is_a_job_title(line.text))


def _breaks(first: Phrase, second: Phrase) -> bool:
    """Both lines are set apart from their block, or the second's first word would have made the first the widest."""
    if not first.is_set_like(second) or first.words[0].ocr or first.words[0].cell != second.words[0].cell:
        return False
    label = second.left()
    if label and not label.unknown and party_of(label.concepts):
        return False
    rest = list(islice(second.column_below(), BLOCK_LINES))
    if rest and not second.is_set_like(rest[0]) and (second.size > rest[0].size or second.words[0].bold):
        return True
    widest = max(each.x1 - each.x0 for each in (second, *filter(is_an_address, rest)))
    carried = second.words[0]
    return first.x1 - first.x0 + SPACE * first.size + carried.x1 - carried.x0 > max(
        widest, NARROWEST_COLUMN * first.size
    )
