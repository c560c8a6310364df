"""Check the Chinese against the English, or mark a passage current.

python -m book.tools.translations [NAME:KEY ...]
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fastica_ref import translation

from .layout import ASSIGNMENTS, NOTEBOOKS, PAGES, ROOT
from .passages import CLAIMS_FILE, HINTS_FILE, INTERFACE, chinese_file, english

SOURCES = [*NOTEBOOKS, *ASSIGNMENTS, *PAGES, INTERFACE, CLAIMS_FILE, HINTS_FILE]
# Each pattern is taken out of the text before the next is looked for.
MUST_MATCH = {
    "code": r"```[\s\S]*?```|`[^`]+`",
    "formulas": r"\$\$[\s\S]*?\$\$|\$[^$]+\$",
    "links": r"\]\([^)]*\)",
    "markup": r"<[^<>\n]+>|^#+ |^> \*\*",
    "numbers": r"\d+(?:,\d{3})*(?:\.\d+)?",
}


def differences(original: str, translated: str) -> Iterator[str]:
    """Yield what the two texts should share and do not. Order may differ."""
    texts = [original, translated]
    for kind, pattern in MUST_MATCH.items():
        ours, theirs = (Counter(re.findall(pattern, text, re.MULTILINE)) for text in texts)
        if ours != theirs:
            lost, added = list(ours - theirs), list(theirs - ours)
            yield f"its {kind} differ: only in English {lost}, only in Chinese {added}"
        texts = [re.sub(pattern, " ", text, flags=re.MULTILINE) for text in texts]


def marker(key: str, text: str) -> str:
    """Return the line that heads the translation of an English passage."""
    return f"<!-- {key} {translation.digest(text)} -->"


def faults(source: Path) -> Iterator[str]:
    """Yield a message for each passage of a file whose Chinese needs work."""
    passages, stored = english(source), translation.read(chinese_file(source))
    where = chinese_file(source).relative_to(ROOT).as_posix()
    for key, text in passages.items():
        mark, chinese = stored.get(key, ("", ""))
        if not chinese:
            yield f"{where}: {key} is missing. Add it under {marker(key, text)}"
        elif mark != translation.digest(text):
            yield (
                f"{where}: {key} ({text[:40]!r}) is older than its English. Update it, then run: "
                f"make translations MARK={source.stem}:{key}"
            )
        else:
            yield from (f"{where}: {key}: {fault}" for fault in differences(text, chinese))
    for key in stored.keys() - passages.keys():
        yield f"{where}: {key} is no longer in {source.name}. Delete it."


def mark_current(source: Path, key: str) -> None:
    """Record that a passage's Chinese now matches its English."""
    path, current = chinese_file(source), marker(key, english(source)[key])
    text = translation.MARKER.sub(
        lambda old: current if old[1] == key else old[0], path.read_text("utf-8")
    )
    path.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    by_name = {source.stem: source for source in SOURCES}
    for name, _, key in (argument.partition(":") for argument in sys.argv[1:]):
        if name not in by_name or key not in english(by_name[name]):
            sys.exit(f"There is no passage {name}:{key}. Copy the command from make translations.")
        mark_current(by_name[name], key)
    messages = [message for source in SOURCES for message in faults(source)]
    print("\n".join(messages) or f"The Chinese of {len(SOURCES)} files is current.")
    sys.exit(bool(messages))
