"""What students' code can reach, tried on files and a loopback server that the test sets up."""

import socket
import sys

import pytest

from fastica_class.cli import main
from fastica_class.sandbox import isolation
from fastica_class.sandbox.execution import Job, Limits, Session
from tests.masters import MASTERS, write_files

pytestmark = pytest.mark.grading


def run(sources, data, isolated=True, seconds=20):
    with Session(Limits(seconds, 1024, isolated), data) as session:
        return [session.run(Job(source)) for source in sources]


@pytest.mark.parametrize("isolated", [True, False])
def test_the_same_attempts_fail_inside_and_succeed_outside(course, tmp_path, monkeypatch, isolated):
    write_files(tmp_path, {"other/work.ipynb": b"work", "data/x.txt": b"given"})
    monkeypatch.setenv("INSTRUCTORS_VARIABLE", "private")
    readable = [
        tmp_path / "other/work.ipynb",
        course / "gradebook.db",
        course / "course.json",
        course / "source/hw1_whitening/hw1_whitening.ipynb",
        MASTERS["hw1_whitening"],
    ]
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [f"open({str(path)!r}, 'rb').read()" for path in readable] + [
            f"open({str(tmp_path / 'other/work.ipynb')!r}, 'w').close()",
            f"import socket; socket.create_connection({server.getsockname()}, 5).close()",
        ]
        allowed = [
            "assert open('data/x.txt').read() == 'given'; open('notes.txt', 'w').close()",
            "import os; assert 'INSTRUCTORS_VARIABLE' not in os.environ",
        ]
        outcomes = run(attempts + allowed, tmp_path / "data", isolated)
    assert [o.passed for o in outcomes] == [not isolated] * len(attempts) + [True, True]
    assert (tmp_path / "other/work.ipynb").read_bytes() == (b"work" if isolated else b"")


def test_nothing_shared_is_writable_and_scratch_space_is_limited(tmp_path):
    write_files(tmp_path, {"x.txt": b"given"})
    shared = [*map(str, isolation.PACKAGES), sys.prefix + "/lib", "/", "/dev", "data"]
    outcomes = run(
        [
            f"import os; print([path for path in {shared} if os.access(path, os.W_OK)])",
            f"with open('big', 'wb') as file: file.write(bytes({isolation.SCRATCH_BYTES + 9000}))",
        ],
        tmp_path,
    )
    assert outcomes[0].outputs[0] == ("text", "[]")
    assert "No space left" in outcomes[1].outputs[0][1]


def test_processes_share_one_limit(tmp_path):
    start = "import subprocess, sys\nfor p in [subprocess.Popen({}) for _ in range({})]: p.wait()"
    hold = "[sys.executable, '-c', 'import time; x = b\"x\" * 400_000_000; time.sleep(99)']"
    outcomes = run([start.format(hold, 3), start.format("['sleep', '99']", 40)], tmp_path)
    assert [outcome.stop for outcome in outcomes] == ["out of memory"] * 2


def test_a_stopped_cell_keeps_what_it_did_before_and_waiting_counts(tmp_path):
    cells = ["x = 7\nimport time\ntime.sleep(999)\nx = 8", "x", "x;"]
    stopped, after, quiet = run(cells, tmp_path, seconds=1)
    assert (stopped.stop, after.outputs) == ("timeout", [("text", "7\n")])
    assert quiet.outputs == []


@pytest.mark.parametrize("bwrap", [None, b"#!/bin/sh\necho no namespaces >&2; exit 1"])
def test_grading_is_refused_without_a_sandbox(course, tmp_path, monkeypatch, capsys, bwrap):
    write_files(tmp_path, {"all/student1.ipynb": b"{}"})
    if bwrap:
        (write_files(tmp_path, {"bwrap": bwrap}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["grade", str(course), "hw1_whitening", str(tmp_path / "all")]) == 1
    message = capsys.readouterr().err
    assert "--no-isolation" in message
    assert ("no namespaces" if bwrap else "not installed") in message
    assert not (course / "autograded").exists()


def test_a_course_that_the_sandbox_would_show_is_refused():
    assert "Move" in isolation.obstacle([isolation.PACKAGES[0] / "course"])
