"""Steps through a job's statements."""

import time
from dataclasses import replace

from googlesql import definitions, expressions, queries, tables
from googlesql.columns import assign
from googlesql.context import Context, Job, Variable
from googlesql.errors import SqlError
from googlesql.functions.registry import narrow_operand
from googlesql.parameters import read_parameters
from googlesql.schemas import field_of_type, stored
from googlesql.scope import Scope, order_clause
from googlesql.statements import run_statement, statement_type
from googlesql.syntax import statement_nodes as nodes
from googlesql.syntax.nodes import Node, Query, children
from googlesql.syntax.scripts import parse_script
from googlesql.types import INT64, STRING
from googlesql.values import NULL, Value, field_of, literal, make_struct, null
from googlesql.variables import computed


class _JumpError(Exception):
    """Carries BREAK, CONTINUE or RETURN to the statement that it leaves."""

    def __init__(self, jump: nodes.Jump) -> None:
        self.verb, self.label = jump.verb, jump.label


def run_script(job: Job) -> None:
    if "view" in job.request:
        definitions.insert_view(job)
        return
    statements = parse_script(job.request["sql"], is_own=True)
    for statement in statements:
        _check_jumps(statement, set(), in_loop=False)
    given = read_parameters(job.request.get("parameters") or [])
    parameters = {key: Variable(value.type, value) for key, value in given.items()}
    context = Context(job, job.request.get("defaultDataset"), parameters)
    dataset = context.default_dataset
    job.system = {
        "project_id": literal(job.project),
        "dataset_project_id": literal(context.default_project),
        "dataset_id": literal(dataset[1]) if dataset else null(STRING),
        "time_zone": literal("UTC"),
        "row_count": null(INT64),
    }
    # Temporary functions before a single statement do not make a script.
    proper = [each for each in statements if not isinstance(each, nodes.CreateFunction)]
    if len(proper) != 1 or not statement_type(proper[0]):
        job.ask("statement", type="SCRIPT")
    elif isinstance(proper[0], nodes.Create) and proper[0].temporary:
        raise SqlError("Use of CREATE TEMPORARY TABLE requires a script")
    try:
        _Script(context).run_all(statements)
    except _JumpError:
        return


def _check_jumps(node: Node, labels: set[str], in_loop: bool) -> None:
    if isinstance(node, nodes.Jump) and node.verb != "RETURN":
        if not (f"{node.verb} {node.label}" in labels if node.label else in_loop):
            raise SqlError(
                f"{node.verb} {node.label} is not inside a loop or block that it can leave"
            )
    elif isinstance(node, nodes.If | nodes.Block | nodes.Loop | nodes.For):
        loops = isinstance(node, nodes.Loop | nodes.For)
        if not isinstance(node, nodes.If):
            labels = labels | {
                f"{verb} {node.label}" for verb in ["BREAK", "CONTINUE"][: 1 + loops]
            }
        for child in children(node):
            _check_jumps(child, labels, in_loop or loops)


