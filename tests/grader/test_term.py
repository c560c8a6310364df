"""An instructor's term: a private assignment, marking in nbgrader, and doing things again."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager, suppress

import pytest
import requests

from fastica_class.cli import main
from tests.masters import (
    MASTERS,
    encode,
    find,
    handout_of,
    marked_cell,
    new_cell,
    notebook_of,
    read_feedback,
    read_sheet,
    secrets_of,
    solved,
    write_files,
)

pytestmark = pytest.mark.grading

HIDDEN = """from fastica_ref.classroom.checks import Mistake, secret_rng
assert double(int(open("data/x.txt").read())) == 4
### BEGIN HIDDEN TESTS
x = secret_rng().normal()
if double(x) != 2 * x:
    raise Mistake("Two squared is a special case.")
### END HIDDEN TESTS"""


def quiz():
    code = "def double(x):\n    ### BEGIN SOLUTION\n    return x + x\n    ### END SOLUTION"
    cells = [
        marked_cell("double_code", code, solution=True),
        marked_cell("double", HIDDEN, points=2),
        marked_cell("why", "It adds x to itself.", "markdown", solution=True, points=3),
    ]
    return notebook_of(cells)


@pytest.fixture
def grade(course, tmp_path):
    """Hand out the quiz, and return a function that grades the files given to it."""
    extras = {"source/quiz/data/x.txt": b"2", "source/quiz/solutions.pdf": b"secret"}
    write_files(course, {"source/quiz/quiz.ipynb": quiz(), **extras})
    assert main(["release", str(course)]) == 0

    def grade(files, *options, folder="all"):
        write_files(tmp_path / folder, files)
        assert main(["grade", str(course), "quiz", str(tmp_path / folder), *options]) == 0
        return read_sheet(course, "quiz")

    return grade


