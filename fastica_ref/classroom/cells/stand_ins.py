"""What a cell gets in place of a library that the page has not downloaded.

A stand-in gives no value: the cell stops at the first line that needs one. Drawing needs none, so
without Matplotlib a cell runs whole, and only its figure is missing.
"""

import builtins
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, NoReturn

import numpy as np

# What Pyodide's full distribution adds, of the libraries that the book and its readers use.
DRAWING = ("matplotlib", "mpl_toolkits")
ON_REQUEST = (*DRAWING, "scipy", "pandas", "PIL", "skimage", "sklearn", "soundfile", "sympy")
# Python looks for these on the class. Without them, a stand-in would pass for true, and print.
USES_OF_A_VALUE = """repr format bool len iter contains int float index eq lt le gt ge neg abs
    add radd sub rsub mul rmul truediv rtruediv pow rpow matmul rmatmul or ror
    enter exit instancecheck"""


class Lacking(BaseException):
    """A library is needed. It is no Exception, so that a reader's ``except`` lets it through."""

    def __init__(self, library: str) -> None:
        self.library = library


class StandIn:
    """An absent library, or anything that is taken from it."""

    def __init__(self, library: str, on_drawing: Callable[[], None], name: str = "") -> None:
        self._library, self._on_drawing, self._name = library, on_drawing, name

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):  # as when NumPy asks for its values
            self._refuse()
        return StandIn(self._library, self._on_drawing, name)

    def __getitem__(self, key: object) -> "StandIn":
        self._draw()
        return self

    def __setitem__(self, key: object, value: object) -> None:
        self._draw()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        self._draw()
        return self._subplots(*arguments, **options) if self._name == "subplots" else self

    def _subplots(self, nrows: int = 1, ncols: int = 1, squeeze: bool = True, **_: Any) -> Any:
        """Return a figure and its axes, which a cell unpacks and loops over."""
        axes = np.empty((nrows, ncols), dtype=object)
        for place in np.ndindex(axes.shape):
            axes[place] = self.axes
        return self.figure, axes.squeeze()[()] if squeeze else axes

    def _draw(self) -> None:
        if self._library not in DRAWING:
            self._refuse()
        self._on_drawing()

    def _refuse(self, *_: object) -> NoReturn:
        raise Lacking(self._library)


for _use in USES_OF_A_VALUE.split():
    setattr(StandIn, f"__{_use}__", StandIn._refuse)


@contextmanager
def standing_in(on_drawing: Callable[[], None]) -> Iterator[None]:
    """Answer the imports of cells and of this package. Other libraries must learn the truth."""
    plain_import = builtins.__import__

    def tolerant_import(name: str, names: Any = None, *others: Any, **options: Any) -> Any:
        library = name.partition(".")[0]
        importer = (names or {}).get("__name__", "").partition(".")[0]
        ours = importer in ("__main__", "fastica_ref")
        if ours and library in ON_REQUEST and not find_spec(library):
            return StandIn(library, on_drawing)
        return plain_import(name, names, *others, **options)

    builtins.__import__ = tolerant_import  # type: ignore[assignment]
    try:
        yield
    finally:
        builtins.__import__ = plain_import
