"""Apache's REST Compatibility Kit."""

import re
import subprocess
from pathlib import Path

from rig import jvm
from rig.process import environment
from rig.server import Server


def test_the_kit_passes(tmp_path):
    # The kit names locations under /tmp itself, and others in Java's temporary folder.
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    allowed = ["--allow-location", "file:/tmp", "--allow-location", f"file:{scratch}"]
    with Server(tmp_path, *allowed) as tarn:
        command = jvm.java(
            Path(__file__).parent / "java/pom.xml",
            f"-Djava.io.tmpdir={scratch}",
            "-Drck.local=false",
            "-Drck.requires-namespace-create=true",
            f"-Duri={tarn.iceberg_uri}",
            "-Dwarehouse=lakehouse",
            f"-Dtoken={tarn.token}",
            "org.junit.platform.console.ConsoleLauncher",
            "execute",
            "--disable-ansi-colors",
            "--details=summary",
            "--select-class=org.apache.iceberg.rest.RESTCompatibilityKitSuite",
        )
        kit = subprocess.run(command, env=environment(), capture_output=True, text=True)
    counts = {outcome: int(n) for n, outcome in re.findall(r"(\d+) tests (\w+)", kit.stdout)}
    assert kit.returncode == 0, kit.stdout or kit.stderr
    assert (counts["successful"], counts["failed"]) == (145, 0)
