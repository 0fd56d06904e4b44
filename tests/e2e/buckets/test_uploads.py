"""Multipart and resumable uploads, and uploads that go wrong."""

import json
import signal
import subprocess

import pytest

from access.people import Project
from buckets.test_objects import CRC32C, DIGITS, MD5
from rig.server import Server
from support.gcs import Storage, blobs, refusal
from support.rest import files_under, ok
from support.wire import connect

MIB = 1024 * 1024


def multipart(bucket, fields, data, end="\r\n", boundary="edge", closing="--edge--"):
    head = ["--edge", "Content-Type: application/json", "", json.dumps(fields)]
    head += ["--edge", "Content-Type: text/csv", "", ""]
    body = end.join(head).encode() + data + f"{end}{closing}".encode()
    headers = {"Content-Type": f"multipart/related; boundary={boundary}"}
    return bucket.insert("multipart", data=body, headers=headers)


@pytest.mark.parametrize(("end", "boundary"), [("\r\n", '"edge"'), ("\n", "'edge'")])
def test_multipart_keeps_every_byte(bucket, end, boundary):
    data = b"\r\n--edgewise\n" * 100_000 + b"\r"
    made = ok(multipart(bucket, {"name": "a", "metadata": {"k": "v"}}, data, end, boundary))
    assert (made["contentType"], made["metadata"]) == ("text/csv", {"k": "v"})
    assert bucket.read("a") == data


def test_a_bad_upload_changes_nothing(bucket):
    bucket.put("a", b"old")
    assert "CRC32C" in refusal(multipart(bucket, {"name": "a", "crc32c": CRC32C}, b"x"), 400)
    assert "MD5" in refusal(multipart(bucket, {"name": "a", "md5Hash": MD5}, b"x"), 400)
    assert "closing" in refusal(multipart(bucket, {"name": "a"}, b"x", closing=""), 400)
    assert "closing" in refusal(multipart(bucket, {"name": "a"}, b"x\r\n--edge--y"), 400)
    assert "MD5" in refusal(bucket.upload("a", b"x", headers={"x-goog-hash": f"md5={MD5}"}), 400)
    assert "uploadType" in refusal(bucket.insert("other", name="a"), 400)
    assert bucket.read("a") == b"old"


def test_chunks_may_overlap_and_the_last_may_come_twice(bucket):
    upload = bucket.start("a")
    assert upload.received() == 0
    assert upload.send("0-3/*", DIGITS[:4]).headers["Range"] == "bytes=0-3"
    assert "starts at byte 5" in refusal(upload.send("5-8/9", DIGITS[5:]), 400)
    assert "said to have 3" in refusal(upload.send("4-6/*", b"56"), 400)
    quiet = upload.send("2-5/*", DIGITS[2:6], "POST", {"X-GUploader-No-308": "yes"})
    assert (quiet.status_code, quiet.headers["X-Http-Status-Code-Override"]) == (200, "308")
    assert (upload.received(), bucket.names()) == (6, [])

    made = ok(upload.send("6-8/9", DIGITS[6:], headers={"x-goog-hash": f"crc32c={CRC32C}"}))
    assert (made["md5Hash"], bucket.read("a")) == (MD5, DIGITS)
    bucket.put("a", b"newer")
    assert ok(upload.send("6-8/9", DIGITS[6:])) == ok(upload.send("*/*")) == made
    assert bucket.read("a") == b"newer"


def test_an_upload_ends_with_a_cancellation_or_a_wrong_checksum(bucket):
    cancelled, garbled = bucket.start("a"), bucket.start("b")
    assert cancelled.cancel().status_code == 499
    refusal(cancelled.send("0-8/9", DIGITS), 404)
    refusal(garbled.send("0-0/1", b"x", headers={"x-goog-hash": f"crc32c={CRC32C}"}), 400)
    refusal(garbled.send("*/*"), 404)
    assert bucket.names() == []


def test_an_upload_survives_a_cut_and_a_kill_and_its_id_is_not_kept(own_tarn, own_bucket):
    upload = own_bucket.start("a")
    head = f"PUT {upload.path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {8 * MIB}\r\n"
    head += f"Authorization: Bearer {own_tarn.token}\r\n\r\n"
    data = bytes(range(256)) * (8 * MIB // 256)
    with connect(own_tarn) as connection:
        connection.sendall(head.encode() + data[: 4 * MIB])
    received = own_tarn.process.wait_for("what arrived to be kept", upload.received)
    own_tarn.restart(signal.SIGKILL)

    stranger = own_bucket.used_by("wrong").storage
    assert stranger.call("PUT", upload.path).status_code == 401
    assert upload.received() == received
    ok(upload.send(f"{received}-{len(data) - 1}/{len(data)}", data[received:]))
    assert own_bucket.read("a") == data
    assert own_tarn.stop() == 0
    for file in [own_tarn.log, *files_under(own_tarn.data)]:
        assert upload.id.encode() not in file.read_bytes(), file


def test_a_download_in_progress_outlives_its_object(own_tarn, own_bucket):
    data = bytes(32 * MIB)
    link = own_bucket.put("a", data)["mediaLink"]
    with Storage(own_tarn).session.get(link, stream=True) as reply:
        ok(own_bucket.on("DELETE", "a"))
        own_tarn.process.wait_for("the blob to go", lambda: not blobs(own_tarn))
        assert reply.content == data


def test_memory_does_not_grow_with_the_object(own_tarn, own_bucket):
    made = own_bucket.put("a", (bytes(MIB) for _ in range(256)))
    with own_bucket.storage.session.get(made["mediaLink"], stream=True) as reply:
        assert sum(map(len, reply.iter_content(MIB))) == 256 * MIB
    assert own_tarn.process.memory_mib(peak=True) < 96


def test_an_upload_leaves_the_store_room_to_work(tmp_path):
    folder = tmp_path / "data/private/blobs"
    mount = 'mkdir -p "$0" && mount -t tmpfs -o size=80m tmpfs "$0" && exec "$@"'
    launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(folder)]
    if subprocess.run([*launcher, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not mount a file system in a namespace")
    with Server(tmp_path, launcher=launcher) as server:
        bucket = Storage(server, project=Project(server).id).create_bucket()
        full = bucket.upload("a", bytes(32 * MIB))
        assert (full.status_code, "disk is full" in full.text) == (500, True)
        mounted = f"/proc/{server.process.pid}/root"
        server.process.wait_for("the blob to go", lambda: not blobs(server, mounted))
        bucket.put("b", bytes(9 * MIB))
        assert bucket.names() == ["b"]
