"""What the site's worker calls. Requests and replies are JSON."""

import json
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict

from .cells.notebook import Notebook
from .hints import use_language
from .labs import page as labs
from .streams import Output, show_warning

_notebook: Notebook


def reply(request: str, emit: Callable[[str], None]) -> str:
    """Run a cell or a lab. What is printed goes to ``emit``."""
    global _notebook
    asked, output = json.loads(request), Output(emit)
    use_language(asked["language"])
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        warnings.showwarning = show_warning  # type: ignore[assignment]
        if "cell" not in asked:
            return json.dumps(labs.reply(asked))
        if asked["first"]:
            _notebook = Notebook()
        return json.dumps(asdict(_notebook.run(asked["cell"], asked["shown"])))
