"""What the stand-ins for S3, Google Cloud Storage and Azure have in common."""

import uuid
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

import pyarrow.fs as fs

from rig.ports import free_port, is_listening
from rig.process import Process


class Cloud(ABC):
    """An object store on a free loopback port, with its data and log in `folder`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self.process = self._launch()
        self.process.wait_for("the object store", self._is_ready)

    def stop(self) -> None:
        self.process.stop()

    def create_bucket(self) -> str:
        """The URI of a new one."""
        name = f"b{uuid.uuid4().hex[:20]}"
        self.files().create_dir(name)
        return self.uri(name)

    def list(self, uri: str) -> set[str]:
        """The URIs of the files beneath it."""
        path = self.path(uri)
        found = self.files().get_file_info(
            fs.FileSelector(path, recursive=True, allow_not_found=True)
        )
        return {uri + each.path.removeprefix(path) for each in found if each.is_file}

    def read(self, uri: str) -> bytes:
        with self.files().open_input_stream(self.path(uri), compression=None) as file:
            return bytes(file.read())

    def write(self, uri: str, data: bytes) -> None:
        with self.files().open_output_stream(self.path(uri), compression=None) as file:
            file.write(data)

    def delete(self, uri: str) -> None:
        self.files().delete_file(self.path(uri))

    @staticmethod
    def path(uri: str) -> str:
        """BUCKET/KEY."""
        authority, slash, key = uri.partition("://")[2].partition("/")
        return authority.partition("@")[0] + slash + key

    @abstractmethod
    def uri(self, bucket: str) -> str: ...

    @abstractmethod
    def settings(self, url: str | None = None) -> dict[str, str]:
        """A catalog's storage settings. `url` is that of a relay in front of the store."""

    @abstractmethod
    def engine_keys(self) -> dict[str, str]:
        """What an engine needs, beside what Tarn tells it, to use the store with its own keys."""

    @abstractmethod
    def files(self) -> fs.FileSystem:
        """The store as Arrow sees it, with every right."""

    @abstractmethod
    def _launch(self) -> Process: ...

    def _is_ready(self) -> bool:
        return is_listening(self.port)


def storage_flags(settings: dict[str, str]) -> list[str]:
    """For `tarn serve`, `project create`, `catalog create` and `catalog update`."""
    return [word for key, value in settings.items() for word in ("--storage", f"{key}={value}")]
