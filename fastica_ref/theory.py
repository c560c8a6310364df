"""What the theory predicts of an iteration: its objective, its limit and its rate."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array
from ._validation import directions, real_array
from .contrasts import ContrastLike, as_contrast
from .laws import Law, gaussian
from .populations import Data, weighted

_nu = cache(gaussian)


def contrast_gap(w: ArrayLike, Z: Data, contrast: ContrastLike = "logcosh") -> Array:
    r"""Return :math:`\mathrm{E}[G(w^\top z)] - \mathrm{E}[G(\nu)]`.

    ``w`` is a unit vector, or a matrix with one in each row.

    ``Z`` is white data or a population, and ``contrast`` is a name or a Contrast.
    """
    G = as_contrast(contrast).G
    z, p = weighted(Z, G)
    w = directions(w, "w", len(z))
    if not np.allclose(np.linalg.norm(w, axis=-1), 1):
        raise ValueError("(8.1) is defined for unit vectors. Pass w / np.linalg.norm(w).")
    return np.apply_along_axis(lambda row: G(row @ z) @ p, -1, w) - _nu().expect(G)


def J_G(w: ArrayLike, Z: Data, contrast: ContrastLike = "logcosh") -> Array:
    """Return the one-unit contrast (8.1), the square of :func:`contrast_gap`.

    ``w``, ``Z`` and ``contrast`` are as they are there.
    """
    return contrast_gap(w, Z, contrast) ** 2


def lambda_(law: Law, contrast: ContrastLike = "logcosh") -> float:
    r"""Return :math:`\lambda = \mathrm{E}[s\,g(s) - g'(s)]` of Table 8.1.

    ``law`` is that of the source s, and ``contrast`` is a name or a Contrast.

    >>> from fastica_ref import lambda_, laws
    >>> round(lambda_(laws.uniform(), "logcosh"), 3)
    0.126
    """
    c = as_contrast(contrast)
    return law.expect(lambda s: s * c.g(s)) - law.expect(c.dg)


def c_ij(law_i: Law, law_j: Law, contrast: ContrastLike = "logcosh") -> float:
    r"""Return the constant of (8.4).

    Near source :math:`i`, a step turns the ratio :math:`r = q_j / q_i` into :math:`c_{ij}\,r^2`.

    ``law_i`` and ``law_j`` are the laws of the two sources, and ``contrast`` gives g.
    """
    c = as_contrast(contrast)
    if c.d2g is None:
        raise ValueError("c_ij needs g''. Give the contrast one: Contrast(G, g, dg, d2g).")
    lambda_i = lambda_(law_i, c)
    if abs(lambda_i) < 1e-12:
        raise ValueError(f"lambda = 0 for the {law_i.name} law, so (8.4) fails. Try another g.")
    return law_i.expect(c.d2g) * law_j.moment(3) / (2 * lambda_i)


def kurtosis_recursion(kappa: ArrayLike, q0: ArrayLike, steps: int) -> Array:
    r"""Return the start and ``steps`` normalized iterates of :math:`q_i^+ = \kappa_i q_i^3`.

    This is the recursion of Theorem 8.3(a).

    ``kappa`` holds the sources' kurtoses, and ``q0`` is the start.
    """
    kappa, q = _kurtosis_problem(kappa, q0)
    iterates = [q / np.linalg.norm(q)]
    for _ in range(steps):
        q = kappa * iterates[-1] ** 3
        iterates.append(q / np.linalg.norm(q))
    return np.array(iterates)


def kurtosis_limit(kappa: ArrayLike, q0: ArrayLike) -> int:
    """Return the index, from 0, of the source that the kurtosis iteration reaches from q0.

    ``kappa`` holds the sources' kurtoses.

    >>> from fastica_ref import kurtosis_limit
    >>> kurtosis_limit([-1.2, 3], [0.8, 0.6])
    1
    """
    kappa, q = _kurtosis_problem(kappa, q0)
    pull = np.sqrt(np.abs(kappa)) * np.abs(q)
    if np.sum(pull >= pull.max() * (1 - 1e-14)) > 1:
        raise ValueError("Two sources tie, so Theorem 8.3(a) names no limit. Move q0 a little.")
    return int(pull.argmax())


def _kurtosis_problem(kappa: ArrayLike, q0: ArrayLike) -> tuple[Array, Array]:
    kappa = real_array(kappa, "kappa").ravel()
    q = directions(q0, "q0", len(kappa), ndim=(1,))
    if not (kappa * q).any():
        raise ValueError("The update is zero: q0 holds no source with kurtosis. Try another q0.")
    return kappa, q
