"""Tables with real files, written by PyIceberg, and purges of them."""

import uuid

import pyarrow as pa

from support.rest import local, ok

ROWS = pa.table({"id": [1, 2, 3]})


class Lake:
    """One namespace, as PyIceberg and as the bare protocol see it."""

    def __init__(self, server, namespace):
        self.server = server
        self.namespace = namespace
        self.catalog = server.pyiceberg()

    def load(self, name):
        return self.catalog.load_table((*self.namespace.levels, name))

    def write(self, name, location=None, **properties):
        table = self.catalog.create_table(
            (*self.namespace.levels, name),
            ROWS.schema,
            location=location and f"file://{location}",
            properties=properties,
        )
        table.append(ROWS)
        return table

    def rows(self, name):
        return self.load(name).scan().to_arrow().num_rows

    def files(self, name):
        """Every file that the table's metadata reaches."""
        table = self.load(name)
        found = [table.metadata_location]
        found += [entry.metadata_file for entry in table.metadata.metadata_log]
        for snapshot in table.snapshots():
            found.append(snapshot.manifest_list)
            for manifest in snapshot.manifests(table.io):
                found.append(manifest.manifest_path)
                found += [e.data_file.file_path for e in manifest.fetch_manifest_entry(table.io)]
        return set(map(local, found))

    def purge(self, name):
        """Returns once the files are dealt with: purges run in order, so a later one tells."""
        marker = self.namespace.create_table(f"marker_{uuid.uuid4().hex}")
        marker_file = local(marker.metadata_location())
        ok(self.namespace.table(name).drop(purgeRequested="True"))
        ok(marker.drop(purgeRequested="true"))
        self.server.process.wait_for("the purge", lambda: not marker_file.exists())


def existing(paths):
    return {path for path in paths if path.exists()}
