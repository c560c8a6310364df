import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fastica_class.course.folder import CourseError
from fastica_class.intake.archives import Entry
from fastica_class.intake.names import identifier, owners


def sort(*paths, platform=None):
    entries = [Entry(tuple(path.split("/")), 0, bytes) for path in paths]
    return owners(entries, ["hw1_whitening", "hw2_one_unit", "lab"], "late", platform)


def names(*paths, platform=None):
    return [owner.name for owner, _ in sort(*paths, platform=platform)]


@pytest.mark.parametrize("wrapper", ["", "export/", "Week 3/submissions/"])
@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("student1/hw1_whitening.ipynb", "student1"),
        ("student1/hw1_whitening/my work.ipynb", "student1"),
        ("student1.ipynb", "student1"),
        ("student1.zip", "student1"),
        ("student1.ipynb.txt", "student1"),
        ("student.one (1).ipynb", "student.one"),
        ("student_1.ipynb", "student_1"),
        ("hw1_whitening_student1.ipynb", "student1"),
        ("Student One - HW1.IPYNB", "Student One"),
        ("Copy of student1-Copy1.ipynb", "student1"),
        ("student1_final_v2.ipynb", "student1"),
        ("20260001_学生甲_作业1.ipynb", "20260001_学生甲"),
        ("hw1_whitening_20260001.ipynb", "20260001"),
        ("20260001_2026_0915.ipynb", "20260001_2026_0915"),
        ("学生甲hw1_whitening - 副本（2）.ipynb", "学生甲"),
        ("CS_101_2023001_hw1.ipynb", "CS_101_2023001"),
        ("cs_101_2023001_hw1.ipynb", "cs_101_2023001"),
        ("hw1_V00123456.ipynb", "V00123456"),
        ("hw_2023001.ipynb", "hw_2023001"),
        ("li_laban_lab.ipynb", "li_laban"),
        ("x 2.ipynb", "x 2"),
        ("student1-checkpoint.ipynb", "student1"),
        ("student1.csv", "student1"),
        ("=1+1.ipynb", "=1+1"),
        ("-1+1.ipynb", "-1+1"),
        ("hw1_whitening (3).ipynb", ""),
        ("Untitled2.ipynb", ""),
    ],
)
def test_the_student_is_named(wrapper, path, name):
    found = names(wrapper + path, f"{wrapper}x.ipynb", f"{wrapper}y/work.ipynb")
    assert sorted(found) == sorted([name, "x", "y"])


@pytest.mark.parametrize(
    "paths",
    [
        ["student1/hw1_whitening.ipynb"],
        ["student1/hw1_whitening/hw1_whitening.ipynb"],
        ["student1/my work.ipynb", "student1/notes.pdf"],
        ["student1/draft.ipynb", "student1/final.ipynb"],
        ["submissions/student1.ipynb"],
        ["late/student1.ipynb"],
        ["student1_7_assignsubmission_file/a.ipynb", "student1_7_assignsubmission_file/b.ipynb"],
        ["export/student1_12_34567_work.ipynb", "export/student1_12_34568_work-1.ipynb"],
        [
            "student1.ipynb",
            "Student1 - Copy.ipynb",
            "student1 (1).ipynb",
            "index.html",
            "grades.csv",
        ],
    ],
)
def test_one_students_files_stay_together(paths):
    assert names(*paths) == ["student1"]


def test_namesakes_are_told_apart_by_their_numbers():
    assert len(sort("li_11_50001_hw.ipynb", "li_12_50002_hw.ipynb")) == 2


