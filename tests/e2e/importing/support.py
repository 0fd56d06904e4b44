"""Running `tarn import`, and tables that no catalog of Tarn's knows."""

import re

import pyarrow as pa
from pyiceberg.catalog import MetastoreCatalog
from pyiceberg.table import CommitTableResponse, Table

from support.rest import local

ROWS = pa.table({"id": [1, 2, 3]})


class Import:
    """One run of the command. `outcomes` maps each name to the word printed for it."""

    def __init__(self, server, source, *flags, **variables):
        done = server.run("import", str(source), *map(str, flags), **variables)
        self.status = done.returncode
        self.text = done.stdout + done.stderr
        lines = re.findall(r"^(\w+) +(?:namespace|table|view) (.+?)(?::.*)?$", done.stdout, re.M)
        self.outcomes = {name: outcome for outcome, name in lines}

    def ok(self):
        assert self.status == 0, self.text
        return self.outcomes

    def failed(self):
        assert self.status == 1, self.text
        return self.text


class Pointers(MetastoreCatalog):
    """PyIceberg writes every file as in its SQL and Hive catalogs. The pointers are in memory."""

    def __init__(self):
        super().__init__("pointers")
        self.tables = {}

    def write(self, folder, appends=1, **properties):
        name = ("old", str(len(self.tables)))
        location = f"file://{folder}"
        table = self._keep(
            self._create_staged_table(name, ROWS.schema, location, properties=properties)
        )
        for _ in range(appends):
            table.append(ROWS)
        return table

    def commit_table(self, table, requirements, updates):
        name = table.name()
        kept = self._keep(
            self._update_and_stage_table(self.tables[name], name, requirements, updates)
        )
        return CommitTableResponse(metadata=kept.metadata, metadata_location=kept.metadata_location)

    def _keep(self, staged):
        self._write_metadata(staged.metadata, staged.io, staged.metadata_location)
        self.tables[staged.name()] = staged
        return Table(staged.name(), staged.metadata, staged.metadata_location, staged.io, self)


Pointers.__abstractmethods__ = frozenset()


def file_of(table):
    return local(table.metadata_location)


def rows_in(server, name):
    return server.pyiceberg().load_table(name).scan().to_arrow().num_rows
