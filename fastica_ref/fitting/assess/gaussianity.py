"""A likelihood-ratio test for components that cannot be told from Gaussian noise.

    Gaussian if   2 T J(y) / memory < a limit from chi-square

J is the negentropy, and the memory is the number of neighbouring samples that count as one.
See two Gaussians in "When it goes wrong".
"""

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..blocks import Mask, row_sums, subsample
from ..solve.entropy import gaussian_limit, negentropy
from ..thresholds import LARGEST_ERROR
from .batches import in_batches, variance_of_mean


def passes_for_gaussian(Y: NDArray) -> Mask:
    """Test each row of Y, and the steps of those that pass: a Gaussian's are Gaussian too."""
    n = len(Y)
    passes = _passes(subsample(Y, 2000 + 80 * n), n)  # a subsample settles most rows
    for row in np.flatnonzero(passes):
        [passes[row]] = _passes(subsample(Y[row : row + 1], 2**20), n)
    if passes.sum() > 1:
        steps = subsample(Y[:, 1:], 20_000)[passes] - subsample(Y[:, :-1], 20_000)[passes]
        steps = steps - steps.mean(axis=1, keepdims=True, dtype=float)
        passes[passes] = _passes(steps, n) | _shares_edges(steps)
    return passes


def _passes(Y: NDArray, n: int) -> Mask:
    Y = Y - Y.mean(axis=1, keepdims=True)
    Y /= Y.std(axis=1, keepdims=True) + 1e-30
    evidence = negentropy(np.eye(len(Y)), Y) / gaussian_limit(n, Y.shape[1])
    # For Gaussian noise both memories hold. A change of loudness raises only the first, and a
    # period only the second. Each is doubled, being itself uncertain.
    passes = evidence < np.maximum(2 * _memory_of_batches(Y) - 2, 1)
    if (slow := passes & (evidence > 1)).any():
        passes[slow] = evidence[slow] < 2 * _memory_of_spectrum(Y[slow])
    return passes


def _memory_of_batches(Y: NDArray) -> Array:
    """How much more a histogram varies from batch to batch than independent samples allow."""
    wave = np.cos(2 * in_batches(Y))
    variance = variance_of_mean(row_sums(wave).T / wave.shape[2])
    return variance * wave[0].size / (wave.var(axis=(1, 2)) + 1e-9)


def _memory_of_spectrum(Y: NDArray) -> Array:
    """The sum of the squared autocorrelations."""
    power = np.abs(np.fft.rfft(Y.astype(float))) ** 2
    return np.mean(power**2, axis=1) / power.mean(axis=1) ** 2 / 2


def _shares_edges(steps: Array) -> Mask:
    """Say which rows have sharp steps that another row has too, so that they prove nothing.

    If a share a of row i's edges shows in row j, the cumulant iijj is a^2 times the cumulant iiii.
    """
    covariance, squares = steps @ steps.T / steps.shape[1], steps * steps
    gaussian = np.outer(covariance.diagonal(), covariance.diagonal()) + 2 * covariance**2
    cumulants = np.abs(squares @ squares.T / steps.shape[1] - gaussian)
    own = cumulants.diagonal()
    return (cumulants - np.diag(own)).max(axis=1) > LARGEST_ERROR**2 * own
