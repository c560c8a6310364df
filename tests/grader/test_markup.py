import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html

from fastica_class.intake.notebooks import Cell
from fastica_class.marking import markup
from fastica_class.marking.marking_copy import marking_copy
from fastica_class.sandbox.execution import Outcome

PIECES = [
    *["<script>x()</script>", "<img src=x onerror=x()>", "</div>", "</pre>", "<!--", '"', "&lt;"],
    *["[a](javascript:x())", "![a](picture.png)", "$", "$$", "\n\n", "```", "`", "}"],
    *[r"\text{<b onclick=x()>}", r"\href{javascript:x()}{a}", r"\style{color:red}{a}"],
]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_students_text_does_nothing_on_nbgraders_page(source):
    outcome = Outcome([("text", source), ("error", source)])
    copy = marking_copy(
        [Cell("markdown", source), Cell("code", source)], [Outcome(), outcome], "en"
    )
    assert {cell.cell_type for cell in copy.cells} == {"markdown"}
    pages = [parsed(markdown2html(cell.source)) for cell in copy.cells]
    for tag in (tag for page in pages for tag in page.find_all()):
        assert tag.name not in ("script", "a", "img", "b")
        assert not {"onclick", "onerror", "href", "src", "style"} & set(tag.attrs)
    assert pages[0].details.pre.text == source
    assert [pre.text for pre in pages[1].find_all("pre")] == [source, source]


def test_html_is_shown_as_typed():
    assert parsed(markup.markdown("a <b>c</b> **d**")).text.strip() == "a <b>c</b> d"


def test_formulas_become_mathml():
    page = parsed(markup.markdown("If $a < b_1$ then\n\n$$\\frac{\\kappa}{2} \\tag{8.1}$$"))
    assert [formula.text for formula in page.find_all("math")] == ["a<b1", "κ2(8.1)"]


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{",
        r"\def\a{\a\a}\a",
        "x^" * 1500,
        r"\cancelto{0}{x}",
        "500 & 0.1",
        r"\begin{unknown} 1 \\ 2 \end{unknown}",
        r"\begin{tabular}{c} 500 \\ 0.1 \end{tabular}",
    ],
)
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(latex):
    assert parsed(markup.markdown(f"${latex}$")).text.strip() == f"${latex}$"


def test_what_is_struck_out_stays_so():
    page = parsed(markup.markdown(r"$\frac{\cancel{2q} a}{b}$"))
    assert [(tag.text, "strike" in tag["notation"]) for tag in page("menclose")] == [("2q", True)]


def test_the_assignments_own_formulas_are_all_drawn(assignments):
    for notebook in (each for one in assignments.values() for each in one.masters.values()):
        for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
            assert "<code>$" not in markup.markdown(cell.source)


def test_a_photo_of_a_handwritten_answer_is_shown():
    photo = "QUJD" * 9000
    attached = markup.markdown("![](attachment:图.png)", {"图.png": {"image/png": photo}})
    pasted = markup.markdown(f"![photo](data:image/png;base64,{photo})")
    for page in (attached, pasted):
        assert parsed(page).img["src"] == f"data:image/png;base64,{photo}"


@pytest.mark.parametrize(
    "source",
    [
        r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$",
        r"\begin{eqnarray} a &=& b \nonumber \\[2pt] &=& c \end{eqnarray}",
        r"\begin{equation}\begin{split} a &= b \\ &= c \end{split}\label{x}\end{equation}",
        "$$\n\\begin{align*}\na &= b \\\\\n&= c\n\\end{align*}\n$$",
        r"$$a = b \\ = c$$",
    ],
)
def test_a_proof_keeps_its_lines(source):
    assert [row.text for row in parsed(markup.markdown(source)).find_all("mtr")] == ["a=b", "=c"]


def test_a_matrix_keeps_its_columns():
    page = parsed(markup.markdown(r"$\begin{pmatrix} a & \beta & c \end{pmatrix}$"))
    assert [cell.text for cell in page.find_all("mtd")] == ["a", "β", "c"]
