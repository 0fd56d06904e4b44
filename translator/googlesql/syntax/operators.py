"""The grammar of operators, by precedence."""

from googlesql.errors import SqlError, unsupported
from googlesql.syntax import operands, queries
from googlesql.syntax.cursor import Cursor
from googlesql.syntax.nodes import Apply, Literal, Member, Node, Subquery

_BINARY = {
    "|": (1, "$bit_or"),
    "^": (2, "$bit_xor"),
    "&": (3, "$bit_and"),
    "<<": (4, "$shift_left"),
    ">>": (4, "$shift_right"),
    "+": (5, "$add"),
    "-": (5, "$subtract"),
    "*": (6, "$multiply"),
    "/": (6, "$divide"),
    "||": (6, "$concat"),
}
_COMPARISONS = {
    "=": "$equal",
    "!=": "$not_equal",
    "<>": "$not_equal",
    "<": "$less",
    "<=": "$less_or_equal",
    ">": "$greater",
    ">=": "$greater_or_equal",
}
_UNARY = {"-": "$negate", "+": "$plus", "~": "$bit_not"}
_SUBSCRIPTS = ("OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL")


def expression(cursor: Cursor) -> Node:
    with cursor.nested():
        terms = [_conjunction(cursor)]
        while cursor.accept("OR"):
            terms.append(_conjunction(cursor))
    return terms[0] if len(terms) == 1 else Apply("$or", terms)


def _operation(symbol: str, name: str, *args: Node) -> Node:
    bare_null = any(isinstance(arg, Literal) and arg.value is None for arg in args)
    if bare_null and symbol not in ("<<", ">>"):
        raise SqlError(f"Operands of {symbol} cannot be literal NULL")
    return Apply(name, list(args))


def _conjunction(cursor: Cursor) -> Node:
    terms = [_negation(cursor)]
    while cursor.accept("AND"):
        terms.append(_negation(cursor))
    return terms[0] if len(terms) == 1 else Apply("$and", terms)


def _negation(cursor: Cursor) -> Node:
    if not cursor.accept("NOT"):
        return cursor.placed(cursor.token, _comparison(cursor))
    with cursor.nested():
        return _operation("NOT", "$not", _negation(cursor))


def _comparison(cursor: Cursor) -> Node:
    left = arithmetic(cursor)
    symbol = cursor.symbol()
    if symbol in _COMPARISONS:
        cursor.accept_symbol(symbol)
        return _operation(symbol, _COMPARISONS[symbol], left, arithmetic(cursor))
    if cursor.accept("IS"):
        negated, test = cursor.accept("NOT"), _is(cursor, left)
    else:
        negated = cursor.peek().key in ("BETWEEN", "IN", "LIKE") and cursor.accept("NOT")
        if cursor.accept("BETWEEN"):
            low = arithmetic(cursor)
            cursor.expect("AND")
            test = Apply("$between", [left, low, arithmetic(cursor)])
        elif cursor.accept("IN"):
            test = _in(cursor, left)
        elif cursor.accept("LIKE"):
            if quantifier := cursor.accept_any("ANY", "SOME", "ALL"):
                return _quantified_like(cursor, left, quantifier, negated)
            test = _operation("LIKE", "$like", left, arithmetic(cursor))
        else:
            return left
    return Apply("$not", [test]) if negated else test


def _is(cursor: Cursor, left: Node) -> Node:
    if cursor.accept("DISTINCT", "FROM"):
        return Apply("$is_distinct", [left, arithmetic(cursor)])
    return Apply(f"$is_{cursor.expect_any('NULL', 'TRUE', 'FALSE', 'UNKNOWN').lower()}", [left])


def _in(cursor: Cursor, left: Node) -> Node:
    if cursor.accept("UNNEST"):
        return Apply("$in_array", [left, cursor.enclosed(lambda: expression(cursor))])
    if queries.at_enclosed_query(cursor):
        return Subquery("IN", queries.enclosed_query(cursor), left)
    return Apply("$in", [left, *cursor.listed(lambda: expression(cursor))])


def _quantified_like(cursor: Cursor, left: Node, quantifier: str, negated: bool) -> Node:
    if cursor.accept("UNNEST"):
        patterns = cursor.enclosed(lambda: expression(cursor))
        name = "$like_all" if quantifier == "ALL" else "$like_any"
        return Apply(name, [left, patterns, Literal(negated)])
    if queries.at_enclosed_query(cursor):
        raise unsupported(f"LIKE {quantifier} with a subquery")
    tests: list[Node] = [
        Apply("$like", [left, pattern]) for pattern in cursor.listed(lambda: expression(cursor))
    ]
    if negated:
        tests = [Apply("$not", [test]) for test in tests]
    return Apply("$and" if quantifier == "ALL" else "$or", tests)


def arithmetic(cursor: Cursor, above: int = 0) -> Node:
    """An expression of the operators that bind more tightly than comparisons."""
    first = cursor.token
    left = cursor.placed(first, _unary(cursor))
    while (symbol := cursor.symbol()) in _BINARY and _BINARY[symbol][0] > above:
        level, name = _BINARY[symbol]
        cursor.accept_symbol(symbol)
        left = cursor.placed(first, _operation(symbol, name, left, arithmetic(cursor, level)))
    return left


def _unary(cursor: Cursor) -> Node:
    symbol = cursor.accept_any(*_UNARY)
    if not symbol:
        return _postfix(cursor)
    if symbol == "-" and operands.at_number(cursor):
        return Literal(-operands.number(cursor))
    with cursor.nested():
        return _operation(symbol, _UNARY[symbol], _unary(cursor))


def _postfix(cursor: Cursor) -> Node:
    node = operands.operand(cursor)
    while True:
        if not cursor.at(".", "*") and cursor.accept("."):
            node = Member(node, cursor.name(reserved_too=True))
        elif cursor.accept("["):
            part = cursor.accept_any(*_SUBSCRIPTS) if cursor.peek().key == "(" else ""
            index = cursor.enclosed(lambda: expression(cursor)) if part else expression(cursor)
            cursor.expect("]")
            node = Apply("$subscript", [node, index], part=part or None)
        elif cursor.at("COLLATE"):
            raise unsupported("collations")
        else:
            return node
