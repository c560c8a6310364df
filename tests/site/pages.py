"""How the tests work a page's cells, and stand in for the CDN."""

import gzip
import hashlib
import json

from book.layout import SITE
from book.tools import runtime
from book.tools.passages import INTERFACE, in_language
from tests.masters import zipped

WORDS = in_language(INTERFACE, "en")
PATIENCE = 120_000  # ms: a busy machine may be slow to start Python


class Cell:
    def __init__(self, page, name="", box=None):
        self.page, self.box = page, box or page.locator(f".tag_id-{name}")
        self.own, self.stored = (self.box.locator(part) for part in (".own", ".cell_output"))

    def unfold(self):
        folds = self.box.locator("xpath=ancestor::details | descendant::details")
        folds.evaluate_all("all => all.forEach((fold) => fold.open = true)")

    def editor(self):
        self.unfold()
        if (edit := self.box.locator("button.edit")).is_visible():
            edit.click()
        self.box.evaluate("box => box.scrollIntoView({behavior: 'instant'})")
        return self.box.locator(".CodeMirror")

    def code(self):
        return self.editor().evaluate("e => e.CodeMirror.getValue()")

    def write(self, code):
        replace = "(e, code) => e.CodeMirror.replaceRange(code, {line: 0, ch: 0}, {line: 1e9})"
        self.editor().evaluate(replace, code)
        return self

    def change(self, old, new):
        assert old in self.code()
        return self.write(self.code().replace(old, new))

    def press(self, button):
        self.box.locator(f"button.{button}").click()
        self.page.wait_for_function("!document.querySelector('.run[aria-disabled=true]')")

    def run(self):
        """Return what it printed, with its error."""
        self.unfold()
        self.press("run")
        return "".join(self.own.locator("pre").all_text_contents())

    def lacks(self):
        return self.box.locator(".offer").text_content()


def play_the_cdn(context):
    """Answer for the CDN with the files that the site carries, and return the names asked for.

    Its SciPy and Matplotlib are empty packages: only their arrival can be tested without it.
    """
    carried, served = json.loads((SITE / "runtime/sources.json").read_text()), set()
    pyodide = SITE / "runtime" / carried["pyodide"]
    lock = json.loads((pyodide / "pyodide-lock.json").read_text())
    special = {runtime.WASM: gzip.decompress((pyodide / f"{runtime.WASM}.gzip").read_bytes())}
    wheels = {"numpy": (SITE / "runtime" / carried["numpy"]).read_bytes()}
    for name in ("scipy", "matplotlib", "pandas"):
        metadata = {f"{name}-1.dist-info/METADATA": f"Name: {name}\nVersion: 1\n".encode()}
        wheels[name] = zipped({f"{name}/__init__.py": b"source = 'cdn'"} | metadata)
    for name, wheel in wheels.items():
        lock["packages"][name] |= {"sha256": hashlib.sha256(wheel).hexdigest(), "depends": []}
        special[lock["packages"][name]["file_name"]] = wheel
    special["pyodide-lock.json"] = json.dumps(lock)

    def answer_for(part):
        def serve(route):
            served.add(name := route.request.url.removeprefix(runtime.CDN[part]))
            path = SITE / "runtime" / carried[part] / name.replace(".mjs", ".js")
            content = {"body": special[name]} if name in special else {"path": path}
            route.fulfill(**content, headers={"Access-Control-Allow-Origin": "*"})

        context.route(f"{runtime.CDN[part]}**", serve)

    answer_for("pyodide")
    answer_for("codemirror")
    return served
