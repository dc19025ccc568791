"""A PDF with an e-invoice inside. `stated` is what its XML says, and `seen` what was read from its pages."""

from services.reading.hybrid.gaps import complete
from services.reading.hybrid.mismatches import xml_mismatches

__all__ = ["complete", "xml_mismatches"]
