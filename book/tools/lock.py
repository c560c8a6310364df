"""One build at a time, since each empties the folders that the other is filling."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..layout import BUILD


@contextmanager
def build_lock(folder: Path = BUILD) -> Iterator[None]:
    """Wait until no other build uses a folder. The system frees the lock of one that is killed."""
    lock = FileLock(folder / "build.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another build to end.", flush=True)
        held = lock.acquire()
    with held:
        yield
