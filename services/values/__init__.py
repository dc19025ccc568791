"""Amounts, dates, currencies, identifiers and names, from the way people print them to the way we store them."""
