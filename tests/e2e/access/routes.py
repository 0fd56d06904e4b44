"""For every route, who should be able to use it, and a request that succeeds for them."""

from access.admin_routes import ADMIN, OWN_NAMESPACE, UPKEEP
from access.bigquery_routes import BIGQUERY, DATASET, TABLE
from access.cases import (
    TEST,
    Case,
    catalog,
)
from access.dataproc_routes import DATAPROC
from access.iam_routes import GOOGLE
from access.iceberg_routes import BIGLAKE, ICEBERG
from access.storage_routes import STORAGE


def policy_cases(base, family, resource):
    return {
        f"POST {base}getIamPolicy": Case(catalog(f"{family}.getIamPolicy")),
        f"POST {base}setIamPolicy": Case(
            catalog(f"{family}.setIamPolicy"), lambda s: {"body": s.same_policy(resource(s))}
        ),
        f"POST {base}testIamPermissions": TEST,
    }


CASES = (
    ICEBERG
    | BIGLAKE
    | GOOGLE
    | BIGQUERY
    | ADMIN
    | UPKEEP
    | STORAGE
    | DATAPROC
    | policy_cases(DATASET + ":", "namespaces", lambda s: s.shop)
    | policy_cases(TABLE + ":", "tables", lambda s: s.table)
    | policy_cases(OWN_NAMESPACE + "/", "namespaces", lambda s: s.shop)
    | policy_cases(OWN_NAMESPACE + "/tables/{table}/", "tables", lambda s: s.table)
    | policy_cases(OWN_NAMESPACE + "/views/{view}/", "tables", lambda s: s.view)
)
