"""Read the Python in a cell, without running it.

Students' code is only searched: a parser that it could keep busy belongs in the sandbox.
"""

import ast
import re
import symtable

from IPython.core.inputtransformer2 import TransformerManager

DEFINITION = re.compile(r"^(?:(?:def|class) \w+|from \S+ import .*|[\w, ]+(?==[^=]))", re.M)


def words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))


def functions(source: str) -> set[str]:
    return set(re.findall(r"^def (\w+)", source, re.M))


def defined(source: str) -> set[str]:
    return words(" ".join(DEFINITION.findall(source))) - {"def", "class", "from", "import"}


def statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except SyntaxError:  # a stub need not be whole, and the master is tested before it is used
        return []


def bound(source: str) -> tuple[set[str], set[str]]:
    """Return the names that a master's cell assigns or defines, and those that it imports."""
    try:
        python = TransformerManager().transform_cell(source)
        symbols = symtable.symtable(python, "cell", "exec").get_symbols()
    except SyntaxError:
        symbols = []
    assigned = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    return assigned, {symbol.get_name() for symbol in symbols if symbol.is_imported()}
