"""A notebook's names, and the cells that have made them, one on top of another.

The page's first Python has NumPy alone. A statement that needs more is passed over, and so is
whatever needs its result, but the rest of the cell runs.
"""

import ast
import inspect
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..hints import Mistake, hint
from ..streams import Flood, no_input
from .results import Result
from .undo import remember

# What Pyodide's full distribution adds, of the libraries that the book and its readers use.
ON_REQUEST = "matplotlib mpl_toolkits scipy pandas PIL skimage sklearn soundfile sympy"


class Notebook:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {"__name__": "__main__", "input": no_input}
        self.lacking: dict[str, str] = {}  # for a name that was passed over, the library it needs
        self.undo: list[tuple[list[Callable[[], None]], dict[str, str]]] = []

    def run(self, source: str, after: int) -> Result:
        """Run a cell after the first so many that have run. The later ones are taken back."""
        while len(self.undo) > after:
            steps, self.lacking = self.undo.pop()
            for step in steps:
                step()
        self.undo.append((remember(self.names, source), dict(self.lacking)))
        result, file = Result(), f"In [{after + 1}]"
        self.names["display"] = result.display
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        try:
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")  # of plt.show()
            statements = ast.parse(source, file).body
            for statement in statements:
                shown = statement is statements[-1] and not source.rstrip().endswith(";")
                self._execute(statement, file, shown, result)
            result.take_figures()
        except BaseException as error:  # sys.exit() too must leave the worker alive
            result.error = _described(error)
        result.drop_figures()
        return result

    def _execute(self, statement: ast.stmt, file: str, shown: bool, result: Result) -> None:
        try:
            if shown and isinstance(statement, ast.Expr):
                result.display(
                    eval(compile(ast.Expression(statement.value), file, "eval"), self.names)
                )
            else:
                exec(compile(ast.Module([statement], []), file, "exec"), self.names)
        except Exception as error:
            if not (library := self._needed(error)):
                raise
            named = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            folders = {name for name in named if isinstance(self.names.get(name), Path)}
            for name in _written(statement) | folders:  # it may have had a file to write
                if not inspect.ismodule(self.names.get(name)):
                    self.names.pop(name, None)  # half a result would pass for a whole one
                    self.lacking[name] = library
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                result.needs = result.needs or library

    def _needed(self, error: BaseException | None) -> str:
        """Return the library for want of which an error arose, if it did."""
        while error:
            if isinstance(error, ModuleNotFoundError):
                library = (error.name or "").partition(".")[0]
                if library in ON_REQUEST.split() and not sys.modules.get(library):
                    return library
            elif isinstance(error, NameError) and error.name in self.lacking:
                return self.lacking[error.name]
            error = error.__context__
        return ""


def _written(statement: ast.stmt) -> set[str]:
    """Return the names that a statement binds, and those whose object it seems to change."""
    targets: list[ast.expr] = []
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.alias(name, asname):
                names.add(asname or name.partition(".")[0])
            case ast.Expr(ast.Call(ast.Attribute(owner))):  # as in errors.append(...)
                targets.append(owner)
            case ast.expr() if isinstance(getattr(node, "ctx", None), ast.Store):
                targets.append(node)
    return names | {re.split(r"\W", ast.unparse(target))[0] for target in targets}


def _described(error: BaseException) -> str:
    """Return a hint, or a traceback that holds only the notebook's own lines."""
    if isinstance(error, Flood | Mistake):
        return str(error) or hint("lab-flood")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith("In [")]
    lines = [f"{hint('line')} {frame.lineno}: {frame.line}\n" for frame in frames[-3:]]
    return "".join(lines + traceback.format_exception_only(error)).rstrip()
