"""Whether words without a legal form read as a name, rather than as a label or a sentence."""

from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.tokens import Token
from services.values.names import TRADE
from services.values.vocabulary import Concepts

MAX_WORDS = 9

OF_A_LABEL = concepts("""invoice credit_note receipt quote proforma date total subtotal phone iban tax_id bank_code
    page greeting due terms company_id quantity description amount reference statement""")
ALSO_IN_NAMES = concepts("receipt total page phone bank_code")


def reads_as_a_name(text: str) -> bool:
    """Short, and mostly capitalised."""
    words = text.split()
    lower = sum(word.islower() and len(word) > 3 for word in words)
    return len(words) <= MAX_WORDS and (lower <= 1 or len(words) <= (4 if text.strip()[:1].isupper() else 3))


def is_wordy(text: str, tokens: list[Token], found: Concepts) -> bool:
    """No label, and more words that we do not know than numbers. `found` are the concepts in it."""
    found -= ALSO_IN_NAMES
    if text.startswith(("(", "N°")) or found & OF_A_LABEL or not reads_as_a_name(text):
        return False
    if len(tokens) > 1 and tokens[-1].concepts == {"number"}:
        return False  # `Member no.`
    unknown = sum(token.kind == "word" and not token.concepts for token in tokens)
    codes = sum(token.kind == "code" for token in tokens)
    trades = bool(codes and TRADE.search(text))  # `A-1 Plumbing`
    return unknown > codes or (unknown == codes == 1 and found <= NEUTRAL and (len(tokens) > 2 or trades))


def may_be_a_trade_name(text: str, tokens: list[Token]) -> bool:
    """Before an address, the words of a label may be part of a name: `Total Roofing`, `Le Bon Grain`."""
    a_title = "receipt" in tokens[0].concepts | tokens[-1].concepts
    capitalised = text.istitle() or (text.isupper() and sum(not token.concepts for token in tokens) > 1)
    return capitalised and not a_title and all(token.kind == "word" for token in tokens)
