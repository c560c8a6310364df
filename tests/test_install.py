"""The package as a reader gets it: in an empty environment, outside the checkout."""

import os
import shlex
import shutil
import subprocess
import venv
import zipfile
from subprocess import PIPE

import nbformat
import pytest

from book.layout import ROOT, SITE
from book.tools.downloads import write_for_colab
from tests.masters import handout_of, load, new_cell, read_feedback, read_sheet, solved, write_files

pytestmark = pytest.mark.install
DOWNLOADS = SITE / "en" / "downloads"


@pytest.fixture
def python(tmp_path):
    """Run the Python of a new environment, in an empty folder."""
    venv.create(tmp_path / "env", with_pip=True)
    (folder := tmp_path / "empty").mkdir()
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "JUPYTER_PATH")}

    def run(*arguments):
        command = [tmp_path / "env" / "bin" / "python", "-m", *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True)

    run.folder = folder
    return run


def test_the_sites_wheel_runs_the_readme_and_downloaded_notebooks(python):
    (wheel,) = DOWNLOADS.glob("*.whl")
    shutil.copy(wheel, python.folder)

    def run_notebook(name):
        shutil.copy(DOWNLOADS / name, python.folder)
        python("pip", "install", "--quiet", "nbconvert", "ipykernel")
        python("nbconvert", "--execute", "--to", "notebook", name)

    python("pip", "install", "--quiet", wheel.name)
    python("doctest", ROOT / "README.md")
    run_notebook("8_5_several_components.ipynb")
    run_notebook("beyond_1_cocktail_party.ipynb")

    requirement = f"./{wheel.name}[examples]"
    assert f'%pip install "{requirement}"' in (ROOT / "book/pages/install.md").read_text("utf-8")
    python("pip", "install", "--quiet", requirement)
    run_notebook("beyond_6_your_data.ipynb")


def test_a_notebook_for_colab_installs_from_git_all_that_it_and_the_readme_need(python):
    book = {"lesson": nbformat.read(ROOT / "notebooks" / "8_3_newton.ipynb", 4)}
    write_for_colab(
        book, "zh", python.folder / "zh", f"file://localhost{ROOT}"
    )  # older pips need a host
    python("pip", "install", "--quiet", "nbconvert", "ipykernel")
    python("nbconvert", "--execute", "--to", "notebook", "zh/lesson.ipynb")
    python("doctest", ROOT / "README.md")


def test_the_installed_command_works_outside_a_clone_and_hides_its_masters(python, tmp_path):
    python("pip", "install", "--quiet", f"{ROOT}[classroom]")
    command, course = tmp_path / "env/bin/fastica-class", tmp_path / "course"
    subprocess.run([command, "release", course, "--language", "zh"], cwd=python.folder, check=True)
    handout = handout_of(course, "hw1_whitening")
    assert "白化" in handout["cells"][0]["source"]
    (wheel,) = course.glob("release/hw1_whitening/*.whl")
    (on_the_site,) = DOWNLOADS.glob("*.whl")
    assert zipfile.ZipFile(wheel).namelist() == zipfile.ZipFile(on_the_site).namelist()

    (master,) = (tmp_path / "env").rglob("hw1_whitening.ipynb")
    work = solved(handout, load(master))
    work["cells"].append(new_cell(f"import os; print('found', os.path.exists({str(master)!r}))"))
    write_files(tmp_path, {"all/student1.ipynb": work})
    subprocess.run([command, "grade", ".", "hw1_whitening", "../all"], cwd=course, check=True)
    assert read_sheet(course, "hw1_whitening")["student1"]["score"] == "20"
    assert "found False" in read_feedback(course, "student1", "hw1_whitening")


def test_the_wheel_holds_the_package_and_no_grader_or_master():
    names = zipfile.ZipFile(next(DOWNLOADS.glob("*.whl"))).namelist()
    assert all(name.startswith("fastica_ref") and ".ipynb" not in name for name in names)
    assert [name.rpartition("/")[2] for name in names if "licenses" in name] == ["LICENSE"]


def test_the_zips_commands_start_jupyter_with_all_that_a_notebook_needs(python, tmp_path):
    with zipfile.ZipFile(DOWNLOADS / "fastica-book.zip") as archive:
        archive.extractall(python.folder.parent)
    (python.folder.parent / "fastica-en").replace(python.folder)
    install, start = map(shlex.split, (python.folder / "README.txt").read_text().splitlines()[-2:])
    programs = tmp_path / "env" / "bin"
    subprocess.run([programs / install[0], *install[1:], "--quiet"], cwd=python.folder, check=True)
    quietly = ["--no-browser", "--allow-root"]
    with subprocess.Popen(
        [programs / start[0], *start[1:], *quietly], cwd=python.folder, stderr=PIPE, text=True
    ) as server:
        started = any("is running at" in line for line in server.stderr)
        server.terminate()
    assert started
    for name in (start[3], "8_3_newton.ipynb", "api.ipynb"):
        python("nbconvert", "--execute", "--to", "notebook", name)
    assert "Algorithm 8.6" in (python.folder / "api.nbconvert.ipynb").read_text("utf-8")
