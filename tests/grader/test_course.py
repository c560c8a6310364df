import pytest

from fastica_class.cli import main
from fastica_class.course.folder import Course, CourseError
from fastica_class.marking.records import load_records
from tests.masters import write_files


def test_each_course_has_its_own_seed_and_keeps_it(tmp_path):
    first, other = Course.create(tmp_path / "a"), Course.create(tmp_path / "b")
    assert Course.create(tmp_path / "a") == first
    assert len({first.secret("hw1"), first.secret("hw2"), other.secret("hw1")}) == 3


def test_a_folder_in_format_1_opens(tmp_path):
    record = {"student": "学生甲", "refusal": "", "file": "a.ipynb", "from a later release": 1}
    settings = {"format": 1, "seed": "abc", "language": "zh"}
    write_files(tmp_path, {"course.json": settings, "autograded/学生甲/hw/hw.json": record})
    course = Course.open(tmp_path)
    assert course.secret("hw") == 0xDAAAD56C9D9FD954654DF4F822ABBEAA  # sha256sum of "abc/hw"
    assert [record.file for record in load_records(course, "hw")] == ["a.ipynb"]


@pytest.mark.parametrize(
    "settings",
    [b'{"format": 1, "se', b'{"format": 3, "seed": "a", "language": "en"}', b'{"format": 1}'],
)
def test_damaged_settings_are_not_replaced(tmp_path, settings):
    write_files(tmp_path, {"course.json": settings})
    with pytest.raises(CourseError, match=r"course\.json"):
        Course.create(tmp_path)
    assert (tmp_path / "course.json").read_bytes() == settings


def test_a_replaced_file_is_kept(tmp_path):
    course = Course.create(tmp_path)
    for content in (b"first", b"edited", b"third", b"third"):
        course.publish(course.root / "grades/hw.csv", content)
    kept = {path.read_bytes() for path in (tmp_path / "backups/grades").iterdir()}
    assert kept == {b"first", b"edited"}


def test_the_command_names_what_is_missing(tmp_path, capsys):
    assert main(["grade", str(tmp_path), "hw1", "all.zip"]) == 1
    assert "fastica-class release" in capsys.readouterr().err
    Course.create(tmp_path)
    write_files(tmp_path, {"source/hw2/hw2.ipynb": b"{"})
    assert main(["grade", str(tmp_path), "hw1", "all.zip"]) == 1
    assert "The course has: hw2" in capsys.readouterr().err
    assert main(["report", str(tmp_path), "hw2"]) == 1
    assert "hw2.ipynb cannot be used" in capsys.readouterr().err
