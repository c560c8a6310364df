"""What nbval cannot see. Each rule returns the faults that it finds in one notebook."""

import itertools
import re

from book.claims.outputs import evidence, printed
from fastica_ref._fingerprint import MIME
from tests.book import prose_numbers

PHONE_COLUMNS = 44  # of printed text on a screen 375 pixels wide
MACHINE_PATH = re.compile(r"(?<![\w.])/(?:home|Users|tmp|usr|var|opt|root|work)/|[A-Z]:\\\w")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def with_depth(notebook):
    """Yield each cell, and whether it ends on the main path rather than in a second reading."""
    main = True
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for heading in re.findall(r"^#+ (.*)", cell.source, re.MULTILINE):
                main = not heading.startswith("Second reading")
        yield cell, main


def globals_read(table):
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(globals_read, table.get_children()))


def run_in_order(notebook):
    for count, cell in enumerate(code_cells(notebook), start=1):
        if cell.execution_count != count:
            yield cell, "was cleared, not run, or run out of order"


def no_escape_marks(notebook):
    for cell in code_cells(notebook):
        marks = cell.source + " ".join(cell.metadata.get("tags", []))
        if re.search(r"nbval[-_]|PYTEST_VALIDATE|raises-exception|skip-execution", marks, re.I):
            yield cell, "has a mark that exempts it from checking"


def clean_outputs(notebook):
    for cell in code_cells(notebook):
        if any(o.get("name") == "stderr" or o.output_type == "error" for o in cell.outputs):
            yield cell, "shows a warning or an error"
        if MACHINE_PATH.search(printed(cell)):
            yield cell, "prints a path of one machine"
        if re.search(r"(?<![\w.])-0\.0*(?![\d.])", printed(cell)):
            yield cell, "prints a negative zero, whose sign rounding decides"


def figures_are_checked_and_described(notebook):
    for cell in code_cells(notebook):
        for data in (output.get("data", {}) for output in cell.outputs):
            if not any(kind.startswith("image/") for kind in data):
                continue
            if MIME not in data:
                yield cell, "has a figure with no fingerprint: call plots.use_style() first"
            if len(cell.metadata.get("alt", "").split()) < 8:
                yield cell, 'needs a sentence in its metadata "alt" that says what the figure shows'


def figures_have_captions(notebook):
    for cell, after in itertools.pairwise([*notebook.cells, None]):
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            numbered = after and re.search(r"^\*\*Figure [\d.]+", after.source, re.MULTILINE)
            if not (numbered and "caption" in after.metadata.get("tags", [])):
                yield cell, "needs a cell after it, tagged caption, that begins **Figure N.**"


def answers_are_folded(notebook):
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "try" in tags and "<details>" not in cell.source:
            yield cell, "needs a folded answer"
        if "hide-cell" in tags:
            yield cell, "would show in JupyterLab: tag it answer, and print inside folded()"
        if "answer" in tags:
            shown = [output.get("data", {}).get("text/html", "") for output in cell.outputs]
            hidden = cell.metadata.get("jupyter", {}).get("source_hidden")
            if not (hidden and all(text.startswith("<details>") for text in shown)):
                yield cell, "shows its answer: print inside folded(), and draw nothing"


def results_fit_a_phone(notebook):
    for cell in code_cells(notebook):
        if any(len(line) > PHONE_COLUMNS for line in printed(cell).splitlines()):
            yield cell, f"prints a line of over {PHONE_COLUMNS} characters"


def plain_markdown(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and re.search(r"[`:]{3}\{|\{\w+\}`", cell.source):
            yield cell, "has a MyST directive, which JupyterLab and GitHub show raw"


def prose_numbers_are_backed(notebook):
    known = evidence(notebook)
    for cell in notebook.cells:
        for fault in prose_numbers.faults(prose_numbers.prose(cell), known):
            yield cell, fault


RULES = [
    run_in_order,
    no_escape_marks,
    clean_outputs,
    figures_are_checked_and_described,
    plain_markdown,
    prose_numbers_are_backed,
    results_fit_a_phone,
]
TEACHING_RULES = [figures_have_captions, answers_are_folded]  # not for the assignments
