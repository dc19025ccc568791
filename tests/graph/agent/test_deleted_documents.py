import pytest

from services.errors import NotFound
from services.runs.threads import get_thread
from services.upkeep.deletion import delete_document
from tests.documents import invoice_pdf
from tests.scripted_model import calls, says


@pytest.mark.parametrize("tool", ["read_page", "search_documents"])
async def test_a_conversation_goes_with_a_document_that_it_saw_and_with_no_other(
    engine, caller, process, model, talk, tool
):
    seen = await process(invoice_pdf(vendor="Quetzal Lanterns Ltd"))
    unseen = await process(invoice_pdf(number="B-2", date="2026-04-01"))
    arguments = {"document_id": str(seen.document_id)} if tool == "read_page" else {"query": "quetzal"}
    model.will(calls(tool, arguments), says("It is from Quetzal Lanterns."))
    await talk.say()

    await delete_document(engine.backend, caller, unseen.document_id)
    await get_thread(engine.backend.db, caller, "t")
    await delete_document(engine.backend, caller, seen.document_id)

    with pytest.raises(NotFound):
        await get_thread(engine.backend.db, caller, "t")
    assert not await engine.backend.db.execute("SELECT FROM steps s WHERE s::text ILIKE '%%quetzal%%'")
