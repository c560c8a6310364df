"""Each lab accepts right answers, names typical mistakes, and draws both."""

import base64
import io
import re
import subprocess
import sys
import wave
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from fastica_ref import colours, datasets
from fastica_ref.classroom import labs
from fastica_ref.classroom.hints import HINTS
from fastica_ref.classroom.labs import model, page
from fastica_ref.classroom.labs.script import model_answer
from fastica_ref.classroom.labs.syllabus import LABS
from tests.labs.variants import MISTAKES, RIGHT, edited


def content(address):
    return base64.b64decode(address.partition(",")[2])


@pytest.mark.parametrize("lab", LABS)
def test_the_model_passes_in_a_notebook_and_in_the_page(lab):
    report = labs.run_lab(lab, *(getattr(model, name) for name in LABS[lab].writes))
    assert report.key == "lab-passed"
    assert report == page.run(lab, model_answer(lab), {})
    assert report._repr_html_().count("<img") == 2


@pytest.mark.parametrize(("lab", "old", "new"), RIGHT)
def test_another_right_answer_passes_and_serves_the_last_lab(lab, old, new):
    code = edited(lab, old, new)
    assert page.run(lab, code, {}).key == "lab-passed"
    assert page.run(8, model_answer(8), {lab: code}).key == "lab-passed"


@pytest.mark.parametrize(("lab", "old", "new", "key"), MISTAKES)
def test_a_mistake_is_named_and_drawn(lab, old, new, key):
    report = page.run(lab, edited(lab, old, new), {})
    assert report.key == key
    assert report.message.startswith(HINTS[key])
    assert report.pictures or key in ("lab-list-of-steps", "lab-not-array") or "lab-" not in key
    for _, address in report.pictures:
        assert not re.search(rb"\b(nan|inf)\b|lab-word", content(address))
        ElementTree.fromstring(content(address))


@pytest.mark.parametrize("lab", LABS)
def test_the_picture_is_of_the_readers_code(lab):
    _, old, new, _ = next(mistake for mistake in MISTAKES if mistake[0] == lab)
    wrong, right = (page.run(lab, code, {}) for code in (edited(lab, old, new), model_answer(lab)))
    assert wrong.pictures != right.pictures


def test_every_hint_is_used_and_every_mistake_is_tried():
    source = "".join(path.read_text("utf-8") for path in Path(labs.__file__).parent.glob("*.py"))
    hints = {key for key in HINTS if key.startswith("lab-")}
    words = {key for key in hints if key.startswith("lab-word-")}
    assert hints - words == set(re.findall(r"""["'](lab-[\w-]+)["']""", source))
    names = {key.removeprefix("lab-word-") for key in words} - colours.SOUNDS.keys()
    assert all(f'"{name}"' in source for name in names)
    untried = hints - words - {key for *_, key in MISTAKES}
    assert untried == {
        "lab-passed",
        "lab-blank",
        "lab-raised",
        "lab-missing",
        "lab-flood",
        "lab-earlier",
    }


def test_the_last_lab_plays_the_readers_estimates():
    S, rate = datasets.party()
    likeness = []
    for step in page.run(8, model_answer(8), {}).sounds:
        files = [wave.open(io.BytesIO(content(address))) for _, address in step]  # noqa: SIM115
        assert [file.getframerate() for file in files] == [rate] * 3
        heard = [np.frombuffer(file.readframes(10**6), "<i2") for file in files]
        likeness.append(np.abs(np.diag(np.corrcoef(heard, S), 3)).min())
    assert likeness[0] < 0.8 < 0.999 < likeness[-1]


def test_the_labs_need_only_numpy():
    program = """
import sys
sys.modules.update(scipy=None, matplotlib=None, IPython=None)
from fastica_ref.classroom.labs import page, script
assert all(page.run(k, script.model_answer(k), {}).key == "lab-passed" for k in range(1, 9))
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_notebook_is_told_how_to_call_a_lab():
    with pytest.raises(ValueError, match="no Lab 9"):
        labs.run_lab(9)
    with pytest.raises(ValueError, match=r"run_lab\(4, fixed_point_step, has_settled\)"):
        labs.run_lab(4, model.has_settled)


def test_a_function_with_no_source_is_judged_too():
    assert labs.run_lab(2, eval("lambda W, Z: W @ Z")).key == "lab-not-normalized"
