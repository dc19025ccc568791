"""Where a name begins and ends: at punctuation, at its legal form, or on the next line."""

import re

from services.reading.classification.titles import KINDS
from services.reading.page.grouping import wider_than_a_space
from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.layout import Phrase
from services.reading.parties.wording import OF_A_LABEL, reads_as_a_name
from services.values.names import LEGAL_FORM, TRADE, is_a_department, may_hold_a_form, only_describes

Form = re.Match[str]
"""A legal form, where it stands in a phrase."""

HEADLINE = 1.35
MAX_WORDS_AFTER_A_FORM = 3
MAX_LINES = 3

_LOOKS_LIKE_A_FORM = re.compile(
    r"[A-Z]{2},? (?:\d{4,5}(?:-\d{4})?|[A-Z]\d[A-Z] ?\d[A-Z]\d)(?:$|,)"  # a state: `Reno, NV 89501`
    r"|(?<=\b\d{4} )[A-Z]{2}(?:$|,? [A-Z'])"  # a Dutch postcode: `2511 AB Delft`
    r"|(?<=\b(?:St|Rd|Dr) )SE|(?<=Ave )SE|(?<=AVE )SE|(?<=(?:Street|Avenue) )SE|(?<=\d )SE \w"  # south-east
    r"|(?:(?<=, )|(?<=^ ))Co\. [A-Z][a-z]|(?<=\d )KG|(?<=\d\. )[OU]G"  # a county, a weight, a storey
    r"|(?<=[a-zåäö], )SE$"  # Sweden
    r"|(?<=, )AG [A-ZÄÖÜ]\w+,? HR[AB]"  # the court that keeps the register
    r"|(?i:(?:(?<= (?:is|be) )|(?<= are ))(?:limited|incorporated))|(?:limited|incorporated) [a-z]"  # in a sentence
    r"|(?i:(?:company limited by|(?<=\ba )(?:private )?limited (?:liability )?company)\b)"  # a kind of firm
    r"|[A-Z]{2}[-./]\d"  # the prefix of a code: `AB-17`
)
_SEPARATOR = re.compile(r" (?:[|•●·▪■◆;] ?|[-–—/*I] |[-–](?=\d)|\()|[|•●·▪■◆;:,] ?")
_BEFORE_A_LABEL = re.compile(r"(?<=\.) (?=[A-Z][A-Za-z]+(?: [a-z]+\.?){1,2}:)")
_END_OF_A_SENTENCE = re.compile(r"\S+ (?:\S+ [a-zà-ÿ]{3,}|[a-zà-ÿ]{7,})[.!] (?=[A-Z])")
_LEAD = re.compile(r".* (?:[a-zà-ÿ]+|\d+) (?=[A-ZÀ-Þ])")
_OPENS_A_SENTENCE = re.compile(
    r"(?:(?:An?|Une?|Eine?|Een) \S+ [a-z]+|We|Wir|Nous|Es|Yours|Che(?:que|ck)s|Division of|\S+ [a-zé]+ (?:by|par)) "
)
_LEADS_TO_A_NAME = concepts("greeting invoice payment due page company_id reversal web terms")
_PARTNERS = re.compile(r"[^\d:]* (?:&|and|und|et|i|y|e) [^\d:]*")
_SURNAME = r"[A-ZÀ-Þ][^\W\d]+"
_LAST_PARTNERS = re.compile(rf"(?:{_SURNAME}, ){{0,3}}{_SURNAME},? (?:&|and|und|et) {_SURNAME}")
_SURNAMES = re.compile(rf"(?:{_SURNAME}, ){{1,4}}{_SURNAME},? (?:LLP|PLLC|P\.?C|PartG)\b")
_PAIR = re.compile(rf"(?P<first>{_SURNAME}) [-–/I] (?!(?P=first)\b){_SURNAME}(?:,? |$)")
_BRAND_AND_PURPOSE = re.compile(
    rf"(?P<first>{_SURNAME}) [-–] (?!(?P=first)\b)[^\d,:|–-]+, (?=(?i:unipessoal|lda|s\.a\.))"
)
"""As Portugal registers its firms: `Alfa - Artes Gráficas, Lda`."""
_BRANCH = re.compile(r"[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)?\)$")
_CODE_OF_A_LABEL = re.compile(r"[A-Z]{2}-\d+\):")
_REGION = re.compile(r"[\w ]{1,25}\) ")
_COPYRIGHT = r"(?:(?:©|\([cC]\)|Copyright) ?)+(?:\d{4}(?: ?- ?\d{4})?,? )?"
_DONE_BY = r"(?i:(?:\w+ )?(?:(?:operated|managed|provided) by|(?:établi|émis|exploité)e? par|emitid[ao] por) )"
TRADING_AS = "trading as|t/a|dba|d/b/a"
_NEVER_OF_A_NAME = (
    r"(?i:(?:(?:nome ?/ ?)?raz[ãó][on] social|(?:ragione|raison) sociale|denominazione|attn|fao|messrs\.?|spett\.le"
    rf"|recebemos de|{TRADING_AS}) )"
)
_PREAMBLE = re.compile(rf"[ .*#-]*(?:{_COPYRIGHT}|{_DONE_BY}|{_NEVER_OF_A_NAME}|[Ff]or (?=[A-Z])|M/[sS]\.? )?")
_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž\d][^ ]*"
_CAPITALISED_TAIL = re.compile(rf"(?:{_CAPITALISED} (?:(?:&|and|und|et|de|of) )?){{0,6}}{_CAPITALISED},? ?$")
_GOES_BEYOND_A_NAME = re.compile(
    r"^ ?[a-zà-ÿ\d]|\d\d|\d[a-z]?$|(?i:all rights|alle rechte|tous droits)|^ (?:Team|Sitz|Copy)\b"
)
_NUMBERED_COMPANY = re.compile(r" (?:No\. |#)\d{1,4}")
_TRADEMARK = re.compile(r"(?<=[a-z])TM$|®$")
_JOINS = re.compile(r" (?:&|and|und|et|of|für|de|del|della|di|AND|UND|DELLA)$")
_AFTER_A_NAME = OF_A_LABEL | concepts("account address street contact buyer web")


