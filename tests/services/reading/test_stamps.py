import pytest

from tests.services.reading.parts import invoice
from tests.typeset import reasons


@pytest.mark.parametrize("stamp", ["^VOID", "Status: Draft", "This invoice has been cancelled.", "^STORNIERT"])
def test_an_invoice_that_is_marked_void_waits(stamp):
    assert reasons(invoice(foot=stamp)) == [("marked_void", None)]


@pytest.mark.parametrize("note", ["Void if altered", "Pay by bank draft", "Orders cannot be cancelled"])
def test_the_same_words_in_the_terms_do_no_harm(note):
    assert reasons(invoice(foot=note)) == []