@contextmanager
def formgrader(course, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=test", "--allow-root"]
    environment = {"HOME": str(home), "PATH": os.defpath}
    command = [sys.executable, "-m", "jupyter_server", *options]
    with (
        subprocess.Popen(command, cwd=course, env=environment) as server,
        requests.Session() as web,
    ):
        web.trust_env, web.headers["Authorization"] = False, "token test"

        def ask(method, path, **options):
            reply = web.request(method, f"http://127.0.0.1:{port}/formgrader/{path}", **options)
            reply.raise_for_status()
            return reply

        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    ask("GET", "api/status")
                    break
                time.sleep(0.2)
            yield ask
        finally:
            server.kill()


def test_a_release_has_the_wheel_and_the_wheel_has_no_solution(released):
    for name, master in MASTERS.items():
        assert (released / "source" / name / master.name).read_bytes() == master.read_bytes()
        wheel, notebook = sorted((released / "release" / name).iterdir())
        assert (wheel.suffix, notebook.name) == (".whl", master.name)
    with zipfile.ZipFile(wheel) as archive:
        assert "fastica_ref/classroom/hints/zh.md" in archive.namelist()
        assert all(name.startswith("fastica_ref") for name in archive.namelist())
        text = "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())
    assert [line for name in MASTERS for line in secrets_of(name) if line in text] == []


def test_marks_survive_everything_and_the_buttons_do_no_harm(course, grade, tmp_path):
    handed_out = {path.name for path in (course / "release/quiz").rglob("*.*")}
    assert {name for name in handed_out if not name.endswith(".whl")} == {"quiz.ipynb", "x.txt"}
    handout, marker = handout_of(course, "quiz"), tmp_path / "ran without isolation"
    work = solved(handout, quiz(), why="Twice. <script>alert(1)</script>")
    work["cells"].append(new_cell(f"open({str(marker)!r}, 'w')"))
    assert grade({"student1.ipynb": work})["student1"]["why"] == "pending"

    with formgrader(course, tmp_path) as ask:
        (notebook,) = ask("GET", "api/submitted_notebooks/quiz/quiz").json()
        query = {"submission_id": notebook["id"]}
        for kind, change in (
            ("grade", {"manual_score": 2.5}),
            ("comment", {"manual_comment": "好"}),
        ):
            (item,) = (
                i for i in ask("GET", f"api/{kind}s", params=query).json() if i["name"] == "why"
            )
            ask("PUT", f"api/{kind}/{item['id']}", json=change)
        for button in (
            "submission/quiz/student1/autograde",
            "assignment/quiz/generate_feedback",
            "assignment/quiz/assign",
        ):
            reply = ask("POST", f"api/{button}").json()
            assert not reply["success"]
            assert "Use: fastica-class" in reply["log"]
        page = ask("GET", f"submissions/{notebook['id']}/").text
    assert 'id="why-comment"' in page
    assert "&lt;script&gt;alert(1)" in page
    assert "special case" not in page
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", page)
    assert not marker.exists()

    assert main(["report", str(course), "quiz"]) == 0
    row = read_sheet(course, "quiz")["student1"]
    assert [row[key] for key in ("score", "max_score", "status", "why")] == [
        "4.5",
        "5",
        "ok",
        "2.5",
    ]
    assert row["comments"] == "why: 好"
    assert "<p>好</p>" in read_feedback(course, "student1", "quiz")

    master, seed = quiz(), json.loads((course / "course.json").read_bytes())["seed"]
    find(master, "double")["metadata"]["nbgrader"]["points"] = 4
    write_files(course, {"source/quiz/quiz.ipynb": master})
    assert main(["release", str(course), "--language", "zh"]) == 0
    assert json.loads((course / "course.json").read_bytes())["seed"] == seed
    assert "白化" in handout_of(course, "hw1_whitening")["cells"][0]["source"]
    assert find(handout_of(course, "quiz"), "why")["source"] == "请在此作答"
    rows = grade({"student2.ipynb": b"{"})
    assert [rows["student1"][key] for key in ("score", "status")] == ["6.5", "ok"]
    assert "<p>好</p>" in read_feedback(course, "student1", "quiz")

    changed = solved(handout, master, double_code="def double(x): return x * x", why="Squares.")
    rows = grade({"student1.ipynb": changed}, "--replace", folder="late")
    assert [rows["student1"][key] for key in ("score", "status")] == ["2.5", "recheck"]
    assert rows["student2"]["status"] == "corrupt"
    assert "Two squared is a special case." in read_feedback(course, "student1", "quiz")
    assert [path.read_bytes() for path in course.glob("backups/submitted/*/*/*")] == [encode(work)]


def test_a_run_has_the_course_to_itself_and_can_be_interrupted(course, grade, tmp_path, capsys):
    work = solved(handout_of(course, "quiz"), quiz())
    loop = solved(work, quiz(), double_code="while True: pass")
    files = {"a.ipynb": b"{", "b.ipynb": loop, "quiz.ipynb": work}
    command = [sys.executable, "-m", "fastica_class.cli", "grade", str(course), "quiz"]
    command += [str(write_files(tmp_path / "all", files)), "--time-limit", "120"]

    def hear_interrupts():  # a background job, as in CI, inherits deafness to them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": hear_interrupts}
    with subprocess.Popen(command, **options) as process:
        assert next(line for line in process.stdout if line.startswith("a:")) == "a: corrupt\n"
        assert main(["grade", str(course), "quiz", str(tmp_path / "all")]) == 1
        assert re.search(rf"process {process.pid}\b.* grade quiz", capsys.readouterr().err)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert main(["report", str(course), "quiz"]) == 0
    assert read_sheet(course, "quiz")["b"]["status"] == "not graded yet"

    (tmp_path / "all/quiz.ipynb").unlink()
    rows = grade({"b.ipynb": work})
    assert {name: row["score"] for name, row in rows.items()} == {"a": "", "b": "2"}


@pytest.mark.parametrize("fault", ["read-only gradebook", "full disk", "damaged gradebook"])
def test_a_failure_to_store_is_named_and_costs_no_mark(course, grade, tmp_path, fault):
    work = solved(handout_of(course, "quiz"), quiz())
    before, book = grade({"a.ipynb": work}), course / "gradebook.db"
    stored, inbox = book.read_bytes(), write_files(tmp_path / "late", {"b.ipynb": work})
    command = [sys.executable, "-m", "fastica_class.cli", "grade", course, "quiz", inbox]
    mounts = {
        "read-only gradebook": ["--ro-bind", book, book],
        "full disk": ["--size", "1", "--tmpfs", course / "autograded"],
        "damaged gradebook": ["--ro-bind", course / "course.json", book],
    }
    inside = ["bwrap", "--dev-bind", "/", "/", *mounts[fault], *command, "--no-isolation"]
    done = subprocess.run(inside, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch(r"fastica-class: .*course/.*\n", done.stderr)
    assert "gradebook" not in fault or book.read_bytes() == stored
    rows = grade({}, folder="late")
    assert (rows["a"], rows["b"]["double"]) == (before["a"], "2")


def test_scores_from_earlier_tests_are_flagged_and_their_changes_survive_a_merge(course, grade):
    work = solved(handout_of(course, "quiz"), quiz(), double_code="def double(x): return 2.0 * x")
    assert grade({"a.ipynb": work})["a"]["double"] == "2"
    stricter = quiz()
    stricter["cells"][1]["source"] += "\nassert double('x') == 'xx'"
    write_files(course, {"source/quiz/quiz.ipynb": stricter})
    rows = grade({"b.ipynb": work}, folder="late")
    assert ["recheck" in rows[name]["status"] for name in "ab"] == [True, False]
    assert "recheck" not in grade({})["a"]["status"]
    for step in "submitted", "autograded":  # as Jupyter leaves them
        (course / step / "a/quiz/.ipynb_checkpoints").mkdir()
    assert main(["merge", str(course), "quiz", "a", "c"]) == 0
    assert "Score changed from 2 to 0" in read_sheet(course, "quiz")["c"]["notes"]


@pytest.mark.parametrize(
    ("code", "package"),
    [
        ("from lib.mine import double", b""),
        ("from lib import double", b"from .mine import *"),
        ("import sys; sys.path.append('lib')\nfrom mine import double", b""),
        ("from mine import double", b""),
    ],
)
def test_a_helper_in_a_folder_is_found(course, grade, code, package):
    work = solved(handout_of(course, "quiz"), quiz(), double_code=code)
    helpers = {"a/lib/mine.py": b"def double(x): return x + x", "a/lib/__init__.py": package}
    assert grade({"a/work.ipynb": work, "b.ipynb": work, **helpers})["a"]["double"] == "2"


def test_a_master_that_fails_its_own_test_grades_nobody(course, tmp_path, capsys):
    write_files(course, {"source/quiz/quiz.ipynb": quiz(), "source/quiz/data/x.txt": b"3"})
    write_files(tmp_path, {"all/student1.ipynb": quiz()})
    assert main(["grade", str(course), "quiz", str(tmp_path / "all")]) == 1
    assert "The cell double of" in capsys.readouterr().err
    assert not (course / "grades").exists()
