"""How a model can fail."""

from services.errors import DocagentError


class ModelFailure(DocagentError):
    """The model is down, slow, cut off or talking nonsense. The message never quotes it."""
