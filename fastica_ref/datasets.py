"""The data that the book's examples use."""

import numpy as np

from . import laws
from .checks import Array


def four_sources() -> tuple[Array, Array]:
    """Return the sources S and mixing matrix A of the example in Section 8.5."""
    rng = np.random.default_rng(1)
    kinds = [laws.uniform(), laws.laplace(), laws.binary(), laws.student_t(5)]
    return laws.sample(kinds, 10_000, rng), rng.standard_normal((4, 4))
