"""Put the page, Pyodide, the wheels and the bridge together as one static site."""

import importlib.util
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

PYODIDE_VERSION = "314.0.8"

_HERE = Path(__file__).resolve().parent
_PROJECT = _HERE.parents[1]
_MANIFEST = "python-manifest.json"
_PYODIDE = f"pyodide-{PYODIDE_VERSION}"
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


class BuildError(Exception):
    """Why the site could not be built, in one line."""


def assemble(site: Path) -> None:
    """Build into `site`, which is left as it was if a download or the wheel fails."""
    if site.exists() and any(site.iterdir()) and not (site / _MANIFEST).exists():
        raise BuildError(f"{site} holds other files; choose a new or empty folder with --out")
    with tempfile.TemporaryDirectory() as scratch:
        staged = Path(scratch, "site")
        shutil.copytree(_HERE / "page", staged)
        if not all((site / _PYODIDE / name).exists() for name in _PYODIDE_FILES):
            _fetch_pyodide(staged / _PYODIDE, Path(scratch))
        archives = [*_build_wheels(staged / "python"), _zip_bridge(staged / "python")]
        manifest = {"pyodide": _PYODIDE, "archives": [f"python/{path.name}" for path in archives]}
        (staged / _MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")
        shutil.copytree(staged, site, dirs_exist_ok=True)


def _fetch_pyodide(target: Path, scratch: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("npm was not found on PATH; install Node.js, which fetches Pyodide")
    _run(
        f"Fetching Pyodide {PYODIDE_VERSION}", [npm, "pack", f"pyodide@{PYODIDE_VERSION}"], scratch
    )
    target.mkdir()
    with tarfile.open(scratch / f"{_PYODIDE}.tgz") as package:
        for name in _PYODIDE_FILES:
            member = package.extractfile(f"package/{name}")
            if member is None:
                raise BuildError(f"the Pyodide package has no file {name}")
            (target / name).write_bytes(member.read())


def _build_wheels(target: Path) -> list[Path]:
    """The project's own wheel, and those of its dependencies."""
    if importlib.util.find_spec("pip") is None:
        raise BuildError(f"this Python has no pip; add it with: {sys.executable} -m ensurepip")
    target.mkdir()
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    _run("Building the wheel", [*pip, "wheel", "--quiet", "--no-deps", str(_PROJECT)], target)
    (own,) = target.glob("*.whl")
    pure = ["--only-binary", ":all:", "--platform", "any"]  # Pyodide cannot load compiled ones.
    _run("Fetching its dependencies", [*pip, "download", "--quiet", *pure, own.name], target)
    return sorted(target.glob("*.whl"))


def _zip_bridge(target: Path) -> Path:
    path = target / "bridge.zip"
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        for module in sorted((_HERE / "bridge").rglob("*.py")):
            archive.write(module, module.relative_to(_HERE).as_posix())
    return path


def _run(task: str, command: list[str], folder: Path) -> None:
    print(f"{task}...", flush=True)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        lines = [line.strip() for line in done.stderr.splitlines()]
        errors = [line for line in lines if line.lower().startswith(("error", "npm err"))]
        cause = "; ".join(errors[:3] or lines[-1:]) or f"exit status {done.returncode}"
        raise BuildError(f"{task} failed: {cause}")
