"""Schemathesis sends what the OpenAPI schema allows, and what it forbids, to every operation."""

import itertools

import pytest
import schemathesis
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.cast import as_object, set_rules

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
ENDLESS = ("/ws", "/stream")
API = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
OPERATIONS = [
    each.ok() for each in API.get_all_operations() if not each.ok().path.endswith(ENDLESS)
]


@pytest.fixture
def real(news, ana, lia, post):
    """Gives an operation its caller, and the values that take it past 401, 403 and 404."""
    set_rules(news, posts_per_minute=10_000)
    video = as_object(lia.post("/videos", json={"site": news.name, "title": "Launch"})).id
    live = as_object(ana.post(f"/videos/{video}/comments", json={"text": "Max Q"})).id

    def get(operation):
        is_live = operation.path.startswith("/videos")
        is_for_authors = operation.path.endswith(("{comment}", "/source"))
        comment = live if is_live else post(news, "Liftoff!", by=ana).id
        values = {"site": news.name, "name": news.name, "page": "p9", "user": ana.commenter.id}
        return ana if is_for_authors else lia, values | {"video": video, "comment": comment}

    return get


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each.label)
def test_every_answer_is_documented(operation, real, server):
    caller, values = real(operation)
    modes = schemathesis.GenerationMode
    turns = itertools.cycle([True, True, False])
    statuses = set()

    @settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of(operation.as_strategy(mode) for mode in modes))
    def call(case):
        if next(turns):
            for part in (case.path_parameters, case.query, case.body):
                if isinstance(part, dict):
                    part.update({name: values[name] for name in part.keys() & values.keys()})
        headers = {"Authorization": f"Bearer {caller.token}"}
        response = case.call(base_url=server, headers=headers)
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    call()
    assert statuses - {401, 403, 404}
