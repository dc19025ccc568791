"""Words that many shops' names share. They mark a name, so they stay out of the vocabulary of labels."""

import re

from services.reading.parties.extents import forms_in
from services.values.names import LEGAL_FORM

_TRADES = """
accessories agencies agency appliances associates auto automotive bakeries bakery bar beverage beverages bistro book
books bookshop bookstore bookstores boutique bros brothers butcher butchers cafe café cake cakes catering center centre
chemist clinic coffee communications company computer concepts confectionery construction cuisine deli diner
distribution distributors electric electrical electronic electronics engineering enterprise enterprises equipment
express fashion florist food foods furnishing furniture gallery garage gift gifts grill grocer grocers grocery group
handicraft hardware holding holdings hotel house hypermarket industrial industries industry inn international kitchen
laundry lighting logistics machinery management manufacturing market marketing mart materials minimarket minimart motor
motors network optical outlet packaging parking parts petroleum pharmacy pizza pizzeria printing products properties pub
resources restaurant restaurants retail sales salon seafood service services shop solutions sons station stationer
stationers stationery store stores supermarket supermarkets superstore supplier suppliers supplies supply systems
takeaway tavern taxi technologies technology tools traders trading tyre tyres ventures wholesale works workshop
apotheke bäckerei baumarkt buchhandlung drogerie gasthaus gasthof markt metzgerei supermarkt tankstelle
boucherie boulangerie brasserie librairie magasin pharmacie supermarché apotheek bakkerij slagerij winkel
cafetería farmacia ferretería panadería restaurante supermercado tienda osteria ristorante supermercato trattoria
farmácia loja padaria apteka piekarnia restauracja sklep lékárna potraviny restaurace apotek butik restaurang
bengkel borong buku farmasi kafe kedai klinik kopitiam makanan pasar pasaraya perniagaan perusahaan restoran runcit
servis syarikat toko warung
"""
TRADE = re.compile(rf"\b(?:{'|'.join(_TRADES.split())})\b|(?:店|薬局|식당|마트|약국|점)$", re.IGNORECASE)

_SHORT_FORM = re.compile(r"(?<= )(?:SB|PLT)\b|\bCO\b\.?(?=$| ?\()")
_MISREAD_FORM = re.compile(
    r"\b(?:(?:S\w\w|\wDN)(?=\.? ?BHD\b)|(?:(?<=SDN[. ])|(?<=SDN\. ))(?:\wHD|B\w\w)\b)", re.IGNORECASE
)
_MISREAD_SLASH = re.compile(r"(?<=[A-Z] )[S5]/[B8]\b")
_LINKS = re.compile(r"\b(?:and|dan|of|the|m|mini)\b", re.IGNORECASE)


def with_its_form_mended(name: str) -> str:
    """`SON BHD` can only be `SDN BHD`."""

    def mended(half: re.Match[str]) -> str:
        meant = "Bhd" if name[: half.start()].rstrip(". ").upper().endswith("SDN") else "Sdn"
        return meant if any(map(str.islower, half[0])) else meant.upper()

    return _MISREAD_SLASH.sub("S/B", _MISREAD_FORM.sub(mended, name))


def has_legal_form(text: str) -> bool:
    return bool(forms_in(f" {text}") or _SHORT_FORM.search(text))


def own_words(text: str) -> str:
    """The text with trades and legal forms blanked out: what is left tells this shop from others."""
    text = f" {with_its_form_mended(text)}"
    for shared in (LEGAL_FORM, _SHORT_FORM, TRADE, _LINKS):
        text = shared.sub(lambda match: " " * len(match[0]), text)
    return text[1:]
