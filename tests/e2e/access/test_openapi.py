"""docs/openapi.yaml describes Tarn's own routes as the server has them."""

import jsonschema
import openapi_spec_validator
import pytest
import yaml

from access.people import Project
from access.routes import CASES
from access.stage import STAGE_FLAGS, Stage
from rig.paths import ROOT
from support.fake_spark import job_server
from support.rest import ok

SPEC = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
OPERATIONS = {
    f"{method.upper()} {path}": operation
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
    if method != "parameters" and path != "/healthz"  # The gateway answers that, without a route.
}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with job_server(tmp_path_factory.mktemp("openapi"), *STAGE_FLAGS) as server:
        yield Stage(Project(server))


def closed(schema):
    """The same, but refusing a field that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "properties" in schema else inner


def check(value, holder):
    schema = holder["content"]["application/json"]["schema"] | {"components": SPEC["components"]}
    jsonschema.validate(value, closed(schema))


def test_it_is_valid_openapi():
    openapi_spec_validator.validate(SPEC)


def test_it_has_every_route_with_what_that_needs(stage):
    own = {
        f"{route['method']} {route['pattern']}": route["needs"]
        for route in ok(stage.project.admin.get("/admin/v1/routes"))["routes"]
        if route["pattern"].startswith(("/admin/", "/readyz", "/metrics"))
    }
    assert {route: operation["x-needs"] for route, operation in OPERATIONS.items()} == own


@pytest.mark.parametrize("route", OPERATIONS)
def test_a_real_exchange_fits_it(stage, route):
    operation, request = OPERATIONS[route], CASES[route].prepare(stage)
    reply = stage.send(stage.project.admin, route, request)
    assert reply.status_code in CASES[route].success
    if not reply.ok:
        check(reply.json(), SPEC["components"]["responses"]["Error"])
        return
    if "requestBody" in operation:
        check(request["body"], operation["requestBody"])
    described = operation["responses"][str(reply.status_code)]
    if reply.content:
        (media_type,) = described["content"]
        assert reply.headers["Content-Type"].startswith(media_type)
        if media_type == "application/json":
            check(reply.json(), described)
