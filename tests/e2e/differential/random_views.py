"""Random requests to create and change a view."""

from differential.random_commits import RandomCommit, a_moment_ago
from differential.random_schemas import random_schema
from support import bodies
from support.bodies import requirement, update

DIALECTS = [["spark"], ["Spark"], ["spark", "trino"], ["spark", "trino"], ["spark", "SPARK"]]


def random_version(rng, **members):
    return bodies.view_version(
        f"SELECT {rng.randrange(4)}", rng.choice(DIALECTS), timestamp_ms=a_moment_ago(), **members
    )


def random_view(rng, folder):
    return bodies.new_view(
        "v",
        schema=random_schema(rng, version=2),
        view_version=random_version(rng, default_catalog="lake"),
        location=f"file://{folder}/a",
        properties={"comment": "at first"},
    )


class ViewCommit(RandomCommit):
    def __init__(self, rng, metadata, folder):
        super().__init__(rng, metadata, folder)
        self.properties = {
            "comment": ["one", "two"],
            "version.history.num-entries": ["0", "1", "3", "10"],
            "replace.drop-dialect.allowed": ["true", "false"],
            "write.metadata.compression-codec": ["gzip", "none"],
        }

    def requirements(self):
        return [requirement("view-uuid", uuid=self.some_uuid())] if self.chance(0.7) else []

    def move_identity(self):
        yield update("assign-uuid", uuid=self.some_uuid())
        yield update("upgrade-format-version", format_version=self.rng.choice([0, 1, 1, 1, 2]))

    def move_replace(self):
        if self.chance(0.4):
            yield update("add-schema", schema=random_schema(self.rng, version=2))
            schema_id = -1
        else:
            schema_id = self.some_id("schemas", "schema-id")
        version = random_version(self.rng, schema_id=schema_id, version_id=self.rng.randint(1, 9))
        yield update("add-view-version", view_version=version)
        known = [(v["schema-id"], v["representations"]) for v in self.metadata["versions"]]
        if (schema_id, version["representations"]) not in known and self.chance(0.8):
            yield update("set-current-view-version", view_version_id=-1)

    def move_back(self):
        version_id = self.some_id("versions", "version-id")
        yield update("set-current-view-version", view_version_id=version_id)
