"""A position in the tokens, with the steps that every part of the grammar takes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from googlesql.errors import SqlError, position
from googlesql.syntax.nodes import Node, place_of
from googlesql.syntax.tokens import Token, tokenize, unescape

MAX_TEXT_LENGTH = 1 << 20
MAX_NESTING = 200

_RESERVED_WORDS = """
    ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE
    CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS
    EXTRACT FALSE FETCH FOLLOWING FOR FROM FULL GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER
    INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOOKUP MERGE NATURAL NEW NO NOT NULL
    NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO QUALIFY RANGE RECURSIVE RESPECT RIGHT
    ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION UNNEST USING
    WHEN WHERE WINDOW WITH WITHIN
"""
RESERVED = frozenset(_RESERVED_WORDS.split())
_PAIRS = frozenset(["<=", ">=", "<>", "!=", "<<", ">>", "||", "=>", "->", "@@", "|>"])
_PATH_PIECE = re.compile(r"[\w.$*-]+", re.ASCII)

T = TypeVar("T")
N = TypeVar("N", bound=Node)


class Cursor:
    """Only in the job's own text are nodes given places: nobody is looking at a view's."""

    def __init__(self, sql: str, is_own: bool = False) -> None:
        if len(sql) > MAX_TEXT_LENGTH:
            raise SqlError(f"The query is too large: the limit is {MAX_TEXT_LENGTH} characters")
        self.sql = sql
        self.tokens = tokenize(sql)
        self.index = 0
        self.positional_parameters = 0
        self._depth = 0
        self._is_own = is_own

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def at_end(self) -> bool:
        return self.token.kind == "end"

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def advance(self) -> Token:
        token = self.token
        if token.kind == "end":
            raise self.unexpected()
        self.index += 1
        return token

    def at(self, *keys: str) -> bool:
        """Whether these words or one-character symbols come next."""
        return all(self.peek(ahead).key == key for ahead, key in enumerate(keys))

    def accept(self, *keys: str) -> bool:
        found = self.at(*keys)
        if found:
            self.index += len(keys)
        return found

    def accept_any(self, *keys: str) -> str:
        """Takes one of `keys` and returns it, or returns ''."""
        return self.advance().key if self.token.key in keys else ""

    def expect(self, *keys: str) -> None:
        for key in keys:
            self.expect_any(key)

    def expect_any(self, *keys: str) -> str:
        if self.token.key not in keys:
            raise self.unexpected(" or ".join(f'"{key}"' for key in keys))
        return self.advance().key

    def symbol(self, ahead: int = 0) -> str:
        """The operator that comes next, which may be two adjacent tokens."""
        first, second = self.peek(ahead), self.peek(ahead + 1)
        pair = first.key + second.key
        return pair if pair in _PAIRS and first.end == second.start else first.key

    def accept_symbol(self, symbol: str) -> bool:
        return self.symbol() == symbol and self.accept(*symbol)

    def at_name(self) -> bool:
        token = self.token
        return token.kind == "quoted" or (token.kind == "word" and token.key not in RESERVED)

    def name(self, reserved_too: bool = False) -> str:
        if not (self.at_name() or (reserved_too and self.token.kind == "word")):
            raise self.unexpected("an identifier")
        if self.token.text == "``":
            raise self.error("Invalid empty identifier")
        token = self.advance()
        return unescape(token.text[1:-1]) if token.kind == "quoted" else token.text

    def alias(self) -> str:
        return self.name() if self.accept("AS") or self.at_name() else ""

    def path(self) -> list[str]:
        """A table's or dataset's name, split at its dots. It may have dashes, $ and a final *."""
        has_part = re.fullmatch(r"\w+\$\w+", self.token.text, re.ASCII)
        text = self.advance().text if has_part else self.name()
        while self.token.kind != "end":
            adjacent = self.token.start == self.tokens[self.index - 1].end
            if self.token.kind == "quoted" and text.endswith("."):
                text += self.name()
            elif _PATH_PIECE.fullmatch(self.token.text) and (
                adjacent or text.endswith(".") or self.at(".")
            ):
                text += self.advance().text
            else:
                break
        if "" in text.split("."):
            raise self.error(f"Invalid name {text}")
        return text.split(".")

    def commas(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def enclosed(self, item: Callable[[], T]) -> T:
        self.expect("(")
        result = item()
        self.expect(")")
        return result

    def listed(self, item: Callable[[], T], empty_too: bool = False) -> list[T]:
        """Items between commas, in parentheses."""
        return self.enclosed(lambda: [] if empty_too and self.at(")") else self.commas(item))

    def placed(self, first: Token, node: N) -> N:
        if self._is_own and place_of(node) is None:
            node.place = first.start
        return node

    def text_since(self, index: int) -> str:
        return self.sql[self.tokens[index].start : self.tokens[self.index - 1].end]

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > MAX_NESTING:
                raise SqlError(f"The query nests more than {MAX_NESTING} levels deep")
            yield
        finally:
            self._depth -= 1

    def error(self, message: str) -> SqlError:
        return SqlError(f"Syntax error: {message} {position(self.sql, self.token.start)}")

    def unexpected(self, wanted: str = "") -> SqlError:
        found = "end of script" if self.token.kind == "end" else f'"{self.token.text[:50]}"'
        return self.error(f"Expected {wanted} but got {found}" if wanted else f"Unexpected {found}")
