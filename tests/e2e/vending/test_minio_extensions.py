"""What MinIO does beyond S3 must not take a session further than its table."""

import io
import tarfile

import pytest

from vending.engines import SessionEngine, split
from vending.lakes import WRITER, file_of


@pytest.mark.parametrize("folder", ["data/", "data/a", "data/a/", "data/a/inner", "data/a/inner/"])
def test_deleting_a_whole_folder_spares_a_table_inside(sessions, folder):
    outer, inner = sessions.table("outer"), sessions.table("outer/data/a/inner")
    engine, file = sessions.engine(sessions.person(WRITER, outer), outer), file_of(inner)
    url = engine.url(f"{sessions.root}/outer/{folder}")
    engine.send("DELETE", url, headers={"x-minio-force-delete": "true"})
    assert file in sessions.files()
    assert engine.delete(file_of(outer)) == 204


@pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason="MinIO checks each unpacked key only since 2025-02-11, and conda-forge's is older",
)
def test_an_archive_is_not_unpacked_over_another_table(sessions):
    table, other = sessions.table(), sessions.table()
    engine = sessions.engine(sessions.person(WRITER, table), table)
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(tarfile.TarInfo(split(file_of(other))[1]))
    unpack = {"x-amz-meta-snowball-auto-extract": "true"}
    engine.send("PUT", engine.url(file_of(table, "tar")), archive.getvalue(), unpack)
    assert sessions.read(file_of(other)) == b"rows"


def test_a_writer_cannot_delete_an_earlier_version(sessions, minio):
    table = sessions.table()
    engine = sessions.engine(sessions.person(WRITER, table), table)
    root = SessionEngine(None, minio.settings() | {"s3.session-token": ""})
    turn_on = b"<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>"
    assert root.send("PUT", root.url(f"s3://{split(sessions.root)[0]}", versioning=""), turn_on).ok
    file = file_of(table, "versioned")
    version = engine.send("PUT", engine.url(file), b"first").headers["x-amz-version-id"]
    assert engine.delete(file) == 204
    assert engine.send("DELETE", engine.url(file, versionId=version)).status_code == 403
    assert root.send("GET", root.url(file, versionId=version)).content == b"first"
