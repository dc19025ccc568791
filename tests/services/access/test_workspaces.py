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
    await change("company.names", "[주]한빛")

    policy = await change("review_threshold", "0.9")

    assert (policy.review_threshold, policy.company.names) == (0.9, ["[주]한빛"])


@pytest.mark.parametrize(
    ("key", "typed", "cause"),
    [
        ("review_threshold", "7", "less than or equal to 1"),
        ("company.names", '["Marrowgate", "Marrowgate Ltd"', "begins like JSON"),
        ("company.names", "['Marrowgate']", "begins like JSON"),
        ("company.names", '["Marrowgate", 7]', "names.1"),
        ("erp", '{"kind": "odoo",}', "begins like JSON"),
        ("notifications.books.events", "failed", r"url: Field required\. `docagent"),
    ],
)
async def test_a_value_that_does_not_fit_is_refused_with_its_cause(change, key, typed, cause):
    with pytest.raises(Invalid, match=cause):
        await change(key, typed)
