"""People and workloads from an OpenID Connect provider."""

import pytest

from access.people import Caller, Project, denied
from identity.openid import Provider
from identity.tokens import exchange, grant, status_with
from rig.server import Server
from support.rest import Api, ok


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with Provider(tmp_path_factory.mktemp("provider"), "RS256-a") as provider:
        yield provider


@pytest.fixture(scope="module")
def tarn(tmp_path_factory, provider):
    with Server(tmp_path_factory.mktemp("tarn"), *provider.flags()) as server:
        yield server


@pytest.fixture
def sales(project):
    return project.api.create_namespace("shop").create_table("sales")


def test_people_hold_what_they_and_their_groups_are_granted(tarn, provider, project, sales):
    ann, bob = (Caller(tarn, provider.id_token(name)).at(sales) for name in ("ann", "bob"))
    denied(ann.get())
    project.grant("group:analysts", "bigquery.dataViewer")
    ok(ann.get())
    denied(bob.get())
    project.grant("user:bob@example.com", "bigquery.dataViewer")
    ok(bob.get())


def test_a_workload_is_known_by_the_chosen_claims(tarn, provider):
    project = Project(tarn)
    project.grant("group:batch", "bigquery.dataEditor")
    Api(tarn.iceberg_uri, provider.workload_token(), project.id).create_namespace("nightly")
    assert project.audit()[-1]["principal"] == "nightly-job"


def test_another_audience_or_an_unverified_address_is_refused(tarn, provider):
    assert status_with(tarn, provider.id_token("ann", client="wiki")) == 401
    assert status_with(tarn, provider.id_token("eve")) == 401


def test_only_the_provider_renews_its_token(tarn, provider):
    token = provider.id_token("ann")
    assert ok(grant(tarn, exchange(token)))["access_token"] == token


@pytest.mark.parametrize("algorithm", ["RS384", "RS512", "PS256", "ES256", "ES384", "ES512"])
def test_each_algorithm_is_verified(tmp_path, algorithm):
    with (
        Provider(tmp_path / "provider", f"{algorithm}-a") as provider,
        Server(tmp_path, *provider.flags()) as tarn,
    ):
        ann, bob = (provider.id_token(name).rpartition(".") for name in ("ann", "bob"))
        assert status_with(tarn, "".join(ann)) == 200
        for signature in (bob[2], ann[2][:-4], ""):
            assert status_with(tarn, f"{ann[0]}.{signature}") == 401


def test_the_provider_can_rotate_its_keys(tmp_path):
    with (
        Provider(tmp_path / "provider", "RS256-a") as provider,
        Server(tmp_path, *provider.flags()) as tarn,
    ):

        def rotate_to(*keys):
            provider.restart(*keys)
            token = provider.id_token("ann")
            tarn.process.wait_for("the new key", lambda: status_with(tarn, token) == 200, 0.5)
            return token

        first = provider.id_token("ann")
        assert status_with(tarn, first) == 200
        second = rotate_to("RS256-b", "RS256-a")
        assert status_with(tarn, first) == 200
        rotate_to("ES256-c", "RS256-b")
        assert [status_with(tarn, token) for token in (first, second)] == [401, 200]


def test_a_provider_that_is_down_troubles_only_its_own_users(tmp_path):
    with Provider(tmp_path / "provider", "ES256-a") as provider:
        token = provider.id_token("ann")
        provider.process.stop()
        with Server(tmp_path, *provider.flags()) as tarn:
            assert status_with(tarn, token) == 503
            assert status_with(tarn, tarn.token) == 200
            provider.start("ES256-a")
            tarn.process.wait_for("the keys", lambda: status_with(tarn, token) == 200, 0.5)


def test_an_issuer_without_tls_stops_the_start(tmp_path):
    flag = "issuer=http://login.invalid audience=tarn"
    started = Server(tmp_path).run("serve", "--listen", "127.0.0.1:0", "--oidc", flag)
    assert started.returncode != 0
    assert "https" in started.stderr
