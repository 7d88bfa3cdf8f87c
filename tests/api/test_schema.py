"""The OpenAPI schema, and every call in it under generated input. API_FUZZ_EXAMPLES makes that longer."""

import os
import socket

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import response_schema_conformance

from annotations import labelling
from annotations.api import reference
from annotations.exports import options, services
from annotations.models import Webhook
from factcheck.accounts.services import create_token
from factcheck.claims.models import Import
from tests.support.checks import picture

EXAMPLES = int(os.environ.get("API_FUZZ_EXAMPLES", 6))


def test_the_schema_is_valid_and_every_call_is_described():
    GENERATOR_STATS.reset()

    schema = SchemaGenerator().get_schema(public=True)

    validate_schema(schema)
    assert not GENERATOR_STATS, "Add @extend_schema to the views named on stderr."
    calls = [call for path in schema["paths"].values() for call in path.values()]
    assert [
        call["operationId"] for call in calls if call.get("summary", "The base").startswith("The base")
    ] == []


def test_the_schema_and_its_page_need_a_login(db):
    assert Client().get("/api/v1/schema/").status_code == 401
    assert Client().get("/reference/").status_code == 302


@pytest.mark.browser
def test_the_reference_page_works_with_no_other_host(visit, submitter, live_server):
    page, requested = visit(submitter, "/account/"), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/reference/")

    page.get_by_text("Make a token").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    page.locator(".live-responses-table").get_by_text("201", exact=True).wait_for()
    assert all(url.startswith((live_server.url, "data:")) for url in requested)


@pytest.fixture
def real_ids(admin, reviewer, predicted):
    """So that generated calls get past their 404."""
    check = predicted(claim_image=picture(), tags=["flood"])
    annotation, _ = labelling.annotate(admin, check.pk, labelling.Answer(label="Refute"))
    return {
        "check_id": check.pk,
        "annotation_id": annotation.pk,
        "sha256": check.claim.image_id,
        "user_id": reviewer.pk,
        "import_id": Import.objects.create(name="claims.csv").pk,
        "export_id": services.start(admin, options.parse({"format": "csv"})).pk,
        "webhook_id": Webhook.objects.create(url="https://public.test/", events=["check.labelled"]).pk,
    }


@pytest.fixture
def sealed(monkeypatch):
    """No worker runs, no name resolves, and requests stay inside the test's transaction."""

    def refuse(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "This test has no network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_generated_request_gets_a_500_or_an_undocumented_reply(admin, real_ids, sealed):
    schema, app = schemathesis.openapi.from_dict(reference.schema()), get_wsgi_application()
    headers, faults = {"Authorization": f"Token {create_token(admin, 'test')}"}, []

    def send(case, real):
        if real and case.path_parameters:
            case.path_parameters |= {k: v for k, v in real_ids.items() if k in case.path_parameters}
        with transaction.atomic():
            response = case.call(app=app, headers=headers)
            transaction.set_rollback(True)
        case.validate_response(
            response, checks=[schemathesis.checks.not_a_server_error, response_schema_conformance]
        )

    fuzz = settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for found in schema.get_all_operations():
        operation = found.ok()
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)
        try:
            fuzz(given(cases, st.sampled_from([True, True, False]))(lambda case, real: send(case, real)))()
        except BaseExceptionGroup as error:
            faults.append(f"{operation.label}: {error!r}")

    assert not faults, "\n".join(faults)
