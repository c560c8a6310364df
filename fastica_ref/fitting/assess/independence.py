"""Test the model, and turn each failure into the size of a leak.

Independent sources leave y_j uncorrelated with every function of y_i, at every lag and at every
time. The fit used one such equation for each pair, so the others are spare. So are those for the
directions that ``n_components`` cut. Each is tested against the spread of its batch means.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..batches import Moments, mean_products, variance_of_mean
from ..blocks import row_sums
from ..solve import kernel
from ..thresholds import FIT_LEVEL, LEAK_PER_CORRELATION, PAIR_LEVEL, SAME_DRIFT, SMALLEST_MISFIT
from .components import Components


def _bounded_power(y: NDArray, power: int) -> tuple[NDArray, NDArray]:
    t = np.tanh(np.multiply(y, 0.5, out=y), out=y)
    lower = t ** (power - 1)
    values = lower * t
    return values, power / 2 * (row_sums(lower) - np.vecdot(values, t))


EVEN, ODD = partial(_bounded_power, power=2), partial(_bounded_power, power=3)
SHAPES = (kernel.tanh, EVEN, ODD)  # all bounded, so that no one sample decides
LAGS, COSINES = (1, 4), 3
Summary = tuple[NDArray, NDArray]  # a statistic of each pair, and its variance


@dataclass(frozen=True, eq=False)
class Misfit:
    """What the tests found beyond chance, and 0 where they found nothing.

    Attributes:
        pairs: For each pair, the size of leak that their dependence suggests.
        drift: At [i, j], the size of a slow part of y_i that y_j has too.
        cut: For each component, the size of what it could shed if nothing had been cut.
        loudness: The correlation between the sizes of two components, which need cause no leak.
    """

    pairs: Array
    drift: Array
    cut: Array
    loudness: Array

    @property
    def leaks(self) -> Array:
        """The leak into component i that its pairing with j suggests."""
        return np.maximum(self.pairs, self.drift)

    @property
    def independent(self) -> bool:
        """Whether all that was found is too small to matter."""
        return bool(max(self.leaks.max(), self.cut.max(), self.loudness.max()) < SMALLEST_MISFIT)


def misfit(found: Components, leaks: NDArray) -> Misfit:
    """Test the components. The fit's own error moves each statistic by what its ``leaks`` give."""
    y, n, pairs = found.y, found.n, ~np.eye(found.n, dtype=bool)
    even = found.moments(EVEN)
    shaped = [_shaped(found, even if f is EVEN else found.moments(f), leaks) for f in SHAPES]
    summaries, gradients, slopes = zip(*shaped)
    lagged = [_lagged(found, lag, leaks) for lag in LAGS if 2 * lag < y.shape[2]]
    means, variances = zip(*summaries, *lagged, _loudness(found, even, leaks))
    sharpness = np.abs(slopes).max(axis=0).astype(float).clip(1e-9)
    slow, variance = _slow_changes(found.covariances)
    sizes = np.abs([*slow, *means]) * pairs
    t = sizes / np.sqrt([*[variance] * COSINES, *variances]).clip(1e-15)

    # No one test counts unless the fit as a whole fails, and then each is read more readily.
    tests, degrees = 2 * len(sizes) * max(n - 1, 1), y.shape[1] - 1
    gate, bar = -scipy.special.stdtrit(degrees, [FIT_LEVEL / tests / n, PAIR_LEVEL / tests / 2])
    if (t[:COSINES] > bar).any():
        # Two waves of nearly one period beat slowly too, but they still do when one is shifted.
        beats = _slow_changes(mean_products(y[:, :-1], y[:, 1:]))[0]
        t[:COSINES] *= (slow**2).sum(axis=0) > 4 * (beats**2).sum(axis=0)
    loudness = sizes[-1] * (t[-1] > gate)
    largest = (sizes[:-1] * (t[:-1] > bar)).max(axis=0).astype(float) * (t.max() > gate)
    largest = np.maximum(largest, largest.T)
    return Misfit(
        pairs=np.minimum(LEAK_PER_CORRELATION * largest, np.sqrt(largest)),
        drift=_shared_drift(found.means[:, 0, :n]) * pairs,
        # To first order a leak is gradient / sharpness. That falls short for a blunt mixture.
        cut=np.minimum(np.max(gradients, axis=0) / np.minimum(sharpness, sharpness**2), 1),
        loudness=loudness,
    )


