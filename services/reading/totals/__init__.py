"""Subtotal, tax, total and what lies between them, chosen together so that they add up."""
