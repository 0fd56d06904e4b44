"""Asking the token endpoint, and trying what it gives."""

import base64
import json

from access.people import Caller

ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token"


def new_editor(project):
    """A client secret of a new service account, which may write the project's tables."""
    email = project.create_account()
    project.grant(f"serviceAccount:{email}", "bigquery.dataEditor")
    return project.create_secret(email)


def grant(server, form, path="/iceberg/v1/oauth/tokens", **options):
    return Caller(server, None).call("POST", path, data=form, **options)


def exchange(token):
    """The form with which Iceberg's Java client renews a token."""
    return {
        "grant_type": "urn:ietf:params:oauth:grant-type:token-exchange",
        "scope": "catalog",
        "subject_token": token,
        "subject_token_type": ACCESS_TOKEN,
    }


def outcome(response):
    return response.status_code, response.json().get("error")


def status_with(server, token):
    """The status of a call that needs a valid token, and no permission."""
    return Caller(server, token).get("/iceberg/v1/config").status_code


def decoded(token):
    """The header and the claims."""
    return [json.loads(base64.urlsafe_b64decode(f"{part}==")) for part in token.split(".")[:2]]
