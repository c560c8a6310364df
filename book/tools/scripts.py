"""How the site's JavaScript, and the data that it reads, get into a page."""

import json
import re
from pathlib import Path

from ..layout import BOOK

SCRIPTS = BOOK / "scripts"
IMPORT = re.compile(r'^import \{[\w\s,]*\} from "(\.[^"]+)";\n', re.MULTILINE)


def bundle(entry: Path = SCRIPTS / "page.js") -> str:
    """Join a module and all that it imports, since a page on disk may load no module.

    They come to share one scope, in which a name that two of them declare is a syntax error.
    """
    modules: dict[Path, str] = {}

    def visit(path: Path) -> None:
        if path not in modules:
            text = path.read_text("utf-8")
            for name in IMPORT.findall(text):
                visit((path.parent / name).resolve())
            modules[path] = re.sub("^export ", "", IMPORT.sub("", text), flags=re.MULTILINE)

    visit(entry)
    return '"use strict";\n{\n' + "\n".join(modules.values()) + "}\n"


def words_for(words: dict[str, str], *prefixes: str) -> dict[str, str]:
    return {key: text for key, text in words.items() if key.startswith(prefixes)}


def embedded(data: object) -> str:
    """Return the element from which ``takeOver`` in dom.js reads data. Arrays become lists."""
    content = json.dumps(data, default=lambda array: array.round(5).tolist(), separators=(",", ":"))
    return '<script type="application/json">' + content.replace("<", r"\u003c") + "</script>"
