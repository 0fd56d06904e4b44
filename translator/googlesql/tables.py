"""Resolves a name in FROM: a WITH table, a table, a view, a wildcard or a part of a table."""

from dataclasses import replace
from typing import Any

from googlesql import expressions, information_schema, joins, queries
from googlesql.coercion import coerce, coercible
from googlesql.context import Context
from googlesql.errors import SqlError, unsupported
from googlesql.functions.registry import apply
from googlesql.pruning import Origin, Reading
from googlesql.schemas import Json, position_of, type_of
from googlesql.scope import Column, Range, Relation, Scope, Source, WithTable, new_column
from googlesql.syntax.nodes import Node, Star, Table, place_of, walk
from googlesql.syntax.scripts import parse_query
from googlesql.types import INT64, JSON, STRING, TIMESTAMP
from googlesql.values import Value, fresh, null, quote

MAX_VIEW_DEPTH = 16
MAX_WILDCARD_TABLES = 1000
_PARTS = ("snapshots", "files", "history", "partitions")


def resolve_table(node: Table, scope: Scope) -> Source:
    try:
        return _resolve_table(node, scope)
    except SqlError as error:
        error.locate(place_of(node))
        raise


def _resolve_table(node: Table, scope: Scope) -> Source:
    context, alias = scope.context, node.alias or node.path[-1]
    if node.offset:
        raise SqlError("WITH OFFSET can only be used with array scans")
    with_table = scope.with_tables.get(node.path[0].lower()) if len(node.path) == 1 else None
    temporary = context.temporary_name(node.path)
    about_schemas = [part.upper() for part in node.path[-2:-1]] == ["INFORMATION_SCHEMA"]
    if node.as_of and (with_table or temporary or about_schemas or node.path[-1].endswith("*")):
        raise SqlError(f"FOR SYSTEM_TIME AS OF cannot be used with {node.path[-1]}")
    if with_table:
        return _with_table(with_table, node.path[0], alias)
    if temporary:
        return scan_source(context, temporary, context.job.temporary[temporary], alias)
    if about_schemas:
        return joins.source_of(information_schema.view(node.path, context), alias)
    table = context.table_name(node.path)
    if table[2] == "__TABLES__":
        return joins.source_of(information_schema.table_sizes(table[:2], context), alias)
    if table[2].endswith("*"):
        return _wildcard(table, alias, context)
    how: dict[str, Any] = {"asOf": _micros(node.as_of, context)} if node.as_of else {}
    name, dollar, part = table[2].rpartition("$")
    if dollar and part in _PARTS:
        table[2], how["part"] = name, part
    opened = context.open(table, **how)
    if opened["type"] == "VIEW":
        return joins.source_of(_view(table, opened, context), alias)
    if "part" in how:
        return scan_source(context, ".".join(table), opened | {"prunes": False}, alias)
    return scan_source(context, ".".join(table), opened, alias, required_column(opened))


def aliased(source: Source, node: Table) -> Source:
    """The implicit alias of `shop.orders` in backquotes is all of it: orders may be a column."""
    if not node.alias and "." in node.last:
        [own] = source.ranges
        source.ranges = [replace(own, name=node.last), replace(own, weak=True)]
    return source


def required_column(table: Json) -> str | None:
    column = (table.get("timePartitioning") or {}).get("field") or table.get("partitionColumn")
    return column if table.get("requirePartitionFilter") else None


def _micros(node: Node, context: Context) -> int:
    own = replace(context, scans=[])
    value = expressions.resolve(node, Scope(own, clause="FOR SYSTEM_TIME AS OF"))
    if not coercible(value, TIMESTAMP):
        raise SqlError(f"FOR SYSTEM_TIME AS OF must be of type TIMESTAMP, not {value.type}")
    text = own.evaluate(Value(f"epoch_us({coerce(value, TIMESTAMP).sql})", INT64))
    if text is None and not context.job.dry_run:
        raise SqlError("FOR SYSTEM_TIME AS OF cannot be NULL")
    if text and int(text) > context.job.now:
        raise SqlError("FOR SYSTEM_TIME AS OF cannot be in the future")
    return context.job.now if text is None else int(text)


def _with_table(table: WithTable, name: str, alias: str) -> Source:
    if not table.relation:
        raise unsupported(f"the use of {name} before its definition in WITH RECURSIVE")
    table.sharing.uses += 1
    columns, items = [], []
    for column in table.relation.columns:
        origin = column.origin
        origin = origin and replace(origin, shared=(*origin.shared, table.sharing))
        columns.append(new_column(column.name, column.type, origin))
        items.append(f"{column.sql} AS {columns[-1].sql}")
    sql = f"SELECT {', '.join(items)} FROM {table.alias}"
    return joins.source_of(Relation(sql, columns, is_value=table.relation.is_value), alias)


def _columns(table: Json, reading: Reading) -> list[Column]:
    return [
        new_column(field["name"], type_of(field), Origin(reading, position, (field["name"],)))
        for position, field in enumerate(table["schema"]["fields"])
    ]


def _read(position: int, column: Column) -> str:
    """JSON is stored as text, to which other engines can write any spelling, or anything else."""
    name = f"c{position}"
    return apply("PARSE_JSON", Value(name, STRING)).sql if column.type == JSON else name


