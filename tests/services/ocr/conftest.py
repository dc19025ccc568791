import pytest

from services import programs
from services.errors import Unavailable
from services.ocr import tesseract


@pytest.fixture
def install_tesseract(tmp_path, monkeypatch):
    """A machine with no Tesseract and no network. Call the fixture with a shell script to put one on the path."""

    def refuse(spec):
        raise Unavailable("fetch_failed", f"{spec} could not be fetched")

    def install(script):
        program = tmp_path / "tesseract"
        program.write_text(f'#!/bin/sh\n[ "$1" = --list-langs ] && echo eng kor && exit\n{script}\n')
        program.chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "fetch", refuse)
    tesseract.locate.cache_clear()
    yield install
    tesseract.locate.cache_clear()


@pytest.fixture
def no_tesseract(install_tesseract):
    pass
