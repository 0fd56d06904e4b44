"""Every route, tried with every predefined role and with every kind of bad token."""

import base64
import json
import time

import pytest

from access.cases import ADMINISTRATOR, CHANGE_ENTRY, PUBLIC, SIGNED_IN
from access.people import Caller, Project
from access.roles import ROLES
from access.routes import CASES
from access.stage import STAGE_FLAGS, Stage
from support.fake_spark import job_server
from support.jwt import encoded
from support.rest import ok


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with job_server(tmp_path_factory.mktemp("matrix"), *STAGE_FLAGS) as server:
        yield Stage(Project(server))


@pytest.fixture(scope="module")
def declared(stage):
    routes = ok(stage.project.admin.get("/admin/v1/routes"))["routes"]
    return {f"{route['method']} {route['pattern']}": route["needs"] for route in routes}


@pytest.fixture(scope="module")
def attempt(stage):
    """Sends a route's request. One that was refused changed nothing, and so is used again."""
    unused = {}

    def send(caller, route):
        request = unused.pop(route, None) or CASES[route].prepare(stage)
        response = stage.send(caller, route, request)
        refused = not succeeded(route, response)
        if refused and not route.endswith("setIamPolicy"):  # Whose etag may go stale.
            unused[route] = request
        return response

    return send


def lacking(needs, held):
    """The permissions that stand in the way, under the names that a refusal uses."""
    if needs in (PUBLIC, SIGNED_IN):
        return []
    if needs == ADMINISTRATOR:
        return [ADMINISTRATOR]
    return [names[0] for names in needs if held.isdisjoint(names)]


def succeeded(route, response):
    return response.status_code in CASES[route].success


def is_right(route, response, missing, declared):
    if not missing:
        return succeeded(route, response)
    if response.status_code != 403:
        return False
    named = [declared] if declared in missing else missing
    return response.request.method == "HEAD" or any(name in response.text for name in named)


def faults(attempt, caller, expected):
    """The replies that `expected`, given a route and its reply, does not accept."""
    replies = {route: attempt(caller, route) for route in CASES}
    return {
        route: f"{reply.status_code} {reply.text[:200]}"
        for route, reply in replies.items()
        if not expected(route, reply)
    }


def test_every_route_declares_what_the_table_expects(declared):
    assert declared.keys() == CASES.keys()
    for route, case in CASES.items():
        expected = [case.needs] if isinstance(case.needs, str) else lacking(case.needs, set())
        assert declared[route] in expected, route


def test_the_table_has_every_predefined_role(stage):
    roles = ok(stage.project.admin.get("/v1/roles"))["roles"]
    assert {role["name"].removeprefix("roles/") for role in roles} == ROLES.keys()


def test_the_administrator_may_use_every_route(stage, attempt):
    assert faults(attempt, stage.project.admin, succeeded) == {}


@pytest.mark.parametrize("role", [None, *ROLES])
def test_a_role_opens_exactly_its_routes(stage, declared, attempt, role):
    caller = stage.project.person(*filter(None, [role]))

    def expected(route, reply):
        missing = lacking(CASES[route].needs, ROLES.get(role, set()))
        if CASES[route].needs == CHANGE_ENTRY.needs:
            missing = missing[:1]  # A commit loads its entry first, and so asks for `get` first.
        return is_right(route, reply, missing, declared[route])

    assert faults(attempt, caller, expected) == {}


def forged(project):
    """The administrator's claims under the signature of someone else's token."""
    header, _, signature = project.person().token.split(".")
    return f"{header}.{project.admin.token.split('.')[1]}.{signature}"


def unsigned(project):
    return f"{encoded({'alg': 'none', 'typ': 'JWT'})}.{project.admin.token.split('.')[1]}."


def expired(project):
    token = ok(project.admin.post("/admin/v1/tokens", {"lifetime-seconds": 1}))["token"]
    expiry = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["exp"]
    project.server.process.wait_for("the token to expire", lambda: time.time() > expiry + 1)
    return token


def absent(_):
    return None


@pytest.mark.parametrize("make_token", [absent, forged, unsigned, expired])
def test_a_bad_token_opens_only_public_routes(stage, attempt, make_token):
    caller = Caller(stage.project.server, make_token(stage.project))

    def expected(route, reply):
        return succeeded(route, reply) if CASES[route].needs == PUBLIC else reply.status_code == 401

    assert faults(attempt, caller, expected) == {}