def scan_source(
    context: Context,
    name: str,
    table: Json,
    alias: str,
    required: str | None = None,
    row_id: tuple[str, str] | None = None,
) -> Source:
    """The rows of an opened or temporary table. `row_id` names the columns of each row's place."""
    reading = Reading(name, required, prunes=table.get("prunes", True))
    columns = _columns(table, reading)
    scan = context.scan(table["source"], reading)
    place = ["row_file", "row_position"]
    if row_id and table.get("temporary"):  # Its rows are numbered in a further column.
        place = ["CAST(0 AS BIGINT)", f"c{len(columns)}"]
        reading.used.add(len(columns))
    reading.row_ids = bool(row_id) and not table.get("temporary")

    def sql() -> str:
        items = [f"{_read(i, c)} AS {c.sql}" for i, c in enumerate(columns) if i in reading.used]
        items += [f"{old} AS {new}" for old, new in zip(place, row_id or (), strict=False)]
        return f"(SELECT {', '.join(items) or f'0 AS {fresh()}'} FROM {scan})"

    return Source(sql, columns, [Range(alias, columns)], is_table=True)


def _view(table: list[str], view: Json, context: Context) -> Relation:
    name = ".".join(table)
    if view["dialect"] != "bigquery":
        raise unsupported(f"the view {name}, which is written in the dialect {view['dialect']}")
    if name in context.views or len(context.views) >= MAX_VIEW_DEPTH:
        raise SqlError(f"The view {name} uses itself, or is more than {MAX_VIEW_DEPTH} views deep")
    inner = view_context(context, table, view.get("defaultDataset"))
    query = parse_query(view["query"])
    relation = flattened(queries.resolve_query(query, Scope(inner)))
    declared = [field["name"] for field in (view.get("schema") or {}).get("fields", [])]
    # A view's list of columns renames by position. With a *, the table may have changed since.
    fixed = not any(isinstance(node, Star) for node in walk(query, into_queries=True))
    if fixed and len(declared) == len(relation.columns):
        pairs = zip(relation.columns, declared, strict=True)
        relation.columns = [replace(column, name=title) for column, title in pairs]
    return relation


def view_context(context: Context, view: list[str], default: list[str] | None) -> Context:
    """Where a view's text is resolved: it sees nothing of the job that uses it."""
    views = (*context.views, ".".join(view))
    return replace(
        context, default_dataset=default or view[:2], parameters={}, variables={}, views=views
    )


def flattened(relation: Relation) -> Relation:
    """A table of structs as a table of their fields, which is how BigQuery outputs one."""
    if not relation.is_value or not relation.columns[0].type.is_struct:
        return replace(relation, is_value=False)
    fields = relation.columns[0].fields()
    if not fields:
        raise unsupported("a struct without fields in a result")
    columns = [new_column(field.name, field.type) for field in fields]
    items = [f"{field.sql} AS {column.sql}" for field, column in zip(fields, columns, strict=True)]
    return Relation(relation.project([*items, "*"]), columns, relation.order)


def _wildcard(table: list[str], alias: str, context: Context) -> Source:
    """The tables whose names have a prefix. The newest one gives the columns."""
    dataset, prefix = table[:2], table[2][:-1]
    listed = context.job.ask("tables", dataset=dataset)["tables"]
    matches = [each for each in listed if each["name"].startswith(prefix)]
    if not 0 < len(matches) <= MAX_WILDCARD_TABLES:
        raise SqlError(f"{'.'.join(table)} must match from 1 to {MAX_WILDCARD_TABLES} tables")
    if any(each["type"] == "VIEW" for each in matches):
        raise SqlError(f"Views cannot be queried through prefix: {'.'.join(table)}")
    opened = {each["name"]: context.open([*dataset, each["name"]]) for each in matches}
    reading = Reading(".".join(table))
    columns = _columns(opened[max(opened, key=lambda n: (opened[n]["created"], n))], reading)
    origin = Origin(reading, -1, ("_TABLE_SUFFIX",))
    suffix = replace(new_column("_TABLE_SUFFIX", STRING, origin), hidden=True)

    def branch(name: str) -> str:
        own = Reading(name, required_column(opened[name]), constrained=reading.constrained)
        items = [f"{quote(name[len(prefix) :])} AS {suffix.sql}"]
        for position in sorted(reading.used):
            column = columns[position]
            items.append(f"{_matching(column, opened[name], own)} AS {column.sql}")
        present = {field["name"] for field in opened[name]["schema"]["fields"]}
        if all(columns[position].name in present for position in reading.used):
            own.conditions = reading.conditions
        return f"SELECT {', '.join(items)} FROM {context.scan(opened[name]['source'], own)}"

    def sql() -> str:
        chosen = [name for name in opened if reading.admits_suffix(name[len(prefix) :])]
        return f"({' UNION ALL '.join(map(branch, chosen or list(opened)[:1]))})"

    return Source(sql, [*columns, suffix], [Range(alias, [*columns, suffix])])


def _matching(column: Column, table: Json, reading: Reading) -> str:
    fields = table["schema"]["fields"]
    position = position_of(column.name, (field["name"] for field in fields))
    if position is None:
        return null(column.type).sql
    type_ = type_of(fields[position])
    if (str(type_).lower(), type_.duck) != (str(column.type).lower(), column.type.duck):
        raise SqlError(f"Column {column.name} has another type in the table {reading.name}")
    reading.used.add(position)
    return _read(position, column)
