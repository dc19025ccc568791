"""The primitives that every reader stands on: lines, phrases, the values in them and the labels beside them."""
