from services.domain.hints import Hints
from services.reading import read
from tests.typeset import content


def analyse_faded(text, faint, score):
    """The slip as scanned, with this OCR score on each word that is `faint`."""
    scanned = content(text, ocr=True)
    page = scanned.pages[0]
    page.words = [word._replace(score=score) if word.text == faint else word for word in page.words]
    return read(scanned, Hints())
