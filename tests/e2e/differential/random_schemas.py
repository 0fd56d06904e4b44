"""Random schemas, partition specs and sort orders: mostly valid, sometimes not."""

import copy
import itertools

from support.bodies import field, struct

# Each type, with a default value in its JSON form.
PRIMITIVES = {
    "boolean": True,
    "int": -7,
    "long": 9007199254740993,
    "float": 1.5,
    "double": 100.0,
    "decimal(9, 2)": "14.20",
    "date": "2017-11-16",
    "time": "22:31:08.123456",
    "timestamp": "2017-11-16T22:31:08.123456",
    "timestamptz": "2017-11-16T22:31:08.123456+00:00",
    "string": 'naïve "text"\n',
    "uuid": "f79c3e09-677c-4bbd-a479-3f349cb785e7",
    "fixed[2]": "0A1B",
    "binary": "00FF",
}
V3_TYPES = ["timestamp_ns", "timestamptz_ns", "variant", "unknown", "geometry", "geography"]
TRANSFORMS = ["identity", "bucket[8]", "truncate[4]", "year", "month", "day", "hour", "void"]
PROMOTIONS = {"int": "long", "float": "double", "decimal(9, 2)": "decimal(18, 2)"}


def random_type(rng, ids, version, depth):
    shape = rng.choice(["struct", "list", "map"]) if depth < 3 and rng.random() < 0.25 else None
    if shape == "struct":
        return struct(*(random_field(rng, ids, version, depth + 1) for _ in range(2)))
    if shape == "list":
        element = random_type(rng, ids, version, depth + 1)
        return {"type": "list", "element-id": next(ids), "element": element} | {
            "element-required": rng.random() < 0.5
        }
    if shape == "map":
        value = random_type(rng, ids, version, depth + 1)
        return {"type": "map", "key-id": next(ids), "key": "string", "value-id": next(ids)} | {
            "value": value,
            "value-required": rng.random() < 0.5,
        }
    return rng.choice(V3_TYPES if wants_v3(rng, version) else list(PRIMITIVES))


def wants_v3(rng, version):
    return rng.random() < (0.2 if version >= 3 else 0.01)


def random_field(rng, ids, version, depth=0):
    field_id = next(ids)
    kind = random_type(rng, ids, version, depth)
    made = field(field_id, f"c{field_id}", kind, required=rng.random() < 0.3)
    if rng.random() < 0.2:
        made["doc"] = f"About {field_id}"
    if isinstance(kind, str) and kind in PRIMITIVES:
        if rng.random() < 0.2:
            made["write-default"] = PRIMITIVES[kind]
        if wants_v3(rng, version):
            made["initial-default"] = PRIMITIVES[kind]
    return made


def random_schema(rng, version):
    ids = itertools.count(rng.choice([1, 50]))
    key = field(next(ids), "key", "long", required=True)
    columns = [key, *(random_field(rng, ids, version) for _ in range(rng.randint(2, 6)))]
    rng.shuffle(columns)
    return struct(*columns) | {"identifier-field-ids": [key["id"]] if rng.random() < 0.4 else []}


def evolved(rng, schema, last_id, version):
    """A copy with one change, such as an engine's ALTER TABLE makes."""
    schema = copy.deepcopy(schema)
    columns = schema["fields"]
    column = rng.choice(columns)
    match rng.choice(["add", "add", "drop", "rename", "promote", "relax", "identify", "clash"]):
        case "drop" if len(columns) > 1:
            columns.remove(column)
        case "rename":
            column["name"] += "x"
        case "promote" if str(column["type"]) in PROMOTIONS:
            column["type"] = PROMOTIONS[column["type"]]
        case "relax":
            column["required"] = False
        case "identify":
            schema["identifier-field-ids"] = [column["id"]]
        case "clash":
            columns.append(field(last_id + 1, column["name"], "int"))
        case _:
            columns.append(random_field(rng, itertools.count(last_id + 1), version))
    return schema


def random_sources(rng, schema):
    """Up to two pairs of a column and a transform, which usually suits it."""
    columns = schema["fields"]
    if rng.random() < 0.2:
        return [(rng.choice([*columns, field(9999, "absent", "int")]), rng.choice(TRANSFORMS))]
    plain = [c for c in columns if str(c["type"]) in PRIMITIVES]
    chosen = rng.sample(plain, min(len(plain), rng.randint(0, 2)))
    return [(column, rng.choice(suitable_transforms(column["type"]))) for column in chosen]


def suitable_transforms(kind):
    if kind in ("int", "long", "string", "binary", "decimal(9, 2)"):
        return ["identity", "bucket[8]", "truncate[4]"]
    return ["year", "month", "day"] if kind.startswith(("date", "timestamp")) else ["identity"]


def random_spec(rng, schema, first_id):
    fields = [
        {
            "source-id": column["id"],
            "field-id": field_id,
            "transform": transform,
            "name": column["name"] + ("" if transform == "identity" else f"_{transform[:3]}"),
        }
        for field_id, (column, transform) in enumerate(random_sources(rng, schema), first_id)
    ]
    return {"spec-id": rng.randint(0, 3), "fields": fields}


def random_order(rng, schema):
    fields = [
        {
            "source-id": column["id"],
            "transform": transform,
            "direction": rng.choice(["asc", "desc"]),
            "null-order": rng.choice(["nulls-first", "nulls-last"]),
        }
        for column, transform in random_sources(rng, schema)
    ]
    return {"order-id": rng.randint(1, 3) if fields else 0, "fields": fields}
