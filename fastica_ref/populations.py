"""Exact expectations. A population is a weighted sample, so one formula serves both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array
from ._validation import data_matrix, require_white
from .contrasts import Function
from .laws import Law

MAX_GRID_NUMBERS = 30_000_000


@dataclass(frozen=True, eq=False)
class Population:
    """The joint law of ``laws``: ``points``, of shape (sources, N), and their N ``weights``.

    Pass it wherever Z is expected.
    """

    laws: tuple[Law, ...]
    points: Array = field(repr=False)
    weights: Array = field(repr=False)


Data: TypeAlias = ArrayLike | Population


def population(laws: Sequence[Law]) -> Population:
    """Return the joint law of independent sources with these ``laws``. On it, w is q.

    >>> from fastica_ref import laws, population
    >>> population([laws.binary(), laws.binary()]).weights
    array([0.25, 0.25, 0.25, 0.25])
    """
    if len(laws) == 0 or not all(isinstance(law, Law) for law in laws):
        raise ValueError("Pass a list of laws, such as [laws.uniform(), laws.laplace()].")
    size = math.prod(len(law.nodes) for law in laws)
    if size * len(laws) > MAX_GRID_NUMBERS:
        raise ValueError(
            f"The grid for these sources has {size:,} points, too many for memory. Use fewer "
            "sources or a sample; for the kurtosis contrast, law.three_point() is exact."
        )
    grid = np.meshgrid(*(law.nodes for law in laws), indexing="ij", copy=False)
    weights = reduce(np.multiply.outer, (law.weights for law in laws))
    return Population(tuple(laws), np.reshape(grid, (len(laws), size)), weights.ravel())


def weighted(Z: Data, integrand: Function) -> tuple[Array, Array]:
    """Return the points and weights of white data, on which ``integrand`` must have a mean."""
    if isinstance(Z, Population):
        for law in Z.laws:
            law.expect(integrand)
        return Z.points, Z.weights
    points = data_matrix(Z, "Z").astype(np.float64, copy=False)
    require_white(points)
    return points, np.full(points.shape[1], 1 / points.shape[1])
