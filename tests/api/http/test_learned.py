from tests.documents.vendors import VENDORS


def test_what_was_learned_is_listed_and_forgotten(reviewer, submitter):
    vendor = VENDORS[0]
    record = reviewer.upload(vendor.invoice(0)[0])
    reviewer.resume(record["thread_id"], {"decision": "approve", "corrections": {"vendor_name": vendor.name}})
    [learned] = submitter.http.get("/learned").json()["items"]
    assert (learned["lessons"]["vendor_name"], learned["document_id"]) == (vendor.name, record["document_id"])
    answers = [user.http.delete(f"/learned/{learned['id']}").status_code for user in (submitter, reviewer, reviewer)]
    assert answers == [403, 204, 404]
