"""The countries that a document's addresses and numbers point to. They settle a bare `$` and the order of a date."""

import re
from collections.abc import Collection

from services.domain.analysis import FieldValue
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.page.tokens import UNKNOWN
from services.reading.parties.zones import Zone
from services.values.identifiers import VAT_NUMBER, iban_length

_US_STATES = """A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]
    |W[AIVY]|(?i:Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia|Hawaii|Idaho
    |Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri
    |Montana|Nebraska|Nevada|Hampshire|Jersey|York|Carolina|Dakota|Ohio|Oklahoma|Oregon|Pennsylvania|Tennessee|Texas|Utah
    |Vermont|Virginia|Washington|Wisconsin|Wyoming)"""
_POSTCODE = re.compile(
    rf"""[ ,](?:(?P<US>(?:{_US_STATES})[.,]?\ ?\d{{5}}(?:-\d{{4}})?(?!\ [A-Z][a-z]+$))
    |(?P<CA>[A-Z]\d[A-Z]\ ?\d[A-Z]\d) |(?P<GB>[A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z]{{2}})
    |(?P<AU>(?:NSW|VIC|QLD|TAS|ACT|WA|SA|NT),?\ \d{{4}}) |(?P<CH>CH-\d{{4}}|CHE-\d{{3}}))\b""",
    re.VERBOSE,
)
_TOWN_AND_REGION = re.compile(
    rf"""[A-Z][A-Za-z. ]+,\ ?(?:(?!DE|IN|CO|ID)(?P<US>{_US_STATES})
    |(?P<CA>ON|BC|QC|MB|NS|NB|Ontario|Alberta) |(?P<AU>VIC|TAS|Victoria))""",
    re.VERBOSE,
)
_CITY = re.compile(
    r"(?:(?P<AU>Sydney|Melbourne|Brisbane|Adelaide|Perth(?= \d))|(?P<NZ>Wellington(?= \d))|(?P<CA>Vancouver))"
    r"(?: \d{4})?"
)
"""Names that people and towns elsewhere bear too count only at the end of an address."""
_DIALLING_CODES = {
    "27": "ZA", "40": "RO", "41": "CH", "44": "GB", "52": "MX", "60": "MY", "61": "AU", "64": "NZ", "65": "SG",
    "91": "IN", "353": "IE", "852": "HK", "886": "TW", "971": "AE",
}  # fmt: skip
_DIALLED = re.compile(rf"\+({'|'.join(_DIALLING_CODES)})(?:[ ()-]*\d){{8}}")
_PREFIXED = re.compile(r"\b([A-Z]{2})(?:(?P<account>\d\d(?: ?[A-Z\d]){11})|[ A-Z]?\d{8})")
_WEB_ADDRESS = re.compile(r"(?:@|www\.)[\w.-]+\.(au|nz|ca|sg|hk|uk|ie|in|za|my|mx)\b")


def countries_using(currency: FieldValue | None) -> set[str]:
    """The country of a national currency. The dollar and the euro are used everywhere."""
    return {currency.value[:2]} if currency and currency.value not in ("USD", "EUR") else set()


def countries_of(document: Document) -> set[str]:
    return _countries_in(document.phrases)


def countries_by_side(document: Document, zones: list[Zone]) -> tuple[set[str], set[str]]:
    """Those outside the buyer's and the delivery address, and those inside."""
    theirs = {phrase for zone in zones if zone.party in ("buyer", "third_party") for phrase in zone.phrases}
    return _countries_in([phrase for phrase in document.phrases if phrase not in theirs]), _countries_in(theirs)


def _countries_in(phrases: Collection[Phrase]) -> set[str]:
    concepts = UNKNOWN.union(*(phrase.concepts for phrase in phrases))
    found = {name.removeprefix("country:") for name in concepts if name.startswith("country:")}
    text = "\n".join(" " + phrase.text for phrase in phrases if phrase.coded and len(phrase.text) > 5)
    found |= {match.lastgroup for match in _POSTCODE.finditer(text) if match.lastgroup}
    found |= {_DIALLING_CODES[code] for code in _DIALLED.findall(text)}
    for match in _PREFIXED.finditer(text):
        if (match["account"] or VAT_NUMBER.match(text, match.start())) and iban_length(match[1]):
            found.add(match[1])
    for phrase in phrases:
        if "," in phrase.text and (region := _TOWN_AND_REGION.fullmatch(phrase.text)) and region.lastgroup:
            found.add(region.lastgroup)
        if phrase.unknown and (city := _CITY.fullmatch(phrase.text.rpartition(", ")[2])) and city.lastgroup:
            found.add(city.lastgroup)
        if ("@" in phrase.text or "www" in phrase.text) and (web := _WEB_ADDRESS.search(phrase.text)):
            found.add(web[1].upper().replace("UK", "GB"))
    return found
