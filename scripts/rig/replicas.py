"""Tarn servers that share one catalog in PostgreSQL."""

from pathlib import Path

from rig.server import Server


def replica(folder: Path, name: str, store: str, *flags: str) -> Server:
    """Replicas of one `folder` share its warehouse and its buckets' files, as a mount would."""
    server = Server(folder / name, "--store", store, *flags, warehouse=folder / "warehouse")
    (folder / "blobs").mkdir(exist_ok=True)
    (server.data / "private").mkdir(parents=True)
    (server.data / "private/blobs").symlink_to(folder / "blobs")
    return server
