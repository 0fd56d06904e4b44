"""Pieces of Iceberg REST requests."""

import time


def now_ms():
    return time.time_ns() // 1_000_000


def field(field_id, name, kind, required=False):
    return {"id": field_id, "name": name, "type": kind, "required": required}


def struct(*fields):
    return {"type": "struct", "fields": list(fields)}


SCHEMA = struct(field(1, "id", "long"), field(2, "data", "string"))


def update(action, **members):
    return {"action": action, **hyphenated(members)}


def requirement(kind, **members):
    return {"type": f"assert-{kind}", **hyphenated(members)}


def hyphenated(members):
    return {name.replace("_", "-"): value for name, value in members.items()}


def set_properties(properties):
    return update("set-properties", updates=properties)


def set_ref(name, snapshot_id, kind="branch", **retention):
    return update(
        "set-snapshot-ref", ref_name=name, snapshot_id=snapshot_id, type=kind, **retention
    )


def commit(*updates, requirements=()):
    return {"requirements": list(requirements), "updates": list(updates)}


def head(metadata, branch="main"):
    return metadata.get("refs", {}).get(branch, {}).get("snapshot-id")


def ancestry(metadata):
    """The ids on the main branch, newest first. They must be all of the table's."""
    parents = {s["snapshot-id"]: s.get("parent-snapshot-id") for s in metadata["snapshots"]}
    chain = [head(metadata)]
    while parent := parents[chain[-1]]:
        chain.append(parent)
    assert len(chain) == len(parents)
    return chain


def snapshot(metadata, snapshot_id, parent, **members):
    """The snapshot that a client holding `metadata` would add. Its files do not exist."""
    made = {
        "snapshot-id": snapshot_id,
        "timestamp-ms": now_ms(),
        "manifest-list": f"{metadata['location']}/metadata/snap-{snapshot_id}.avro",
        "summary": {"operation": "append"},
        "schema-id": metadata["current-schema-id"],
    }
    if parent is not None:
        made["parent-snapshot-id"] = parent
    if metadata["format-version"] >= 2:
        made["sequence-number"] = metadata["last-sequence-number"] + 1
    if metadata["format-version"] >= 3:
        made |= {"first-row-id": metadata["next-row-id"], "added-rows": 10}
    return made | hyphenated(members)


def append(metadata, snapshot_id, branch="main", **members):
    """An append as Java sends it. A new branch starts from `main`."""
    tip = head(metadata, branch)
    added = snapshot(metadata, snapshot_id, tip or head(metadata), **members)
    return commit(
        update("add-snapshot", snapshot=added),
        set_ref(branch, snapshot_id),
        requirements=[requirement("ref-snapshot-id", ref=branch, snapshot_id=tip)],
    )


def history(metadata, snapshot_ids):
    """One commit that gives an empty table these snapshots, each the child of the one before."""
    parents = [None, *snapshot_ids]
    added = [
        update("add-snapshot", snapshot=snapshot(metadata, own, parents[i], sequence_number=i + 1))
        for i, own in enumerate(snapshot_ids)
    ]
    return commit(*added, set_ref("main", snapshot_ids[-1]))


def finish_staged(metadata, *further_updates):
    """The commit that turns staged metadata into a table."""
    return commit(
        update("assign-uuid", uuid=metadata["table-uuid"]),
        update("upgrade-format-version", format_version=metadata["format-version"]),
        update("add-schema", schema=metadata["schemas"][0]),
        update("set-current-schema", schema_id=-1),
        update("add-spec", spec=metadata["partition-specs"][0]),
        update("set-default-spec", spec_id=-1),
        update("add-sort-order", sort_order=metadata["sort-orders"][0]),
        update("set-default-sort-order", sort_order_id=-1),
        update("set-location", location=metadata["location"]),
        set_properties(metadata["properties"]),
        *further_updates,
        requirements=[requirement("create")],
    )


def view_version(sql="SELECT 1", dialects=("spark",), **members):
    return {
        "version-id": 1,
        "timestamp-ms": now_ms(),
        "schema-id": 0,
        "summary": {},
        "default-namespace": ["shop"],
        "representations": [{"type": "sql", "sql": sql, "dialect": name} for name in dialects],
    } | hyphenated(members)


def new_table(name, **members):
    return {"name": name, "schema": SCHEMA} | hyphenated(members)


def new_view(name, **members):
    return new_table(name, **{"view_version": view_version(), "properties": {}} | members)
