"""Batch means: standard errors from consecutive stretches, which hold for time series too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import blocks
from .thresholds import BATCHES, CHANCE_CORRELATION, MOST_CORRELATION

# Takes a block y, which it may overwrite. Returns g(y), and the sum of g'(y) along each row.
Nonlinearity = Callable[[NDArray], tuple[NDArray, NDArray]]


@dataclass(frozen=True, eq=False)
class Moments:
    """Means of a function g of each component i, in each batch or over all of them."""

    products: NDArray  # (batches, i, j): of g times row j of the data
    values: NDArray  # (batches, i, 1): of g
    square: NDArray  # (i, 1): of its square
    slope: NDArray  # (i, 1): of g'


def in_batches(Y: NDArray) -> NDArray:
    """View rows of samples as (rows, batches, samples). The last few may not fill a batch."""
    count = min(BATCHES, Y.shape[1])
    return Y[:, : Y.shape[1] // count * count].reshape(len(Y), count, -1)


def moments(
    batches: NDArray, n: int, g: Nonlinearity, dtype: type[np.floating] = np.float32
) -> Moments:
    """Return the moments of the n rows that g makes of each block of the batches."""
    rows, count, length = batches.shape
    products, values = np.zeros((count, n, rows), dtype), np.zeros((count, n, 1), dtype)
    square, slope = np.zeros((2, n, 1), dtype)
    for some, part in _pieces(batches):
        z = batches[:, some, part].astype(dtype, copy=False)
        flat, slopes = g(z.reshape(rows, -1))
        shaped = flat.reshape(n, *z.shape[1:])
        products[some] += _products(shaped, z)
        values[some, :, 0] += blocks.row_sums(shaped).T
        square[:, 0] += np.vecdot(flat, flat) / count
        slope[:, 0] += slopes / count
    return Moments(products / length, values / length, square / length, slope / length)


def mean_products(first: NDArray, second: NDArray, f: Callable = np.asarray) -> NDArray:
    """Return the mean of f(first_i) * f(second_j) in each batch, with shape (batches, i, j)."""
    sums = np.zeros((first.shape[1], len(first), len(second)), dtype=np.float32)
    for some, part in _pieces(second):
        left = f(first[:, some, part])
        sums[some] += _products(left, left if second is first else f(second[:, some, part]))
    return sums / first.shape[2]


def _pieces(batches: NDArray) -> Iterator[tuple[slice, slice]]:
    """Yield the places of blocks: a few batches, or a part of one."""
    n, count, length = batches.shape
    width = blocks.block_width(n)
    several = max(width // length, 1)
    for first in range(0, count, several):
        for start in range(0, length, width):
            yield slice(first, first + several), slice(start, start + width)


def _products(first: NDArray, second: NDArray) -> NDArray:
    return blocks.products(first.transpose(1, 0, 2), second.transpose(1, 0, 2))


def variance_of_mean(values: NDArray) -> NDArray:
    """Return the variance of the mean over axis 0. Batches that are alike count for fewer."""
    count = len(values)
    values = values - values.sum(axis=0) / count
    squares = np.einsum("b...,b...->...", values, values)
    neighbours = np.einsum("b...,b...->...", values[1:], values[:-1]) / (squares + 1e-30)
    correlation = np.clip(neighbours - CHANCE_CORRELATION, 0, MOST_CORRELATION)
    return squares / (count * (count - 1)) * (1 + correlation) / (1 - correlation)
