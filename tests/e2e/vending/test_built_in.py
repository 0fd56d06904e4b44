"""The tokens that are vended for the built-in buckets."""

from access.people import Caller, denied
from support import bodies
from support.gcs import batch_of
from support.rest import ok
from vending.engines import split
from vending.lakes import READER, WRITER, file_of


def test_the_administrators_token_opens_no_other_route(tarn, built_in):
    table = built_in.table()
    bearer = Caller(tarn, built_in.engine(built_in.project.admin, table).token)
    project, bucket = built_in.project.id, built_in.bucket
    for path in [
        "/iceberg/v1/config",
        f"/iceberg/v1/{project}{table.path}",
        f"/iceberg/v1/{project}{table.path}/credentials",
        "/admin/v1/routes",
        f"/bigquery/v2/projects/{project}/datasets",
        f"/storage/v1/b?project={project}",
        bucket.path,
        f"{bucket.path}/iam",
        f"{bucket.path}/o",
    ]:
        denied(bearer.get(path), "vended token")
    held = bearer.get(f"{bucket.path}/iam/testPermissions", permissions="storage.objects.get")
    assert not ok(held).get("permissions")
    exchange = {
        "grant_type": "urn:ietf:params:oauth:grant-type:token-exchange",
        "subject_token": bearer.token,
        "subject_token_type": "urn:ietf:params:oauth:token-type:access_token",
    }
    reply = bearer.call("POST", "/iceberg/v1/oauth/tokens", data=exchange)
    assert not reply.ok
    assert "cannot be exchanged" in reply.text


def test_composing_moving_batches_and_uploads_stay_inside(built_in):
    table, other = built_in.table(), built_in.table()
    ann = built_in.person("owner")
    bucket = built_in.bucket.used_by(built_in.engine(ann, table).token)
    own, foreign = split(file_of(table))[1], split(file_of(other))[1]
    ok(bucket.on("POST", f"{own}2", "/compose", {"sourceObjects": [{"name": own}]}))
    denied(bucket.on("POST", f"{own}3", "/compose", {"sourceObjects": [{"name": foreign}]}))
    denied(bucket.on("POST", own, "/moveTo/o/outside"))
    denied(bucket.on("PATCH", foreign, body={"contentType": "text/plain"}))
    part = f"DELETE {bucket.path}/o/{foreign.replace('/', '%2F')} HTTP/1.1\r\n"
    assert "403" in bucket.storage.call("POST", "/batch/storage/v1", **batch_of(part)).text
    upload = built_in.bucket.used_by(ann.token).start(foreign)
    denied(bucket.storage.call("PUT", upload.path, data=b"other rows"))
    assert built_in.read(file_of(other)) == b"rows"


def test_a_token_follows_rights_and_tables_at_once(built_in):
    table = built_in.table("outer")
    ann = built_in.person(READER, table)
    engine = built_in.engine(ann, table)
    assert engine.read(file_of(built_in.table("outer/data/inner"))) == 403
    built_in.project.grant(ann.member, WRITER, table)
    assert (engine.read(file_of(table)), engine.write(file_of(table))) == (200, 403)
    built_in.project.revoke_all(table)
    assert engine.read(file_of(table)) == 403


def test_a_token_does_not_pass_to_the_next_table_in_its_place(built_in):
    table = built_in.table("place")
    engine = built_in.engine(built_in.person(READER, table), table)
    ok(table.drop())
    successor = built_in.shop.create_table(table.name, location=f"{built_in.root}/place")
    assert engine.read(successor.metadata_location()) == 403


def test_a_token_ends_with_its_account(built_in):
    project, table = built_in.project, built_in.table()
    account = project.sign_in(project.create_secret(project.create_account()))
    project.grant(account.member, READER)
    engine = built_in.engine(account, table)
    assert engine.read(file_of(table)) == 200
    ok(project.admin.post(f"{project.path}/serviceAccounts/{account.email}:disable"))
    assert engine.read(file_of(table)) == 401


def test_a_caller_with_storage_rights_keeps_them_where_files_may_lie_elsewhere(built_in):
    imported = built_in.table()
    ok(imported.update(bodies.set_properties({"schema.name-mapping.default": "[]"})))
    for table in [imported, built_in.table("")]:
        assert built_in.load(built_in.person("viewer"), table)["config"] == {}
        assert built_in.engine(built_in.person(READER), table).read(file_of(table)) == 200
