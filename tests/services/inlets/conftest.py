import pytest

from services.documents.search import Search, search


@pytest.fixture
def inbox(office):
    """The workspace's records, oldest first."""

    async def records():
        return (await search(office.backend.db, office.caller, Search())).items[::-1]

    return records
