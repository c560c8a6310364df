"""Whose file is this? Students' names, from the names of folders and files."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .archives import Entry

MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_.*", re.I)
CANVAS = re.compile(r"(?:([^_]*)_)??(?:late_)?(\d+)_\d{3,}_.+\.\w+", re.I)
EXTENSION = re.compile(r"(\.ipynb)*\.[a-z][a-z0-9]{0,4}$", re.I)
COPY = re.compile(
    r"^copy of |[(（]\d{1,2}[)）]|的?副本|最终版?|修改版"
    r"|(?:^|[\s_.-])(?:copy ?\d*|final|draft|v\d+|solutions?|submissions?)(?=$|[\s_.-])"
    r"|^untitled\d*$",
    re.I,
)
NOT_WORK = re.compile(r"index\.html|readme.*|.*\.(csv|xlsx)", re.I)
SEPARATORS = " _-.,“”"


@dataclass(frozen=True)
class Owner:
    name: str  # empty if the file's name does not say
    number: str = ""  # the learning platform's, which tells namesakes apart


def owners(entries: list[Entry], assignments: Sequence[str]) -> dict[Owner, list[Entry]]:
    """Sort files by student: the top folder names the student, or else the file itself does."""
    titles = [*sorted(assignments, key=len, reverse=True), r"(?:hw|homework|assignment)[ _-]?\d+"]
    title = re.compile(rf"(?<![a-z])(?:{'|'.join(titles)})(?!\d)|作业[\d一二三四五六]", re.I)

    def owner(entry: Entry, depth: int) -> Owner:
        name = entry.parts[depth]
        is_file = entry.load is not None and len(entry.parts) == depth + 1
        if found := MOODLE.fullmatch(name) or (CANVAS.fullmatch(name) if is_file else None):
            return Owner(found[1] or found[2], found[2])
        name = COPY.sub("", title.sub("", EXTENSION.sub("", name) if is_file else name))
        return Owner(name.strip(SEPARATORS).lstrip() or "")

    def at(depth: int) -> list[Entry]:
        inside = [entry for entry in entries if len(entry.parts) > depth]
        return [e for e in inside if not (e.load and NOT_WORK.fullmatch(e.parts[depth]))]

    depth = 0
    while len({entry.parts[depth] for entry in at(depth)}) == 1:  # one folder around it all?
        outer = owner(at(depth)[0], depth)
        work = [e for e in at(depth + 1) if re.search(r"\.(ipynb|zip)$", e.path, re.I)]
        inner = {owner(entry, depth + 1) for entry in work} - {Owner("")}
        named_outside = outer.name and not any(one.number for one in inner)
        if outer.number or len(inner) < (2 if named_outside else 1):
            break
        depth += 1

    groups: dict[Owner, list[Entry]] = defaultdict(list)
    spelling: dict[Owner, Owner] = {}
    found = [(owner(entry, depth), entry) for entry in at(depth)]
    everyone = {one.name.casefold() for one, _ in found}
    for one, entry in sorted(found, key=lambda pair: (len(pair[0].name), pair[1].parts)):
        plain = re.sub(r"[\s_-]\d{1,2}$", "", one.name.casefold())  # "li 2" beside "li" is a copy
        key = plain if plain in everyone and not one.number else one.name.casefold()
        groups[spelling.setdefault(Owner(key, one.number), one)].append(entry)
    return groups


def identifier(name: str) -> str:
    """Return a name that is safe in a path, in a pattern, and in nbgrader's unescaped pages."""
    safe = re.sub(r"[^\w .@-]", "_", name)[:60].strip(" .-")
    if safe == name and not re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.I):
        return name
    return f"{safe.replace('.', '_')}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"
