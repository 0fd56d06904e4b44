"""Cloud Storage's part of routes.py."""

from access.cases import (
    PUBLIC,
    SIGNED_IN,
    Case,
    only,
    sending,
)
from access.people import fresh
from access.stage import Stage
from support.gcs import batch_of

BUCKET = "/storage/v1/b/{bucket}"
OBJECT = BUCKET + "/o/{object}"
CREATE_OBJECT = only("storage.objects.create")
READ_OBJECT = Case(only("storage.objects.get"))
CHANGE_OBJECT = Case(only("storage.objects.update"), sending({"metadata": {"a": "b"}}))
COPY_OBJECT = Case(READ_OBJECT.needs + CREATE_OBJECT, lambda _: {"to_object": fresh("o")})
UPLOAD = Case(CREATE_OBJECT, lambda _: {"query": {"uploadType": "resumable", "name": fresh("o")}})
# The upload is the administrator's, so to others who have the right it does not exist.
OWN_UPLOAD = Case(CREATE_OBJECT, Stage.new_upload, success=(200, 499, 404))
STORAGE = {
    "POST /storage/v1/b": Case(
        only("storage.buckets.create"),
        lambda s: {"query": {"project": s.project.id}, "body": {"name": fresh("b")}},
    ),
    "GET /storage/v1/b": Case(
        only("storage.buckets.list"), lambda s: {"query": {"project": s.project.id}}
    ),
    f"GET {BUCKET}": Case(only("storage.buckets.get")),
    f"PATCH {BUCKET}": Case(only("storage.buckets.update"), sending({"labels": {"a": "b"}})),
    f"DELETE {BUCKET}": Case(
        only("storage.buckets.delete"), lambda s: {"bucket": s.storage.create_bucket().name}
    ),
    f"GET {BUCKET}/storageLayout": Case(only("storage.objects.list")),
    f"GET {BUCKET}/managedFolders": Case(only("storage.objects.list")),
    f"GET {BUCKET}/iam": Case(only("storage.buckets.getIamPolicy")),
    f"PUT {BUCKET}/iam": Case(only("storage.buckets.setIamPolicy"), sending({"bindings": []})),
    f"GET {BUCKET}/iam/testPermissions": Case(SIGNED_IN),
    f"GET {BUCKET}/o": Case(only("storage.objects.list")),
    f"GET {OBJECT}": READ_OBJECT,
    f"GET /download{BUCKET}/o/{{object...}}": READ_OBJECT,
    f"PATCH {OBJECT}": CHANGE_OBJECT,
    f"PUT {OBJECT}": CHANGE_OBJECT,
    f"DELETE {OBJECT}": Case(only("storage.objects.delete"), lambda s: {"object": s.new_object()}),
    f"POST {OBJECT}/copyTo/b/{{to_bucket}}/o/{{to_object}}": COPY_OBJECT,
    f"POST {OBJECT}/rewriteTo/b/{{to_bucket}}/o/{{to_object}}": COPY_OBJECT,
    f"POST {OBJECT}/moveTo/o/{{to_object}}": Case(
        COPY_OBJECT.needs + only("storage.objects.delete"),
        lambda s: {"object": s.new_object(), "to_object": fresh("o")},
    ),
    f"POST {OBJECT}/compose": Case(
        CREATE_OBJECT + READ_OBJECT.needs,
        lambda s: {"object": fresh("o"), "body": {"sourceObjects": [{"name": s.params["object"]}]}},
    ),
    f"POST /upload{BUCKET}/o": UPLOAD,
    f"POST /resumable/upload{BUCKET}/o": UPLOAD,
    f"PUT /upload{BUCKET}/o": OWN_UPLOAD,
    f"DELETE /upload{BUCKET}/o": OWN_UPLOAD,
    "POST /batch/storage/v1": Case(PUBLIC, lambda s: batch_of(f"GET {s.bucket.path} HTTP/1.1")),
}
