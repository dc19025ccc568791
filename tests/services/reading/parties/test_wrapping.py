import pytest

from tests.services.reading.parts import saved

NAMES = ["Harlow Quill Industrial\nCoatings Ltd", "Harlow Quill Garden\nRooms"]


@pytest.mark.parametrize("name", NAMES)
def test_one_line_of_the_vendors_name_is_not_saved_for_the_whole(name):
    head = f"^Invoice\n\nSold by\n{name}\n14 Foundry Lane\n"
    assert saved("vendor_name", head=head) in (None, " ".join(name.split()))


@pytest.mark.parametrize("name", NAMES)
def test_one_line_of_the_buyers_name_is_not_saved_for_the_whole(name):
    name = name.replace("Harlow Quill", "Marrowgate Vale")
    assert saved("buyer_name", buyer=f"\nBill to\n{name}\n8 Canal Wharf\n\n") in ("empty", " ".join(name.split()))


def test_a_contact_whose_line_had_room_left_is_no_part_of_the_name():
    buyer = "\nBill to\nIlse Varga\nMarrowgate Ltd\n8 Canal Wharf, Bath BA1 2QT\n\n"
    assert saved("buyer_name", buyer=buyer) == "Marrowgate Ltd"


def test_a_name_that_wraps_is_taken_from_where_it_stands_whole():
    head = "^Invoice\n\nSold by\nHarlow Quill Garden\nRooms\n14 Foundry Lane\n"
    assert saved("vendor_name", head=head, foot="Payable to Harlow Quill Garden Rooms") == "Harlow Quill Garden Rooms"


@pytest.mark.parametrize(
    "name",
    [
        "Harlow Lack und\nFarbe UG\n(haftungsbeschränkt)",
        "Harlow Lack GmbH\n& Co. KG",
        "CONSORZIO AGRARIO DELLA\nVAL HARLOW",
    ],
)
def test_a_name_goes_on_after_a_joining_word_and_to_the_end_of_its_form(name):
    assert saved("vendor_name", head=f"^Invoice\n\nSold by\n{name}\n14 Foundry Lane\n") == " ".join(name.split())


@pytest.mark.parametrize("name", ["Pépinières de la\nVallée Harlow", "HARLOW SOCIETY OF\nGARDENERS"])
def test_a_name_that_breaks_off_at_a_joining_word_is_saved_whole_or_waits(name):
    head = f"^Invoice\n\nSold by\n{name}\n14 Foundry Lane\n"
    assert saved("vendor_name", head=head) in (None, " ".join(name.split()))


def test_a_word_of_a_label_does_not_hide_the_first_line_of_a_name():
    head = "^Harlow Roofing & Sheet          ^Invoice\n^Metal Ltd.\n14 Foundry Lane\n"
    assert saved("vendor_name", head=head) in (None, "Harlow Roofing & Sheet Metal Ltd.")
