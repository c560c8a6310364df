"""Pick each student's notebook from their files, or say why there is none to pick."""

import hashlib
import re
from dataclasses import dataclass, field

from .archives import Entry, Unusable, inner_entries
from .notebooks import Cell, parse
from .template import Template

NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.I)  # browsers add these endings
MOST_NOTEBOOKS = 30


@dataclass(frozen=True)
class Submission:
    path: str
    content: bytes  # for a refusal, something that tells these files from others
    cells: list[Cell] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # not graded, but may hold a written answer
    helpers: dict[str, bytes] = field(default_factory=dict)  # modules that the notebook imports
    refusal: str = ""
    reason: str = ""

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join([self.content, *self.helpers.values()])).hexdigest()[:16]

    @property
    def helper_cells(self) -> list[Cell]:
        """Cells that write the student's modules, so that the marker sees them too."""
        sources = []
        for name, code in self.helpers.items():
            if folder := name.rpartition("/")[0]:
                sources.append(f"import os; os.makedirs({folder!r}, exist_ok=True)")
            source = code.decode("utf-8-sig", "replace").strip("\n") or "pass"
            sources.append(f"%%writefile {name}\n{source}")
        return [Cell("code", source) for source in sources]


def choose(entries: list[Entry], assignment: str, templates: dict[str, Template]) -> Submission:
    """Return the one notebook that can be this student's work on the assignment, or a refusal."""
    try:
        return _choose(entries, assignment, templates)
    except Unusable as error:
        status, reason = error.status, str(error)
    except Exception as error:  # whatever one submission does, the rest are graded
        status, reason = "grader error", f"{error!r:.300}"
    listing = repr(sorted(entry.size for entry in entries if entry.load)).encode()
    first = max(entries, key=lambda entry: (bool(NOTEBOOK.search(entry.path)), bool(entry.load)))
    return Submission(first.path, listing, refusal=status, reason=reason)


def _choose(entries: list[Entry], assignment: str, templates: dict[str, Template]) -> Submission:
    files = _opened(entries)
    if not any(NOTEBOOK.search(entry.path) for entry in files):
        files = _opened(files)  # a zip of a zip. Beside a notebook, an inner one is its data
    notebooks = [entry for entry in files if NOTEBOOK.search(entry.path)]
    others = [entry for entry in files if entry not in notebooks]
    notebooks = [entry for entry in notebooks if "-checkpoint" not in entry.parts[-1]] or notebooks
    if not notebooks:
        raise Unusable("no notebook", ", ".join(entry.path for entry in others[:5]))
    if len(notebooks) > MOST_NOTEBOOKS:
        raise Unusable("ambiguous", f"{len(notebooks)} × .ipynb")

    works: dict[str, Submission] = {}
    blanks, unreadable, strangers = [], {}, []
    for entry in notebooks:
        try:
            content = entry.read()
            cells = parse(content, entry.path)
        except Unusable as error:
            unreadable[entry.path] = error
            continue
        likeness = {name: template.likeness(cells) for name, template in templates.items()}
        best = max(likeness, key=lambda name: (likeness[name], name == assignment))
        submission = Submission(entry.path, content, cells, *_beside(entry, cells, others))
        if not likeness[best] or best != assignment:
            strangers.append(entry.path + f" = {best}" * bool(likeness[best]))
        elif templates[assignment].is_blank(cells):
            blanks.append(submission)
        else:  # copies with the same cells are one piece of work
            works.setdefault(repr([(c.kind, c.source, c.attachments) for c in cells]), submission)

    rivals = [work.path for work in works.values()] + list(unreadable)
    if len(rivals) > 1:
        raise Unusable("ambiguous", ", ".join(rivals))
    if unreadable:
        raise unreadable.popitem()[1]
    if not (works or blanks):
        raise Unusable("wrong assignment", ", ".join(strangers))
    return [*works.values(), *blanks][0]


def _opened(entries: list[Entry]) -> list[Entry]:
    """Return the files among the entries, with what a zip holds in the place of the zip."""
    files = [entry for entry in entries if entry.load]
    zips = [entry for entry in files if entry.path.lower().endswith(".zip")]
    if len(zips) > MOST_NOTEBOOKS:
        raise Unusable("ambiguous", f"{len(zips)} × .zip")
    inside = (inner_entries(entry) if entry in zips else [entry] for entry in files)
    return [entry for held in inside for entry in held if entry.load]


def _beside(
    notebook: Entry, cells: list[Cell], files: list[Entry]
) -> tuple[list[str], dict[str, bytes]]:
    """Return the files that the notebook does not import, and those that it or they do.

    A module keeps its folders if the code names them, and is otherwise put beside the notebook.
    """
    rest = {entry.path: entry for entry in files if not entry.path.endswith(".whl")}
    sources, helpers = [cell.source for cell in cells if cell.kind == "code"], {}
    for source in sources:  # the list grows
        imported = re.findall(r"\w+", " ".join(re.findall(r"(?:from|import|%run) .*", source)))
        for path, entry in list(rest.items()):
            *folders, name = entry.parts[len(notebook.parts) - 1 :] or entry.parts[-1:]
            name = name if folders else entry.original or name
            module = folders[-1] if folders and name == "__init__.py" else name.removesuffix(".py")
            if name.endswith(".py") and module in imported:
                named = set(folders) <= set(re.findall(r"\w+", " ".join(sources)))
                code = helpers["/".join([*folders * named, name])] = rest.pop(path).read()
                sources.append(code.decode(errors="replace"))
    return list(rest), helpers
