"""The optional language model: asking it, accounting for it, and deciding what its proposals are worth."""
