"""A course folder: nbgrader's layout, a few settings, and writes that lose nothing."""

import getpass
import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import filelock

from fastica_ref._languages import LANGUAGES, ORIGINAL

FORMAT = 2
SETTINGS = "course.json"


class CourseError(Exception):
    """Something that the instructor can put right. The message says how."""


@dataclass(frozen=True)
class Course:
    """An existing course folder. The instructor's guide lists what it holds."""

    root: Path
    seed: str
    language: str
    format: int = FORMAT

    @classmethod
    def open(cls, root: Path) -> "Course":
        path = root / SETTINGS
        if not path.is_file():
            raise CourseError(f"{root} is not a course yet. Run: fastica-class release {root}")
        settings = read_json(path)
        if settings.get("format") not in range(1, FORMAT + 1):
            raise CourseError(f"{path} has an unknown format. Is fastica_ref out of date?")
        if not settings.get("seed") or settings.get("language") not in LANGUAGES:
            raise CourseError(f"{path} needs a seed, and a language among {list(LANGUAGES)}.")
        return cls(root.resolve(), str(settings["seed"]), settings["language"], settings["format"])

    @classmethod
    def create(cls, root: Path) -> "Course":
        """Start a course, unless there is one."""
        if "?" in str(root.resolve()):  # it would end the path in the gradebook's address
            raise CourseError(f"nbgrader cannot keep a course at a path with a ? in it: {root}")
        if not (root / SETTINGS).exists():
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(root.iterdir()):  # a course inside a clone must not be published with it
                write(root / ".gitignore", b"*\n")
            cls(root, secrets.token_hex(16), ORIGINAL).save()
        return cls.open(root)

    def save(self) -> None:
        write_json(self.root / SETTINGS, {k: v for k, v in asdict(self).items() if k != "root"})

    @contextmanager
    def lock(self, command: str) -> Iterator[None]:
        """Keep other commands out. The system frees the lock however its holder ends."""
        holder = self.root / ".lock-holder"
        try:
            held = filelock.FileLock(self.root / ".lock", blocking=False).acquire()
        except filelock.Timeout:
            who = holder.read_text("utf-8") if holder.exists() else "another command"
            raise CourseError(f"The course is in use by {who}. Try again when that ends.") from None
        with held:
            who = f"{getpass.getuser()} (process {os.getpid()}, since {time.strftime('%F %H:%M')})"
            write(holder, f"{who}, who is running {command}".encode())
            yield

    def assignments(self) -> list[str]:
        """Return the names of the folders in ``source`` that hold a master of the same name."""
        names = (folder.name for folder in (self.root / "source").glob("*"))
        return sorted(name for name in names if self.master(name).is_file())

    def master(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def translation(self, assignment: str, language: str) -> Path:
        return self.root / "translations" / language / f"{assignment}.md"

    def student_file(self, step: str, student: str, assignment: str, suffix: str) -> Path:
        return self.root / step / student / assignment / f"{assignment}{suffix}"

    def secret(self, assignment: str) -> int:
        """Return the seed of an assignment's hidden tests, which gives away no other."""
        return int(hashlib.sha256(f"{self.seed}/{assignment}".encode()).hexdigest()[:32], 16)

    def publish(self, path: Path, content: bytes) -> None:
        """Write a file that someone may have edited, keeping the old one in ``backups``."""
        if not path.exists() or path.read_bytes() != content:
            self.back_up(path)
            write(path, content)

    def back_up(self, path: Path) -> None:
        if path.exists():
            old = path.read_bytes()
            name = f"{path.stem}.{hashlib.sha256(old).hexdigest()[:8]}{path.suffix}"
            write(self.root / "backups" / path.relative_to(self.root).with_name(name), old)


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
    except OSError as error:  # that of a full disk names no file
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
    os.replace(draft, path)


def write_json(path: Path, value: dict[str, Any]) -> None:
    write(path, json.dumps(value, ensure_ascii=False, indent=1).encode() + b"\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} is damaged: {error}") from None
