"""Resolves an expression to a typed value."""

from dataclasses import replace

from googlesql import calls, names, subqueries
from googlesql.coercion import coerce, coercible, supertype
from googlesql.errors import SqlError, unsupported
from googlesql.scope import FieldAt, Known, Scope
from googlesql.syntax import nodes
from googlesql.syntax.nodes import Node
from googlesql.types import BOOL, INT64
from googlesql.values import NULL, Value, field_of, literal, make_array, make_struct


def resolve(node: Node, scope: Scope) -> Value:
    try:
        value = _grouping_key(node, scope) or _resolve(node, scope)
    except SqlError as error:
        error.locate(nodes.place_of(node))
        raise
    scope.resolved[node] = value
    return value


def condition(node: Node, scope: Scope) -> Value:
    value = resolve(node, scope)
    if not coercible(value, BOOL):
        raise SqlError(f"{scope.clause} should return type BOOL, but returns {value.type}")
    return coerce(value, BOOL)


def count(node: Node, scope: Scope, what: str) -> int:
    """A constant such as LIMIT's."""
    value = resolve(node, Scope(scope.context, clause=what))
    if value.type != INT64 or value.constant is None or value.constant < 0:
        raise SqlError(f"{what} expects a non-negative integer literal or parameter")
    return int(value.constant)


def _grouping_key(node: Node, scope: Scope) -> Value | None:
    if not scope.grouping:
        return None
    keys = scope.grouping.keys
    if node in keys or isinstance(node, nodes.Literal | nodes.Parameter):
        return keys.get(node)
    return keys.get(names.fingerprint(node, scope))


def _resolve(node: Node, scope: Scope) -> Value:
    if path := nodes.path_of(node):
        return names.resolve_path(path, scope)
    match node:
        case nodes.Literal():
            return NULL if node.value is None else literal(node.value)
        case nodes.Apply():
            return calls.resolve_call(node, scope)
        case Known():
            return names.read(node.column, scope)
        case FieldAt():
            return field_of(resolve(node.base, scope), node.index)
        case nodes.Member():
            return names.member(resolve(node.base, scope), node.name)
        case nodes.Parameter():
            return _parameter(node, scope)
        case nodes.SystemVariable():
            if node.name not in scope.context.job.system or scope.context.views:
                raise unsupported(f"the system variable @@{node.name} here")
            return scope.context.job.system[node.name]
        case nodes.Array():
            return _array(node, scope)
        case nodes.Struct():
            return _struct(node, scope)
        case nodes.Subquery():
            return subqueries.resolve_subquery(node, scope)
        case nodes.Let():
            return calls.bind({node.name: resolve(node.value, scope)}, node.body, scope)
    raise SqlError(f"A {type(node).__name__.lower()} is not allowed in {scope.clause}")


def _parameter(node: nodes.Parameter, scope: Scope) -> Value:
    if node.key not in scope.context.parameters:
        name = f"number {node.key + 1}" if isinstance(node.key, int) else f"'{node.key}'"
        raise SqlError(f"Query parameter {name} not found")
    return scope.context.read(scope.context.parameters[node.key])


def _array(node: nodes.Array, scope: Scope) -> Value:
    items = [resolve(item, scope) for item in node.items]
    element = node.type.element if node.type else supertype(items)
    if not element:
        types = ", ".join(sorted({str(item.type) for item in items}))
        raise SqlError(f"Array elements of types {{{types}}} do not have a common supertype")
    array = make_array(element, [coerce(item, element) for item in items])
    if node.type or not all(item.literal for item in items):
        return array
    return replace(array, literal=True, untyped=not items, parts=tuple(items))


def _struct(node: nodes.Struct, scope: Scope) -> Value:
    fields = [(name, resolve(value, scope)) for name, value in node.fields]
    struct = make_struct(fields)
    if node.type:
        return coerce(struct, node.type)
    return replace(struct, literal=all(value.literal for _, value in fields))
