"""Negentropy from histograms: the one measure by which two separations are compared.

    J(y) = H(Gaussian) - H(y),   mutual information = constant - sum of J(y_i) for white y

Section 8.0 defines J, and Section 8.2 shows why its sum measures independence.
"""

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Indices, blocks
from ..thresholds import CLEAR_GAIN, GAUSSIAN_LEVEL

REACH, BINS_PER_UNIT = 8, 32
EDGES = np.linspace(-REACH, REACH, 2 * REACH * BINS_PER_UNIT + 1)
CENTRES = (EDGES[:-1] + EDGES[1:]) / 2
BLUR = 0.15  # so that a row which is nearly right scores nearly as well as the right one
LARGEST = np.log(1 + BLUR**-2) / 2  # the J of a single spike, once it is blurred


def negentropy(W: Array, Z: NDArray) -> Array:
    """Return J of each row of W @ Z, which must have mean 0 and variance 1."""
    shares = scipy.ndimage.gaussian_filter1d(histograms(W, Z), BLUR * BINS_PER_UNIT)
    variance = (1 + BLUR**2) * BINS_PER_UNIT**2 + 1 / 12  # in bins, which add their own
    gaussian = np.log(2 * np.pi * np.e * variance) / 2
    return gaussian - scipy.special.entr(shares).sum(axis=1)


def margin(J: Array) -> Array:
    """How much each J must rise to count: a share of its distance from the nearer bound."""
    return CLEAR_GAIN * np.minimum(J, LARGEST - J)


def gaussian_limit(n: int, T: int) -> float:
    """The most negentropy that chance gives to any of n Gaussian components of T samples.

    2 T J is about chi-square with 12 degrees, and 2 more for each direction that a fit searched.
    """
    return scipy.special.chdtri(12 + 2 * (n - 1), GAUSSIAN_LEVEL / n) / (2 * T)


def histograms(W: Array, Z: NDArray) -> Array:
    """Return the share of each row of W @ Z in each bin. The end bins take the tails."""
    W, size = W.astype(Z.dtype), len(W) * len(CENTRES)
    counts = sum(np.bincount(bins(W @ z).ravel(), minlength=size) for z in blocks(Z))
    return np.reshape(counts, (len(W), -1)) / Z.shape[1]


def bins(y: NDArray) -> Indices:
    """Return the bin of each entry. Those of row i are numbered from i * len(CENTRES)."""
    position = y.clip(CENTRES[0].item(), CENTRES[-1].item())
    position *= BINS_PER_UNIT
    position += (np.arange(len(y), dtype=y.dtype)[:, None] + 0.5) * len(CENTRES)
    return position.astype(np.int32).astype(np.intp)  # by way of int32 is twice as fast