class _Script:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._job = context.job
        self._variables = context.variables
        self._caught: SqlError | None = None

    def run_all(self, statements: list[Node]) -> None:
        """Runs statements. The variables that they declare end with them."""
        before = set(self._variables)
        try:
            for statement in statements:
                self._run(statement)
                # So that a later statement's present includes this one's commit.
                self._job.now = max(self._job.now, time.time_ns() // 1000)
        finally:
            for name in self._variables.keys() - before:
                del self._variables[name]

    def _run(self, node: Node) -> None:
        match node:
            case nodes.Declare():
                self._declare(node)
            case nodes.Assign():
                scope = self._scope()
                value = expressions.resolve(node.value, scope)
                self._assign(node.names, value, scope, node.unpacks)
            case nodes.If():
                taken = (body for condition, body in node.branches if self._holds(condition))
                self.run_all(next(taken, node.otherwise))
            case nodes.Block():
                self._block(node)
            case nodes.Loop():
                self._loop(node)
            case nodes.For():
                self._for(node)
            case nodes.Jump():
                raise _JumpError(node)
            case nodes.Raise():
                self._raise(node)
            case nodes.Assert():
                if not self._holds(node.condition) and not self._job.dry_run:
                    raise SqlError(node.message)
            case nodes.Execute():
                self._execute(node)
            case nodes.CreateFunction():
                definitions.create_function(node, self._context)
            case _:
                run_statement(node, self._context)

    def _scope(self) -> Scope:
        return Scope(replace(self._context, scans=[], opened={}), clause="A script's expression")

    def _holds(self, condition: Node) -> bool:
        scope = self._scope()
        return scope.context.evaluate(expressions.condition(condition, scope)) == "true"

    def _text(self, node: Node, what: str) -> str | None:
        scope = self._scope()
        value = assign(expressions.resolve(node, scope), STRING, what)
        return scope.context.evaluate(value) if value.constant is None else str(value.constant)

    def _declare(self, node: nodes.Declare) -> None:
        scope = self._scope()
        value = expressions.resolve(node.value, scope) if node.value else NULL
        value = assign(value, node.type or stored(value.type), node.names[0])
        variable = computed(value, scope.context)
        for name in node.names:
            self._add(name, variable)

    def _add(self, name: str, variable: Variable) -> None:
        if name.lower() in self._variables:
            raise SqlError(f"Variable '{name}' redeclaration")
        self._variables[name.lower()] = variable

    def _assign(self, names: list[str], value: Value, scope: Scope, unpacks: bool) -> None:
        """Sets a variable to `value`, or several to its fields."""
        for name in names:
            if name.lower() not in self._variables:
                raise SqlError(f"Undeclared variable: {name}")
        types = [self._variables[name.lower()].type for name in names]
        if not unpacks:
            variable = computed(assign(value, types[0], names[0]), scope.context)
            self._variables[names[0].lower()] = variable
            return
        wanted = make_struct([("", null(type_)) for type_ in types]).type
        whole = computed(assign(value, wanted, ", ".join(names)), scope.context)
        for position, name in enumerate(names):
            context = self._scope().context
            self._variables[name.lower()] = computed(
                field_of(context.read(whole), position), context
            )

    def _block(self, node: nodes.Block) -> None:
        try:
            try:
                self.run_all(node.body)
            except SqlError as error:
                if node.handler is None or error.reason == "internalError":
                    raise
                self._handle(error, node.handler)
        except _JumpError as jump:
            if not node.label or jump.label != node.label:
                raise

    def _handle(self, error: SqlError, handler: list[Node]) -> None:
        outer, message = self._caught, self._job.system.get("error.message", null(STRING))
        self._caught = error
        self._job.system["error.message"] = literal(error.message)
        try:
            self.run_all(handler)
        finally:
            self._caught, self._job.system["error.message"] = outer, message

    def _raise(self, node: nodes.Raise) -> None:
        if node.message:
            raise SqlError(self._text(node.message, "RAISE's message") or "")
        raise self._caught or SqlError("RAISE without a message must be in an exception handler")

    def _turn(self, node: nodes.Loop | nodes.For) -> bool:
        """Runs a loop's body once, and says whether to go on."""
        try:
            self.run_all(node.body)
        except _JumpError as jump:
            if jump.verb == "RETURN" or jump.label not in ("", node.label):
                raise
            if jump.verb == "BREAK":
                return False
        return not self._job.dry_run  # Which has no values that could end the loop.

    def _loop(self, node: nodes.Loop) -> None:
        while (not node.before or self._holds(node.before)) and self._turn(node):
            if node.until and self._holds(node.until):
                return

    def _for(self, node: nodes.For) -> None:
        scope = self._scope()
        relation = tables.flattened(queries.resolve_query(node.query, scope))
        row = make_struct([(column.name, column.value) for column in relation.columns])
        row = narrow_operand(row)
        sql = relation.project([row.sql, f"row_number() OVER ({order_clause(relation.order)})"])
        fields = [field_of_type("row", row.type, digits=True), field_of_type("number", INT64)]
        kept = self._job.ask("keep", select=scope.context.select(sql, fields))
        for number in range(1, int(kept.get("rows", 0)) + 1):
            context = self._scope().context
            scan = context.add_scan(lambda: {"source": kept["source"], "columns": [0, 1]})
            value = Value(f"(SELECT c0 FROM {scan} WHERE c1 = {number})", row.type)
            self._add(node.name, computed(value, context))
            try:
                if not self._turn(node):
                    return
            finally:
                del self._variables[node.name.lower()]

    def _execute(self, node: nodes.Execute) -> None:
        text = self._text(node.text, "EXECUTE IMMEDIATE's text")
        if text is None:
            if self._job.dry_run:
                return
            raise SqlError("EXECUTE IMMEDIATE sql string cannot be NULL")
        statement, *others = parse_script(text)
        if others or not (statement_type(statement) or isinstance(statement, nodes.CreateFunction)):
            raise SqlError("EXECUTE IMMEDIATE takes a single SQL statement")
        context = replace(self._context, parameters={}, variables={}, scans=[], opened={})
        for position, (name, argument) in enumerate(node.using):
            scope = self._scope()
            variable = computed(expressions.resolve(argument, scope), scope.context)
            context.parameters[name.lower() or position] = variable
        if not node.into:
            _Script(context).run_all([statement])
            return
        if not isinstance(statement, Query):
            raise SqlError("EXECUTE IMMEDIATE ... INTO takes a query")
        scope = Scope(context)
        relation = queries.resolve_query(statement, scope)
        if len(relation.columns) != len(node.into):
            raise SqlError("EXECUTE IMMEDIATE ... INTO needs one variable for each column")
        row = make_struct([("", column.value) for column in relation.columns])
        self._assign(node.into, Value(f"({relation.project([row.sql])})", row.type), scope, True)
