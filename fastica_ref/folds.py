"""Output that stays folded until the reader asks for it."""

import html
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout


@contextmanager
def folded() -> Iterator[None]:
    """In a notebook, put what a block prints into a closed fold.

    JupyterLab opens a collapsed output whenever its cell is run, which would give answers away.
    """
    if "IPython" not in sys.modules or not sys.modules["IPython"].get_ipython():
        yield  # the site has folds of its own
        return
    from IPython.display import display

    with redirect_stdout(io.StringIO()) as printed:
        yield
    text = printed.getvalue().rstrip()
    fold = f"<details><summary>Output</summary><pre>{html.escape(text)}</pre></details>"
    display({"text/plain": text, "text/html": fold}, raw=True)
