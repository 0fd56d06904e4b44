"""The form of a row in the tables of routes, and the rows that several have."""

from collections.abc import Callable
from dataclasses import dataclass

from access.people import credentials, fresh
from support import bodies

PUBLIC, SIGNED_IN, ADMINISTRATOR = "public", "signed-in", "administrator"


def only(*names):
    return [(name,) for name in names]


@dataclass(frozen=True)
class Case:
    """`needs` is an audience, or a list of permissions that are all needed.

    `prepare` takes the stage, and returns the request's `body`, form `data`, `query` or
    `headers`, and any parameters of its path that differ from the stage's. `success` is the status
    of those who have the rights, if it is not the usual.
    """

    needs: str | list[tuple[str, ...]]
    prepare: Callable[..., dict] = lambda _: {}
    success: tuple[int, ...] = (200, 204)


def catalog(*names):
    """Each permission as the pair of BigQuery's and BigLake's names. Either will do."""
    return [
        (
            f"bigquery.{name}".replace("namespaces", "datasets").replace("register", "create"),
            f"biglake.{name}",
        )
        for name in names
    ]


def sending(body):
    return lambda _: {"body": body}


def change():
    return bodies.commit(bodies.set_properties({"a": fresh("b")}))


READ_ENTRY = Case(catalog("tables.get"))
SCAN = catalog("tables.get", "tables.getData")
LIST_ENTRIES = Case(catalog("tables.list"))
CHANGE_ENTRY = Case(catalog("tables.get", "tables.update"), lambda _: {"body": change()})
TOKEN = Case(PUBLIC, lambda s: {"data": credentials(s.secret)})
TEST = Case(SIGNED_IN, sending({"permissions": ["bigquery.tables.get"]}))
