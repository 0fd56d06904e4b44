"""The grammar of FROM."""

from googlesql.errors import unsupported
from googlesql.syntax import operators, queries
from googlesql.syntax.cursor import Cursor
from googlesql.syntax.nodes import Derived, Join, Node, Pivot, Sample, Table, Unnest, Unpivot


def joins(cursor: Cursor) -> Node:
    node = source(cursor)
    after_comma = False
    while True:
        after_comma = after_comma or cursor.at(",")
        kind = _join_kind(cursor)
        if not kind:
            return node
        if after_comma and kind in ("RIGHT", "FULL"):
            raise cursor.error(f"{kind} JOIN must be parenthesized when following a comma join")
        node = Join(kind, node, source(cursor))
        if kind != "CROSS":
            _condition(cursor, node)
        while not after_comma and (cursor.at("ON") or cursor.at("USING")):
            if not (outer := _regrouped(node)):
                break  # It may be MERGE's.
            node = outer
            _condition(cursor, node)


def _condition(cursor: Cursor, join: Join) -> None:
    if cursor.accept("USING"):
        join.using = cursor.listed(cursor.name)
    else:
        join.on = queries.clause(cursor, "ON")


def _regrouped(last: Join) -> Join | None:
    """In `a JOIN b JOIN c ON x ON y`, the last join without a condition encloses later ones."""
    after = last
    while isinstance(join := after.left, Join):
        if join.kind != "CROSS" and not (join.on or join.using):
            after.left, join.right = join.right, last
            return join
        after = join
    return None


def _join_kind(cursor: Cursor) -> str:
    if cursor.accept(","):
        return "CROSS"
    if queries.at_set_operator(cursor):
        return ""
    kind = cursor.accept_any("CROSS", "INNER", "LEFT", "RIGHT", "FULL")
    if kind in ("LEFT", "RIGHT", "FULL"):
        cursor.accept("OUTER")
    if not kind and not cursor.at("JOIN"):
        return ""
    cursor.expect("JOIN")
    return kind or "INNER"


def source(cursor: Cursor) -> Node:
    """One item of FROM."""
    with cursor.nested():
        node = cursor.placed(cursor.token, _primary(cursor))
    while True:
        if cursor.accept("PIVOT", "("):
            node = _pivot(cursor, node)
        elif cursor.accept("UNPIVOT"):
            node = _unpivot(cursor, node)
        elif cursor.accept("TABLESAMPLE"):
            cursor.expect("SYSTEM", "(")
            node = Sample(node, operators.arithmetic(cursor))
            cursor.expect("PERCENT", ")")
        else:
            return node


def _primary(cursor: Cursor) -> Node:
    if queries.at_enclosed_query(cursor):
        return Derived(queries.enclosed_query(cursor), _alias(cursor))
    if cursor.at("("):
        return cursor.enclosed(lambda: joins(cursor))
    if cursor.accept("UNNEST"):
        array = cursor.enclosed(lambda: operators.expression(cursor))
        return Unnest(array, _alias(cursor), _offset(cursor))
    table = named_table(cursor)
    if cursor.at("("):
        raise unsupported(f"table functions, such as {'.'.join(table.path)}")
    table.offset = _offset(cursor)
    if cursor.accept("FOR", "SYSTEM_TIME") or cursor.accept("FOR", "SYSTEM", "TIME"):
        cursor.expect("AS", "OF")
        table.as_of = operators.expression(cursor)
    return table


def named_table(cursor: Cursor) -> Table:
    path = cursor.path()
    last = cursor.tokens[cursor.index - 1]
    return Table(path, _alias(cursor), last=last.text[1:-1] if last.kind == "quoted" else path[-1])


def _alias(cursor: Cursor) -> str:
    operator = cursor.token.key in ("PIVOT", "UNPIVOT")
    return "" if operator and cursor.peek().key in ("(", "INCLUDE", "EXCLUDE") else cursor.alias()


def _offset(cursor: Cursor) -> str:
    return (cursor.alias() or "offset") if cursor.accept("WITH", "OFFSET") else ""


def _pivot(cursor: Cursor, node: Node) -> Pivot:
    aggregates = cursor.commas(lambda: queries.aliased(cursor))
    cursor.expect("FOR")
    key = operators.arithmetic(cursor)
    cursor.expect("IN")
    values = cursor.listed(lambda: queries.aliased(cursor))
    cursor.expect(")")
    return Pivot(node, aggregates, key, values, _alias(cursor))


def _unpivot(cursor: Cursor, node: Node) -> Unpivot:
    def names() -> list[str]:
        return cursor.listed(cursor.name) if cursor.at("(") else [cursor.name()]

    def group() -> tuple[list[str], Node | None]:
        columns = names()
        labelled = cursor.accept("AS") or cursor.token.kind in ("string", "number")
        return columns, operators.arithmetic(cursor) if labelled else None

    include_nulls = cursor.accept("INCLUDE", "NULLS")
    if not include_nulls:
        cursor.accept("EXCLUDE", "NULLS")
    cursor.expect("(")
    values = names()
    cursor.expect("FOR")
    label = cursor.name()
    cursor.expect("IN")
    groups = cursor.listed(group)
    cursor.expect(")")
    return Unpivot(node, include_nulls, values, label, groups, _alias(cursor))
