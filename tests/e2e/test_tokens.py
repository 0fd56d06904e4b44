"""Requests need a token that this server signed."""

import pytest
import requests

from rig.server import Server
from support.jwt import encoded
from support.rest import Api, failed, ok


@pytest.mark.parametrize(
    "make_header",
    [
        pytest.param(lambda parts: None, id="absent"),
        pytest.param(lambda parts: "Bearer", id="empty"),
        pytest.param(lambda parts: "Bearer nonsense", id="nonsense"),
        pytest.param(lambda parts: f"Basic {'.'.join(parts)}", id="another scheme"),
        pytest.param(lambda parts: f"Bearer {parts[0]}.{parts[1]}.", id="no signature"),
        pytest.param(lambda parts: f"Bearer {encoded({'alg': 'none'})}.{parts[1]}.", id="unsigned"),
        pytest.param(lambda parts: f"Bearer {parts[0]}.{encoded({})}.{parts[2]}", id="altered"),
    ],
)
def test_a_bad_token_gets_401(tarn, table, make_header):
    headers = {"Authorization": make_header(tarn.token.split("."))}
    failed(requests.get(f"{tarn.iceberg_uri}/v1/config", headers=headers), 401)
    failed(table.get(headers=headers), 401, kind="NotAuthorizedException")
    failed(table.api.delete(table.path, headers=headers), 401)
    assert table.exists()


def test_another_servers_token_gets_401(table, own_tarn):
    failed(table.get(headers={"Authorization": f"Bearer {own_tarn.token}"}), 401)


def test_a_token_outlives_a_restart_and_stays_out_of_the_log(own_tarn, own_table):
    own_tarn.restart()
    assert own_table.exists()
    own_tarn.stop()
    assert own_tarn.token.split(".")[2] not in own_tarn.log.read_text()


def test_no_auth_needs_no_token(tmp_path):
    with Server(tmp_path, "--no-auth") as tarn:
        assert ok(Api(tarn.iceberg_uri).get("/namespaces"))["namespaces"] == []
