"""usage: python_backend.py BUILD FOLDER

The build backend (PEP 517) of the Python package. It needs only CMake and the standard library, so
pip downloads nothing. The same files always give the same archives.

As a script, it writes the source archive, and a wheel of the CMake build BUILD, into FOLDER.
"""

import base64
import gzip
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
(VERSION,) = re.findall(r"Tenure VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))
NAME = f"{SETTINGS['project']['name']}-{VERSION}"
# The package calls the library through ctypes, so one wheel serves every Python 3.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
TOOLS = ("tenure-opt", "tenure")
DATE = 315532800  # 1980, the earliest that a zip file can say

Files = dict[str, tuple[bytes, int]]  # each name's content and mode
Options = dict[str, str] | None


def file_of(path: Path) -> tuple[bytes, int]:
    return path.read_bytes(), 0o755 if path.stat().st_mode & 0o100 else 0o644


def files_in(base: Path, *entries: str) -> Files:
    paths = [path for entry in entries for path in (base / entry, *(base / entry).glob("**/*"))]
    names = [path.relative_to(base) for path in paths if not path.is_dir()]
    built = {"build", "__pycache__"}
    return {str(name): file_of(base / name) for name in names if built.isdisjoint(name.parts)}


def metadata() -> bytes:
    project = SETTINGS["project"]
    return (
        f"Metadata-Version: 2.2\nName: {project['name']}\nVersion: {VERSION}\n"
        f"Summary: {project['description']}\nRequires-Python: {project['requires-python']}\n"
        "Description-Content-Type: text/markdown\n\n"
    ).encode() + Path(ROOT, project["readme"]).read_bytes()


def compile_into(build: Path) -> None:
    if not shutil.which("cmake"):
        sys.exit("error: building Tenure needs CMake; docs/installing.md lists the rest")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    for words in (
        ["-S", str(ROOT), "-B", str(build)],
        ["--build", str(build), "--parallel", jobs, "--target", "tenure-shared", *TOOLS],
    ):
        if subprocess.run(["cmake", *words], check=False).returncode:
            sys.exit("error: CMake failed; docs/installing.md says what building Tenure needs")


def write_wheel(build: Path, folder: Path) -> str:
    files = files_in(ROOT / "python", "tenure")
    files["tenure/libtenure.so"] = file_of(build / "libtenure.so")
    # The package cannot tell where pip puts scripts, so `pack` has a copy of its own.
    files["tenure/tenure"] = file_of(build / "bin/tenure")
    files |= {f"{NAME}.data/scripts/{tool}": file_of(build / "bin" / tool) for tool in TOOLS}
    files = dict(sorted(files.items()))
    about = f"Wheel-Version: 1.0\nGenerator: tenure\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    files[f"{NAME}.dist-info/METADATA"] = metadata(), 0o644
    files[f"{NAME}.dist-info/WHEEL"] = about.encode(), 0o644
    record = ""
    for name, (content, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(content)}\n"
    files[f"{NAME}.dist-info/RECORD"] = f"{record}{NAME}.dist-info/RECORD,,\n".encode(), 0o644

    path = folder / f"{NAME}-{TAG}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, (content, mode) in files.items():
            entry = zipfile.ZipInfo(name, time.gmtime(DATE)[:6])
            entry.external_attr = (0o100000 | mode) << 16  # a regular file
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path.name


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Options = None
) -> str:
    folder = Path(metadata_directory, f"{NAME}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_bytes(metadata())
    return folder.name


def build_wheel(
    wheel_directory: str, config_settings: Options = None, metadata_directory: str | None = None
) -> str:
    """The setting `build-dir` names a CMake build to bring up to date, in place of a new one."""
    with tempfile.TemporaryDirectory(prefix="tenure-") as scratch:
        build = ROOT / (config_settings or {}).get("build-dir", scratch)
        compile_into(build)
        return write_wheel(build, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: Options = None) -> str:
    files = files_in(ROOT, *SETTINGS["tool"]["tenure"]["source"])
    files["PKG-INFO"] = metadata(), 0o644
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with gzip.GzipFile(path, "wb", mtime=DATE) as packed, tarfile.TarFile(None, "w", packed) as tar:
        for name, (content, mode) in sorted(files.items()):
            entry = tarfile.TarInfo(f"{NAME}/{name}")
            entry.size, entry.mode, entry.mtime = len(content), mode, DATE
            tar.addfile(entry, io.BytesIO(content))
    return path.name


if __name__ == "__main__":
    build_sdist(sys.argv[2])
    write_wheel(Path(sys.argv[1]), Path(sys.argv[2]))
