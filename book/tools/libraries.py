"""Download Pyodide's builds of the libraries that a cell may ask for, beyond NumPy."""

import hashlib
import json
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from packaging.utils import canonicalize_name

from fastica_ref.classroom.cells.stand_ins import ON_REQUEST

SILENT_SECONDS = 5  # a network that blocks a host often says nothing at all


def files(lock: Path) -> dict[str, str]:
    """Return the hash of each file that those libraries need, by its name."""
    packages = json.loads(lock.read_text("utf-8"))["packages"]
    wanted = [name for name, package in packages.items() if {*package["imports"]} & {*ON_REQUEST}]
    for name in wanted:  # which grows by what each depends on
        wanted += sorted({*map(canonicalize_name, packages[name]["depends"])} - {*wanted})
    return {packages[name]["file_name"]: packages[name]["sha256"] for name in wanted}


def download(lock: Path, mirror: str, folder: Path) -> None:
    """Fill a folder from a mirror of Pyodide's distribution, and stop at the first failure."""
    print(f"Fetching SciPy, Matplotlib and other libraries from {mirror}", flush=True)
    for name, sha256 in files(lock).items():
        try:
            with urlopen(f"{mirror.rstrip('/')}/{name}", timeout=SILENT_SECONDS) as response:
                content = response.read()
        except (OSError, HTTPException, ValueError) as error:
            raise OSError(f"{name} could not be downloaded: {error}") from error
        if hashlib.sha256(content).hexdigest() != sha256:
            raise OSError(f"{name} does not have the hash that Pyodide's lock file gives.")
        (folder / name).write_bytes(content)
