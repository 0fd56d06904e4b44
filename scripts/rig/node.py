"""Node.js, and the packages that a lock file names."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from rig.paths import ROOT, TOOLS

PROGRAMS = ROOT / ".pixi/envs/node/bin"


def installed(source: Path) -> Path:
    """A copy of the folder, with the packages of its package-lock.json."""
    digest = hashlib.sha256((source / "package-lock.json").read_bytes()).hexdigest()[:12]
    folder = TOOLS / "node" / f"{source.name}-{digest}"
    shutil.copytree(source, folder, dirs_exist_ok=True)
    if not (folder / "node_modules/.package-lock.json").exists():
        subprocess.run(
            [PROGRAMS / "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"],
            cwd=folder,
            env=os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"},
            check=True,
        )
    return folder
