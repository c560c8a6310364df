"""Three ways to make the rows of W orthonormal (Section 8.5)."""

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array
from ._validation import real_array


def gram_schmidt(W: ArrayLike) -> Array:
    """Orthonormalize the rows of ``W`` in order: each loses its parts along the rows above it.

    >>> from fastica_ref import gram_schmidt
    >>> gram_schmidt([[3, 4], [1, 0]]).round(10)
    array([[ 0.6,  0.8],
           [ 0.8, -0.6]])
    """
    W = _independent_rows(W).copy()
    for p in range(len(W)):
        for _ in range(2):  # the second pass removes what rounding left of the first
            W[p] -= W[:p].T @ (W[:p] @ W[p])
        W[p] /= np.linalg.norm(W[p])
    return W


def orthogonalize(W: ArrayLike) -> Array:
    r"""Return :math:`(W W^\top)^{-1/2} W` of (8.5), computed as in Proposition 8.5.

    >>> from fastica_ref import orthogonalize
    >>> (orthogonalize([[1, 1], [0, 1]]) * 5**0.5).round(10)
    array([[ 2.,  1.],
           [-1.,  2.]])
    """
    L, _, Rt = np.linalg.svd(_independent_rows(W), full_matrices=False)
    return L @ Rt


def orthogonalize_iteratively(W: ArrayLike, tol: float = 1e-12) -> Array:
    r"""Reach (8.5) with no square root (Exercise 8.4).

    Args:
        W: A matrix with independent rows.
        tol: Stop when no entry of :math:`W W^\top - I` is as large as this.

    Returns:
        Every iterate. The last is the result.
    """
    W = _independent_rows(W)
    iterates = [W / np.linalg.norm(W)]
    for _ in range(200):  # even the smallest singular value allowed needs under 100 steps
        W = iterates[-1]
        if np.abs(W @ W.T - np.eye(len(W))).max() < tol:
            return np.array(iterates)
        iterates.append(1.5 * W - 0.5 * W @ W.T @ W)
    raise ValueError(f"Rounding keeps the iteration from reaching tol={tol}. Pass a larger tol.")


def _independent_rows(values: ArrayLike) -> Array:
    W = real_array(values, "W")
    if W.ndim != 2 or not 0 < W.shape[0] <= W.shape[1]:
        raise ValueError(f"W has shape {W.shape}. Pass a matrix with no more rows than columns.")
    if np.linalg.matrix_rank(W, rtol=1e-13) < len(W):
        raise ValueError(
            "W is singular, so its rows cannot be made orthonormal. Start from independent rows. "
            "In a population, a source with lambda = 0 (a Gaussian) also does this: use deflation "
            "and leave that source for last, or ask for one row fewer."
        )
    return W
