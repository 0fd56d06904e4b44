"""The grammar of scripts: a list of statements, some of which hold others."""

from collections.abc import Callable

from googlesql.errors import SqlError, unsupported
from googlesql.syntax import changes, definitions, operators, queries
from googlesql.syntax.cursor import Cursor
from googlesql.syntax.nodes import Apply, Literal, Node, Query
from googlesql.syntax.statement_nodes import (
    Assert,
    Assign,
    Block,
    Declare,
    Execute,
    For,
    If,
    Jump,
    Loop,
    Raise,
)
from googlesql.syntax.type_names import parse_type

_ENDS = ("END", "ELSE", "ELSEIF", "WHEN", "UNTIL", "EXCEPTION")
_JUMPS = {"BREAK": "BREAK", "LEAVE": "BREAK", "CONTINUE": "CONTINUE", "ITERATE": "CONTINUE"}
_REFUSED = {
    **dict.fromkeys(["COMMIT", "ROLLBACK", "START"], "transactions"),
    **dict.fromkeys(["GRANT", "REVOKE"], "GRANT and REVOKE. Set an IAM policy instead"),
    "CALL": "procedures",
    "EXPORT": "EXPORT DATA",
    "LOAD": "LOAD DATA. Use a load job",
    "UNDROP": "UNDROP",
}


def parse_script(sql: str, is_own: bool = False) -> list[Node]:
    if sql.lstrip().lower().startswith("#legacysql"):
        raise unsupported("legacy SQL")
    cursor = Cursor(sql, is_own)
    statements = _statements(cursor)
    if not cursor.at_end() or not statements:
        raise cursor.unexpected()
    return statements


def parse_query(sql: str) -> Query:
    first, *others = parse_script(sql)
    if others or not isinstance(first, Query):
        raise SqlError("Expected one query")
    return first


def _statements(cursor: Cursor) -> list[Node]:
    statements: list[Node] = []
    while not cursor.at_end() and cursor.token.key not in _ENDS:
        if cursor.at("DECLARE") and statements and not isinstance(statements[-1], Declare):
            raise cursor.error("Variables can be declared only at the start of a block or script")
        with cursor.nested():
            statements.append(_statement(cursor))
        if not cursor.at_end() and not cursor.accept(";"):
            raise cursor.unexpected("end of input")
    return statements


def _statement(cursor: Cursor) -> Node:
    label = ""
    if cursor.at_name() and cursor.peek().key == ":":
        label = cursor.name().lower()
        cursor.advance()
    key = cursor.token.key
    if label or key in _LABELLED:
        node = _LABELLED[cursor.expect_any(*_LABELLED)](cursor, label)
        if label and cursor.at_name() and cursor.name().lower() != label:
            raise cursor.error(f"Mismatched end label; expected {label}")
        return node
    if key in _REFUSED:
        raise unsupported(_REFUSED[key])
    if cursor.accept_any(*_JUMPS):
        return Jump(_JUMPS[key], cursor.name().lower() if cursor.at_name() else "")
    if cursor.accept_any(*_STATEMENTS):
        return _STATEMENTS[key](cursor)
    return queries.query(cursor)


def _declare(cursor: Cursor) -> Node:
    names = cursor.commas(cursor.name)
    type_ = None if cursor.at("DEFAULT") else parse_type(cursor, parameters=True)
    return Declare(names, type_, queries.clause(cursor, "DEFAULT"))


def _set(cursor: Cursor) -> Node:
    if cursor.symbol() == "@@":
        raise unsupported("setting system variables")
    unpacks = cursor.at("(")
    names = cursor.listed(cursor.name) if unpacks else [cursor.name()]
    cursor.expect("=")
    return Assign(names, operators.expression(cursor), unpacks)


def _branch(cursor: Cursor) -> tuple[Node, list[Node]]:
    condition = operators.expression(cursor)
    cursor.expect("THEN")
    return condition, _statements(cursor)


def _branches(cursor: Cursor, between: str, end: str) -> If:
    branches = [_branch(cursor)]
    while cursor.accept(between):
        branches.append(_branch(cursor))
    node = If(branches, _statements(cursor) if cursor.accept("ELSE") else [])
    cursor.expect("END", end)
    return node


def _case(cursor: Cursor) -> Node:
    operand = None if cursor.at("WHEN") else operators.expression(cursor)
    cursor.expect("WHEN")
    node = _branches(cursor, "WHEN", "CASE")
    if operand:
        node.branches = [(Apply("$equal", [operand, value]), body) for value, body in node.branches]
    return node


def _begin(cursor: Cursor, label: str) -> Node:
    if cursor.at("TRANSACTION") or cursor.at(";") or cursor.at_end():
        raise unsupported("transactions")
    body = _statements(cursor)
    handler = _statements(cursor) if cursor.accept("EXCEPTION", "WHEN", "ERROR", "THEN") else None
    cursor.expect("END")
    return Block(label, body, handler)


def _body(cursor: Cursor, end: str) -> list[Node]:
    body = _statements(cursor)
    cursor.expect("END", end)
    return body


def _while(cursor: Cursor, label: str) -> Node:
    condition = operators.expression(cursor)
    cursor.expect("DO")
    return Loop(label, _body(cursor, "WHILE"), before=condition)


def _repeat(cursor: Cursor, label: str) -> Node:
    body = _statements(cursor)
    cursor.expect("UNTIL")
    node = Loop(label, body, until=operators.expression(cursor))
    cursor.expect("END", "REPEAT")
    return node


def _for(cursor: Cursor, label: str) -> Node:
    name = cursor.name()
    cursor.expect("IN")
    query = queries.enclosed_query(cursor)
    cursor.expect("DO")
    return For(label, name, query, _body(cursor, "FOR"))


def _assert(cursor: Cursor) -> Node:
    start = cursor.index
    condition = operators.expression(cursor)
    message = Literal(f"Assertion failed: {cursor.text_since(start)}")
    given = queries.clause(cursor, "AS") or message
    if not isinstance(given, Literal) or not isinstance(given.value, str):
        raise cursor.error("The description of ASSERT must be a string literal")
    return Assert(condition, given.value)


def _execute(cursor: Cursor) -> Node:
    cursor.expect("IMMEDIATE")
    text = operators.expression(cursor)
    into = cursor.commas(cursor.name) if cursor.accept("INTO") else []
    using = cursor.commas(lambda: queries.aliased(cursor)) if cursor.accept("USING") else []
    return Execute(text, into, [(item.alias, item.value) for item in using])


_LABELLED: dict[str, Callable[[Cursor, str], Node]] = {
    "BEGIN": _begin,
    "LOOP": lambda cursor, label: Loop(label, _body(cursor, "LOOP")),
    "WHILE": _while,
    "REPEAT": _repeat,
    "FOR": _for,
}
_STATEMENTS: dict[str, Callable[[Cursor], Node]] = {
    "INSERT": changes.insert,
    "UPDATE": changes.update,
    "DELETE": changes.delete,
    "MERGE": changes.merge,
    "TRUNCATE": changes.truncate,
    "CREATE": definitions.create,
    "ALTER": definitions.alter,
    "DROP": definitions.drop,
    "DECLARE": _declare,
    "SET": _set,
    "IF": lambda cursor: _branches(cursor, "ELSEIF", "IF"),
    "CASE": _case,
    "RETURN": lambda _: Jump("RETURN"),
    "RAISE": lambda cursor: Raise(queries.clause(cursor, "USING", "MESSAGE", "=")),
    "ASSERT": _assert,
    "EXECUTE": _execute,
}
