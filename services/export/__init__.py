"""Saved results as CSV, XLSX or JSON Lines."""
