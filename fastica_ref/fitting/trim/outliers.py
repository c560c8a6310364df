"""Deletion diagnostics: leave far samples out only if the rest then separate better.

    leave out if   T [sum of J(y_i) without them - sum of J(y_i) with them] > price

Both sums are measured on the T samples that stay. So spikes stay because they do the fit no harm,
and heartbeats because of their price. See outliers in "When it goes wrong".
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Indices, Mask, blocks, squares, subsample
from ..prepare.whitening import principal
from ..solve.entropy import gaussian_limit, negentropy
from ..solve.mixtures import suspects
from ..solve.options import Options
from ..solve.separation import Separation, separate
from ..thresholds import (
    CLEAR_GAIN,
    MOST_OUTLIERS,
    ROUGH_TOL,
    SAMPLES_PER_COMPONENT,
    SHELLS,
    SMALL_ERROR,
)
from .price import price


def outliers(X: NDArray, kept: Mask, fit: Separation, options: Options) -> Indices:
    """Return the farthest shell of kept samples that the fit is better without, if there is one."""
    rows, T = fit.white.shape
    if len(X) == 1 or SAMPLES_PER_COMPONENT * rows > T or not fit.rotation.solver.converged:
        return np.empty(0, dtype=np.intp)
    distances, tried = _robust_distances(fit.white) / (np.sqrt(rows) + 4) ** 2, 0
    for shell in SHELLS:
        far = np.flatnonzero(distances > shell)
        if len(far) > MOST_OUTLIERS * T:
            break
        if len(far) == tried or not _has_leverage(fit.turn(fit.white[:, far]), T):
            continue
        tried, times = len(far), np.flatnonzero(kept)[far]
        rest = kept.copy()
        rest[times] = False
        if not _better_without(X, rest, times, fit, options):
            continue
        if len(found := np.delete(times, _needed_for_rank(X, rest, times, fit))):
            return found
    return np.empty(0, dtype=np.intp)


def _robust_distances(Z: NDArray) -> NDArray:
    """Squared Mahalanobis distances from the calmest samples: the minimum covariance determinant.

    Measured from all the samples, many outliers would mask each other.
    """
    few = subsample(Z, max(1000, 20 * len(Z))).astype(float)
    distances, count = squares(few), int((1 - MOST_OUTLIERS) * few.shape[1])
    for _ in range(3):
        calm = few[:, np.argpartition(distances, count)[:count]]
        mean = calm.mean(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh((calm - mean) @ (calm - mean).T / count)
        # A direction in which they are flat, as at a switch, is measured as in all the samples.
        whitener = (axes / np.sqrt(np.where(variances > 1e-10, variances, 1))).T
        distances = squares(whitener @ (few - mean))
    whitener *= np.sqrt(len(Z) / max(np.median(distances), 1e-3))
    whitener, mean = whitener.astype(Z.dtype), mean.astype(Z.dtype)
    return np.concatenate([squares(whitener @ (z - mean)) for z in blocks(Z)])


def _has_leverage(far: Array, T: int) -> bool:
    """Whether the components would be far from white without these of their T samples."""
    covariance = np.eye(len(far)) - far @ far.T / T
    variances = covariance.diagonal()
    return bool(variances.min() < 2 / 3 or np.abs(np.triu(covariance, 1)).max() > SMALL_ERROR)


def _better_without(
    X: NDArray, rest: Mask, times: Indices, fit: Separation, options: Options
) -> bool:
    """Whether the rest separate better alone, by more than chance and the price of the others."""
    T, size = np.count_nonzero(rest), max(4000, 5 * len(fit.W) ** 2, 20 * len(fit.white))
    few, kept = (subsample(X, size, rest), None) if 3 * size < T else (X, rest)
    refit = separate(few, replace(options, tol=ROUGH_TOL, progress=False), kept, fit.unmixing)
    if not refit:
        return False
    if refit.space.rank > fit.space.rank:  # they were so large that the rest passed for rounding
        return True
    n, (rows, size) = len(refit.W), refit.white.shape
    after = negentropy(refit.W, refit.white[:n])
    after *= after > gaussian_limit(n, size)
    gain = after.sum() - _independence(fit.unmixing @ refit.space.colouring(rows), refit.white, n)
    # Chance favours the angles that were fitted to just these samples, more so for a sharp density.
    chance = (n * (np.exp(2 * after) - size / T).sum() + 10) / size
    lost = fit.space.rank - refit.space.rank  # each counts as half a component
    if (gain := gain - chance - (CLEAR_GAIN + lost / 2) * after.mean()) < 0:
        return False
    # As far as the model fails for the rest too, it is no judge: each sample must do more harm.
    distrust = rows / 2 * suspects(refit.W, refit.white[:n]).mean()
    return T * gain > price(X, times, refit) + distrust * len(times)


def _independence(B: Array, Z: NDArray, n: int) -> float:
    """Return a constant less the mutual information of n rows of B @ Z, at its least.

    The rows are taken as they are, or decorrelated from the largest down. That excuses the row of
    a source that is silent in Z, which holds only small leaks.
    """
    turned = scipy.linalg.qr(B.T, mode="economic", pivoting=True)[0].T[:n]
    plain = B[:n] / (np.linalg.norm(B[:n], axis=1, keepdims=True) + 1e-300)
    volume = np.linalg.slogdet(plain @ plain.T).logabsdet / 2
    return max(negentropy(turned, Z).sum(), negentropy(plain, Z).sum() + volume)


def _needed_for_rank(X: NDArray, rest: Mask, times: Indices, fit: Separation) -> Indices:
    """Choose far samples that keep the directions in which the rest are flat.

    They are those that share a level there, as a switch's do, and the fewest that span them all.
    """
    space, rank = principal(X, rest), fit.space.rank
    if space.rank >= rank:
        return np.empty(0, dtype=np.intp)
    whitener = fit.space.whitener(rank)
    lost = np.linalg.svd(whitener @ space.colouring(space.rank))[0][:, space.rank :]
    reach = lost.T @ whitener @ (X[:, times] - space.mean[:, None])
    levels = np.linalg.norm(reach, axis=0).round(6)
    _, which, counts = np.unique(levels, return_inverse=True, return_counts=True)
    spanning = scipy.linalg.qr(reach, mode="r", pivoting=True)[1][: len(reach)]
    return np.union1d(spanning, np.flatnonzero((counts[which] > 1) & (levels > 0)))
