"""The data that the book's examples use."""

import numpy as np

from . import laws
from .checks import Array
from .whitening import whiten


def four_sources() -> tuple[Array, Array]:
    """Return the sources S and mixing matrix A of the example in Section 8.5."""
    rng = np.random.default_rng(1)
    kinds = [laws.uniform(), laws.laplace(), laws.binary(), laws.student_t(5)]
    return laws.sample(kinds, 10_000, rng), rng.standard_normal((4, 4))


def tilted_square() -> Array:
    """Return white mixtures of two uniform sources, turned almost halfway between the axes."""
    c, s = np.cos(np.radians(39)), np.sin(np.radians(39))
    return whiten(np.array([[c, -s], [s, c]]) @ laws.sample([laws.uniform()] * 2, 1000)).Z
