"""A table or view that lives in both servers."""

import json
import re
import uuid

from support.rest import failed, local, ok

# Stands for the UUID, which each server chooses for itself.
OWN_UUID = "00000000-0000-4000-8000-000000000000"

# Lists whose order means nothing, with the member that identifies an element.
UNORDERED = {
    "statistics": "snapshot-id",
    "partition-statistics": "snapshot-id",
    "versions": "version-id",
}


def canonical(metadata):
    """The metadata without the freedoms that the specification gives a writer."""
    kept = {name: value for name, value in metadata.items() if value not in ([], {})}
    for name, key in UNORDERED.items():
        if name in kept:
            kept[name] = sorted(kept[name], key=lambda element: element[key])
    for schema in [*kept["schemas"], kept.get("schema", {})]:
        schema.get("identifier-field-ids", []).sort()
    return kept


def without_file_uuid(location):
    return re.sub(r"-[0-9a-f-]{36}(?=[.a-z]+$)", "", str(local(location)))


def comparable(reply):
    """A load result without what a server takes from its clock or draws at random."""
    metadata = canonical(reply["metadata"])
    metadata.pop("last-updated-ms", None)
    metadata.get("properties", {}).pop("created-at", None)
    metadata["metadata-log"] = [
        without_file_uuid(entry["metadata-file"]) for entry in metadata.get("metadata-log", [])
    ]
    for log, items, key in (
        ("snapshot-log", "snapshots", "snapshot-id"),
        ("version-log", "versions", "version-id"),
    ):
        made_at = {item[key]: item["timestamp-ms"] for item in metadata.get(items, [])}
        for entry in metadata.get(log, []):
            if entry["timestamp-ms"] != made_at.get(entry[key]):
                entry["timestamp-ms"] = "the server's time"
    return metadata | {"file": without_file_uuid(reply.get("metadata-location") or "")}


class Twins:
    def __init__(self, ours, theirs):
        self.entries = (ours, theirs)
        self.uuids = [OWN_UUID, OWN_UUID]
        self.metadata = None  # As the reference has it, with OWN_UUID.

    def create_table(self, body):
        """Whether both accepted. Fails unless they agree."""
        replies = [entry.namespace.post("tables", body) for entry in self.entries]
        if self._agree(body, *replies):
            self.uuids = [reply.json()["metadata"]["table-uuid"] for reply in replies]
            self._compare(body, replies)
        return replies[0].ok

    def create_view(self, body):
        """Starts both from Tarn's file, as the reference would restamp the first version."""
        ours, theirs = self.entries
        made = ours.namespace.post("views", body)
        if not made.ok:
            return self._agree(body, made, theirs.namespace.post("views", body))
        location = made.json()["metadata-location"]
        self.uuids = [made.json()["metadata"]["view-uuid"]] * 2
        self._compare(
            body, [made, theirs.namespace.register(theirs.name, location, "register-view")]
        )
        return True

    def commit(self, body):
        """Whether both accepted. Fails unless they agree, on that and on the state after."""
        replies = self.send(body)
        if self._agree(body, *replies):
            self._compare(body, replies)
            self.check_java_reads_ours()
        if any(entry.exists() for entry in self.entries):
            self._compare(body, [entry.get() for entry in self.entries])
        return replies[0].ok

    def send(self, body):
        """Tarn's reply and the reference's, unchecked."""
        return [
            entry.post(json.loads(json.dumps(body).replace(OWN_UUID, own)))
            for entry, own in zip(self.entries, self.uuids, strict=True)
        ]

    def check_java_reads_ours(self):
        ours, theirs = self.entries
        loaded = ok(ours.get())
        route = "register" if ours.kind == "tables" else "register-view"
        read = ok(theirs.namespace.register(uuid.uuid4().hex, loaded["metadata-location"], route))
        assert canonical(read["metadata"]) == canonical(loaded["metadata"])

    @staticmethod
    def _agree(body, ours, theirs):
        story = f"{json.dumps(body)}\nTarn: {ours.text[:400]}\nReference: {theirs.text[:400]}"
        assert ours.ok == theirs.ok, story
        if not ours.ok:
            # Clients retry a 409 and nothing else. What the reference cannot parse gets a web
            # page, before it has looked at any requirement.
            if "json" in theirs.headers["Content-Type"]:
                assert (ours.status_code == 409) == (theirs.status_code == 409), story
            failed(ours, 400, 409)
        return ours.ok

    def _compare(self, body, replies):
        texts = [r.text.replace(own, OWN_UUID) for r, own in zip(replies, self.uuids, strict=True)]
        ours, theirs = (comparable(json.loads(text)) for text in texts)
        assert ours == theirs, json.dumps(body)
        self.metadata = json.loads(texts[1])["metadata"]
