"""Find wild samples, which distort the whitening however gentle g is."""

import numpy as np

from ..checks import Array
from .blocks import Indices, Mask, blocks, subsample

MOST = 0.05  # a larger share of the samples is part of the signal


def ordinary(n: int, T: int) -> float:
    """A squared length that n white sources with exponential tails hardly reach in T samples."""
    return 4 * n + 1.5 * np.log(T) ** 2


def wild_samples(Z: Array) -> Indices:
    """Return samples of white data that lie far outside the rest.

    Many glitches hide each other by inflating the covariance. So start from the calmest samples,
    and admit others for as long as they are not far out by the measure of those admitted.
    """
    n, T = Z.shape
    limit = max(ordinary(n, T), min(T / 20, 400 + 40 * n))
    few = subsample(Z, max(4096, 20 * n))
    metric = np.eye(n), np.zeros(n)
    for _ in range(2):
        lengths = _squared_lengths(few, *metric)
        metric = _metric(few, lengths <= np.quantile(lengths, 1 - MOST) * (1 + 1e-9))
    calm = _squared_lengths(Z, *metric) < limit
    while not calm.all():
        admitted = calm | (_squared_lengths(Z, *_metric(Z, calm)) < limit)
        if (admitted == calm).all():
            break
        calm = admitted
    return np.flatnonzero(~calm)


def along_one_source(Y: Array, T: int) -> Mask:
    """Say which wild samples, given as components, are ordinary in all components but one."""
    power = np.sort(Y * Y, axis=0)
    return power[:-1].sum(axis=0) < ordinary(len(Y), T) / 2 + 1e-3 * power[-1]


def company(Z: Array) -> Indices:
    """Count the wild samples that point the same way as each, itself included."""
    unit = Z / np.linalg.norm(Z, axis=0)
    others = subsample(unit, 1000)
    return np.concatenate([(np.abs(others.T @ b) > 0.98).sum(axis=0) for b in blocks(unit)])


def _metric(Z: Array, calm: Mask) -> tuple[Array, Array]:
    count = np.count_nonzero(calm)
    mean = sum(block.sum(axis=1) for block in blocks(Z, calm)) / count
    covariance = sum(block @ block.T for block in blocks(Z, calm)) / count - np.outer(mean, mean)
    variances, axes = np.linalg.eigh(covariance)
    return (axes / np.sqrt(np.maximum(variances, 1e-10))).T, mean


def _squared_lengths(Z: Array, whitener: Array, mean: Array) -> Array:
    parts = (whitener @ (block - mean[:, None]) for block in blocks(Z))
    return np.concatenate([np.einsum("it,it->t", y, y) for y in parts])
