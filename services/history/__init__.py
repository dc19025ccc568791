"""Checks of a document against the others in its workspace."""

from services.history.approval import approval_required, approved_before, grounds_in_amount, note_approval
from services.history.checks import check, take_turn

__all__ = ["approval_required", "approved_before", "check", "grounds_in_amount", "note_approval", "take_turn"]
