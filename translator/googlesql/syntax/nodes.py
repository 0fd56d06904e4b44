"""The syntax trees of expressions and queries. Nodes are equal only to themselves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, dataclass_transform

from googlesql.types import Type


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class Node:
    """Every subclass is a dataclass."""

    # Where it starts in the job's text. As a slot it stays out of vars(), which are its meaning.
    __slots__ = ("place",)
    place: int

    def __init_subclass__(cls) -> None:
        dataclass(eq=False, repr=False)(cls)


def place_of(node: Node) -> int | None:
    return getattr(node, "place", None)


def children(node: Node) -> Iterator[Node]:
    pending: list[Any] = list(vars(node).values())
    while pending:
        member = pending.pop()
        if isinstance(member, Node):
            yield member
        elif isinstance(member, list | tuple):
            pending += member
        elif isinstance(member, dict):
            pending += member.values()


def walk(node: Node, into_queries: bool = False) -> Iterator[Node]:
    """`node` and all below it, without what is inside its subqueries unless asked."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if into_queries or not isinstance(current, Query):
            pending += children(current)


class Literal(Node):
    value: bool | int | float | str | bytes | None


class Name(Node):
    name: str


class Member(Node):
    base: Node
    name: str


class Parameter(Node):
    key: str | int


class SystemVariable(Node):
    name: str


class Ordering(Node):
    key: Node
    descending: bool
    nulls_first: bool


class Bound(Node):
    """One end of a window's frame."""

    side: str  # PRECEDING, CURRENT ROW or FOLLOWING
    offset: Node | None


class Over(Node):
    base: str = ""
    partition: list[Node] = field(default_factory=list)
    order: list[Ordering] = field(default_factory=list)
    unit: str = ""  # ROWS or RANGE
    bounds: list[Bound] = field(default_factory=list)


class Apply(Node):
    """A call of a function, or of an operator by its name in the registry."""

    name: str
    args: list[Node]
    named: dict[str, Node] = field(default_factory=dict)
    part: str | None = None
    target: Type | None = None
    safe: bool = False
    star: bool = False
    distinct: bool = False
    ignore_nulls: bool | None = None
    having: tuple[str, Node] | None = None
    order: list[Ordering] = field(default_factory=list)
    limit: Node | None = None
    over: Over | None = None
    only_where: Node | None = None  # The rows that an aggregate of PIVOT sees.


class Lambda(Node):
    parameters: list[str]
    body: Node


class Let(Node):
    """WITH(name AS value, body)."""

    name: str
    value: Node
    body: Node


class Array(Node):
    type: Type | None
    items: list[Node]


class Struct(Node):
    type: Type | None
    fields: list[tuple[str, Node]]


class Subquery(Node):
    kind: str  # SCALAR, ARRAY, EXISTS or IN
    query: Query
    operand: Node | None = None


class Item(Node):
    value: Node
    alias: str = ""


class Star(Node):
    base: Node | None
    without: list[str] = field(default_factory=list)
    replace: list[Item] = field(default_factory=list)


class GroupingSets(Node):
    kind: str  # ROLLUP, CUBE or GROUPING SETS
    sets: list[list[Node] | GroupingSets]


class Select(Node):
    items: list[Item | Star]
    source: Node | None = None
    distinct: bool = False
    shape: str = ""  # STRUCT or VALUE
    where: Node | None = None
    group: list[Node] | None = None
    group_all: bool = False
    having: Node | None = None
    qualify: Node | None = None
    windows: dict[str, Over] = field(default_factory=dict)


class SetOperator(Node):
    name: str  # Such as UNION ALL.
    matching: str = ""  # By name: STRICT, INNER, LEFT or FULL.
    on: list[str] = field(default_factory=list)


class SetOperation(Node):
    operator: SetOperator
    operands: list[Query]


class Query(Node):
    body: Select | SetOperation | Query
    tables: list[tuple[str, Query]] = field(default_factory=list)
    recursive: bool = False
    order: list[Ordering] = field(default_factory=list)
    limit: Node | None = None
    offset: Node | None = None


class Table(Node):
    """A name in FROM: a table, a WITH table, or a path to an array."""

    path: list[str]
    alias: str = ""
    as_of: Node | None = None
    offset: str = ""
    last: str = ""  # The last identifier as written, which in backquotes may have dots.


class Unnest(Node):
    array: Node
    alias: str = ""
    offset: str = ""


class Derived(Node):
    query: Query
    alias: str = ""


class Join(Node):
    kind: str  # CROSS, INNER, LEFT, RIGHT or FULL
    left: Node
    right: Node
    on: Node | None = None
    using: list[str] = field(default_factory=list)


class Sample(Node):
    source: Node
    percent: Node


class Pivot(Node):
    source: Node
    aggregates: list[Item]
    key: Node
    values: list[Item]
    alias: str


class Unpivot(Node):
    source: Node
    include_nulls: bool
    values: list[str]
    label: str
    groups: list[tuple[list[str], Node | None]]
    alias: str


def path_of(node: Node) -> list[str]:
    """The names of a.b.c, or [] for any other expression."""
    names = []
    while isinstance(node, Member):
        names.append(node.name)
        node = node.base
    return [node.name, *reversed(names)] if isinstance(node, Name) else []


def node_of(path: list[str]) -> Node:
    node: Node = Name(path[0])
    for name in path[1:]:
        node = Member(node, name)
    return node


def implicit_alias(node: Node) -> str:
    return node.name if isinstance(node, Name | Member) else ""
