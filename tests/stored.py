"""What a notebook's cells have stored, as a page would show it."""

import nbformat


def runnable_cells(path):
    cells = nbformat.read(path, 4).cells
    return [c for c in cells if c.cell_type == "code" and "lab" not in c.metadata.get("tags", [])]


def is_aside(cell):
    return "answer" in cell.metadata.get("tags", [])


def figures(cell):
    return sum("image/png" in output.get("data", {}) for output in cell.outputs)


def printed(cell):
    """Return its text, without the lines that stand for figures and sounds."""
    texts = [output.get("text") or output.data["text/plain"] + "\n" for output in cell.outputs]
    return "".join(text for text in texts if not text.startswith(("<Figure", "Players("))).rstrip()
