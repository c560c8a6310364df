"""The way back to Canvas and Moodle, read as the source of their importers reads it.

Canvas: lib/gradebook_importer.rb, and infer_comment_context_from_filename for feedback.
Moodle: importgradeslib.php and importziplib.php, under mod/assign/feedback.
"""

import csv
import io
import zipfile

import nbformat
import pytest

from fastica_class.cli import main
from fastica_class.course.folder import Course
from fastica_class.marking.records import load_records
from tests.masters import stored_course, write_files

HW1 = "hw1_whitening"
CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),{HW1} (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,30.00,(read only)
"One, Student",101,007,one,A,9.50,,95.00
"Two, 学生",102,008,two,=A,EX,,
"Three, Student",103,009,three,A,,,
"Four, Student",104,010,four,A,,,
"""
MOODLE = """\
{}
{word}101,Student One,one,Submitted,,"30{point}00",Yes,-,3.00,-,
{word}102,学生二,two,Submitted,,"30{point}00",Yes,-,3.00,-,"Good, ""so"" far"
{word}104,Student Four,four,No submission,,"30{point}00",Yes,-,,-,
"""
ENGLISH = (
    "Identifier,Full name,Username,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Online text,Last modified (grade),Feedback comments"
)
CHINESE = (
    "标识,全名,用户名,状态,成绩,最高分,可以修改成绩,最后修改（学生）,在线文本,最后修改（教师）,评语"
)


@pytest.fixture
def export(tmp_path):
    """Return a function that exports a stored course: 28.5, 17 so far, and a corrupt file."""
    root = write_files(tmp_path / "course", stored_course())

    def export(sheet, *options, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(sheet.encode(encoding))
        if main(["export", str(root), HW1, str(tmp_path / "sheet.csv"), *options]):
            assert not (root / "export").exists()
            return None
        with zipfile.ZipFile(root / "export" / HW1 / "feedback.zip") as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        return table((root / "export" / HW1 / "grades.csv").read_text("utf-8-sig")), files

    export.course = Course.open(root)
    return export


def table(text):
    return list(csv.reader(io.StringIO(text)))


def as_from_moodle(course, names):
    for record in load_records(course, HW1):
        record.upload = f"{names[record.number]}_{record.number}_assignsubmission_file/a.ipynb"
        record.save(course, HW1)


def test_canvas_gets_the_settled_grades_and_no_other_cell(export, capsys):
    rows, files = export(CANVAS, encoding="utf-8-sig")
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{HW1} (77)"],
        ["", "", "", "", "", "Manual Posting"],
        ["    Points Possible", "", "", "", "", "30.00"],
        ["One, Student", "101", "007", "one", "A", "28.5"],
    ]
    said = capsys.readouterr().out
    for line in ("(pending): twostudent", "(corrupt): threestudent", "found): Four, Student 104"):
        assert line in said
    ids = [[part for part in name.split("_") if part.isdigit()][:2] for name in files]
    assert ids == [["101", "9001"]]
    notebook = nbformat.reads(files.popitem()[1].decode(), 4)
    nbformat.validate(notebook)
    text = "".join(cell.source for cell in notebook.cells)
    assert "Say why. 请说明理由。" in text
    assert "28.5 / 30" in text


@pytest.mark.parametrize(
    ("header", "word", "point"),
    [(ENGLISH, "Participant ", "."), (CHINESE, "参与者", "."), (ENGLISH, "Teilnehmer/in", ",")],
)
def test_moodle_in_any_language(export, header, word, point):
    as_from_moodle(export.course, {"101": "Group_A-Student One", "102": "学生二", "103": "Gone"})
    sheet = MOODLE.format(header, word=word, point=point)
    rows, files = export(sheet, "--pending")
    wanted = table(sheet)
    wanted[1][4], wanted[2][4] = f"28{point}5", "17"
    assert rows == wanted
    parts = [name.partition("/")[0].split("_", 4)[1:4] for name in files]
    assert parts == [[number, "assignsubmission", "file"] for number in ("101", "102")]


def test_an_id_of_a_team_or_another_platform_matches_nobody(export, capsys):
    sheet = MOODLE.format(ENGLISH, word="Participant ", point=".")
    assert export(sheet) is None
    as_from_moodle(export.course, {"101": "Team 1", "102": "学生二", "103": "Gone"})
    rows, _ = export(sheet, "--pending")
    assert [row[4] for row in rows[1:]] == ["", "17", ""]
    assert "not matched to anyone in the sheet): onestudent; three" in capsys.readouterr().out


def test_a_file_named_by_a_login_is_matched(export):
    record = load_records(export.course, HW1)[0]
    record.number = ""
    record.save(export.course, HW1)
    rows, _ = export(CANVAS.replace(",four,", ",OneStudent,"))
    assert [(row[1], row[5]) for row in rows[3:]] == [("104", "28.5")]


@pytest.mark.parametrize(
    ("old", "new", "option", "grade"),
    [("30.00", "100", ["--scale"], "95"), (HW1, "First", ["--column", "First"], "28.5")],
)
def test_a_doubt_is_refused_with_its_cure(export, capsys, old, new, option, grade):
    assert export(CANVAS.replace(old, new)) is None
    assert option[0] in capsys.readouterr().err
    assert export(CANVAS.replace(old, new), *option)[0][3][5] == grade


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Grades\n" + CANVAS, "['Grades']"),
        (CANVAS[:-6], "Four, Student"),
        (CANVAS + "A,101,,,,,,", "twice"),
    ],
)
def test_an_altered_sheet_is_refused_with_its_cause(export, capsys, sheet, cause):
    assert export(sheet) is None
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("graded", "empty", "chosen"),
    [
        (f"{HW1}0", "First", None),
        (f"{HW1} retake", "First", None),
        ("Quiz", f"{HW1}0", None),
        ("Quiz", f"Week 2: {HW1}", "(77)"),
        ("HW1 Whitening", f"{HW1} retake", "(5)"),
    ],
)
def test_only_the_exact_title_has_its_grades_replaced(export, graded, empty, chosen):
    sheet = CANVAS.replace(HW1, empty).replace("Quiz", graded).replace("10.00", "30.00")
    found = export(sheet)
    assert (found and found[0][0][5].split()[-1]) == chosen


def test_an_excused_student_stays_excused(export):
    assert export(CANVAS.replace("9.50,,", "9.50,EX,"))[0][3:] == []


@pytest.mark.parametrize("options", [[], ["--scale"]])
def test_nothing_is_scaled_to_a_maximum_of_zero(export, capsys, options):
    assert export(CANVAS.replace("30.00", "0.00"), *options) is None
    assert "--scale" not in capsys.readouterr().err


@pytest.fixture
def moodle(export):
    as_from_moodle(export.course, {"101": "Student One", "102": "学生二", "103": "Gone"})
    return MOODLE.format(ENGLISH, word="Participant ", point=".")


@pytest.mark.parametrize("options", [[], ["--scale", "--column", "Grade"]])
@pytest.mark.parametrize("scale", ["Fail\nPass", "1\n2\n3"])
def test_a_moodle_scale_gets_no_numbers(export, moodle, capsys, scale, options):
    assert export(moodle.replace("30.00", scale), *options) is None
    assert "scale" in capsys.readouterr().err


@pytest.mark.parametrize("word", ["No", "Nein", "否", "Нет"])
@pytest.mark.parametrize("workflow", ["", "Released,"])
def test_a_row_that_moodle_has_locked_is_not_called_delivered(
    export, moodle, capsys, word, workflow
):
    sheet = moodle.replace("Yes", word, 1).replace('.00",', f'.00",{workflow}')
    rows, _ = export(sheet.replace("Grade can", f"{workflow}Grade can"), "--pending")
    assert [row[4] for row in rows[1:]] == ["", "17", ""]
    said = capsys.readouterr().out
    assert "(locked in Moodle): onestudent" in said
    assert "\n1 grades" in said


def test_an_online_text_may_be_long(export, moodle):
    rows, _ = export(moodle.replace("3.00", "word " * 10**5))
    assert rows[1][4] == "28.5"


@pytest.mark.parametrize(
    ("name", "encoding", "separator"),
    [("学生", "gbk", ","), ("Zoë Müller", "cp1252", ";"), ("学生", "utf-16", "\t")],
)
def test_a_sheet_that_excel_has_saved(export, capsys, name, encoding, separator):
    sheet, file = CANVAS.replace("学生", name), io.StringIO()
    csv.writer(file, delimiter=separator).writerows([*table(sheet), [""] * 8])
    assert export(file.getvalue(), encoding=encoding) is None
    assert f"--encoding {encoding}" in capsys.readouterr().err
    assert export(file.getvalue(), "--encoding", encoding, encoding=encoding) == export(sheet)
