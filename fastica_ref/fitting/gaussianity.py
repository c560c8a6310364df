"""Which components cannot be told from Gaussian noise."""

import numpy as np
from scipy import special

from ..checks import Array
from .blocks import Mask, subsample
from .scores import EDGES, histograms

CUTS = np.searchsorted(EDGES, np.arange(-8, 9) * 0.375)


def passes_for_gaussian(Y: Array) -> Mask:
    """Apply a likelihood-ratio test to the histogram of each row."""
    n = len(Y)
    Y = subsample(Y, 200_000)
    shares = np.add.reduceat(histograms(np.eye(n), Y).shares, [0, *CUTS], axis=1)
    expected = np.diff([0, *special.ndtr(EDGES[CUTS]), 1])
    evidence = 2 * Y.shape[1] * special.rel_entr(shares, expected).sum(axis=1)
    return evidence < special.chdtri(len(expected) - 3 + n - 1, 1e-4 / n)
