"""What the reader may know beyond the page."""

from pydantic import BaseModel

from services.domain.analysis import Conventions
from services.domain.policy import Company


class Hints(BaseModel):
    company: Company = Company()
    conventions: Conventions = Conventions()
    """The vendor's habits, from approved documents. The page's own clues come first."""
