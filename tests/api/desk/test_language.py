import re
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from api.desk.language import DEFAULT, languages
from graph.document.builder import build_document_graph
from services.checks.order import WORST_FIRST
from services.domain.analysis import DOCUMENT_TYPES, FIELD_KINDS
from services.domain.record import Status

ROOT = Path(__file__).parents[3]


def placeholders(language):
    messages = {key: text for key, text in language.messages.items() if not key.endswith("_one")}
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in messages.items()}


def found_in(pattern, *globs):
    return {name for glob in globs for path in ROOT.glob(glob) for name in re.findall(pattern, path.read_text())}


@pytest.mark.parametrize("code", languages().keys() - {DEFAULT})
def test_a_catalogue_has_the_messages_and_placeholders_of_the_english_one(code):
    assert placeholders(languages()[code]) == placeholders(languages()[DEFAULT])


def test_every_reason_field_status_and_node_has_its_words():
    codes = {*WORST_FIRST, *found_in(r'Reason\(\s*code="(\w+)"', "services/**/*.py", "graph/**/*.py")}
    sections = {
        "reason.heading": codes,
        "reason.help": codes,
        "field": FIELD_KINDS,
        "type": DOCUMENT_TYPES,
        "status": get_args(Status),
        "node": build_document_graph().nodes,
    }
    wanted = {f"{section}.{name}" for section, names in sections.items() for name in names}
    wanted |= found_in(r"""\bt\(["']([\w.]*\w)["']""", "api/desk/**/*.html", "api/desk/*.py")
    assert wanted - languages()[DEFAULT].messages.keys() == set()


@pytest.mark.parametrize(
    ("stored", "shown"), [("1234.50", "1,234.50"), ("693000", "693,000"), ("-0.125", "-0.125"), ("1000", "1,000")]
)
def test_an_amount_is_shown_with_every_digit(stored, shown):
    assert languages()["ko"].value("total", stored) == shown
