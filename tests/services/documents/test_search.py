from datetime import date, timedelta

import pytest

from benchmarks.seeding import VENDORS, seed
from services.access.callers import Caller
from services.db.pool import Queries, new_pool
from services.documents.search import FEWEST_RECENT, Search, search, search_all
from services.reviews.overview import RECENT, overview
from tests.documents import invoice_pdf
from tests.documents.korean import tax_invoice_pdf

SEEDED = FEWEST_RECENT + 600
SEEDER = Caller("default", "admin", "tester")


@pytest.fixture
def find(engine, caller):
    async def filenames(**filters):
        return [record.filename for record in (await search(engine.backend.db, caller, Search(**filters))).items]

    return filenames


@pytest.fixture(scope="module")
async def seeded(new_installation):
    url = new_installation().database_url
    seed(url, SEEDED)
    async with new_pool(url, 1) as pool:
        yield Queries(pool)


async def test_documents_are_found_by_text_and_by_field(process, find):
    await process(invoice_pdf(), "en")
    await process(tax_invoice_pdf(date="2026-04-02", number="20260402-41000027-7c30a915"), "ko")
    cases = [
        ({"q": "toner cart"}, ["en"]),
        ({"q": "누리"}, ["ko"]),
        ({"q": "693,000"}, ["ko"]),
        ({"q": "17.03.2026"}, ["en"]),
        ({"q": "2026년 4월 2일"}, ["ko"]),
        ({"q": "' | !"}, []),
        ({"vendor": "QUILL"}, ["en"]),
        ({"vendor": "가온"}, ["ko"]),
        ({"vendor": "2148740937"}, ["ko"]),
        ({"vendor": "Marrowgate"}, []),
        ({"number": "inv 2041"}, ["en"]),
        ({"number": "Quill"}, []),
        ({"date_from": "2026-03-17"}, ["ko", "en"]),
        ({"date_from": "2026-03-18", "date_to": "2026-04-02"}, ["ko"]),
        ({"amount_min": "0", "amount_max": "119"}, ["en"]),
        ({"amount_min": "119.01", "vendor": "quill"}, []),
    ]
    for filters, expected in cases:
        assert await find(**filters) == expected, filters


async def test_a_field_filter_goes_by_the_corrected_value(process, decide, find):
    await decide(await process(invoice_pdf(total="191.00")), "approve", total="119.00", vendor_name="Penhallow Ltd")
    assert await find(vendor="penhallow", amount_max="119") == ["invoice.pdf"]
    assert await find(vendor="quill") == await find(amount_min="120") == []


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        ({"q": "invoice", "limit": 400}, lambda n: True),
        ({"vendor": VENDORS[3], "limit": 1}, lambda n: n % len(VENDORS) == 3),
        ({"vendor": VENDORS[3]}, lambda n: n % len(VENDORS) == 3),
        ({"vendor": VENDORS[7], "status": "failed"}, lambda n: n % 1000 == 7),
        ({"vendor": VENDORS[7], "status": "completed"}, lambda n: n % 1000 == 507),
        ({"date_to": date.today() - timedelta(days=730), "limit": 200}, lambda n: (SEEDED - n) * 1095 // SEEDED >= 730),
        ({"number": "INV-12"}, lambda n: n == 12),
    ],
)
async def test_pages_hold_every_match_once_however_old_or_rare(seeded, filters, holds):
    found = [record.filename async for record in search_all(seeded, SEEDER, Search(**filters))]
    assert found == [f"scan-{n}.pdf" for n in range(SEEDED, 0, -1) if holds(n)]


async def test_the_overview_counts_all_that_wait_and_rates_the_latest(seeded):
    summary = await overview(seeded, SEEDER)
    assert (summary.open["waiting_human"], summary.open["failed"]) == (SEEDED // 20, 2)
    assert (summary.judged, summary.touchless) == (RECENT - 1, RECENT - 1 - 2 * RECENT // 20)
    assert summary.reasons[0][0] == "low_confidence"
