"""The masters as plain JSON, what students make of their handouts, and what grading writes."""

import copy
import csv
import html
import io
import json
import re
import tarfile
import zipfile

from book.layout import ROOT
from fastica_ref import _translation as translation

MASTERS = {path.stem: path for path in sorted((ROOT / "notebooks/assignments").glob("*.ipynb"))}


def load(path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def stored_course(version="0_1"):
    """Return the files of a course that an earlier version wrote."""
    with tarfile.open(ROOT / f"tests/grader/course_{version}.tar.xz") as archive:
        return {item.name: archive.extractfile(item).read() for item in archive}


def tags(cell):
    return cell["metadata"].get("nbgrader", {})


def find(notebook, name):
    return next(cell for cell in notebook["cells"] if tags(cell).get("grade_id") == name)


def secrets_of(name):
    """Return the longer lines of solutions, hidden tests and model answers, in both languages."""
    chinese, texts = translation.read(ROOT / "book/zh" / f"{name}.md"), []
    for cell in load(MASTERS[name])["cells"]:
        if cell["cell_type"] == "code":
            texts += re.findall(r"### BEGIN.*?\n(.*?)\n *### END", cell["source"], re.S)
            texts.append(cell["metadata"].get("alt", ""))
        elif tags(cell).get("solution"):
            texts += [cell["source"], chinese[cell["id"]][1]]
    lines = (line.strip() for text in texts for line in text.splitlines())
    # A wrapped call starts with the bare name of a check, which the visible test shares.
    return [line for line in lines if len(line) > 30 and not line.endswith("(")]


def new_cell(source, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": source}


def marked_cell(name, source, kind="code", **tags):
    """A master's cell: given, or with solution=True an answer, or with points a test."""
    tags = {"grade": "points" in tags, "solution": False, "locked": False} | tags
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, "task": False} | tags}
    run = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return new_cell(source, kind) | run | {"id": name, "metadata": metadata}


def notebook_of(cells):
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}


def own_master(given, parts):
    """A master with a given cell, then an answer and a test of one point for each part."""
    cells = [marked_cell("given", given, locked=True)]
    for name, (answer, test) in parts.items():
        solution = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
        cells += [marked_cell(f"{name}_code", solution, solution=True)]
        cells += [marked_cell(name, test, points=1)]
    return notebook_of(cells)


def hidden(test):
    return f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"


def insert_after(notebook, name, cell):
    notebook["cells"].insert(notebook["cells"].index(find(notebook, name)) + 1, cell)


def solved(handout, master, **answers):
    """Fill in a handout with the master's code, a line for each question, or the given answers."""
    notebook = copy.deepcopy(handout)
    for cell in notebook["cells"]:
        if tags(cell).get("solution"):
            name = tags(cell)["grade_id"]
            lines = find(master, name)["source"].splitlines()
            code = "\n".join(line for line in lines if "SOLUTION" not in line)
            cell["source"] = answers.get(name, code if cell["cell_type"] == "code" else "Because.")
    return notebook


def as_colab_saves(notebook):
    cells = copy.deepcopy(notebook["cells"])
    for index, cell in enumerate(cells):
        cell.pop("id", None)
        cell["metadata"]["id"] = f"Xk{index}q"
        cell["source"] = cell["source"].splitlines(keepends=True)
    metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env-mine"}}
    return {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}


def encode(notebook):
    return json.dumps(notebook, ensure_ascii=False).encode()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else encode(content))
    return folder


def handout_of(course, name):
    return load(course / "release" / name / f"{name}.ipynb")


def read_sheet(course, name):
    with open(course / "grades" / f"{name}.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def read_feedback(course, student, name):
    return html.unescape((course / "feedback" / student / name / f"{name}.html").read_text("utf-8"))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else encode(content))
    return buffer.getvalue()
