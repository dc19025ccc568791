"""Words by which shops say what they are. They mark a name, so they stay out of the vocabulary of labels."""

import re

_WORDS = """
bakery bakeries bar bistro books bookshop bookstore boutique cafe café centre center chemist coffee deli diner
electrical enterprise enterprises florist foods garage grill grocer grocers grocery hardware hotel hypermarket inn
kitchen market mart minimart motor motors parking pharmacy pizza pizzeria pub restaurant restaurants retail salon
services shop station stationery store stores supermarket superstore supplies supply takeaway tavern taxi traders
trading wholesale
apotheke bäckerei baumarkt buchhandlung drogerie gasthaus gasthof markt metzgerei supermarkt tankstelle
boucherie boulangerie brasserie librairie magasin pharmacie supermarché apotheek bakkerij slagerij winkel
cafetería farmacia ferretería panadería restaurante supermercado tienda osteria ristorante supermercato trattoria
farmácia loja padaria apteka piekarnia restauracja sklep lékárna potraviny restaurace apotek butik restaurang
farmasi kedai pasar pasaraya perniagaan restoran syarikat toko warung
"""
TRADE = re.compile(rf"\b(?:{'|'.join(_WORDS.split())})\b|(?:店|薬局|식당|마트|약국|점)$", re.IGNORECASE)
