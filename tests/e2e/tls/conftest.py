import pytest

from tls.servers import Issuer, TlsServer, point, serving


@pytest.fixture(autouse=True)
def _trust_only_what_the_test_names(monkeypatch):
    """With requests, these variables beat a session's own setting."""
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    monkeypatch.delenv("CURL_CA_BUNDLE", raising=False)


@pytest.fixture(scope="module")
def issuer(tmp_path_factory):
    return Issuer(tmp_path_factory.mktemp("issuer"))


@pytest.fixture(scope="module")
def first(issuer):
    return issuer.issue("first")


@pytest.fixture(scope="module")
def second(issuer):
    return issuer.issue("second", "ed25519")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    names = ["--tls-name", "lake.example", "--tls-name", "*.lakes.example", "--tls-name", "fd00::7"]
    with TlsServer(tmp_path_factory.mktemp("own"), "--tls", *names) as server:
        yield server
        assert server.stop() == 0


@pytest.fixture(scope="module")
def supplied(tmp_path_factory, issuer, first):
    with serving(tmp_path_factory.mktemp("supplied"), first, issuer) as server:
        yield server
        assert server.stop() == 0


@pytest.fixture(params=["own", "supplied"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def rotating(tmp_path, issuer, first):
    """A server whose pair lies behind the link `live`."""
    point(tmp_path / "live", first)
    with serving(tmp_path, tmp_path / "live", issuer) as server:
        yield server
