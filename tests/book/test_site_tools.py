"""Links, previews, downloads and translated figures, on small examples."""

import base64
import io

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from book.tools import downloads, figures, previews, references, relabel
from book.tools.blocks import numbered_blocks
from book.tools.refresh import refresh

PLACES = {
    "eq-8-3": "b.html#eq-8-3",
    "algorithm-8-2": "a.html#algorithm-8-2",
    "algorithm-8-6": "b.html#algorithm-8-6",
    "figure-8-1": "b.html#figure-8-1",
    "figure-8-1b": "c.html#figure-8-1b",
    "section-8-3": "b.html",
}


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("By (8.3) &lt;b&gt;.", [("(8.3)", "b.html#eq-8-3")]),
        ("Algorithms 8.2 and 8.6", [("8.2", "#algorithm-8-2"), ("8.6", "b.html#algorithm-8-6")]),
        ("见算法 8.6 和第 8.3 节", [("算法 8.6", "b.html#algorithm-8-6"), ("第 8.3 节", "b.html")]),
        ("Figure 8.1(b), Figure 8.1.2", [("Figure 8.1(b)", "c.html#figure-8-1b")]),
        ('第 3 次, (8.9), <code>(8.3)</code>, <span class="math">(8.3)</span><!--(8.3)-->', []),
    ],
)
def test_mentions_become_links_and_the_text_stays(text, links):
    body = BeautifulSoup(f"<p>{text}</p>", "html.parser")
    before = body.text
    references.link_mentions("a", body, PLACES)
    assert [(link.text, link["href"]) for link in body("a")] == links
    assert body.text == before


def test_a_preview_holds_its_whole_sentence_and_no_more():
    formula = '<div class="math">\\[x = 1,\\]</div>'
    page = f'<p><a id="x"></a></p><p>Let</p>{formula}<p>as <a href="#y">here</a>.</p><p>Next.</p>'
    blocks = numbered_blocks("a", BeautifulSoup(page, "html.parser"))
    expected = f'<p>Let</p>{formula}<p>as <a href="a.html#y">here</a>.</p>'
    assert dict(previews.of_anchors(blocks)) == {"a.html#x": expected}


def test_a_download_is_cut_at_anchors_but_not_inside_a_fold():
    fold = '<details>\n\n<a id="hidden"></a>\n\nAnswer\n\n</details>'
    text = f'Intro\n\n<a id="x"></a>\n\n<a id="y"></a>\n\nText\n\n{fold}'
    links = "[1](../../notebooks/a.ipynb#y) [2](a.ipynb#hidden) [3](https://example.org/a.md)"
    book = {"a": new_notebook(cells=[new_markdown_cell(text, id="whole")])}
    book = downloads.for_jupyter(book | {"b": downloads.page_as_notebook(links)}, "en")
    assert [cell.id for cell in book["a"].cells] == ["whole", "at-x"]
    assert "\n\n".join(cell.source for cell in book["a"].cells) == text
    assert book["b"].cells[0].source == (
        "[1](a.ipynb#cell-id=at-x) [2](a.ipynb#cell-id=at-x) [3](https://example.org/a.md)"
    )


def test_a_label_keeps_its_numbers_and_formulas():
    words = {"step_%s:_$z_1$,_%s_dB": "第 %s 次：$z_1$，%s dB"}
    assert relabel.translated("step 2: $z_1$, 1.5 dB", words) == "第 2 次：$z_1$，1.5 dB"
    assert relabel.translated("no such label", words) == "no such label"
    assert relabel.pattern(r"$\alpha$ = 2") == ""


def test_a_figure_is_translated_until_it_or_its_words_change(tmp_path, monkeypatch):
    def shown():
        notebook = nbformat.read(path, 4)
        figures.Figures("zh").put_into(notebook, "a")
        return notebook.cells[0].outputs[0].data["image/png"]

    def translate(text):
        (tmp_path / "zh" / "figures.md").write_text(f"<!-- left 0 -->\n{text}\n", "utf-8")

    monkeypatch.setattr(figures, "BOOK", tmp_path)
    (tmp_path / "zh").mkdir()
    code = "from fastica_ref import plots\nplots.use_style()\nplots.panels().bar(['left'], [1]);"
    nbformat.write(
        new_notebook(cells=[new_code_cell(code, id="bar")]), path := tmp_path / "a.ipynb"
    )
    refresh(path)
    english = shown()
    translate("far to the left")
    assert figures.Figures("zh").stale(path) == ["a-bar"]

    drawing = figures.Figures("zh")
    drawing.font = "DejaVu Sans"  # which comes with Matplotlib
    drawing.draw(path)
    assert not figures.Figures("zh").stale(path)
    before, after = (Image.open(io.BytesIO(base64.b64decode(png))) for png in (english, shown()))
    last_lines = [im.convert("L").crop((0, im.height - 50, *im.size)) for im in (before, after)]
    ink = [sum(line.histogram()[:128]) for line in last_lines]
    assert ink[1] > 2 * ink[0] > 0  # the tick's label is longer

    translate("port")
    assert shown() == english
    translate("far to the left")
    path.write_text(path.read_text().replace("[1]);", "[2]);"))
    assert figures.Figures("zh").stale(path) == ["a-bar"]
    assert shown() == english