EXPORTS = {
    "canvas": {
        "onestudent_1234_567890_hw1_whitening-1.ipynb": ("onestudent", "1234"),
        "two_student_LATE_1235_567891_my_work_12_345_.whl": ("two_student", "1235"),
        "学生甲_1236_text.html": ("学生甲", "1236"),
        "LATE_1237_567892_results.csv": ("1237", "1237"),
    },
    "anonymous canvas": {
        "anon_aB3xZ_9001_hw1.ipynb": ("anon_aB3xZ", "anon_aB3xZ"),
        "LATE_anon_k9q2m_9002_hw1.ipynb": ("anon_k9q2m", "anon_k9q2m"),
        "anon_12345_9003_hw1.ipynb": ("anon_12345", "anon_12345"),
    },
    "moodle": {
        "Student One_77_assignsubmission_file_/cs_101_2023001_hw1.ipynb": ("Student One", "77"),
        "学生甲_78_assignsubmission_file_work.ipynb": ("学生甲", "78"),
        "Student Two_79_assignsubmission_onlinetext/onlinetext.html": ("Student Two", "79"),
    },
    "blackboard": {
        "HW_1_li_wei_attempt_2026-09-20-10-00-00_a.ipynb": ("li_wei", "HW_1_li_wei"),
        "HW_1_zhang_wei_attempt_2026-09-20-10-00-00.txt": ("zhang_wei", "HW_1_zhang_wei"),
    },
    "brightspace": {
        "201-7 - Student One - Sep 20, 2026 1035 PM/a.ipynb": ("Student One", "201"),
        "202-7 - Student Two-Three - Sep 2, 2026 135 AM - a - b.ipynb": (
            "Student Two-Three",
            "202",
        ),
    },
}


@pytest.mark.parametrize("wrapper", ["", "Week 3/export/"])
@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_a_platform_names_everyone_and_a_stray_file_is_kept(export, wrapper):
    found = sort(*(wrapper + path for path in [*export, "emailed.ipynb"]))
    assert [(owner.name, owner.number) for owner, _ in found] == [*export.values(), ("emailed", "")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("li_11_999_hw.ipynb", "li_11_1000_hw-1.ipynb"),
        ("HW_li_attempt_2026-09-20-23-00-00_b.ipynb", "HW_li_attempt_2026-09-21-01-00-00_a.ipynb"),
        ("1-7 - Li - Sep 30, 2026 1135 PM/b.ipynb", "1-7 - Li - Oct 1, 2026 105 AM/a.ipynb"),
        ("1-7 - Li - Oct 1, 2026 1259 PM/b.ipynb", "1-7 - Li - Oct 1, 2026 110 PM/a.ipynb"),
    ],
)
def test_the_later_attempt_stands(old, new):
    for paths in ((old, new), (new, old)):
        ((_, files),) = sort(*paths)
        assert [file.path for file in files] == [new]


@given(st.text(st.characters(categories=["Ll", "Lo", "Mn", "Mc"]), min_size=1, max_size=8))
@example("İpek".lower())
@example("छात्रएक")
def test_canvas_keeps_the_letters_and_marks_of_any_script(name):
    found = sort(f"{name}_101_9001_hw1.ipynb", "li_102_9002_hw1.ipynb")
    assert [owner.number for owner, _ in found] == ["101", "102"]


def test_names_that_only_look_like_canvas_are_not_merged():
    assert len(sort("li_2026_1015_hw1.ipynb", "wang_2026_1015_hw1.ipynb")) == 2
    paths = [f"cs_101_202300{k}_hw1.ipynb" for k in range(3)]
    with pytest.raises(CourseError, match="--platform"):
        sort(*paths)
    assert [len(sort(*paths, platform=stated)) for stated in ("none", "canvas")] == [3, 1]


def test_files_without_a_name_stay_apart():
    assert names("hw1_whitening.ipynb", "hw1_whitening (1).ipynb", "x.ipynb") == ["", "", "x"]


@pytest.mark.parametrize(
    ("paths", "stated", "message"),
    [
        (["a/submission_1/w.ipynb", "a/submission_metadata.yml"], None, "Gradescope"),
        ([*EXPORTS["moodle"], *EXPORTS["blackboard"]], None, "moodle and blackboard"),
        (["x.ipynb"], "moodle", "as moodle names"),
    ],
)
def test_an_export_that_cannot_be_read_is_refused_by_name(paths, stated, message):
    with pytest.raises(CourseError, match=message):
        sort(*paths, platform=stated)


@given(st.lists(st.text("aé学 .-_/<*=", min_size=1), min_size=2, max_size=2, unique=True))
def test_identifiers_are_harmless_and_distinct(names):
    first, second = map(identifier, names)
    assert first != second
    assert re.fullmatch(r"[\w@][\w .@-]*", first)
    assert len(first.encode()) < 255
