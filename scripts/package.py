"""Makes build/package/tarn-VERSION.tar.gz from the release build. `./run package` calls it."""

import json
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/release"
OUT = ROOT / "build/package"
ENVIRONMENT = ROOT / ".pixi/envs/default"
PATCHELF = ROOT / ".pixi/envs/package/bin/patchelf"
PYTHON = "python3.11"

# Their code is in Tarn's own programs, and in no file of theirs.
COMPILED_IN = (
    "cli11",
    "jwt-cpp",
    "libadbc-driver-manager",
    "libboost-headers",
    "picojson",
    "tomlplusplus",
)
UNUSED_PYTHON = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "config-*", "test", "idlelib", "lib2to3", "turtle*"),
    *("tkinter", "_tkinter.*", "readline.*", "_curses*", "_dbm.*", "nis.*", "_test*", "*_conda_*"),
)
NO_BYTECODE = shutil.ignore_patterns("__pycache__")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def files_in(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def copy_own_files(top: Path) -> None:
    for folder in ("bin", "lib", "libexec/tarn", "share/doc/tarn"):
        (top / folder).mkdir(parents=True)
    for program in ("tarn", "tarn-worker", "tarn-supervisor"):
        shutil.copy(BUILD / "bin" / program, top / "bin")
    for module in (BUILD / "libexec/tarn").glob("cloud-*.so"):
        shutil.copy(module, top / "libexec/tarn")
    for folder in ("translator", "installer"):
        shutil.copytree(ROOT / folder, top / "libexec/tarn" / folder, ignore=NO_BYTECODE)
    shutil.copytree(ROOT / "packaging", top / "share/tarn")
    for folder in ("docs", "examples"):
        shutil.copytree(ROOT / folder, top / "share/doc/tarn" / folder, ignore=NO_BYTECODE)
    for name in ("README.md", "LICENSE"):
        shutil.copy(ROOT / name, top / "share/doc/tarn")


def copy_python(top: Path) -> set[Path]:
    """Python looks for its library from the folder above its program. Returns a file of each."""
    program, library = ENVIRONMENT / "bin" / PYTHON, ENVIRONMENT / "lib" / PYTHON
    shutil.copy(program, top / "libexec")
    (top / "libexec/tarn/python").symlink_to(f"../{PYTHON}")
    shutil.copytree(library, top / "lib" / PYTHON, ignore=UNUSED_PYTHON)
    sqlglot = "site-packages/sqlglot"
    shutil.copytree(library / sqlglot, top / "lib" / PYTHON / sqlglot, ignore=NO_BYTECODE)
    shutil.copytree(ENVIRONMENT / "share/zoneinfo", top / "share/zoneinfo")
    return {program, library / sqlglot / "__init__.py", ENVIRONMENT / "share/zoneinfo/UTC"}


def copy_libraries(top: Path) -> set[Path]:
    """All that the programs load, but the system's C library. Returns where they came from."""
    programs = [path for path in files_in(top) if is_elf(path)]
    listing = output_of("env", f"LD_LIBRARY_PATH={ENVIRONMENT}/lib", "ldd", *programs)
    if "not found" in listing:
        raise SystemExit(f"A library is missing:\n{listing}")
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (\S+)", listing)}
    own = {name: path for name, path in found.items() if path.is_relative_to(ENVIRONMENT.resolve())}
    for name, path in own.items():
        shutil.copy(path, top / "lib" / name)
    return set(own.values())


def relocate(top: Path) -> None:
    """Libraries look for settings where they were installed, which elsewhere could be anyone's."""
    prefix = re.escape(bytes(ENVIRONMENT.resolve()))

    def in_same_room(string: re.Match[bytes]) -> bytes:
        return re.sub(prefix, b"/usr", string[0]).ljust(len(string[0]), b"\0")

    for path in files_in(top):
        if is_elf(path):
            up = "../" * len(path.parent.relative_to(top).parts)
            output_of(PATCHELF, "--force-rpath", "--set-rpath", f"$ORIGIN/{up}lib", path)
            path.write_bytes(re.sub(prefix + rb"[^\0]*", in_same_room, path.read_bytes()))
        else:
            path.write_bytes(re.sub(prefix, b"/usr", path.read_bytes()))


def compile_python(top: Path) -> None:
    """The package may be unpacked where Python cannot write."""
    flags = ["-I", "-B", "-m", "compileall", "-q", "-j0", "--invalidation-mode=checked-hash"]
    output_of(top / "libexec/tarn/python", *flags, "-s", top, top / "lib" / PYTHON, top / "libexec")


def packages_of(files: Iterable[Path]) -> Iterator[dict[str, Any]]:
    names = {str(path.resolve().relative_to(ENVIRONMENT.resolve())) for path in files}
    for record in sorted((ENVIRONMENT / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] in COMPILED_IN or not names.isdisjoint(package["files"]):
            yield package


def copy_licences(top: Path, files: Iterable[Path]) -> None:
    folder = top / "share/doc/tarn/licences"
    folder.mkdir()
    shutil.copy(BUILD / "console/dist/licences.md", folder / "console.md")
    lines = [
        "# Third-party software\n",
        "These are conda-forge's builds, whose recipes name their sources. Each licence is in",
        "the folder of its name. `console.md` has those of the console's packages.\n",
        "| Package | Version | Build | Licence |\n|---|---|---|---|",
    ]
    for package in packages_of(files):
        lines.append("| {name} | {version} | {build} | {license} |".format_map(package))
        home = Path(package["extracted_package_dir"])
        texts = [
            path for path in (home / "info/licenses", home / "share/licenses") if path.is_dir()
        ]
        if not texts and package["license"] != "blessing":  # SQLite is in the public domain.
            raise SystemExit(f"{home} has no text of {package['name']}'s licence")
        for text in texts:
            shutil.copytree(text, folder / package["name"], dirs_exist_ok=True)
    (folder / "README.md").write_text("\n".join(lines) + "\n")


def as_anyones(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    return member.replace(uid=0, gid=0, uname="root", gname="root", mode=mode, deep=False)


def main() -> None:
    version = output_of(BUILD / "bin/tarn", "--version").split()[-1]
    shutil.rmtree(OUT, ignore_errors=True)
    top = OUT / f"tarn-{version}"
    copy_own_files(top)
    copy_licences(top, copy_python(top) | copy_libraries(top))
    relocate(top)
    compile_python(top)
    archive = OUT / f"{top.name}.tar.gz"
    with tarfile.open(OUT / "draft", "w:gz", compresslevel=6) as tar:
        tar.add(top, top.name, filter=as_anyones)
    (OUT / "draft").rename(archive)
    shutil.rmtree(top)
    print(archive)


if __name__ == "__main__":
    main()
