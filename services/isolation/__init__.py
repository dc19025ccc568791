"""Parsers and OCR run in child processes, so that one that crashes or hangs takes only its own file with it."""
