"""Who gets a row, and which attempt stands in it. Nothing is run here."""

import pytest

from fastica_class.course.folder import Course, CourseError
from fastica_class.intake.names import Owner
from fastica_class.intake.submissions import Submission
from fastica_class.marking.records import load_records
from fastica_class.marking.roster import Roster

MOODLE = "Li_7_assignsubmission_file/hw.ipynb"


@pytest.fixture
def hand_in(course):
    opened = Course.open(course)

    def hand_in(path, content, name="li", number="", overrule=False):
        uploads = [(Owner(name, number), Submission(path, content.encode()))]
        for record, work in Roster(opened, "hw").enrol(uploads, overrule):
            if not work.refusal:
                record.refusal, record.file, record.notes = "", path, [content]
                record.save(opened, "hw")
        return {r.student: "".join(r.notes) for r in load_records(opened, "hw") if not r.removed}

    hand_in.roster = lambda: Roster(opened, "hw")
    return hand_in


@pytest.mark.parametrize("order", ["abab", "baba"])
def test_the_platforms_newer_attempt_stands(hand_in, order):
    for content in order:
        rows = hand_in(f"li_11_{dict(a=999, b=1000)[content]}_hw.ipynb", content, number="11")
    assert rows == {"li": "b"}
    assert hand_in("li_11_999_hw.ipynb", "a", number="11", overrule=True) == {"li": "a"}


def test_a_student_is_known_by_the_id(hand_in):
    hand_in("li_11_999_hw.ipynb", "a", number="11")
    hand_in("li_12_1000_hw.ipynb", "b", number="12")
    rows = hand_in("wang_11_1001_hw.ipynb", "c", name="wang", number="11")
    assert rows == {"li": "c", "li 12": "b"}


@pytest.mark.parametrize(("path", "number"), [(MOODLE, "7"), ("li.ipynb", "")])
def test_both_are_kept_where_the_order_is_unknown(hand_in, path, number):
    for content in "abab":
        rows = hand_in(path, content, number=number)
    assert rows == {"li": "a", "li - 2": "b"}
    hand_in.roster().remove("li - 2")
    assert hand_in(path, "b", number=number) == {"li": "a"}
    assert hand_in(path, "c", number=number, overrule=True) == {"li": "c"}
    assert hand_in(path, "a", number=number) == {"li": "c"}


def test_a_namesakes_second_attempt_is_named_after_their_own_row(hand_in):
    for number, content in ("7", "a"), ("8", "b"), ("8", "c"):
        rows = hand_in(MOODLE.replace("7", number), content, number=number)
    assert rows == {"li": "a", "li 8": "b", "li 8 - 2": "c"}


def test_a_renamed_file_takes_its_nameless_row_along(hand_in):
    hand_in("hw.ipynb", "a", name="")
    assert list(hand_in("hw.ipynb", "b", name="")) == [
        "(no name) hw.ipynb",
        "(no name) hw.ipynb - 2",
    ]
    assert list(hand_in("li.ipynb", "a")) == ["(no name) hw.ipynb - 2", "li"]
    hand_in.roster().remove("(no name) hw.ipynb - 2", into="wang")
    for content in "ab":
        rows = hand_in("hw.ipynb", content, name="")
    assert rows == {"li": "a", "wang": "b"}


def test_a_wrong_row_is_refused(hand_in):
    hand_in("li.ipynb", "a")
    hand_in("hw.ipynb", "b", name="")
    for rows in (["lee"], ["li", "li"], ["(no name) hw.ipynb", "li"]):
        with pytest.raises(CourseError):
            hand_in.roster().remove(*rows)
