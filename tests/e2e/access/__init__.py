"""Who may do what: roles, policies, the audit log, and gcloud."""

import pytest

pytest.register_assert_rewrite("access.gcloud", "access.people")