def _summary(values: NDArray) -> Summary:
    return values.mean(axis=0), variance_of_mean(values)


def _shaped(found: Components, seen: Moments, leaks: NDArray) -> tuple[Summary, Array, NDArray]:
    """Correlate a shape of each component, less its constant and linear parts, with every row.

    Return the correlations with the components, the gradient along the cut directions, and what
    a unit leak would do to either: 1 / sqrt(alpha), with a sign.
    """
    mean, mu = seen.values.mean(axis=0), found.mu(seen)
    spread = np.sqrt(np.maximum(seen.square - mean**2 - mu**2 * found.power, 2e-4))
    slope, correlations = (mu - seen.slope) / spread, found.pulls(seen) / spread
    kept, cut = np.split(correlations, [found.n], axis=2)
    kept -= slope * leaks
    # Where a shape is all but straight on a source's values, a tiny leak correlates strongly.
    kept /= np.maximum(np.abs(slope), 1)
    return _summary(kept), _gradient(cut), slope[:, 0]


def _lagged(found: Components, lag: int, leaks: NDArray) -> Summary:
    """Correlate each component with the change of every other over a few samples."""
    changes = mean_products(found.y[..., :-lag], found.y[..., lag:]) - found.covariances
    moved = leaks * changes.mean(axis=0).diagonal()
    return _summary(changes + moved + moved.mT)


def _slow_changes(covariances: NDArray) -> tuple[NDArray, NDArray]:
    """Return the parts of each pair's covariance that follow slow cosines, and their variance."""
    count, n, _ = covariances.shape
    phases = np.pi * np.outer(np.arange(1, COSINES + 1), np.arange(count) + 0.5) / count
    waves = (np.sqrt(2) * np.cos(phases)).astype(np.float32)
    parts = waves @ covariances.reshape(count, -1) / count
    rest = covariances - (waves.T @ parts).reshape(count, n, n)
    return parts.reshape(-1, n, n), variance_of_mean(rest) * count / max(count - COSINES, 1)


def _shared_drift(means: NDArray) -> Array:
    """A trend that enters two components makes their batch means rise and fall as one."""
    means = means - means.mean(axis=0, dtype=float)
    slow = (means**2).mean(axis=0).clip(1e-30, 1)
    lasting = means[1:].T @ means[:-1] / (len(means) - 1)  # two spikes in one batch do not last
    shared = (lasting + lasting.T) ** 2 / 4 > SAME_DRIFT * np.outer(slow, slow)
    return shared * np.sqrt(np.minimum(slow, 1 - slow))[:, None]  # the lesser part is the leak


def _gradient(shaped: NDArray) -> Array:
    """Return the length of a contrast's gradient along the cut directions, less its chance size."""
    count, n, dropped = shaped.shape
    if not dropped:
        return np.zeros(n)
    variances = variance_of_mean(shaped).astype(float) + 1e-30
    squared, chance = (shaped.mean(axis=0) ** 2).sum(axis=1), variances.sum(axis=1)
    degrees = chance**2 / (variances**2).sum(axis=1)  # Satterthwaite's approximation
    bar = scipy.special.fdtri(degrees, degrees * (count - 1), 1 - PAIR_LEVEL / len(SHAPES))
    return np.sqrt(np.where(squared > bar * chance, squared - chance, 0))


def _loudness(found: Components, even: Moments, leaks: NDArray) -> Summary:
    """Correlate the even shapes of two components."""
    both = mean_products(found.y, found.y, lambda y: np.tanh(y / 2, dtype="f4") ** 2)
    centre = even.values.mean(axis=0)
    across = even.values * centre.T - leaks * (even.slope * found.mu(even).T)
    spread = np.sqrt(np.maximum(even.square - centre**2, 0.01))  # two levels have one size
    both -= across + across.mT - centre * centre.T
    both /= spread * spread.T
    return _summary(both)
