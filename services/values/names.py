"""Company names and their legal forms."""

import re
import unicodedata

from services.values.text import squeeze

_ANY_CASE = (
    r"g?gmbh(?: ?(?:&|\+|und) ?co\.?(?: ?(?:kg(?:aa)?|ohg))?)?"
    r"|ges\.? ?m\.?b\.?h|mbh|ug \(haftungsbeschr\w+\)|kgaa|ohg|gbr"
    r"|(?:ag|se) ?& ?co\.? ?kg|e\. ?[kuv]|partg(?: ?mbb)?|mbb"
    r"|(?:(?:\(?pty\)?|pte|pvt|private|co|company)\.?,? ?)?(?:ltd|limited|ltée)"
    r"|l\.?l\.?[cp]|l\.p|p\.c|pllc|inc|incorporated|corp|corporation"
    r"|designated activity company"
    r"|plc|pbc|sdn\.? ?bhd|bhd|berhad|s/b|s\.?[aà]\.? ?r\.?l|sasu|eurl|selarl|scop|s\.a\.s|s\.a\.u|s\.l\.u"
    r"|s\.?a\.? de c\.?v|s\. de r\.?l\.?(?: de c\.?v)?|s\. ?[al]|s/a|s\.?r\.?l\.?s?|s\.r\.[i1]"
    r"|s\.p\.a|s\.n\.c|s\.c|s\. ?coop"
    r"|(?:unipessoal,? )?lda|ltda|eireli|b\.v|n\.v|v\.o\.f|bvba|sprl|vzw|asbl"
    r"|sp\.? ?z ?[o0]\.? ?[o0]\.?(?: sp\. ?k)?|sp\. ?[jk]|sp[oó][lł]ka (?:akcyjna|jawna|cywilna|komandytowa)"
    r"|sp[oó][lł]ka z ograniczon[aą] odpowiedzialno[sś]ci[aą]|(?:spol\. )?s\.? ?r\. ?[o0]|a\. ?s"
    r"|v\.o\.s|k\.s|z\. ?s|o\.p\.s|d\.o\.o"
    r"|aktiebolag|ab \(publ\)|a/s|aps|oyj?|kft|zrt|k\.k|fze|fzco|fz-llc|w\.l\.l|p?jsc|s\.a\.c|e\.i\.r\.l"
)
_CAPITALS_ONLY = (
    r"EI|DAC|CIC|CLG|AG|KG|OG|UG|SE|eG|SAS|SA|SCI|SNC|SL|SLU|SpA|BV|NV|VOF|AB|HB|AS|ASA|LP|OÜ|UAB|Co|CO(?=\.$)"
)
_EASTERN = (
    r"株式会社|有限会社|合同会社|合資会社|(?:一般|公益)[社財]団法人|(?:股份)?有限公司|\([株有주유]\)|주식회사|유한회사"
)

_LEADING = r"^(?:SARL|SASU?|EURL|SCI|SELARL|EARL|GAEC|SCP|UAB|Stichting|Vereniging)(?= [A-ZÀ-Þ](?!. capital))"

