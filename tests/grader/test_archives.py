import io
import sys
import unicodedata
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fastica_class.course.folder import CourseError
from fastica_class.intake import archives
from fastica_class.intake.names import owners
from tests.masters import write_files, zipped


def listing(tmp_path, content, encoding=None):
    (tmp_path / "all.zip").write_bytes(content)
    return {e.path: e.read() for e in archives.entries(tmp_path / "all.zip", encoding) if e.load}


def test_a_folder_and_its_zip_hold_the_same_and_no_litter(tmp_path):
    litter = ["__MACOSX/a/._w.ipynb", "a/.ipynb_checkpoints/w.ipynb", "a/._w.ipynb", ".DS_Store"]
    files = dict.fromkeys(litter, b"litter") | {unicodedata.normalize("NFD", "é/w.ipynb"): b"work"}
    found = archives.entries(write_files(tmp_path / "all", files))
    assert {e.path: e.read() for e in found if e.load} == {"é/w.ipynb": b"work"}
    assert listing(tmp_path, zipped(files)) == {"é/w.ipynb": b"work"}


def unflagged(names, encoding):
    """Return a zip that does not say how its names are stored: from macOS, or else Windows."""
    raw = {
        str(k) * len(name.encode(encoding)): name.encode(encoding) for k, name in enumerate(names)
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for placeholder in raw:
            member = zipfile.ZipInfo(placeholder)
            member.create_system = 3 if encoding == "utf-8" else 0
            archive.writestr(member, b"work")
    content = buffer.getvalue()
    for placeholder, name in raw.items():
        content = content.replace(placeholder.encode(), name)
    return content


@given(st.text(st.characters(categories=["L"], max_codepoint=0x9FFF), min_size=1, max_size=6))
@example("Семен")
def test_any_name_from_macos_is_read(tmp_path_factory, name):
    found = listing(tmp_path_factory.mktemp("zip"), unflagged([f"{name}.ipynb"], "utf-8"))
    assert list(found) == [unicodedata.normalize("NFC", f"{name}.ipynb")]


@pytest.mark.parametrize(
    "name", [". Student_12_assignsubmission_file/a.ipynb", ".s.ipynb", ".s/a.pdf"]
)
def test_a_name_may_begin_with_a_dot(tmp_path, name):
    files = dict.fromkeys([name, ".git/config", ".localized", "._a.ipynb", ".~lock.a#"], b"work")
    (tmp_path / "all.zip").write_bytes(zipped(files))
    for source in (tmp_path / "all.zip", write_files(tmp_path / "all", files)):
        ((_, own),) = owners(archives.entries(source), ["hw1"])
        assert [entry.path for entry in own if entry.load] == [name]


@pytest.mark.parametrize(
    ("students", "encoding"),
    [
        (["学生甲"], "utf-8"),
        (["José", "Zoë"], "utf-8"),
        (["Иван"], "utf-8"),
        (["学生甲"], "gbk"),
        (["郑伟"], "gbk"),  # valid UTF-8 as well
        (["王喆"], "gbk"),  # a rare character
        (["毛茂", "张三"], "gbk"),  # so is the first, and only the second tells
    ],
)
def test_names_are_read_when_the_zip_does_not_say_how(tmp_path, students, encoding):
    content = unflagged([f"{name}\\work.ipynb" for name in students], encoding)
    assert list(listing(tmp_path, content)) == [f"{name}/work.ipynb" for name in students]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("José", "cp850"), ("Müller", "cp850"), ("Иван", "cp866"), ("さとう", "cp932")],
)
def test_another_code_page_is_asked_for(tmp_path, name, encoding):
    content = unflagged([f"{name}/work.ipynb"], encoding)
    with pytest.raises(CourseError, match="--encoding"):
        listing(tmp_path, content)
    assert list(listing(tmp_path, content, encoding)) == [f"{name}/work.ipynb"]


@pytest.mark.parametrize("name", ["../a.ipynb", "a/../../b", "/etc/a", "..\\a", "C:\\a.ipynb"])
def test_a_path_that_escapes_is_refused(tmp_path, name):
    with pytest.raises(CourseError, match="unsafe archive"):
        listing(tmp_path, zipped({"fine.ipynb": b"", name: b""}))


def test_sizes_are_judged_before_anything_is_unpacked(tmp_path, monkeypatch):
    content = zipped({"a.ipynb": bytes(2**20 + 1)})
    monkeypatch.setattr(archives, "FILE_MEGABYTES", 1)
    with pytest.raises(archives.Unusable, match="> 1 MB"):
        listing(tmp_path, content)
    monkeypatch.setattr(archives, "ARCHIVE_MEGABYTES", 1)
    with pytest.raises(CourseError, match="> 1 MB"):
        listing(tmp_path, content)


def test_half_a_zip_is_refused(tmp_path):
    with pytest.raises(CourseError, match="cut short"):
        listing(tmp_path, zipped({"a.ipynb": b"work"})[:40])


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_a_link_is_not_followed(tmp_path):
    write_files(tmp_path, {"master.ipynb": b"secret", "all/b.ipynb": b""})
    (tmp_path / "all/a.ipynb").symlink_to(tmp_path / "master.ipynb")
    with pytest.raises(archives.Unusable, match="link"):
        archives.entries(tmp_path / "all")[0].read()
