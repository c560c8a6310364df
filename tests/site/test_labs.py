"""The labs in Chromium, on a phone's screen, from a server of the test's own."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from book.layout import NOTEBOOKS, SITE
from book.tools import runtime
from book.tools.passages import INTERFACE, in_language
from fastica_ref._languages import LANGUAGES
from fastica_ref.classroom.hints import hint
from fastica_ref.classroom.labs.script import model_answer
from fastica_ref.classroom.labs.syllabus import LABS
from tests.labs.variants import MISTAKES, edited
from tests.site.distribution import distribution, play_the_cdn
from tests.site.pages import PATIENCE

pytestmark = pytest.mark.browser
PAGES = {k: p.stem for p in NOTEBOOKS for k in LABS if f"run_lab({k}," in p.read_text("utf-8")}
WORDS = in_language(INTERFACE, "en")


class Reader:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.verdict = page.locator(".lab .verdict")

    def open(self, lab, language="en"):
        self.page.goto(f"{self.origin}{language}/{PAGES[lab]}.html")
        self.find_editor()

    def find_editor(self):
        self.page.locator(".lab").evaluate("lab => lab.scrollIntoView({behavior: 'instant'})")
        self.page.locator(".lab .CodeMirror").wait_for()

    def code(self):
        return self.page.locator(".lab .CodeMirror").evaluate("e => e.CodeMirror.getValue()")

    def write(self, code):
        replace = "(e, code) => e.CodeMirror.replaceRange(code, {line: 0, ch: 0}, {line: 1e9})"
        self.page.locator(".lab .CodeMirror").evaluate(replace, code)

    def press(self, name):
        self.page.locator(".lab").get_by_role("button", name=WORDS[name], exact=True).click()

    def run(self, code):
        self.write(code)
        self.page.locator(".lab .primary").click()
        return self.result()

    def result(self):
        self.page.locator(".lab .verdict[data-state]:not([data-state=busy])").wait_for()
        return self.verdict.text_content()


@pytest.fixture
def reader(served, origin):
    return Reader(served, origin)


def test_a_reader_errs_in_every_lab_solves_it_and_takes_the_result_home(reader, tmp_path):
    page = reader.page
    for lab in LABS:
        language = list(LANGUAGES)[lab % len(LANGUAGES)]
        reader.open(lab, language)
        assert reader.run(reader.code()) == hint("lab-blank", language)
        _, old, new, key = next(mistake for mistake in MISTAKES if mistake[0] == lab)
        assert reader.run(edited(lab, old, new)) == hint(key, language)
        wrong = page.locator(".lab .pictures").inner_html()
        assert reader.run(f"# mine: {lab}\n{model_answer(lab)}") == hint("lab-passed", language)
        assert page.locator(".lab .pictures").inner_html() != wrong
        widths = "all => Promise.all(all.map((img) => img.decode().then(() => img.width)))"
        assert [280 < w < 375 for w in page.locator(".lab img").evaluate_all(widths)] == [True] * 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

    expect(page.locator(".lab .note")).to_contain_text(
        "your answers to earlier labs (1, 2, 3, 4, 5, 6, 7)"
    )
    page.locator(".lab input[type=range]").fill("1")
    players = page.locator(".lab audio")
    assert players.first.get_attribute("aria-label").startswith("step 1: voice")
    play = "async (a) => { a.muted = true; await a.play(); return a.duration }"
    assert [player.evaluate(play) > 3 for player in players.all()] == [True] * 3

    with page.expect_download() as download:
        reader.press("lab_download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert file.name == "my_fastica.py"
    assert file.read_text("utf-8").count("# mine") == len(LABS)
    assert b"Correlations" in subprocess.check_output([sys.executable, file])


def test_runaway_code_is_stopped_and_the_page_lives(reader):
    page, printed = reader.page, reader.page.locator(".lab .printed")
    page.clock.install()
    reader.open(2)
    assert reader.run("while True: print('<img src=x>')") == hint("lab-flood")
    expect(printed).to_contain_text("<img src=x>")
    assert not printed.locator("*").count()
    for end, word in [
        (lambda: reader.press("lab_stop"), "lab_stopped"),
        (lambda: page.clock.fast_forward(15_000), "lab_timeout"),
    ]:
        reader.write("print('before')\nwhile True: pass")
        reader.press("lab_run")
        expect(printed).to_have_text("before", timeout=PATIENCE)
        end()
        assert reader.result() == WORDS[word].format(seconds=15)
    assert reader.run("import os; os._exit(1)") == WORDS["lab_crashed"]
    assert reader.run(model_answer(2)) == hint("lab-passed")


def test_reading_loads_no_python_and_a_failed_load_can_be_retried(reader):
    asked = []
    reader.page.context.on("request", lambda request: asked.append(request.url))
    reader.open(1)
    assert not [url for url in asked if "pyodide" in url or "worker" in url or ".whl" in url]
    for file in ("worker.js*", "pyodide.asm.wasm.gzip", "numpy-*.whl"):
        reader.page.context.route(f"**/{file}", lambda route: route.fulfill(status=503), times=1)
        assert reader.run(model_answer(1)) == WORDS["lab_load_failed"]
        expect(reader.page.locator(".lab .detail")).to_contain_text(file.split("*")[0])
    reader.press("lab_run")
    expect(reader.page.locator(".lab progress")).to_be_visible()
    assert reader.result() == hint("lab-passed")


def test_the_keyboard_is_enough_and_the_code_is_kept(reader):
    page, keys = reader.page, reader.page.keyboard
    reader.open(5)
    start, address = reader.code(), page.url
    page.locator(".lab .primary").focus()
    keys.press("Shift+Tab")
    keys.press("ControlOrMeta+a")
    keys.type("def predict_winner(kappa, q):\nreturn np.argmax(abs(kappa) * q * q)")
    keys.press("ArrowLeft")  # which the theme takes for the previous page
    typed = reader.code()
    assert typed.endswith("\n    return np.argmax(abs(kappa) * q * q)")
    keys.press("Shift+Enter")
    assert reader.result() == hint("lab-passed")
    keys.press("Escape")
    expect(page.locator(".lab .primary")).to_be_focused()
    keys.press("ArrowRight")
    assert page.url == address

    page.reload()
    reader.find_editor()
    assert reader.code() == typed
    page.locator(".language-switch").click()
    page.wait_for_url("**/zh/**")
    reader.find_editor()
    assert reader.code() == typed
    reader.write("# 改过了")
    page.go_back()
    reader.find_editor()
    assert reader.code() == "# 改过了"
    reader.press("lab_reset")
    assert reader.code() == start
    page.reload()
    reader.find_editor()
    reader.press("lab_undo")
    assert reader.code() == "# 改过了"


def test_no_button_loses_the_work_of_another_tab(reader):
    reader.open(1)
    reader.write("# older")
    reader.press("lab_reset")
    other = Reader(reader.page.context.new_page(), reader.origin)
    other.open(1)
    other.write("# newer")
    for wanted in ("# older", "# newer"):
        reader.press("lab_earlier")
        assert reader.code() == wanted


def test_tab_passes_through_until_the_reader_types(reader):
    reader.open(1)
    start, keys, run = reader.code(), reader.page.keyboard, reader.page.locator(".lab .primary")
    run.focus()
    for key in ("Shift+Tab", "Shift+Tab", "Tab", "Tab"):
        keys.press(key)
    expect(run).to_be_focused()
    assert reader.code() == start
    assert "draft" not in reader.page.evaluate("Object.keys(localStorage).join()")
    for key in ("Shift+Tab", "Home", "Tab"):
        keys.press(key)
    assert reader.code() == "    " + start


def test_code_stored_by_version_0_2_opens_and_praise_ends_with_a_change(reader):
    draft = "from numpy import *\n" + model_answer(3)
    stored = {"fastica-lab-3-draft": draft, "fastica-lab-2-answer": model_answer(2)}
    reader.page.goto(reader.origin)
    reader.page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    reader.open(3)
    assert reader.code() == draft
    expect(reader.page.locator(".lab .note")).to_contain_text("your answers to earlier labs (2)")
    assert reader.run(draft) == hint("lab-passed")
    reader.write(draft + " + 1")
    expect(reader.verdict).to_be_hidden()
    expect(reader.page.get_by_text(WORDS["lab_changed"])).to_be_visible()


def test_the_site_has_no_file_that_a_stock_server_would_mislabel():
    assert list(SITE.rglob("*.mjs")) == []


def test_a_site_built_without_npm_loads_from_the_cdn(reader, tmp_path, monkeypatch, capsys):
    """The CDN is played by the files that the real build carries. Nothing goes out."""
    monkeypatch.setattr(runtime, "CACHE", tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    runtime.install(tmp_path / "runtime")
    assert "npm is not installed" in capsys.readouterr().out

    served = play_the_cdn(reader.page.context, distribution())
    sources = tmp_path / "runtime" / "sources.json"
    reader.page.context.route("**/sources.json", lambda route: route.fulfill(path=sources))
    reader.open(6)
    assert reader.run(model_answer(6)) == hint("lab-passed")
    assert {"pyodide.mjs", runtime.WASM, "lib/codemirror.js"} < served


@pytest.mark.parametrize("language", LANGUAGES)
def test_on_disk_a_lab_shows_its_code_and_says_how_to_run(visit, language):
    lab = visit(f"{language}/{PAGES[1]}.html").locator(".lab")
    expect(lab.locator("pre").first).to_be_visible()
    expect(lab.locator("pre").first).to_contain_text("def make_white")
    expect(lab.locator(".note")).to_contain_text("make read")


def test_in_print_a_lab_is_its_code(reader):
    reader.open(1)
    code, bench = (
        reader.page.locator(f".lab {part}") for part in ("> .highlight-python", ".bench")
    )
    expect(code).to_be_hidden()
    reader.page.emulate_media(media="print")
    expect(code).to_be_visible()
    expect(bench).to_be_hidden()
