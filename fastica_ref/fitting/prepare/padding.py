"""Find padding: one sample that stands in for many, or a code such as -9999 for a missing value."""

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..blocks import Mask, blocks, subsample
from ..thresholds import AT_REST, FEWEST_COPIES
from .codes import coded


def padding(X: NDArray) -> Mask:
    """Mark the samples that hold no measurement in some channel, however many they are."""
    few = subsample(X, 2000).astype(float)
    return _copies(X, few) | coded(X, few)


def _copies(X: NDArray, few: Array) -> Mask:
    """Mark the copies of the commonest sample, unless independent sources could produce them.

    Sources that are often at rest together are also often active alone, which puts many other
    samples on a few lines through the common one. Padding has no such lines.
    """
    none = np.zeros(X.shape[1], dtype=bool)
    keys = (few * np.sqrt(np.arange(2, len(X) + 2))[:, None]).sum(axis=0)
    values, counts = np.unique(keys, return_counts=True)
    if counts.max() < FEWEST_COPIES:
        return none
    common = few[:, [(keys == values[counts.argmax()]).argmax()]]
    others = few[:, (few != common).any(axis=0)] - common
    if not max(100, 2 * len(X)) <= others.shape[1] <= 2 * len(counts):  # few samples, or levels
        return none
    if _on_a_few_lines(others):
        return none
    return np.concatenate([(block == common).all(axis=0) for block in blocks(X)])


def _on_a_few_lines(offsets: Array) -> bool:
    offsets = offsets / (np.abs(offsets).mean(axis=1, keepdims=True) + 1e-300)
    distances = np.linalg.norm(offsets, axis=0)
    if np.ptp(distances) < 0.1 * distances.mean():  # from far enough away, everything lines up
        return False
    directions = offsets[:, distances > 0] / distances[distances > 0]  # a tail can underflow
    _, sizes, white = np.linalg.svd(directions, full_matrices=False)
    white = white[sizes > 1e-4 * sizes[0]]
    white /= np.linalg.norm(white, axis=0) + 1e-300
    return bool((np.abs(white[:, ::10].T @ white) > 0.9999).mean(axis=1).max() > AT_REST)
