"""The data on which the labs run."""

import numpy as np

from ... import laws
from ..._types import Array
from ...plots import circle
from ...whitening import whiten

TILT = 25  # degrees from the first axis to the first source


def flat_and_peaked(n: int = 2, T: int = 4000, seed: int = 0) -> Array:
    """Return n sources of variance 1, uniform and Laplace in turn."""
    kinds = laws.uniform(), laws.laplace()
    return laws.sample([kinds[k % 2] for k in range(n)], T, seed)


def square(T: int = 4000) -> Array:
    """Return two uniform sources."""
    return flat_and_peaked(3, T)[::2]


def tilted(S: Array) -> Array:
    """Return white data whose two sources lie at TILT and at a right angle to it."""
    return whiten(circle([TILT, TILT + 90]).T @ S).Z


def tanh(Y: Array) -> tuple[Array, Array]:
    """Return g and g' of the log cosh contrast."""
    g = np.tanh(Y)
    return g, 1 - g * g


def cube(Y: Array) -> tuple[Array, Array]:
    """Return g and g' of the kurtosis contrast."""
    return Y * Y * Y, 3 * Y * Y
