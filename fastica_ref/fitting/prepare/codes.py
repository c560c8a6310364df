"""Find codes for missing values, such as -9999, and the rails at which a channel saturates."""

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..blocks import Mask
from ..thresholds import CODE_GAP, CODE_LEVEL


def coded(X: NDArray, typical: Array) -> Mask:
    """Mark the samples of X with a code: a value that repeats, far from a channel's usual ones."""
    found, ordered = np.zeros(X.shape[1], dtype=bool), np.sort(typical)
    for row in np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1)).tolist():
        levels = np.unique(ordered[row])
        spread = levels[3 * len(levels) // 4] - levels[len(levels) // 4]
        clusters = np.split(levels, 1 + np.flatnonzero(np.diff(levels) > CODE_GAP * spread))
        *odd, usual = sorted(clusters, key=len)
        for values in odd:
            hits, rest = (typical[:, np.isin(typical[row], each)] for each in (values, usual))
            if _is_no_source(hits, rest, row):
                found |= np.isin(X[row], values)
    return found


def at_a_rail(far: NDArray, typical: NDArray) -> Mask:
    """Mark far samples that repeat a channel's extreme value: clipping, or a rare code."""
    found = np.zeros(far.shape[1], dtype=bool)
    for row, values in enumerate(far):
        for rail in values.min(), values.max():
            hits, others = values == rail, typical[row] != rail
            rest = typical[row, others]
            if hits.sum() > 1 and len(rest) and not rest.min() < rail < rest.max():
                found |= hits & _is_no_source(far[:, hits], typical[:, others], row)
    return found


def _is_no_source(hits: NDArray, rest: NDArray, row: int) -> bool:
    """Whether a row repeats itself in these samples as no source could.

    The other sources would be added to it, and would make it vary as it does in the rest.
    """
    count, levels = hits.shape[1], len(np.unique(hits[row]))
    commonest = np.unique(rest[row], return_counts=True)[1].max() / rest.shape[1]
    chance = min(commonest * levels, 1) ** (count - levels)
    if count < 2 * levels or commonest > 1 / 2 or chance > CODE_LEVEL:
        return False
    # Unless it is a trigger: it holds no other source, and its events show in other channels.
    middle = np.median(rest, axis=1, keepdims=True)
    usual, moved = np.sign(rest - middle), np.sign(hits - middle)
    varies = (hits != hits[:, :1]).any(axis=1) & (np.arange(len(rest)) != row)
    shares_sources = _beyond_chance(np.delete(usual * usual[row], row, axis=0))
    return shares_sources or not _beyond_chance(moved[varies])


def _beyond_chance(signs: Array) -> bool:
    """Whether any row leans to one sign, by four standard errors."""
    return bool((signs.sum(axis=1, dtype=float) ** 2 > 4**2 * signs.shape[1]).any())
