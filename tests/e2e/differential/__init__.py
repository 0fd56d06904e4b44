"""Sends the same requests to Tarn and to Iceberg's reference server, and compares the outcomes."""

import pytest

pytest.register_assert_rewrite("differential.twins")
