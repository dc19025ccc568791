from tests.documents import invoice_pdf


async def test_what_becomes_a_credit_note_is_saved_without_a_sign(process, decide):
    document = await process(invoice_pdf(total="191.00"))
    negative = await decide(document, subtotal="-100.00", tax_total="-19.00", total="-119.00")
    assert negative.status == "waiting_human"

    saved = await decide(negative, document_type="credit_note")

    amounts = [saved.analysis.value(name) for name in ("subtotal", "tax_total", "total")]
    assert (saved.status, amounts) == ("completed", ["100.00", "19.00", "119.00"])


async def test_a_total_is_corrected_along_with_a_type_that_has_no_amount_due(office):
    await office.configure(document_types={"fine": {"fields": {"total": {"kind": "amount"}}}})
    waiting = await office.receive(total="191.00", note="Amount due: 191.00 EUR")
    assert waiting.analysis.value("amount_due") == "191.00"

    saved = await office.approve(waiting, document_type="fine", total="119.00")

    assert (saved.status, saved.analysis.values()) == ("completed", {"document_type": "fine", "total": "119.00"})
