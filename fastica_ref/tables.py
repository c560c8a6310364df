"""Read channels from a CSV file as spreadsheets and loggers save it. It needs pandas."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from pandas import DataFrame


def read_channels(
    path: str | Path,
    names: Sequence[str],
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str = "utf-8-sig",
    **options: Any,
) -> "DataFrame":
    """Return the named columns of a CSV file, as a DataFrame of shape (channels, samples).

    The header may stand below a title, and its letter case is ignored. The separator and the
    decimal mark are read from the file. An empty cell becomes NaN. Other ``options`` go to
    ``pandas.read_csv``, such as ``sep``, ``skipfooter`` or ``na_values``.

    Args:
        path: The file.
        names: The columns that are channels.
        decimal: The decimal mark, if the numbers leave it open, as 3,317 does.
        thousands: The mark between groups of three digits, if there is one.
        encoding: The encoding of the file, if it is not UTF-8.

    Raises:
        ValueError: If a cell is no number, or a row is a total. The message names its place.
    """
    keys = [name.strip().lower() for name in names]
    cells = _cells(Path(path).read_text(encoding), keys, options)
    decimal = decimal or {",": ".", ".": ","}.get(thousands or "") or _decimal_mark(cells)
    numbers = _numbers(cells[keys], decimal, thousands)
    _refuse_summaries(cells, numbers)
    return numbers.set_axis(list(names), axis=1).T


def _cells(text: str, names: list[str], options: dict) -> "DataFrame":
    """Return the text below the header, with rows numbered as in the file."""
    import pandas as pd

    lines = text.rstrip().split("\n")
    for top, line in enumerate(lines, start=1):  # noqa: B007
        header = line.removeprefix("# ")  # as np.savetxt marks it
        splits = (csv.reader([header.lower()], delimiter=s) for s in options.get("sep", ",;\t|"))
        if any(set(names) <= set(map(str.strip, *split)) for split in splits):
            break
    else:
        cure = 'Check them. For columns parted by spaces, pass sep=" ".'
        raise ValueError(f"No row names all the columns {names}. {cure}")
    table = io.StringIO("\n".join([header, *lines[top:]]))
    as_text = {"header": None, "dtype": str, "skip_blank_lines": False, "engine": "python"}
    cells = pd.read_csv(table, **as_text | {"sep": None, "skipinitialspace": True} | options)
    cells = cells.map(str.strip, na_action="ignore").mask(lambda cell: cell == "")
    cells.index += top
    cells.columns = cells.loc[top].str.lower()
    for name in names:
        if (count := list(cells).count(name)) != 1:
            raise ValueError(f"Row {top} has {count} columns named {name!r}.")
    cells = cells.drop(top).dropna(how="all")
    if len(cells) < 3:
        raise ValueError(f"There are too few rows below the header, row {top}.")
    return cells


def _decimal_mark(cells: "DataFrame") -> str:
    """1,5 must have a decimal comma, but 3,317 could be a whole number."""
    text = " " + " ".join(map(str, cells.to_numpy().flat)) + " "
    clear = r" -?(0|\d{4,})M\d+ |\dM(\d\d?|\d{4,})[ eE]"
    comma, point = (re.search(clear.replace("M", mark), text) for mark in (",", "[.]"))
    return "," if comma and not point else "."


def _numbers(cells: "DataFrame", decimal: str, thousands: str | None) -> "DataFrame":
    """Convert text to numbers. pandas would drop a mark of thousands anywhere, as in 1,5."""
    import pandas as pd

    grouping = rf"{re.escape(thousands or '_')}(?=\d{{3}}(?!\d))"
    # Swapping the marks makes a stray one fail, where it could be misread.
    marks = str.maketrans({".": ",", decimal: ".", "−": "-"})
    plain = cells.replace(grouping, "", regex=True)
    plain = plain.map(lambda cell: cell.translate(marks), na_action="ignore")
    numbers = plain.apply(pd.to_numeric, errors="coerce").astype(float)
    cure = (
        f"With decimal={decimal!r} and thousands={thousands!r}, that is no number. "
        "Set them, mend it, or pass skiprows=[1] for a row of units."
    )
    _refuse(cells, numbers.isna() & cells.notna(), cure)
    return numbers


def _refuse_summaries(cells: "DataFrame", numbers: "DataFrame") -> None:
    """A summary has a word among the times, or it sums up the rows above."""
    cure = "If this row is no sample, delete it or pass skipfooter."
    first = cells.iloc[:, :1]
    wordy = first.map(lambda cell: not re.search(r"\d", str(cell)))
    _refuse(first, wordy & first.notna() & (wordy.mean() < 0.5), cure)
    for row in range(max(len(cells) - 5, 2), len(cells)):
        above, this = numbers.iloc[:row], numbers.iloc[[row]]
        for summary in above.sum(), above.mean():
            if ((this - summary).abs() <= above.std() / 200).all(axis=None):  # it was rounded
                _refuse(cells[this.columns].iloc[[row]], this != 0, cure)


def _refuse(cells: "DataFrame", wrong: "DataFrame", cause: str) -> None:
    """Stop at the first wrong cell, if there is one."""
    for i, j in np.argwhere(wrong):
        place = f"Row {cells.index[i]}, column {cells.columns[j]!r}"
        raise ValueError(f"{place} holds {cells.iat[i, j]!r}. {cause}")
