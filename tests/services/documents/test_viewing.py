from services.documents.viewing import MOST_WORDS, view_of
from services.domain.analysis import Conventions
from services.formats.typesetting import LINE, SIZE, page_of, set_line


def view(lines):
    words = [word for row, line in enumerate(lines) for word in set_line(line, 40, 40 + row * LINE, SIZE)]
    return view_of(page_of(words, 1, "flow"), Conventions())


def test_a_click_can_take_a_whole_date_amount_or_name():
    shown = view(["Supplier: Penhallow Tools Ltd", "Issued on 17 March 2026", "To pay 1 234,50 EUR"])
    assert shown.phrases[0].text == "Penhallow Tools Ltd"
    assert [patch.text for patch in (*shown.dates, *shown.amounts)] == ["17 March 2026", "1234.50"]


def test_a_very_long_page_keeps_its_head_and_its_totals():
    shown = view(["Head", *["row"] * MOST_WORDS, "Total"])
    assert (shown.is_cut, len(shown.words)) == (True, MOST_WORDS)
    assert (shown.words[0].text, shown.words[-1].text) == ("Head", "Total")
