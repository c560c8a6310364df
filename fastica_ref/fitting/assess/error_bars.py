"""The sampling error of each leak, if the model holds."""

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..batches import Moments, Nonlinearity, variance_of_mean
from ..blocks import Mask, blocks, subsample
from ..solve.mixtures import negentropy_by_angle
from ..thresholds import FLAT, LARGEST_LEAK, MOST_ADDED, SOFT
from .components import Components


class Curvature:
    """How firmly the contrast holds each pair. For deflation, Y is in order of extraction."""

    def __init__(self, Y: NDArray, g: Nonlinearity, mu: Array, rho: Array, deflate: bool) -> None:
        pairs = np.ones((len(Y), len(Y)))
        settles = np.triu(pairs) if deflate else pairs  # in deflation, the earlier row alone
        self.sign, self.tau = np.copysign(1, mu - rho), np.abs(mu - rho) + 1e-9
        self.weight, own = self.sign * settles, self.tau * settles
        lost = _lost_beyond_chance(Y, g, rho, self.weight, own + own.T)
        self.firmness = np.maximum(1 - (lost + lost.T) / (own + own.T), 0.01)
        self.own, self.total = own - lost, (own + own.T) * self.firmness

    def leaks(self, found: Components, seen: Moments) -> NDArray:
        """Return the leak of source j into estimate i that each batch alone would cause.

        To first order it is the batch's pull, divided by the curvature.
        """
        leaks = self.weight.astype("f4") * found.pulls(seen)[..., : found.n]
        leaks -= (leaks + self.own.astype("f4") * found.covariances).mT
        leaks *= ((1 - np.eye(found.n)) / self.total).astype("f4")
        return leaks


def measure(
    Y: NDArray, found: Components, g: Nonlinearity, last: Moments | None, deflate: bool
) -> tuple[Array, NDArray, Curvature]:
    """Return the standard errors, the leaks of each batch, and the curvature.

    The moments that the ``last`` step saw spare a pass. But their leaks include that step, at a
    size that follows each batch's loudness, so they serve only if the loudness is steady.
    """
    seen = last or found.moments(g)
    mu, rho = found.mu(seen), seen.slope
    held = Curvature(Y, g, mu, rho, deflate)
    leaks = held.leaks(found, seen)
    if last:
        loudness = variance_of_mean(found.covariances.diagonal(axis1=1, axis2=2)).max()
        lever = ((np.abs(mu) + np.abs(rho)) / held.tau).max()
        added = (lever * leaks.mean(axis=0)) ** 2 * loudness
        if (added > MOST_ADDED * variance_of_mean(leaks)).any():
            leaks = held.leaks(found, seen := found.moments(g))
    return _standard_errors(leaks, found, seen, held), leaks - leaks.mean(axis=0), held


def _standard_errors(leaks: NDArray, found: Components, seen: Moments, held: Curvature) -> Array:
    """Return the spread of the leak of source j into estimate i.

    A few cycles of a wave correlate with another in each batch, yet hardly over the whole record.
    How far they do shows in the distance from the one-unit estimates to ours. So where the spread
    is large, the part of it that this distance explains is replaced by its actual size.
    """
    variances = variance_of_mean(leaks).astype(float)
    i, j = np.nonzero(variances > (LARGEST_LEAK / 2) ** 2)
    if len(i):
        apart = held.sign * found.pulls(seen)[..., : found.n] - held.tau * leaks
        distance, leaks = apart[:, i, j] + apart[:, j, i], leaks[:, i, j]
        centred = distance - distance.mean(axis=0)
        slope = (centred * leaks).sum(axis=0) / ((centred**2).sum(axis=0) + 1e-30)
        known = slope * distance.mean(axis=0)
        variances[i, j] = variance_of_mean(leaks - slope * centred) + known**2
    return np.sqrt(variances)


def turn_freely(Y: NDArray, held: Curvature) -> Mask:
    """Mark the pairs that fit about as well at other angles."""
    free = np.zeros(held.firmness.shape, dtype=bool)
    # With heavy tails the curvature is too uncertain to judge by, so turn each soft pair and see.
    for i, j in np.argwhere(np.triu(held.firmness < SOFT)):
        merit = negentropy_by_angle(pair := subsample(Y[[i, j]], 10_000))
        free[i, j] = merit[0] - merit.min() < FLAT * merit[0] + 20 / pair.shape[1]
    return free | free.T


def _lost_beyond_chance(
    Y: NDArray, g: Nonlinearity, rho: Array, weight: Array, assumed: Array
) -> Array:
    """Return what each row has lost of a pair's curvature. For most fits a glance shows none."""
    n, T = Y.shape
    for size in (2000 + 60 * n, 20_000, 100_000, T):
        lost, variance = _lost_curvature(subsample(Y, size), g, rho)
        lost, variance = weight * lost, weight**2 * variance
        chance = np.sqrt(variance + variance.T)
        firm = (lost + lost.T + 2 * chance < SOFT * assumed) | np.eye(n, dtype=bool)
        lost *= lost + lost.T > (4.2 + np.log(n) / 4) * chance  # the largest of n^2 normal errors
        if size >= T or (firm & (lost + lost.T < 0.1 * assumed)).all():
            break
    return lost


def _lost_curvature(Y: NDArray, g: Nonlinearity, rho: Array) -> tuple[Array, Array]:
    """Return the covariance of g'(y_i) with y_j^2, and the variance of that estimate.

    Update (8.3) takes it for zero. When sources grow loud together it is not, and the contrast
    can be the same at every angle although neither source is Gaussian.
    """
    n, T = Y.shape
    sums, squares = np.zeros((2, n, n))
    for y in blocks(Y):
        y = y.astype(np.float32, copy=False)
        slope = (g(y + 0.01)[0] - g(y - 0.01)[0]) * 50 - rho.astype("f4")
        power = y * y - 1
        sums += slope @ power.T
        squares += slope**2 @ (power**2).T
    return sums / T * (1 - np.eye(n)), squares / T**2
