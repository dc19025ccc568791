"""Schemathesis sends what the API description allows, and what it forbids. SCHEMATHESIS_EXAMPLES lengthens the run."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.documents import invoice_pdf

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "3"))
LEAD_OUTSIDE = ("erp", "notifications")  # the server would call a made-up address in these parts of a policy


def test_no_request_is_answered_with_a_500(server, admin):
    """Half of the requests name a real document and thread, or few would get past a 404."""
    record = admin.upload(invoice_pdf(total="191.00"), thread_id="known")
    [run] = admin.sdk.runs.list("known")
    real = {"document_id": record["document_id"], "thread_id": "known", "run_id": run["run_id"]}
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda op: op.method == "delete")
    statuses = set()

    for operation in operations:
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

        @seed(0)
        @settings(
            max_examples=EXAMPLES,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.booleans())
        def send(case, made_up):
            if not made_up:
                case.path_parameters = {name: real.get(name, value) for name, value in case.path_parameters.items()}
            if isinstance(case.body, dict):
                case.body = {name: value for name, value in case.body.items() if name not in LEAD_OUTSIDE}
            answer = case.call(headers={"x-api-key": admin.key}, timeout=60, allow_redirects=False)
            statuses.add(answer.status_code)
            assert answer.status_code < 500, case.as_curl_command()

        send()

    assert statuses >= {200, 404, 422}
