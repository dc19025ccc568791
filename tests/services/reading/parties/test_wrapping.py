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