LEGAL_FORM = re.compile(
    rf"(?<=[ ,-])(?:(?i:{_ANY_CASE})|(?<!-)(?:{_CAPITALS_ONLY}))(?![\w'/]|-\S)\.?|{_EASTERN}|{_LEADING}"
)
TRADE = re.compile(
    r"\b(?:group[eo]?|gruppe|grupo|holdings?|company|partners|associates|association|foundation|trust|council|society"
    r"|services|solutions|systems|technolog\w+|software|consult\w+|enterprises?|industr\w+|international|trading|ventures"
    r"|studios?|agency|agentur|media|design|marketing|labs?|clinic|dental|medical|hospital|praxis|school|university"
    r"|college|institut\w*|church|club|cent(?:er|re)|hotel|restaurant|caf[eé]|bakery|brewing|brewery|farms?|shop|store"
    r"|market|supply|supplies|logistics|construction|engineering|properties|realty|management|motors|foods"
    r"|apartments|insurance|financial|capital|legal|health\w*|pharma\w*|energy|electric\w*|manufacturing|products|works"
    r"|photography|plumbing|roofing|cleaning|catering|landscaping|joinery|printing|transport|freight|garage|cooperative"
    r"|communications|networks|digital|creative|productions|publishing|architects|gallery|museum|fitness|salon"
    r"|sons|bros|s[öo]hne?|fils|(?:city|town|county) of|stadt|gemeinde|gasth(?:of|aus)|bäckerei|boulangerie"
    r"|soci[eé]t[eé]|sociedade?|società)\b",
    re.IGNORECASE,
)
"""Words that tell a business without a legal form from a person."""
_OCCUPATION = re.compile(
    r"attorneys?|counsell?ors?|solicitors?|barristers?|law|notar\w*|account\w+|auditors?|surveyors?|engineers?|tax"
    r"|chartered|certified|public|registered|licensed|freelance|independent|general|professional|contractors?|builders?"
    r"|(?:web|graphic|interior)\w*|designer|developer|development|photographer|translat\w+|editor|writer|illustrat\w+"
    r"|department|division|office|branch|wholesale|retail|repairs?|accounts|receivable|finance|billing"
    r"|\w*(?:anw[aä]lt|berat|pr[uü]f|entwickl|handel|betrieb|abteilung|lektor|[uü]bersetz|therap|gesch[aä]ftsstelle)\w*"
    r"|freier?|photographe|r[ée]dact\w+|korrektorat|trainer(?:in)?|grafik\w*|fotograf\w*"
    r"|ar(?:chi|qui)te[ck]t\w*|avocats?|abogad[oa]s?|avvocat[oi]|advoca\w+|adviseurs?"
    r"|experts?|comptables?|graphiste|traduct\w+|ing[eé]n\w+|t[eé]cnic[oa]|commercialist[ai]|at|and|und|et|de|en|y|e",
    re.IGNORECASE,
)
_JOB_TITLE = re.compile(
    r"\b(?:consultant|engineer|designer|developer|manager|director|specialist|officer|analyst|architect|photographer"
    r"|writer|editor|coordinator|assistant|executive|advis[eo]r|strategist|contractor|freelancer|technician|lead)$",
    re.IGNORECASE,
)
_DEPARTMENT = (
    r"branch|department|dept|division|accounts payable|geschäftsstelle|(?:zweig)?niederlassung|filiale|\w*abteilung|abt"
    r"|\w*buchhaltung|purchasing|procurement|einkauf|inkoop|kundenzentrum|succursale|sucursal|departamento|afdeling|afd"
)
_OF_A_DEPARTMENT = re.compile(rf"^(?:{_DEPARTMENT})\b(?! of| for| de )|\b(?:{_DEPARTMENT})\.?$", re.IGNORECASE)
_FORM_OF_ADDRESS = re.compile(r"^(?i:Herrn?|Frau|Monsieur|Madame|Mevrouw|De heer) (?=[A-ZÀ-Ž]\S* [^\W\d])")
_WORD = re.compile(r"\w+")
_IN_SMALL_LETTERS = re.compile(rf"[ ,-](?:{_ANY_CASE}|{_CAPITALS_ONLY.lower()})(?![\w'/])")
_LEADS, _EASTERN_FORM = re.compile(_LEADING), re.compile(_EASTERN)
_TRAILING_FORM = re.compile(rf"[ ,](?:{_CAPITALS_ONLY})\.?$", re.IGNORECASE)


def may_hold_a_form(text: str) -> bool:
    """Several times quicker than `LEGAL_FORM`, which has to ignore case."""
    return bool(_IN_SMALL_LETTERS.search(text.lower()) or _LEADS.match(text) or _EASTERN_FORM.search(text))


def only_describes(text: str) -> bool:
    """`Attorneys at Law` or `Design Studio` says what a firm does, not which firm it is."""
    words = _WORD.findall(without_its_form(text))
    return all(map(_describes, words)) or is_a_job_title(text)


def has_its_own_words(text: str) -> bool:
    """More than a legal form."""
    return bool(_WORD.search(without_its_form(text)))


def without_its_form(name: str) -> str:
    return LEGAL_FORM.sub("", " " + name)


def is_a_job_title(text: str) -> bool:
    """`Editorial Consultant`. In `Ilse Varga Architect`, a name comes first."""
    return bool(_JOB_TITLE.search(text)) and sum(not _describes(word) for word in text.split()[:-1]) < 2


def _describes(word: str) -> bool:
    return bool(_OCCUPATION.fullmatch(word) or TRADE.fullmatch(word))


def is_a_department(text: str) -> bool:
    """`Northern Branch` is a part of some firm. `Department of Transport` stands by itself."""
    return bool(_OF_A_DEPARTMENT.search(text))


def without_form_of_address(name: str) -> str:
    """`Herrn Uwe Varga` is Uwe Varga. Before a surname alone it stays, and so does an abbreviation."""
    return _FORM_OF_ADDRESS.sub("", name)


def name_key(name: str) -> str:
    """A company's name without case, accents, punctuation and legal form: equal keys mean the same vendor."""
    name = " ".join(unicodedata.normalize("NFKC", name).split())
    name = name[4:] if name[:4].lower() == "the " else name
    bare = _TRAILING_FORM.sub("", LEGAL_FORM.sub("", name).rstrip()) if may_hold_a_form(name) else name
    return squeeze(bare) or squeeze(name)
