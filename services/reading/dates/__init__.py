"""The issue date and the due date."""

from services.reading.dates.choice import Dates, read_dates

__all__ = ["Dates", "read_dates"]
