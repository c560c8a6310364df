"""Baselines for FastICA: gradient ascent and the full Newton step."""

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array
from ._validation import directions
from .contrasts import ContrastLike, as_contrast
from .populations import Data, weighted


def gradient_step(w: ArrayLike, Z: Data, contrast: ContrastLike, step_size: float) -> Array:
    r"""Move a unit vector along the sphere, up the gradient of :math:`\mathrm{E}[G(w^\top z)]`.

    Args:
        w: A unit vector.
        Z: White data of shape (channels, samples), or a population.
        contrast: "logcosh", "gauss", "kurtosis", "skew", or a Contrast.
        step_size: The factor :math:`\eta` of the gradient. A negative one goes down.

    Returns:
        The new unit vector.
    """
    c = as_contrast(contrast)
    z, p = weighted(Z, lambda s: s * c.g(s))
    w = directions(w, "w", len(z), ndim=(1,))
    gradient = z @ (p * c.g(w @ z))
    w = w + step_size * (gradient - (w @ gradient) * w)
    return w / np.linalg.norm(w)


def newton_step(w: ArrayLike, Z: Data, contrast: ContrastLike = "logcosh") -> Array:
    """Take one Newton step for (8.2) with the exact Jacobian, and normalize.

    It starts from ``w``; ``Z`` and ``contrast`` are as for :func:`~fastica_ref.iterations.update`.
    """
    c = as_contrast(contrast)
    z, p = weighted(Z, lambda s: s * c.g(s))
    w = directions(w, "w", len(z), ndim=(1,))
    gradient = z @ (p * c.g(w @ z))
    beta = w @ gradient
    jacobian = (z * (p * c.dg(w @ z))) @ z.T - beta * np.eye(len(w))
    if np.linalg.matrix_rank(jacobian, tol=1e-13) < len(w):
        raise ValueError("The Jacobian is singular at w. Try another start or another contrast.")
    w = w - np.linalg.solve(jacobian, gradient - beta * w)
    return w / np.linalg.norm(w)
