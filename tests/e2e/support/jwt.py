"""Pieces of tokens that no server issued."""

import base64
import json


def encoded(claims):
    return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