def forms_in(text: str) -> list[Form]:
    found = LEGAL_FORM.finditer(text) if may_hold_a_form(text) else ()
    return [form for form in found if not _LOOKS_LIKE_A_FORM.match(text, form.start())]


def segments(phrase: Phrase, forms: list[Form]) -> list[tuple[int, int]]:
    """Cut at punctuation, but not inside `Acme, Inc.`, `Acme (UK) Ltd`, `Acme (Leeds)` or `Ames, Bell and Cole`."""
    text, found, start = phrase.text, [], 0
    full_stops = filter(None, (_BEFORE_A_LABEL.match(text, form.end()) for form in forms))
    for match in sorted([*_SEPARATOR.finditer(text), *full_stops], key=re.Match.start):
        mark, end = match[0].strip(), match.end()
        in_a_form = mark in (",", "(") and any(form.start() <= end < form.end() for form in forms)
        region = mark == "(" and any(form.start() > end for form in forms) and _REGION.match(text, end)
        branch = mark == "(" and ((not forms and _BRANCH.match(text, end)) or _CODE_OF_A_LABEL.match(text, end))
        partners = mark == "," and _more_partners_follow(text, start, end)
        if not (in_a_form or region or branch or partners or end < _end_of_joined_words(phrase, start, forms)):
            found.append((start, match.start()))
            start = end
    return [*found, (start, len(text))]


def _more_partners_follow(text: str, start: int, end: int) -> bool:
    """To the end of the phrase or, after a lone surname, to wherever they stop."""
    lone = " " not in text[start:end].strip()
    return bool(_PARTNERS.fullmatch(text, end) or (lone and _LAST_PARTNERS.match(text, end)))


def _end_of_joined_words(phrase: Phrase, start: int, forms: list[Form]) -> int:
    """Single words make one name before a legal form, or alone: `Ames, Bell LLP`, `Ames - Bau GmbH`, `Ames - Bell`."""
    if surnames := _SURNAMES.match(phrase.text, start):
        return surnames.end()
    if not (pair := _BRAND_AND_PURPOSE.match(phrase.text, start) or _PAIR.match(phrase.text, start)):
        return 0
    alone = pair[0] == phrase.text and not phrase.concepts
    if not alone and all(form.start() != pair.end() for form in forms):
        return 0
    known = any(token.concepts for token in phrase.tokens_in(start, pair.end("first")))
    return 0 if known or is_a_department(pair["first"]) else pair.end()


