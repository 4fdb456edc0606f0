"""Tells PyInstaller of what it cannot see: modules that load on first use, and data files."""

from collections.abc import Iterator
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, get_package_paths

PACKAGES = ("cardrules", "debtcycle", "duelcreatures")


def modules_of(package: str) -> Iterator[str]:
    """From the files, since `collect_submodules` skips a package whose extra is missing."""
    root, folder = get_package_paths(package)
    for path in Path(folder).rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        if "_pyinstaller" not in parts:
            yield ".".join(parts).removesuffix(".__init__")


hiddenimports = [module for package in PACKAGES for module in modules_of(package)]
datas = [file for package in PACKAGES for file in collect_data_files(package)]
# Numba caches a function only if its source is on the disk.
module_collection_mode = dict.fromkeys(PACKAGES, "pyz+py")
