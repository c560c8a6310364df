import json
import re

import pytest

from fastica_class.intake.archives import entries
from fastica_class.intake.submissions import choose
from tests.masters import MASTERS, encode, load, new_cell, solved, write_files, zipped

HW1, HW2 = "hw1_whitening", "hw2_one_unit"


@pytest.fixture
def pick(assignments, templates, tmp_path):
    handout, master = assignments[HW1].handouts["en"], load(MASTERS[HW1])
    work = solved(handout, master)
    kinds = {
        "work": work,
        "resaved": json.dumps(work, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        "other work": solved(handout, master, glitch="Second thoughts."),
        "importer": solved(handout, master, sphere_code="from mine import sphere"),
        "module": b"import more",
        "handout": handout,
        "hw2": assignments[HW2].handouts["en"],
        "scratch": {"cells": [new_cell("1 + 1")]},
        "half": encode(work)[:500],
        "html": b"<!DOCTYPE html>",
        "list": b"[1]",
        "long": {"cells": [new_cell("")] * 1001},
        "zip": zipped({"hw/w.ipynb": work, "hw/fastica_ref-0.1.0-py3-none-any.whl": b""}),
        "zip of a zip": zipped({"inner.zip": zipped({"w.ipynb": work})}),
        "bad zip": zipped({"../w.ipynb": work}),
    }

    def pick(files):
        write_files(tmp_path, {name: kinds[kind] for name, kind in files.items()})
        return choose(entries(tmp_path), HW1, templates)

    return pick


@pytest.mark.parametrize("beside", ["resaved", "handout", "hw2", "scratch"])
def test_the_work_is_found_beside(pick, beside):
    assert pick({"a.ipynb": "work", f"{HW1}.ipynb": beside}).path == "a.ipynb"


def test_a_students_own_zip_is_opened(pick):
    assert pick({"a.zip": "zip"}).path == "a.zip/hw/w.ipynb"
    assert pick({"a.zip": "zip of a zip"}).path == "a.zip/inner.zip/w.ipynb"


@pytest.mark.parametrize(
    ("files", "status", "reason"),
    [
        ({"a.ipynb": "work", "a (1).ipynb": "other work"}, "ambiguous", r"a \(1\).ipynb, a.ipynb"),
        ({"a.ipynb": "work", "b.ipynb": "half"}, "ambiguous", "b.ipynb"),
        ({"a.ipynb": "half"}, "corrupt", "a.ipynb"),
        ({"a.ipynb": "html"}, "corrupt", "a.ipynb"),
        ({"a.ipynb": "list"}, "corrupt", "a.ipynb"),
        ({"a.ipynb": "long"}, "too large", "1000 cells"),
        ({f"{HW1}.ipynb": "hw2"}, "wrong assignment", HW2),
        ({"a.ipynb": "scratch"}, "wrong assignment", "a.ipynb"),
        ({"a.html": "html"}, "no notebook", "a.html"),
        ({"a.zip": "bad zip"}, "unsafe archive", "../w.ipynb"),
    ],
)
def test_a_refusal_names_its_cause(pick, files, status, reason):
    refused = pick(files)
    assert refused.refusal == status
    assert re.search(reason, refused.reason)


def test_a_checkpoint_counts_only_if_there_is_nothing_else(pick):
    assert not pick({"a-checkpoint.ipynb": "other work"}).refusal
    assert pick({"a.ipynb": "work"}).path == "a.ipynb"


def test_only_modules_that_are_imported_are_helpers(pick):
    found = pick({"a.ipynb": "importer", "mine.py": "module", "more.py": "list", "old.py": "list"})
    assert (list(found.helpers), found.others) == (["mine.py", "more.py"], ["old.py"])
