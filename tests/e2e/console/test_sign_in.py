"""Getting in, staying in, and losing the server."""

import pytest
from playwright.sync_api import expect

from identity.openid import Provider
from rig.server import Server


def test_a_link_works_once_and_leaves_the_address(visit, tarn):
    link = tarn.run("console").stdout.strip()
    first, second = visit(tarn), visit(tarn)
    first.page.goto(link)
    expect(first.button("Sign out")).to_be_visible()
    assert "link" not in first.page.url

    second.page.goto(tarn.url)
    second.sees("Sign in to Tarn")
    second.page.goto(link)
    second.sees("used already")
    second.inspect("sign-in")
    first.page.goto(link)
    expect(first.page.get_by_role("alert")).to_contain_text("still signed in")
    first.button("Sign out").click()
    first.page.reload()
    first.sees("Sign in to Tarn")


def test_a_session_outlives_its_token_and_an_outage_but_not_a_revocation(visit, tmp_path):
    with Server(tmp_path, "--token-lifetime=20s") as server:
        admin = visit(server).sign_in()
        with admin.page.expect_response("**/token") as renewal:
            admin.page.reload()
        token = renewal.value.json()["access_token"]
        admin.page.wait_for_function("token => localStorage['tarn.token'] === token", arg=token)
        expect(admin.button("Sign out")).to_be_visible()

        server.stop()
        admin.follow("Buckets")
        admin.sees("The server cannot be reached")
        server.start()
        admin.sees("The project has no bucket")

        server.run("rotate-key", "--revoke", check=True)
        admin.follow("Dropped")
        admin.sees("Sign in to Tarn")


def test_an_outage_is_announced(visit, own_tarn):
    admin = visit(own_tarn).sign_in()
    admin.sees("tarn demo")
    own_tarn.stop()
    admin.follow("Buckets")
    expect(admin.page.get_by_text("the console will carry on")).to_be_visible()
    admin.inspect("offline")


def test_without_authentication_there_is_no_sign_in(visit, tmp_path):
    with Server(tmp_path, "--no-auth") as server:
        anyone = visit(server)
        anyone.page.goto(server.url)
        anyone.confirm("New namespace", "Create", Name="shop")
        anyone.sees("shop")


@pytest.mark.parametrize("client", ["console", "secret-console"])
def test_openid_connect_leads_back_to_the_page_with_the_persons_rights(visit, tmp_path, client):
    (tmp_path / "secret").write_text("secret\n")
    secret = f"client-secret-file={tmp_path}/secret" if client == "secret-console" else ""
    with Provider(tmp_path / "provider", "RS256-a") as provider:
        flag = f"--oidc=issuer={provider.issuer} audience={client} console=true {secret}"
        with Server(tmp_path, flag) as server:
            server.run("namespace", "create", "shop", check=True)
            server.run("grant", "viewer", "group:analysts", check=True)
            ann = visit(server, provider.issuer)
            ann.page.goto(f"{server.url}/console/signed-in?code=planted&state=planted")
            ann.sees("did not begin in this tab")

            ann.open("lakehouse/catalog?namespace=shop")
            ann.page.get_by_role("button", name="Sign in with 127.0.0.1").click()
            ann.page.get_by_placeholder("Enter any login").fill("ann")
            ann.page.get_by_placeholder("and password").fill("any")
            ann.button("Sign-in").click()
            ann.button("Continue").click()
            ann.sees("This namespace is empty")
            expect(ann.page.get_by_role("banner")).to_contain_text("ann@example.com")
            ann.follow("Audit log")
            ann.sees("You may not see this")
