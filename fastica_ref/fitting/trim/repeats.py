"""Values that repeat exactly: padding and codes for missing data, or sources at rest.

    independent sources rest together by chance alone:   P(all rest) = product of P(one rests)
    a source that jumps in one channel shows in the channels that share it

A repeat that breaks these is no measurement. See outliers in "When it goes wrong".
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Mask, blocks, subsample
from ..prepare.whitening import principal
from ..solve.options import Options
from ..solve.separation import separate
from ..thresholds import CODE_GAP, SURE

LOOKED_AT = 2000
AT_REST = 0.25  # deviations; a component this near its value in a repeated sample is at rest


def padding(X: NDArray, options: Options) -> tuple[Mask, list[tuple[int, float]]]:
    """Mark padding and codes. Also return each channel and value that may be a code or a source."""
    few = subsample(X, LOOKED_AT).astype(float)
    found = np.zeros(X.shape[1], dtype=bool)
    unsure: list[tuple[int, float]] = []
    if not _has_repeats(few).any():
        return found, unsure
    for sample in _padding_samples(few, options).T:
        found |= np.concatenate([(block == sample[:, None]).all(axis=0) for block in blocks(X)])
    few = subsample(X, LOOKED_AT, ~found).astype(float)
    for row in np.flatnonzero(_has_repeats(few)).tolist():
        for values, usual in _far_repeats(few[row]):
            verdict = _verdict(few, row, np.isin(few[row], values), usual)
            if verdict == "code":
                found |= np.isin(X[row], values)
            elif verdict == "unsure":
                unsure.append((row, values[0].item()))
    return found, unsure


def _has_repeats(few: Array) -> Mask:
    return (np.diff(np.sort(few)) == 0).any(axis=1)


def _padding_samples(few: Array, options: Options) -> Array:
    """Return the samples that have more copies than independent sources would give them."""
    T = few.shape[1]
    samples, which, counts = np.unique(few, axis=1, return_inverse=True, return_counts=True)
    common = counts > SURE**2
    rest = ~common[which.ravel()]
    # Where most other samples repeat too, the data are discrete.
    if not common.any() or not 2 * len(few) < rest.sum() < 2 * np.count_nonzero(~common):
        return samples[:, :0]
    samples, shares, fit = samples[:, common], counts[common] / T, separate(few, options)
    if not fit or principal(few, rest).rank > fit.space.rank:  # so far out that it hid the rest
        return samples
    Y = fit.unmixing @ few
    window = AT_REST * Y[:, rest].std(axis=1, keepdims=True).clip(min=1)
    resting = [(np.abs(Y - y[:, None]) <= window).mean(axis=1) for y in (fit.unmixing @ samples).T]
    excess, variance = shares - np.prod(resting, axis=1), shares * (1 - shares)
    # With two channels and a narrow window, true padding has an excess of 1 variance.
    return samples[:, excess > np.maximum(variance / 4, SURE * np.sqrt(variance / T))]


def _far_repeats(channel: Array) -> Iterator[tuple[Array, Mask]]:
    """Yield each set of a few repeated values that lies far from the channel's many others."""
    levels, counts = np.unique(channel, return_counts=True)
    spread = levels[3 * len(levels) // 4] - levels[len(levels) // 4]
    breaks = 1 + np.flatnonzero(np.diff(levels) > CODE_GAP * spread)
    *others, usual = sorted(np.split(np.arange(len(levels)), breaks), key=len)
    for cluster in others:
        if counts[cluster].sum() >= 2 * len(cluster):
            yield levels[cluster], np.isin(channel, levels[usual])


def _verdict(few: Array, row: int, hits: Mask, usual: Mask) -> str:
    """Say whether the hits of a row are a "source" or a "code", or that the data are "unsure"."""
    moving = np.ptp(few[:, hits], axis=1) > 0
    moving[row] = False
    if not moving.any():  # whole samples repeat, and no more often than sources could
        return "source"
    others, own, both = scipy.stats.rankdata(few[moving], axis=1), few[row], hits | usual
    if _correlation(others[:, hits], own[hits]).any():
        return "source"
    shared = _correlation(others[:, usual], scipy.stats.rankdata(own[usual]))
    if not shared.any():
        if _correlation(others[:, both], hits[both]).any():
            return "source"
        # Mixtures can be uncorrelated, but then their sizes are not.
        sizes = [np.abs(x - np.median(x, axis=-1, keepdims=True)) for x in (others, own[usual])]
        return "code" if _correlation(sizes[0][:, usual], sizes[1]).any() else "unsure"
    # Compare with the channel that shares most: the chance that a hit ranks above a usual value.
    closest = np.abs(shared).argmax()
    jump = (own[hits].mean() - own[usual].mean()) / own[usual].std()
    expected = scipy.special.ndtr(shared[closest] * jump / np.sqrt(2)) - 1 / 2
    seen = (others[closest, hits].mean() - others[closest, usual].mean()) / np.count_nonzero(both)
    return "source" if abs(seen) > 0.7 * abs(expected) else "code"


def _correlation(rows: Array, other: NDArray) -> Array:
    """Return the correlation of each row with the other, or 0 if chance could explain it."""
    rows, other = rows - rows.mean(axis=1, keepdims=True), other - other.mean()
    r = rows @ other / (np.sqrt(np.vecdot(rows, rows) * (other @ other)) + 1e-300)
    return r * (r * r * len(other) > SURE**2)
