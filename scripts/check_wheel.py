"""Compares a wheel with the tracked files: setuptools silently drops what no pattern names.

usage: python -m scripts.check_wheel WHEEL
"""

import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parent.parent


def expected_files() -> set[str]:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    expected = set[str]()
    for package, folder in settings["tool"]["setuptools"]["package-dir"].items():
        listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT / folder, encoding="utf-8")
        names = (name for name in listing.split("\0") if name and not (ROOT / folder / name).is_symlink())
        expected |= {f"{package.replace('.', '/')}/{name}" for name in names}
    return expected


def main(wheel: str) -> int:
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    differences = sorted(packed ^ expected_files())
    for name in differences:
        print(f"{name} is {'in the wheel, but not tracked' if name in packed else 'tracked, but not in the wheel'}")
    print(f"The wheel holds {len(packed)} files; {len(differences)} differ from the tracked ones.")
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
