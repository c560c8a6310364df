"""Propose, refit, compare: separate the samples that independent sources can have produced."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..blocks import Mask, blocks
from ..solve.options import Options
from ..solve.separation import Separation, separate
from .outliers import outliers
from .repeats import padding

ROUNDS = 8  # a huge outlier can hide lesser ones


@dataclass(frozen=True, eq=False)
class Trimming:
    """Which samples were fitted, how many others were padding, and values that may be codes."""

    kept: Mask
    padding: int
    unsure: list[tuple[int, float]]


def trim_and_separate(X: NDArray, options: Options, trim: bool) -> tuple[Separation, Trimming]:
    """Separate X without its padding and outliers, or whole if ``trim`` is False."""
    padded, unsure = padding(X, options) if trim else (np.zeros(X.shape[1], dtype=bool), [])
    kept = ~padded
    if np.count_nonzero(kept) <= 2 < len(kept):
        raise ValueError(
            "Nearly every sample of X holds a code for a missing value, such as -9999, in some "
            "channel. Drop the channels that have many, or fill the gaps."
        )
    fit = separate(X, options, kept)
    for _ in range(ROUNDS * trim):
        if not fit or not len(found := outliers(X, kept, fit, options)):
            break
        kept[found], fit = False, None  # frees the memory before the next is made
        fit = separate(X, options, kept)
    if not fit:
        raise ValueError("Every channel of X is constant. Pass data that vary along the rows.")
    unsure = [(row, value) for row, value in unsure if (X[row, kept] == value).any()]
    return fit, Trimming(kept, int(np.count_nonzero(padded)), unsure)


def energy_left_out(X: NDArray, kept: Mask, mean: Array, unit: Array) -> float:
    """Return the share of the squared distance from the mean that lies in the samples left out."""
    varies = unit > 0
    scaled = ((block - mean[:, None])[varies] / unit[varies, None] for block in blocks(X, ~kept))
    outside = sum(np.vdot(block, block) for block in scaled)
    return float(outside / (outside + np.count_nonzero(varies) * (np.count_nonzero(kept) - 1)))
