"""Which components cannot be told from Gaussian noise, white or slowly varying."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Indices, Mask, subsample
from ..thresholds import BATCHES, GAUSSIAN_LEVEL, SHARED_EDGES

WIDTH = 0.375
CUTS = WIDTH * np.arange(-13, 14)
EXPECTED = np.diff([0, *map(NormalDist().cdf, CUTS), 1])
FILLED = 18  # the bins that a Gaussian sample reaches


def passes_for_gaussian(Y: NDArray) -> tuple[Mask, Mask]:
    """Return the rows that pass for Gaussian, and those of them that pass only by being slow.

    Each histogram's likelihood ratio is discounted, because neighbouring samples are alike.
    Either of two discounts is safe for noise. The first is too harsh on signals whose loudness
    changes, and the second on periodic ones, so a row must pass with both.
    """
    n, T = Y.shape
    bar = _bar(n - 1, n)
    glance = 2000 + 80 * n  # it settles most rows
    evidence, discount = _evidence(subsample(Y, glance))
    for row in np.flatnonzero((evidence < bar * discount) & (glance < T)):
        [evidence[row]], [discount[row]] = _evidence(subsample(Y[row : row + 1], 2**20))
    passes = evidence < bar * discount
    if (unsure := passes & (evidence > bar)).any():
        few = subsample(Y, 2**15)
        times = np.array([_autocorrelation_time(y.astype(float)) for y in few])
        # A faster component cannot make a slow one odd, so it adds less to the search.
        searched = np.minimum(times / times[unsure, None], 1).sum(axis=1) - 1
        passes[unsure] = _evidence(few[unsure])[0] < times[unsure] * _bar(searched, n)
    if passes.sum() > 1:
        steps = subsample(Y[:, 1:], 20_000)[passes] - subsample(Y[:, :-1], 20_000)[passes]
        passes[passes] = ~_has_own_edges(steps.astype(float), bar)
    return passes, passes & unsure


def _bar(searched: ArrayLike, n: int) -> Array:
    """The fit searched other directions for oddity, and each adds two degrees of freedom."""
    return scipy.special.chdtri(FILLED - 3 + 2 * np.asarray(searched), GAUSSIAN_LEVEL / n)


def _evidence(Y: NDArray) -> tuple[Array, Array]:
    """Return each row's G statistic against the Gaussian, and the first discount for it."""
    T, size = Y.shape[1], len(EXPECTED)
    firsts = np.arange(T) * BATCHES // T * size  # each batch has a histogram of its own
    bins = ((y / WIDTH + size / 2).clip(0, size - 1).astype(np.intp) + firsts for y in Y)
    counts = np.array([np.bincount(row, minlength=BATCHES * size) for row in bins])
    counts = counts.reshape(len(Y), BATCHES, size)
    divergence = scipy.special.rel_entr(counts.sum(axis=1) / T, EXPECTED).sum(axis=1)
    return 2 * T * divergence, _disagreement(counts)


def _disagreement(counts: Indices) -> Array:
    """The histogram of slow noise changes from batch to batch; a periodic signal's does not."""
    worst = np.zeros(len(counts))
    for table in (counts, counts.reshape(len(counts), 8, -1, len(EXPECTED)).sum(axis=2)):
        even = table.sum(axis=2, keepdims=True) * table.sum(axis=1, keepdims=True) / table[0].sum()
        chi_square = ((table - even) ** 2 / (even + 1e-12)).sum(axis=(1, 2))
        worst = np.maximum(worst, chi_square / (table.shape[1] - 1) / (FILLED - 1))
    return 1 + 5 * np.maximum(worst - 1.2, 0)  # margins: the calibration of gaussianity


def _autocorrelation_time(y: Array) -> float:
    """The factor by which the likeness of neighbours inflates the variance of a histogram.

    For a Gaussian process, that of the skewness is the sum of the cubed autocorrelations. A value
    that is held for several samples stays alike both in itself and in a cosine of it. A change of
    loudness shows only in the cosine, and is no Gaussian process.
    """
    size = scipy.fft.next_fast_len(2 * len(y), real=True)
    wave = np.cos(3 * y)
    spectra = np.abs(scipy.fft.rfft([y, wave - wave.mean()], size)) ** 2
    plain, wavy = scipy.fft.irfft(spectra, size)
    plain, wavy = plain / (plain[0] + 1e-300), wavy / (wavy[0] + 1e-300)
    held = min(2 * alike[: np.argmax(alike <= 0)].sum() - 1 for alike in (plain, wavy))
    return max(np.abs(plain) @ plain**2, held)


def _has_own_edges(steps: Array, bar: Array) -> Mask:
    """Say which rows have steps that are not Gaussian, and that no other row shares.

    Blinks and photographs hold few independent samples, but no Gaussian has their edges. If a
    share a of row i's edges shows in row j, the cumulant iijj is a^2 times the cumulant iiii.
    """
    steps -= steps.mean(axis=1, keepdims=True)
    covariance, squares = steps @ steps.T / steps.shape[1], steps * steps
    power = covariance.diagonal()
    cumulants = squares @ squares.T / steps.shape[1] - np.outer(power, power) - 2 * covariance**2
    shared = np.abs(cumulants - np.diag(cumulants.diagonal())).max(axis=1)
    own = shared < SHARED_EDGES * np.abs(cumulants.diagonal())
    evidence, discount = _evidence(steps / np.sqrt(power + 1e-300)[:, None])
    return own & (evidence > bar * discount)
