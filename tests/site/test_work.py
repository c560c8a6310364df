"""A reader's work outlives other copies of the book, full or blocked storage, and the browser."""

import json

import pytest
from playwright.sync_api import expect

from book.layout import SITE
from tests.site.distribution import serving
from tests.site.pages import PATIENCE, WORDS, Cell, hand_in

pytestmark = pytest.mark.browser
LESSON, ASSIGNMENT = "en/8_0_prelude.html", "en/hw1_whitening.html"
# As the two earlier formats wrote them. The first had only labs.
EARLIER = {
    "fastica-lab-1-draft": "# lab draft",
    "fastica-lab-1-answer": "# lab answer",
    "fastica-lab-1-aside": '["# lab aside"]',
    "fastica-cell-8_0_prelude/duet-draft": "# edit",
    "fastica-cell-hw1_whitening/sphere-code-draft": "# homework",
    "fastica-cell-hw1_whitening/sphere-code-aside": '["# older homework"]',
}
FILL = """() => {
  for (let size = 2 ** 22, k = 0; size >= 1; k++) {
    try { localStorage.setItem(k, "x".repeat(size)); } catch { size /= 2; }
  }
}"""
BLOCK = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, {
    configurable: true, get() { throw new DOMException("Access is denied", "SecurityError"); },
  });"""


def answer(page):
    return Cell(page, "sphere-code")


def lab(page):
    return Cell(page, box=page.locator(".lab"))


def press(page, word):
    if not page.locator("dialog.work").is_visible():
        page.locator(".my-work").click()
    page.locator("dialog.work").get_by_role("button", name=WORDS[word]).click()


def save_all(page):
    with page.expect_download() as download:
        press(page, "page_work_save")
    press(page, "page_close")
    return download.value.path().read_bytes()


def open_all(page, content):
    page.locator(".my-work").click()
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    page.locator("dialog.work input").set_input_files(file)
    expect(status := page.locator("dialog.work .status")).to_contain_text("mine.json")
    said = status.text_content()
    press(page, "page_close")
    return said


def asks_before_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_two_copies_on_one_origin_keep_their_own_work_and_both_open_the_old(browser, tmp_path):
    for course in ("course-a", "course-b"):
        (tmp_path / course).symlink_to(SITE)
    with serving(tmp_path) as origin, browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        (page := context.new_page()).goto(origin)
        page.evaluate("(stored) => Object.assign(localStorage, stored)", EARLIER)
        for course in ("course-a", "course-b"):
            page.goto(f"{origin}{course}/{ASSIGNMENT}")
            assert answer(page).code() == "# homework"
            answer(page).write(f"# {course}")
        page.goto(f"{origin}course-a/{LESSON}")
        Cell(page, "duet").press("reset")
        page.reload()
        assert Cell(page, "duet").code() != "# edit"  # the old work is taken only once
        for course in ("course-a", "course-b"):
            page.goto(f"{origin}{course}/{ASSIGNMENT.replace('en/', 'zh/')}")
            assert answer(page).code() == f"# {course}"


@pytest.mark.parametrize("full", [False, True])
def test_what_earlier_formats_stored_opens_whole(served, origin, full):
    served.goto(origin)
    served.evaluate("(stored) => Object.assign(localStorage, stored)", EARLIER)
    served.evaluate("Object.assign(localStorage, {mode: 'light', theme: 'light'})")
    if full:
        served.evaluate(FILL)
    served.goto(origin + LESSON)
    assert (lab(served).code(), Cell(served, "duet").code()) == ("# lab draft", "# edit")
    assert not asks_before_leaving(served)
    pieces = json.loads(save_all(served))["pieces"]
    kept = {
        f"fastica-{name}-{part}": text if isinstance(text, str) else json.dumps(text)
        for name, piece in pieces.items()
        for part, text in piece.items()
        if text
    }
    assert kept == EARLIER


@pytest.mark.parametrize(
    ("storage", "warning"), [("blocked", "lab_blocked"), ("full", "lab_not_saved")]
)
def test_without_storage_the_page_works_says_so_and_asks_before_it_is_left(
    served, origin, storage, warning
):
    if storage == "blocked":
        served.add_init_script(BLOCK)
    served.goto(origin + LESSON)
    if storage == "full":
        served.evaluate(FILL)
    assert not asks_before_leaving(served)
    cell = Cell(served, "duet").write("print(6 * 7)")
    expect(cell.box.locator(".unsaved")).to_have_text(WORDS[warning])
    assert cell.run() == "42\n"
    cell.press("reset")
    cell.press("undo")
    assert cell.code() == "print(6 * 7)"
    with served.expect_event("dialog") as prompt:
        served.evaluate("setTimeout(() => location.assign('index.html'))")
    assert prompt.value.type == "beforeunload"
    prompt.value.dismiss()
    saved = save_all(served)
    served.reload()
    assert WORDS["page_work_opened_unkept"][-20:] in open_all(served, saved)
    assert cell.code() == "print(6 * 7)"


def test_all_work_goes_to_a_file_is_erased_and_comes_back_over_other_work(served, origin):
    served.add_init_script("navigator.storage.persist = async () => (window.askedToPersist = true)")
    served.goto(origin + ASSIGNMENT)
    assert not served.evaluate("window.askedToPersist")
    answer(served).write("# <b>作业</b>")
    assert served.evaluate("window.askedToPersist")
    served.goto(origin + LESSON)
    lab(served).write("# lab")
    saved = save_all(served)

    served.evaluate("Object.assign(localStorage, {other: '1', 'fastica-lab-2-draft': '# old'})")
    served.once("dialog", lambda dialog: dialog.accept())
    with served.expect_navigation():
        press(served, "page_work_erase")
    left = served.evaluate("({...localStorage})")
    assert (left["other"], [text for text in left.values() if "#" in text]) == ("1", [])

    lab(served).write("# begun here")
    assert "Nothing has been run" in open_all(served, saved)
    assert (lab(served).code(), served.workers) == ("# lab", [])
    lab(served).press("undo")
    assert lab(served).code() == "# begun here"
    served.goto(origin + ASSIGNMENT)
    assert answer(served).code() == "# <b>作业</b>"


def test_a_file_that_is_not_all_sound_changes_nothing(served, origin):
    served.goto(origin + LESSON)
    lab(served).write("# saved")
    good = save_all(served)
    lab(served).write("# since")

    def with_piece(name, **piece):
        content = json.loads(good)
        content["pieces"][name] = {"aside": []} | piece
        return json.dumps(content).encode()

    notebook = (SITE / "en/downloads/hw1_whitening.ipynb").read_bytes()
    bad = [good[:-9], b"", b"null", notebook, good.replace(b"work 1", b"work 9")]
    bad += [with_piece("lab-2", draft=1), with_piece("lab-2", aside="x"), with_piece("format")]
    for content in bad:
        assert "nothing has changed" in open_all(served, content)
        assert lab(served).code() == "# since"
    open_all(served, b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n"))  # as Notepad saves it
    assert lab(served).code() == "# saved"


def test_an_assignment_says_whether_its_latest_state_has_been_downloaded(served, origin):
    served.goto(origin + ASSIGNMENT)
    state = served.locator(".in-file")
    expect(state).to_have_text([""] * 2)
    answer(served).write("# first")
    expect(state).to_have_text([WORDS["cell_not_downloaded"]] * 2)
    hand_in(served)
    served.reload()
    expect(state).to_have_text([WORDS["cell_downloaded"]] * 2)
    served.locator(".written textarea").first.fill("Because.")
    expect(state).to_have_text([WORDS["cell_not_downloaded"]] * 2)
