"""Checks on input, kept apart so that the algorithms read like their equations."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator | None


class ConvergenceWarning(UserWarning):
    """An iteration used all its steps without meeting its tolerance."""


def real_array(values: ArrayLike, name: str) -> Array:
    """Return finite float64 values, or say which entry is not one."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Remove or fill them first.")
    if np.iscomplexobj(values):
        raise ValueError(f"{name} is complex, and this FastICA is for real numbers. Pass those.")
    array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(f"{name} has NaN or infinity at index {index}. Remove or fill it first.")
    return array


def data_matrix(values: ArrayLike, name: str) -> Array:
    """Return data of shape (channels, samples) with more samples than channels."""
    X = real_array(values, name)
    if X.ndim != 2 or X.size == 0:
        raise ValueError(f"{name} has shape {X.shape}. Pass a 2-D array (channels, samples).")
    if X.shape[0] >= X.shape[1]:
        raise ValueError(
            f"{name} has {X.shape[0]} channels (rows) but only {X.shape[1]} samples (columns). "
            f"If the rows are samples, pass the transpose, {name}.T; otherwise collect more."
        )
    return X


def require_white(Z: Array) -> None:
    """Refuse data unless the mean is 0 and the covariance, over T or T - 1, is the identity."""
    n, T = Z.shape
    products = Z @ Z.T
    error = min(np.abs(products / divisor - np.eye(n)).max() for divisor in (T, T - 1))
    error = max(error, np.abs(Z.mean(axis=1)).max())
    if error > 1e-5:
        raise ValueError(
            f"Z is not white: its mean or covariance is off by {error:.2g}. "
            "Pass whiten(X).Z, or call fastica(X), which whitens for you."
        )


def directions(values: ArrayLike, name: str, n: int, ndim: tuple[int, ...] = (1, 2)) -> Array:
    """Return a vector, or a matrix of row vectors, with one entry for each of n channels."""
    W = real_array(values, name)
    if W.ndim not in ndim or W.shape[-1] != n or W.size == 0:
        wanted = " or ".join({1: f"({n},)", 2: f"(units, {n})"}[d] for d in ndim)
        raise ValueError(f"{name} has shape {W.shape}. These data need shape {wanted}.")
    return W


def stopping_rule(tol: float | None, max_iter: int) -> None:
    """Refuse a tolerance or a number of steps that no run could honour."""
    if tol is not None and not 0 < tol < 1:
        raise ValueError(f"tol is {tol}. Pass a number between 0 and 1, or None for no test.")
    if not isinstance(max_iter, int | np.integer) or max_iter < 1:
        raise ValueError(f"max_iter is {max_iter!r}. Pass a whole number, 1 or more.")