def trimmed(phrase: Phrase, start: int, end: int, form: Form | None) -> tuple[int, int]:
    """Without the sentence around a legal name, and without stray punctuation."""
    text = phrase.text
    if not start and _opens_with_a_label_cell(phrase):
        start = phrase.starts[1]
    if preamble := _PREAMBLE.match(text, start, end):
        start = preamble.end()
    if form and form.start() > start and text[form.start() - 1] in " ,-":
        start, end = _start_before(form, _after_the_lead(phrase, start, form)), _end_after(form, phrase, end)
    elif form:  # it leads, as in `SARL Acme au capital de`
        end = min([end, *(each.start for each in phrase.tokens if "capital" in each.concepts and each.start > start)])
    name = _TRADEMARK.sub("", text[start:end].rstrip(" ,:-*"))
    ends_in_its_form = form and form.end() == start + len(name)
    return start, start + len(name if ends_in_its_form else name.removesuffix("."))


def rest_below(phrase: Phrase, *, legal: bool) -> list[Phrase]:
    """The lines on which a name goes on. After a legal form, that is only the rest of the form."""
    lines = [phrase]
    while len(lines) < MAX_LINES and (below := lines[-1].below(0.8)) and not below.coded and ":" not in below.text:
        last = lines[-1]
        if not (_ends_its_form(last, below) or (not legal and _goes_on(last, below))):
            break
        lines.append(below)
        legal = legal or bool(forms_in(" " + below.text))
    return lines[1:]


def _ends_its_form(first: Phrase, second: Phrase) -> bool:
    """`Acme GmbH` over `& Co. KG`."""
    return any(form.start() < len(first.text) < form.end() - 1 for form in forms_in(f"{first.text} {second.text}"))


def _goes_on(first: Phrase, second: Phrase) -> bool:
    """After a joining word, in a cell or a headline, or with just its trade and legal form."""
    only_its_form = LEGAL_FORM.search(" " + second.text) and only_describes(second.text)
    joined = _JOINS.search(first.text) or second.text.startswith("& ") or only_its_form
    return bool(joined) or _share_a_cell(first, second) or _are_one_headline(first, second)


def _opens_with_a_label_cell(phrase: Phrase) -> bool:
    """`Name`, a cell's padding away from the name."""
    labelled = len(phrase.words) > 1 and phrase.tokens[0].concepts - NEUTRAL == {"name"}
    return labelled and wider_than_a_space(*phrase.words[:2])


def _after_the_lead(phrase: Phrase, start: int, form: Form) -> int:
    """`Please pay Acme Ltd` and `Head office Acme Ltd`, but not `Bank of Acme Ltd` or `Payment Systems Ltd`."""
    text = phrase.text
    start = max([start, *(stop.end() for stop in _END_OF_A_SENTENCE.finditer(text, start, form.start()))])
    tokens = phrase.tokens_in(start, form.start())
    if len(tokens) > 1 and "address" in tokens[0].concepts:
        return tokens[1].start
    lead = _LEAD.match(text, start, form.start())
    if not lead:
        return start
    labelled = any(token.concepts & _LEADS_TO_A_NAME for token in phrase.tokens_in(start, lead.end()))
    return lead.end() if labelled or _OPENS_A_SENTENCE.match(text, start) else start


def _start_before(form: Form, start: int) -> int:
    if reads_as_a_name(form.string[start : form.start()]):
        return start
    tail = _CAPITALISED_TAIL.search(form.string, start, form.start())
    return tail.start() if tail else form.start()


def _end_after(form: Form, phrase: Phrase, end: int) -> int:
    rest = phrase.text[form.end() : end]
    labelled = any(token.concepts & _AFTER_A_NAME for token in phrase.tokens_in(form.end(), end))
    beyond = labelled or _GOES_BEYOND_A_NAME.search(rest) or len(rest.split()) > MAX_WORDS_AFTER_A_FORM
    return min(end, form.end()) if beyond and not _NUMBERED_COMPANY.fullmatch(rest) else end


def _share_a_cell(first: Phrase, second: Phrase) -> bool:
    """The first follows `Name`, and the second has no label of its own."""
    label, next_label = first.left(), second.left()
    if not label or "name" not in label.concepts or label.unknown or second.concepts:
        return False
    return next_label is None or next_label.x1 <= label.x0


def _are_one_headline(first: Phrase, second: Phrase) -> bool:
    """Two lines of the same large type, over smaller text."""
    if abs(first.size - second.size) > 0.1 * first.size or second.concepts & OF_A_LABEL:
        return False
    if len(second.words) == 2 and forms_in(second.text) and first.words[0].bold and second.words[0].bold:
        return not first.concepts & KINDS and not first.text.startswith(second.words[0].text)
    if not second.unknown:
        smallest = min(each.size for line in second.line.around(1) for each in line.phrases)
        return bool(TRADE.fullmatch(second.text)) and second.size > HEADLINE * smallest
    following = second.below()
    return following is not None and second.size > HEADLINE * following.size
