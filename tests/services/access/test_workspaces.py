import pytest

from services.access.workspaces import change_policy, get_policy
from services.errors import Invalid


@pytest.fixture
def change(engine, caller):
    async def set_and_show(key, *typed):
        await change_policy(engine.backend.db, caller, key, typed)
        return await get_policy(engine.backend.db, caller.workspace)

    return set_and_show


async def test_one_typed_word_is_a_value_or_a_list_as_its_key_requires(change):
    await change("company.names", "Marrowgate Studios Ltd")

    policy = await change("review_threshold", "0.9")

    assert (policy.review_threshold, policy.company.names) == (0.9, ["Marrowgate Studios Ltd"])


async def test_a_value_out_of_range_is_told_the_range(change):
    with pytest.raises(Invalid, match="less than or equal to 1"):
        await change("review_threshold", "7")
