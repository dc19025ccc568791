"""Keeping an installation in order: pruning, deleting, backup and restore, and the doctor."""
