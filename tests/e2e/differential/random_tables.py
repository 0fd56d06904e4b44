"""Random requests to create and change a table."""

from differential.random_commits import ABSENT_ID, RandomCommit, a_moment_ago
from differential.random_schemas import evolved, random_order, random_schema, random_spec
from differential.twins import OWN_UUID
from support import bodies
from support.bodies import requirement, set_ref, update

BRANCHES = ["main", "main", "main", "audit", "wip"]
TAGS = ["daily", "weekly"]


def random_table(rng, version, folder):
    schema = random_schema(rng, version)
    return bodies.new_table(
        "t",
        schema=schema,
        partition_spec=random_spec(rng, schema, rng.choice([1000, 1005])),
        write_order=random_order(rng, schema),
        location=f"file://{folder}/a",
        properties={"format-version": str(version), "uuid": "reserved", "owner": "ada"},
    )


class TableCommit(RandomCommit):
    def __init__(self, rng, metadata, folder):
        super().__init__(rng, metadata, folder)
        self.version = metadata["format-version"]
        self.asserts_create = self.chance(0.02)
        current = metadata["current-schema-id"]
        self.schema = next(s for s in metadata["schemas"] if s["schema-id"] == current)
        self.properties = {
            "owner": ["ada", "grace", ""],
            "snapshot-count": ["reserved only on create"],
            "write.metadata.previous-versions-max": ["0", "3", "100"],
            "write.metadata.compression-codec": ["gzip", "none"],
            "write.metadata.path": [f"file://{folder}/elsewhere"],
        }

    def requirements(self):
        def number(kind, member):
            value = self.usually(self.metadata[member], ABSENT_ID)
            return {"type": f"assert-{kind}", kind: value}

        ref = self.rng.choice(BRANCHES + TAGS)
        tip = self.usually(bodies.head(self.metadata, ref), self.rng.choice([None, ABSENT_ID]))
        every = [
            requirement("table-uuid", uuid=self.some_uuid()),
            requirement("ref-snapshot-id", ref=ref, snapshot_id=tip),
            number("last-assigned-field-id", "last-column-id"),
            number("last-assigned-partition-id", "last-partition-id"),
            number("current-schema-id", "current-schema-id"),
            number("default-spec-id", "default-spec-id"),
            number("default-sort-order-id", "default-sort-order-id"),
        ]
        return [requirement("create")] if self.asserts_create else self.rng.sample(every, 2)

    def some_snapshot(self):
        return self.some_id("snapshots", "snapshot-id")

    def move_identity(self):
        if not self.asserts_create:  # Together they would make a replay of the table's creation.
            yield update("assign-uuid", uuid=OWN_UUID)
        version = min(3, self.version + self.rng.choice([-1, 0, 0, 0, 1]))
        yield update("upgrade-format-version", format_version=version)

    def move_schema(self):
        schema = evolved(self.rng, self.schema, self.metadata["last-column-id"], self.version)
        yield update("add-schema", schema=schema)
        known = [s["fields"] for s in self.metadata["schemas"]]
        if schema["fields"] not in known and self.chance(0.8):
            yield update("set-current-schema", schema_id=-1)

    def move_spec(self):
        first_id = self.metadata["last-partition-id"] + 1
        if self.version == 1:
            first_id = self.usually(1000, first_id)
        spec = random_spec(self.rng, self.schema, first_id)
        yield update("add-spec", spec=spec)
        known = [sources(s) for s in self.metadata["partition-specs"]]
        if sources(spec) not in known and self.chance(0.8):
            yield update("set-default-spec", spec_id=-1)

    def move_sort_order(self):
        order = random_order(self.rng, self.schema)
        yield update("add-sort-order", sort_order=order)
        known = [o["fields"] for o in self.metadata["sort-orders"]]
        if order["fields"] not in known and self.chance(0.8):
            yield update("set-default-sort-order", sort_order_id=-1)

    def move_back(self):
        action, items, key, member = self.rng.choice(
            [
                ("set-current-schema", "schemas", "schema-id", "schema-id"),
                ("set-default-spec", "partition-specs", "spec-id", "spec-id"),
                ("set-default-sort-order", "sort-orders", "order-id", "sort-order-id"),
            ]
        )
        yield {"action": action, member: self.some_id(items, key)}

    def move_append(self):
        """One snapshot, or two as PyIceberg's overwrite sends."""
        branch = self.rng.choice(BRANCHES)
        state = dict(self.metadata)
        parent = bodies.head(state, branch) or bodies.head(state)
        for _ in range(self.rng.choice([1, 1, 2])):
            new_id = self.rng.randrange(1000, 2**63)
            made = bodies.snapshot(state, new_id, parent, timestamp_ms=a_moment_ago())
            for counter in ("sequence-number", "first-row-id"):
                if parent and made.get(counter):
                    made[counter] -= self.usually(0, 1)
            yield update("add-snapshot", snapshot=made)
            yield set_ref(branch, new_id)
            parent = new_id
            state["last-sequence-number"] = made.get("sequence-number")
            state["next-row-id"] = made.get("first-row-id", 0) + made.get("added-rows", 0)

    def move_ref(self):
        name = self.rng.choice(BRANCHES + TAGS)
        limits = ["max_ref_age_ms"]
        if self.usually(name in BRANCHES, True):
            limits += ["min_snapshots_to_keep", "max_snapshot_age_ms"]
        retention = {each: self.usually(5, 0) for each in limits if self.chance(0.3)}
        yield set_ref(name, self.some_snapshot(), "tag" if name in TAGS else "branch", **retention)

    def move_remove_ref(self):
        yield update("remove-snapshot-ref", ref_name=self.rng.choice(BRANCHES + TAGS))

    def move_remove_snapshot(self):
        if self.ids("snapshots", "snapshot-id"):
            yield update("remove-snapshots", snapshot_ids=[self.some_snapshot()])

    def move_remove_unused(self):
        used = [*self.ids("snapshots", "schema-id"), self.schema["schema-id"]]
        schemas = [each for each in self.ids("schemas", "schema-id") if each not in used]
        if schemas and self.chance(0.5):
            yield update("remove-schemas", schema_ids=[self.rng.choice(schemas)])
        else:
            spec = self.some_id("partition-specs", "spec-id")
            yield update("remove-partition-specs", spec_ids=[spec])

    def move_statistics(self):
        snapshot_id = self.some_snapshot()
        file = {
            "snapshot-id": snapshot_id,
            "statistics-path": f"file://{self.folder}/{self.rng.randrange(100)}.stats",
            "file-size-in-bytes": 413,
        }
        blob = {"type": "ndv", "snapshot-id": snapshot_id, "sequence-number": 1, "fields": [1]}
        puffin = file | {"file-footer-size-in-bytes": 42, "blob-metadata": [blob]}
        yield self.rng.choice(
            [
                update("set-statistics", snapshot_id=snapshot_id, statistics=puffin),
                update("set-partition-statistics", partition_statistics=file),
                update("remove-statistics", snapshot_id=snapshot_id),
                update("remove-partition-statistics", snapshot_id=snapshot_id),
            ]
        )

    def move_encryption_key(self):
        key_id = self.rng.choice("kl")
        if self.chance(0.6):
            key = {"key-id": key_id, "encrypted-key-metadata": "c2VjcmV0", "encrypted-by-id": "m"}
            yield update("add-encryption-key", encryption_key=key)
        else:
            yield update("remove-encryption-key", key_id=key_id)


def sources(spec):
    return [(each["source-id"], each["transform"], each["name"]) for each in spec["fields"]]
