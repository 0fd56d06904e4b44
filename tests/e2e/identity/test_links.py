"""The links that sign in to the console."""

from access.people import Caller
from rig.server import Server
from support.rest import ok


def code_from(server, *flags):
    url = server.run("console", *flags, check=True).stdout.strip()
    assert url.startswith(f"{server.url}/console/#link=")
    return url.partition("=")[2]


def redeem(server, code):
    form = {"grant_type": "urn:tarn:grant-type:link", "code": code}
    return Caller(server, None).call("POST", "/token", data=form)


def test_a_link_signs_in_once_even_across_a_restart(own_tarn):
    code = code_from(own_tarn, "--as", "Ann@example.com")
    token = ok(redeem(own_tarn, code))["access_token"]
    assert ok(Caller(own_tarn, token).get("/admin/v1/session"))["principal"] == "ann@example.com"
    own_tarn.restart()
    assert redeem(own_tarn, code).status_code == 401
    assert code not in own_tarn.log.read_text() + own_tarn.run("audit").stdout


def test_a_link_is_no_token_and_a_token_no_link(tarn):
    code = code_from(tarn)
    assert Caller(tarn, code).get("/admin/v1/session").status_code == 401
    exchange = {"grant_type": "urn:ietf:params:oauth:grant-type:token-exchange"}
    renewed = Caller(tarn, None).call("POST", "/token", data=exchange | {"subject_token": code})
    assert renewed.status_code == 401
    assert redeem(tarn, tarn.token).status_code == 401
    ok(redeem(tarn, code))


def test_revoking_the_signing_key_ends_links(own_tarn):
    code = code_from(own_tarn)
    own_tarn.run("rotate-key", "--revoke", check=True)
    assert redeem(own_tarn, code).status_code == 401


def test_a_server_whose_output_is_a_log_prints_no_link(tmp_path):
    with Server(tmp_path) as server:
        server.process.wait_for("the welcome", lambda: " console --data " in server.log.read_text())
        assert "#link=" not in server.log.read_text()
