"""MinIO, for S3."""

import pyarrow.fs as fs
import requests

from rig.cloud import Cloud
from rig.paths import SERVICE_PROGRAMS
from rig.process import PATIENCE_SECONDS, Process


class Minio(Cloud):
    ACCESS_KEY = "tarn-root"
    SECRET_KEY = "tarn-root-secret"
    REGION = "us-east-1"

    def uri(self, bucket: str) -> str:
        return f"s3://{bucket}"

    def settings(self, url: str | None = None) -> dict[str, str]:
        return self.engine_keys() | {
            "s3.endpoint": url or self.url,
            "client.region": self.REGION,
            "s3.path-style-access": "true",
        }

    def engine_keys(self) -> dict[str, str]:
        return {"s3.access-key-id": self.ACCESS_KEY, "s3.secret-access-key": self.SECRET_KEY}

    def files(self) -> fs.FileSystem:
        return fs.S3FileSystem(
            access_key=self.ACCESS_KEY,
            secret_key=self.SECRET_KEY,
            region=self.REGION,
            endpoint_override=self.url,
            allow_bucket_creation=True,
        )

    def _launch(self) -> Process:
        return Process(
            [str(SERVICE_PROGRAMS / "minio"), "server", "--address", self.address, "objects"],
            self.folder / "minio.log",
            HOME=str(self.folder),
            MINIO_ROOT_USER=self.ACCESS_KEY,
            MINIO_ROOT_PASSWORD=self.SECRET_KEY,
            MINIO_BROWSER="off",
            MINIO_UPDATE="off",
        )

    def _is_ready(self) -> bool:
        health = f"{self.url}/minio/health/cluster"
        return super()._is_ready() and requests.get(health, timeout=PATIENCE_SECONDS).ok
