"""Find pairs of components that are still mixtures: turning them lowers their entropy."""

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Mask, blocks, row_sums, subsample
from ..thresholds import BETTER_TURN, BLUNT, FAINT, SPIKY, SUSPECT
from .scores import BINS_PER_UNIT, Scores, fit_scores, histograms

ANGLES = np.radians([0, 15, 30, 45, 60, 75])
TURNS = np.array([[[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]] for a in ANGLES])
BLUR = 0.15  # so that a turn which is nearly right scores nearly as well as the right one


def better_turns(W: Array, Z: NDArray, scores: Scores) -> list[tuple[list[int], Array]]:
    """Return pairs of rows of W, each with the rotation that improves it, best first."""
    found, T = [], Z.shape[1]
    clarity = np.maximum(scores.information - 1, 1e-9)
    faint = clarity < max(FAINT / T, BLUNT)
    dependence = _dependence(W, subsample(Z, max(4000, int(5 * FAINT / clarity.min()))))
    pairs = np.argwhere(np.triu((dependence > SUSPECT) | np.outer(faint, faint), 1))
    # Only the most dependent are tried, so that the work grows with n and not with its square.
    for pair in pairs[np.argsort(-dependence[pairs[:, 0], pairs[:, 1]])][: 2 * len(W) + 6].tolist():
        Y, rows = W[pair].astype(Z.dtype) @ Z, TURNS.reshape(-1, 2)
        if _fourth_moments(np.eye(2), Y).min() > SPIKY:
            merit = _fourth_moments(rows, Y).reshape(-1, 2).sum(axis=1)
        else:
            merit = negentropy_by_angle(Y)
        needed = BETTER_TURN * abs(merit[0]) + 5 / T  # chance lumps are worth a few times 1 / T
        if merit.max() > needed:
            found.append((merit.max() / needed, pair, TURNS[merit.argmax()]))
    return [(pair, turn) for _, pair, turn in sorted(found, key=lambda item: -item[0])]


def still_mixed(W: Array, Z: NDArray, spreads: bool) -> Mask:
    """Mark the pairs that a turn would improve.

    A named contrast can also stop at a mixture of three, which no one turn undoes. So its doubt
    ``spreads`` to every pair that is dependent.
    """
    mixed = np.zeros(W.shape, dtype=bool)
    for (i, j), _ in better_turns(W, Z, fit_scores(W, Z)):
        mixed[i, j] = mixed[j, i] = True
    if spreads:
        rows = np.count_nonzero(mixed, axis=1) > 0
        mixed |= (_dependence(W, Z) > SUSPECT) & (rows | rows[:, None])
    return mixed


def _fourth_moments(W: Array, Z: NDArray) -> Array:
    return sum(np.vecdot(square := (W @ z) ** 2, square) for z in blocks(Z)) / Z.shape[1]


def negentropy_by_angle(pair: NDArray) -> Array:
    """Return the summed negentropy of two components, turned through each of the angles."""
    counted = histograms(TURNS.reshape(-1, 2), pair)
    shares = scipy.ndimage.gaussian_filter1d(counted, BLUR * BINS_PER_UNIT)
    gaussian = np.log(2 * np.pi * np.e * (1 + BLUR**2) * BINS_PER_UNIT**2) / 2
    return (gaussian - scipy.special.entr(shares).sum(axis=1)).reshape(-1, 2).sum(axis=1)


def _dependence(W: Array, Z: NDArray) -> Array:
    """For each pair, T times the squared correlations of abs(y) and tanh(y): about 4 by chance."""
    n, T = Z.shape
    products, sums = np.zeros((2 * n, 2 * n)), np.zeros(2 * n)
    for z in blocks(Z):
        y = (W.astype(Z.dtype) @ z).astype(np.float32, copy=False)
        features = np.concatenate([np.abs(y), np.tanh(y)])
        products += features @ features.T
        sums += row_sums(features)
    covariance = products - np.outer(sums, sums) / T
    variances = np.abs(np.diag(covariance)) + 1e-6 * T
    squared = (covariance**2 / np.outer(variances, variances)).reshape(2, n, 2, n)
    return T * squared.sum(axis=(0, 2)) * (1 - np.eye(n))
