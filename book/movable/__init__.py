"""Every state of the figures that a reader can move. The browser only draws them.

Each public module here is one kind of figure, and has a function ``states``. Its drawing is the
file of the same name in scripts/figures/kinds/.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

KINDS = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]


@cache
def states(kind: str) -> dict[str, Any]:
    """Return the data of one kind of figure."""
    return import_module(f"{__name__}.{kind}").states()
