"""Printed results that fit a phone, with no minus sign on a zero."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike


def show(label: str, values: ArrayLike, decimals: int = 3) -> None:
    """Print ``values``, a number, vector or matrix, after a ``label``, to so many ``decimals``.

    >>> from fastica_ref.printing import show
    >>> show("q", [0.99996, -0.00001], 2)
    q: 1.00 0.00
    """
    rows = _aligned(values, decimals)
    print(f"{label}:", *rows, sep="\n" if np.ndim(values) == 2 else " ")


def table(
    corner: str, columns: Sequence[object], rows: Mapping[str, ArrayLike], decimals: int = 3
) -> None:
    """Print named rows of numbers under the names of their columns.

    ``corner`` heads the names of the rows, and each number has so many ``decimals``.

    >>> from fastica_ref.printing import table
    >>> table("alpha", ["uniform", "Laplace"], {"kurtosis": [3 / 7, 6]}, 2)
    alpha    uniform Laplace
    kurtosis    0.43    6.00
    """
    lines = [[corner, *map(str, columns)]]
    lines += [[name, *_aligned(row, decimals)[0].split()] for name, row in rows.items()]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *entries in lines:
        print(name.ljust(first), *map(str.rjust, entries, widths))


def _aligned(values: ArrayLike, decimals: int) -> list[str]:
    entries = [[f"{value:z.{decimals}f}" for value in row] for row in np.atleast_2d(values)]
    widths = [max(map(len, column)) for column in zip(*entries)]
    return [" ".join(map(str.rjust, row, widths)) for row in entries]
