"""What an engine can do to files with nothing but what Tarn gave it. Each call gives a status."""

import hashlib
import hmac
from base64 import b64encode
from datetime import UTC, datetime
from urllib.parse import quote, urlsplit
from xml.sax.saxutils import escape

import requests

from rig.process import PATIENCE_SECONDS
from support.gcs import Bucket, Storage


def split(uri):
    bucket, _, key = uri.partition("://")[2].partition("/")
    return bucket, key


class BucketEngine:
    def __init__(self, caller, config):
        self.token = config["gcs.oauth2.token"]
        self.storage = Storage(caller.server, self.token)

    def at(self, uri):
        bucket, key = split(uri)
        return Bucket(self.storage, bucket), key

    def read(self, uri):
        bucket, key = self.at(uri)
        return bucket.download(key).status_code

    def write(self, uri):
        bucket, key = self.at(uri)
        return bucket.upload(key, b"written").status_code

    def write_in_parts(self, uri):
        bucket, key = self.at(uri)
        started = bucket.insert("resumable", name=key)
        if not started.ok:
            return started.status_code
        return self.storage.session.put(started.headers["Location"], b"written").status_code

    def delete(self, uri):
        bucket, key = self.at(uri)
        return bucket.on("DELETE", key).status_code

    def list(self, uri):
        bucket, key = self.at(uri)
        return bucket.call("GET", "/o", prefix=key).status_code

    def copy(self, source, target):
        bucket, key = self.at(source)
        to_bucket, to_key = split(target)
        tail = f"/copyTo/b/{to_bucket}/o/{quote(to_key, safe='')}"
        return bucket.on("POST", key, tail).status_code


class S3Engine:
    def __init__(self, caller, config):
        self.caller = caller
        self.config = config

    def url(self, uri, **query):
        bucket, key = split(uri)
        parameters = "&".join(f"{k}={quote(v, safe='')}" for k, v in sorted(query.items()))
        return f"{self.config['s3.endpoint']}/{bucket}/{quote(key)}?{parameters}".rstrip("?")

    def send(self, method, url, body=b"", headers=None, unsigned=None):
        """`unsigned` are headers that are added after the signature."""
        headers = headers or {}
        signature = self.sign(method, url, body, headers)
        if isinstance(signature, requests.Response):
            return signature
        headers = headers | signature | (unsigned or {})
        return requests.request(method, url, data=body, headers=headers, timeout=PATIENCE_SECONDS)

    def read(self, uri):
        return self.send("GET", self.url(uri)).status_code

    def write(self, uri):
        return self.send("PUT", self.url(uri), b"written").status_code

    def write_in_parts(self, uri):
        started = self.send("POST", self.url(uri, uploads=""))
        if not started.ok:
            return started.status_code
        upload = started.text.partition("<UploadId>")[2].partition("<")[0]
        part = self.send("PUT", self.url(uri, uploadId=upload, partNumber="1"), b"written")
        listed = f"<Part><PartNumber>1</PartNumber><ETag>{part.headers['ETag']}</ETag></Part>"
        body = f"<CompleteMultipartUpload>{listed}</CompleteMultipartUpload>"
        return self.send("POST", self.url(uri, uploadId=upload), body.encode()).status_code

    def delete(self, uri):
        return self.send("DELETE", self.url(uri)).status_code

    def deletion(self, *uris):
        """The arguments of `send` that delete them all."""
        keys = "".join(f"<Object><Key>{escape(split(uri)[1])}</Key></Object>" for uri in uris)
        body = f"<Delete>{keys}</Delete>".encode()
        digest = {"Content-MD5": b64encode(hashlib.md5(body).digest()).decode()}
        return "POST", self.url(f"s3://{split(uris[0])[0]}", delete=""), body, digest

    def list(self, uri):
        bucket, key = split(uri)
        url = self.url(f"s3://{bucket}", prefix=key, **{"list-type": "2"})
        return self.send("GET", url).status_code

    def copy(self, source, target):
        return self.send("PUT", self.url(target), headers=copying(source)).status_code


def copying(uri):
    return {"x-amz-copy-source": quote("/".join(split(uri)))}


class SessionEngine(S3Engine):
    """Signs for itself, with a vended session."""

    def sign(self, method, url, body, headers):
        now = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
        digest = hashlib.sha256(body).hexdigest()
        token = self.config["s3.session-token"]
        added = {"x-amz-date": now, "x-amz-content-sha256": digest, "x-amz-security-token": token}
        parts = urlsplit(url)
        signed = {k.lower(): v for k, v in (headers | added | {"host": parts.netloc}).items()}
        names = ";".join(sorted(signed))
        lines = [f"{name}:{signed[name]}" for name in sorted(signed)]
        request = "\n".join([method, parts.path, parts.query, *lines, "", names, digest])
        scope = f"{now[:8]}/{self.config['client.region']}/s3/aws4_request"
        text = f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{hashlib.sha256(request.encode()).hexdigest()}"
        key = f"AWS4{self.config['s3.secret-access-key']}".encode()
        for step in [*scope.split("/"), text]:
            key = hmac.digest(key, step.encode(), "sha256")
        credential = f"Credential={self.config['s3.access-key-id']}/{scope}"
        proof = f"AWS4-HMAC-SHA256 {credential}, SignedHeaders={names}, Signature={key.hex()}"
        return added | {"Authorization": proof}


class SigningEngine(S3Engine):
    """Has Tarn sign."""

    def ask(self, method, url, body=b"", headers=None):
        request = {"region": self.config["client.region"], "method": method, "uri": url}
        request["headers"] = {name: [value] for name, value in (headers or {}).items()}
        if url.endswith("?delete="):
            request["body"] = body.decode()
        return self.caller.post(f"/iceberg/{self.config['signer.endpoint']}", request)

    def sign(self, method, url, body, headers):
        """The headers to add, or Tarn's refusal."""
        reply = self.ask(method, url, body, headers)
        if not reply.ok:
            return reply
        return {name: value for name, [value] in reply.json()["headers"].items()}
