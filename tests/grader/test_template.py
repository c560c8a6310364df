import copy
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastica_class.intake.notebooks import parse
from tests.masters import (
    MASTERS,
    as_colab_saves,
    encode,
    find,
    insert_after,
    load,
    new_cell,
    solved,
)

HW1 = "hw1_whitening"
MINE = "def sphere(X):\n    return 'mine'"


@pytest.fixture
def work(assignments):
    return solved(assignments[HW1].handouts["en"], load(MASTERS[HW1]), sphere_code=MINE)


@pytest.fixture(scope="module")
def arrange(templates):
    return lambda notebook: templates[HW1].arrange(parse(encode(notebook), ""))[0]


def code_before(part, cells):
    end = max(index for index, cell in enumerate(cells) if cell.part == part)
    return [cell.source for cell in cells[:end] if cell.kind == "code" and cell.source]


def summary(cells):
    return [(cell.role and cell.role.id, cell.kind, cell.source) for cell in cells]


def test_editors_make_no_difference(work, arrange):
    wanted = [(cell["id"], cell["cell_type"], cell["source"]) for cell in work["cells"]]
    bare = [new_cell(c["source"].replace("\n", "\r\n"), c["cell_type"]) for c in work["cells"]]
    for saved in (work, as_colab_saves(work), {"cells": bare}):
        assert summary(arrange(saved)) == wanted


def test_edited_and_deleted_tests_come_back(work, arrange):
    wanted = [item for item in summary(arrange(work))]
    find(work, "sphere")["source"] = "pass"
    work["cells"].remove(find(work, "reduce"))
    assert [item for item in summary(arrange(work)) if item[0]] == wanted


def test_an_import_added_to_a_read_only_cell_is_kept(work, arrange):
    find(work, "hw1-setup")["source"] += "\nimport scipy"
    assert code_before("sphere_code", arrange(work))[-1].endswith("import scipy")


@pytest.mark.parametrize("place", ["sphere_code", "sphere", "hw1-setup"])
@pytest.mark.parametrize("labelled", [True, False])
def test_a_stub_left_in_place_does_not_undo_the_answer(work, arrange, assignments, place, labelled):
    stub = find(assignments[HW1].handouts["en"], "sphere_code")["source"]
    answer = copy.deepcopy(find(work, "sphere_code")) if labelled else new_cell(MINE)
    find(work, "sphere_code")["source"] = stub
    insert_after(work, place, answer)
    assert code_before("sphere", arrange(work))[-1] == MINE


def test_a_second_attempt_with_its_own_check_is_the_one_graded(work, arrange):
    insert_after(work, "sphere", copy.deepcopy(find(work, "sphere")))
    insert_after(work, "sphere", find(work, "sphere_code") | {"source": MINE + " * 2"})
    assert code_before("sphere", arrange(work))[-1] == MINE + " * 2"


def test_answers_gathered_in_one_cell_all_count(assignments, arrange):
    notebook = copy.deepcopy(assignments[HW1].handouts["en"])
    both = MINE + "\ndef reduce(X, k):\n    return 'mine'"
    notebook["cells"].append(new_cell(both))
    for part in ("sphere", "reduce"):
        definitions = [
            code for code in code_before(part, arrange(notebook)) if f"def {part}" in code
        ]
        assert definitions == [both]


@given(st.data())
def test_any_shuffle_keeps_each_cell_and_all_of_the_work(assignments, arrange, data):
    cells = solved(assignments[HW1].handouts["en"], load(MASTERS[HW1]))["cells"]
    added = [new_cell("x = 1"), new_cell("A remark.", "markdown")]
    picks = data.draw(st.lists(st.integers(0, len(cells) + 1), max_size=40))
    chosen = [(cells + added)[index] for index in picks]
    arranged = arrange({"cells": chosen})
    counts = Counter(cell.key for cell in arranged if cell.role)
    assert counts.keys() == {cell["id"] for cell in cells}
    assert all(counts[cell.key] <= 1 + cell.is_test for cell in arranged)
    assert {cell["source"] for cell in chosen} <= {cell.source for cell in arranged}
