"""Where things are in the source tree."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
GCLOUD_PROGRAMS = ROOT / ".pixi/envs/gcloud/bin"
BENCH_PROGRAMS = ROOT / ".pixi/envs/bench/bin"
SERVICE_PROGRAMS = ROOT / ".pixi/envs/services/bin"
PROGRAM = Path(os.environ.get("TARN_BIN", ROOT / "build/release/bin/tarn")).absolute()
