"""A vendor that no label names. A till roll starts with the shop's name, and a letter is headed or signed with it."""

import re
from collections.abc import Iterator
from itertools import islice
from math import inf

from services.reading.korean.form import Form
from services.reading.korean.items import Table
from services.reading.korean.labels import TITLES
from services.reading.korean.mentions import GUESSED, HEAD_LINES, PROMINENT, Mention, tax_ids
from services.reading.korean.names import ADDRESS, TAX_ID, as_name, is_a_branch, is_a_business, is_a_person
from services.reading.korean.pieces import HANGUL, Piece
from services.reading.page.layout import Line
from services.values.names import LEGAL_FORM, name_key

UNCLAIMING = {None, "receipt", "remark"}
"""Labels that say nothing about the text after them."""
TILL_TALK = re.compile("승인|주문|포장|배달|영수|전표|결제|고객|발행|거래")
UNREAD_LABEL = re.compile(r"[:\]]")
LARGE_TYPE = 1.25
FARTHEST_DETAILS = 5
"""Lines from a shop's name to its tax number."""
IN_HANGUL, IN_LATIN, MOST = 0.45, 0.3, 0.93
LIKE_A_BUSINESS, OVER_ITS_DETAILS, BY_ITS_TAX_ID, LEADING = 0.2, 0.28, 0.1, 0.12
"""No name is sure without its tax number or address right by it."""


def unlabelled_vendors(form: Form, table: Table, kind: str, taken: set[str]) -> Iterator[Mention]:
    """`taken` holds the keys of the names that are known not to be the vendor's."""
    head = _Letterhead(form, table, kind)
    companies = {name_key(name.text) for name in head.names if LEGAL_FORM.search(name.text)} - taken
    may_be_the_buyer = not head.is_slip and (len(companies) > 1 or not (taken or head.numbered))
    for name in head.names:
        if name_key(name.text) not in taken and (score := head.score(name)) and not head.is_the_logo_of_another(name):
            is_doubtful = may_be_the_buyer or head.is_suspect(name)
            yield Mention(name.text, name, "vendor", min(score, GUESSED) if is_doubtful else score)


class _Letterhead:
    def __init__(self, form: Form, table: Table, kind: str) -> None:
        self.form, self.is_slip = form, kind == "receipt"
        names = [name for piece in form.texts if piece.line not in table.lines and (name := self._unclaimed(piece))]
        self.names = names[:1] + [name for name in names[1:] if not is_a_person(name.text)]  # such as the owner
        end = min([HEAD_LINES, *(line.index for line in table.lines)])
        self.at_the_top = [name for name in self.names if name.line.index < end][: 2 * HEAD_LINES]
        self.in_hangul = [name for name in self.at_the_top if _is_in_hangul(name)]
        self.numbered = [mention.piece.line for mention in islice(tax_ids(form, kind), HEAD_LINES)]

    def _unclaimed(self, piece: Piece) -> Piece | None:
        row = self.form.rows[piece.line]
        before = {other.role for other in row if other.x0 < piece.x0}
        is_addressed = any(other.role == "honorific" and other.x0 > piece.x0 for other in row)
        is_free = before <= UNCLAIMING or (before == {"tax_id"} and TAX_ID.search(piece.text))
        name = as_name(piece) if is_free and not is_addressed else None
        return name if name and (is_a_business(name.text) or not TILL_TALK.search(name.text)) else None

    def score(self, name: Piece) -> float:
        is_company = LEGAL_FORM.search(name.text)
        if is_company and not self.is_slip:
            return PROMINENT
        if not (is_company or name in self.at_the_top or self._lines_to_a_tax_id(name) <= 1):
            return 0
        score = (
            (IN_HANGUL if _is_in_hangul(name) else IN_LATIN)
            + LIKE_A_BUSINESS * is_a_business(name.text)
            + OVER_ITS_DETAILS * self._is_over_its_details(name)
            + BY_ITS_TAX_ID * bool(TAX_ID.search(name.line.text.partition(name.text)[2]))
            + LEADING * (name in self.in_hangul[:1] or self._is_large(name))
        )
        return min(score, MOST) - 0.005 * min(name.line.index, HEAD_LINES)

    def is_the_logo_of_another(self, name: Piece) -> bool:
        """The brand alone, where the branch's full name is printed too."""
        key = name_key(name.text)
        others = {name_key(each.text) for each in self.at_the_top} - {key}
        return any(other.startswith(key) for other in others)

    def is_suspect(self, name: Piece) -> bool:
        """It may be part of a name, or more than one, or mere words that stand where a name might."""
        before = (other for other in self.form.rows[name.line] if other.x1 <= name.x0 and not other.role)
        follows_another = any(map(_is_in_hangul, before))  # or a label that is not known
        has_strayed = self.is_slip and bool(self.numbered) and self._lines_to_a_tax_id(name) > FARTHEST_DETAILS
        if follows_another or has_strayed or UNREAD_LABEL.search(name.text) or is_a_branch(name.text):
            return True
        is_short = sum(map(str.isalnum, name.text)) <= 2
        in_a_letter = not self.is_slip and (not self._is_large(name) or self._is_in_the_title(name))
        return not is_a_business(name.text) and (is_short or in_a_letter or is_a_person(name.text.split()[-1]))

    def _is_over_its_details(self, name: Piece) -> bool:
        below = name.line.siblings[name.line.index + 1 : name.line.index + 2]
        own = [name.line, *(line for line in below if all(other.line is not line for other in self.in_hangul))]
        return any(map(self._holds_details, own))

    def _holds_details(self, line: Line) -> bool:
        is_labelled = any(piece.role in ("stop", "tax_id") for piece in self.form.rows.get(line, ()))
        return is_labelled or line in self.numbered or bool(TAX_ID.search(line.text) or ADDRESS.search(line.text))

    def _lines_to_a_tax_id(self, name: Piece) -> float:
        distances = (line.index - name.line.index for line in self.numbered if line.page is name.line.page)
        return min((distance for distance in distances if distance >= 0), default=inf)

    def _is_in_the_title(self, name: Piece) -> bool:
        """As 광고비 is in `광고비 청구서`."""
        return any(piece.role in TITLES for piece in self.form.rows[name.line])

    def _is_large(self, name: Piece) -> bool:
        return name.size > LARGE_TYPE * self.form.document.body_size


def _is_in_hangul(name: Piece) -> bool:
    return len(HANGUL.findall(name.text)) > 1
