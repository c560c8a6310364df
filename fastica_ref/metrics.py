"""How far a global matrix ``P = unmixing @ A`` is from a scaled permutation."""

from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from . import _scipy as scipy
from ._types import Array
from ._validation import real_array


def amari_index(P: ArrayLike) -> float:
    """Return the Amari error, scaled to lie between 0 (separated) and 1 (evenly mixed).

    ``P`` is a square global matrix.

    >>> from fastica_ref import amari_index
    >>> round(amari_index([[1, 0.1], [0.2, 1]]), 10)
    0.15
    """
    size = np.abs(_global_matrix(P))
    n = len(size)
    excess = sum((size.sum(axis) / size.max(axis) - 1).sum() for axis in (0, 1))
    return float(excess / (2 * n * (n - 1)))


def minimum_distance_index(P: ArrayLike) -> float:
    r"""Return the minimum distance index, between 0 and 1.

    The mean of :math:`T (n - 1)\,\mathrm{MD}^2` is near the sum of the :math:`v_{ij}`.

    ``P`` is a square global matrix.
    """
    power = align(P) ** 2
    share = power / power.sum(axis=1, keepdims=True)
    np.fill_diagonal(share, 0)
    return float(np.sqrt(share.sum() / (len(share) - 1)))


def align(P: ArrayLike) -> Array:
    """Reorder the rows of P and flip their signs so that row i is the estimate of source i.

    >>> from fastica_ref import align
    >>> align([[0.1, -1], [1, 0.2]])
    array([[ 1. ,  0.2],
           [-0.1,  1. ]])
    """
    P = _global_matrix(P)
    shares = (P**2).T / (P**2).sum(axis=1)
    if len(P) <= 5:  # few enough to try every order, which spares the page SciPy
        orders = np.array(list(permutations(range(len(P)))))
        rows = orders[shares[range(len(P)), orders].sum(axis=1).argmax()]
    else:
        _, rows = scipy.optimize.linear_sum_assignment(shares, maximize=True)
    return P[rows] * np.where(np.diag(P[rows]) < 0, -1, 1)[:, None]


def _global_matrix(values: ArrayLike) -> Array:
    P = real_array(values, "P")
    if P.ndim != 2 or not 2 <= P.shape[0] == P.shape[1]:
        raise ValueError(f"P has shape {P.shape}. Pass the square matrix unmixing @ A, n >= 2.")
    if not (P.any(axis=0).all() and P.any(axis=1).all()):
        raise ValueError("P has a row or column of zeros. Pass unmixing @ A for a full-rank fit.")
    return P
