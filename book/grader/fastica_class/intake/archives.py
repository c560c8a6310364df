"""List the files in a folder or a zip. Nothing is unpacked to disk, and nothing is changed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..course.folder import CourseError

MOST_FILES = 20_000
ARCHIVE_MEGABYTES = 1000  # unpacked
FILE_MEGABYTES = 50
# Named one by one, since a student's name can begin with a dot too.
LITTER = re.compile(
    r"\.(_.*|DS_Store|ipynb_checkpoints|virtual_documents|git\w*|v?env|conda|idea|vscode|\w*cache"
    r"|config|local|jupyter|ipython|Trash.*|Spotlight-V100|fseventsd)"
    r"|__MACOSX|__pycache__|venv|site-packages|Thumbs\.db|desktop\.ini|.*:Zone\.Identifier",
    re.I,
)
JOINERS = "\u200c\u200d"  # unprintable, but part of Persian and Indic names
WINDOWS = (0, 10, 11, 14)  # the zip format's numbers for FAT, NTFS (twice) and VFAT
UTF8_NAME = 0x800


class Unusable(Exception):
    """A submission that cannot be run, with its status and the files concerned."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int = 0
    load: Callable[[], bytes] | None = None  # None for a folder
    original: str = ""  # the student's name for the file, if a platform has changed it

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        assert self.load
        if self.size > FILE_MEGABYTES * 2**20:
            raise Unusable("too large", f"{self.path} > {FILE_MEGABYTES} MB")
        try:
            return self.load()
        except Exception as error:  # each kind of compression has errors of its own
            raise Unusable("corrupt", f"{self.path} ({error})") from None


def entries(source: Path, encoding: str | None = None) -> list[Entry]:
    """Return what a folder or a zip holds. A single notebook stands for itself."""
    if not source.exists():
        raise CourseError(f"There is no folder or file {source}.")
    try:
        if source.is_dir():
            return _files(source, _walk(source), encoding)
        if source.suffix.lower() == ".ipynb":
            return _files(source.parent, [source], encoding)
        return _zip(source, source.name, (), encoding)
    except Unusable as refusal:
        raise CourseError(f"Nothing was graded ({refusal.status}): {refusal}.") from None
    except UnicodeDecodeError:
        raise CourseError(
            f"Say how the names in {source} are stored: --encoding cp850 for Western Windows, "
            "cp866 for Cyrillic, gbk for Chinese."
        ) from None


def inner_entries(archive: Entry) -> list[Entry]:
    """Return what a zip holds that one student has handed in. Its names identify nobody."""
    return _zip(io.BytesIO(archive.read()), archive.path, archive.parts, None, "replace")


def _walk(root: Path) -> list[Path]:
    found = []
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not LITTER.fullmatch(name))
        found += [Path(folder, n) for n in folders + sorted(files) if not LITTER.fullmatch(n)]
        if len(found) > MOST_FILES:
            raise CourseError(f"{root} holds over {MOST_FILES} files. Is it the right folder?")
    return found


def _files(root: Path, paths: list[Path], encoding: str | None) -> list[Entry]:
    names = [os.fsencode(path.relative_to(root).as_posix()) for path in paths]
    encoding = encoding or _encoding(names, windows=False)
    return [
        Entry(_parts(name.decode(encoding)), path.lstat().st_size, load)
        for name, path in zip(names, paths)
        for load in [None if path.is_dir() else partial(_read_plain_file, path)]
    ]


def _read_plain_file(path: Path) -> bytes:
    if not stat.S_ISREG(path.lstat().st_mode):  # a link could point at the master
        raise OSError("it is a link, not a file.")
    return path.read_bytes()


def _zip(
    file: Any, label: str, prefix: tuple[str, ...], encoding: str | None, errors: str = "strict"
) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Unusable("corrupt", f"{label} is not a zip, or is cut short") from None
    members = archive.infolist()
    if len(members) > MOST_FILES or sum(m.file_size for m in members) > ARCHIVE_MEGABYTES * 2**20:
        raise Unusable("too large", f"{label} > {ARCHIVE_MEGABYTES} MB or {MOST_FILES} files")
    raw = {m: m.orig_filename.encode("cp437") for m in members if not m.flag_bits & UTF8_NAME}
    windows = any(member.create_system in WINDOWS for member in raw)
    encoding, found = encoding or _encoding(list(raw.values()), windows), []
    for member in members:
        name = raw[member].decode(encoding, errors) if member in raw else member.orig_filename
        parts = _parts(name := name.replace("\\", "/"))
        if ".." in parts or re.match(r"/.|[A-Za-z]:/", name):
            raise Unusable("unsafe archive", f"{label}: {name!r}")
        # A folder that holds nothing but litter is still somebody's.
        if clean := tuple(takewhile(lambda part: not LITTER.fullmatch(part), parts)):
            is_file = clean == parts and not name.endswith("/")
            load = partial(_read_member, archive, member) if is_file else None
            found.append(Entry(prefix + clean, member.file_size, load))
    return found


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # With other methods, zipfile unpacks whole blocks however much they hold.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError("its kind of compression is not read. Unpack the zip, and grade the folder.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _encoding(names: list[bytes], windows: bool) -> str:
    """Choose for all of an archive's names. Only Windows has a code page of its own."""
    joined = b"/".join(names)
    # Some common Chinese names are valid UTF-8 too, as two-byte characters beside no Latin letter.
    text = joined.decode("utf-8", "replace")
    spelt = max(text, default="") >= "\u0800" or re.search("[a-zA-Z][À-ɏ]|[À-ɏ][a-z]", text)
    other = "\ufffd" in text or (windows and not spelt)
    return "gbk" if other and looks_chinese(joined) else "utf-8"


def looks_chinese(content: bytes) -> bool:
    """Whether, read as GBK, half of the characters beyond ASCII are common Chinese ones."""
    characters = re.findall(rb"([\xb0-\xd7][\xa1-\xfe])|[\x80-\xff].", content)
    return 2 * sum(map(bool, characters)) >= len(characters)


def _parts(name: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", name)
    text = "".join(c if c.isprintable() or c in JOINERS else " " for c in name)
    return tuple(part for part in text.split("/") if part not in ("", "."))
