"""Update (8.3) and the chapter's three algorithms, exactly as stated, faults included."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array, Seed
from ._validation import directions, stopping_rule
from .contrasts import Contrast, ContrastLike, as_contrast
from .orthogonalization import orthogonalize
from .populations import Data, weighted


class ConvergenceWarning(UserWarning):
    """An iteration used all its steps without meeting its tolerance."""


@dataclass(frozen=True, eq=False)
class Run:
    """The whole history of an iteration.

    Attributes:
        iterates: The start, then the result of each step: vectors for one unit, else matrices.
        changes: ``changes[k]`` is the stopping measure of step k + 1.
        converged: Whether the stopping test was met.
        units: For deflation, the one-unit run of each row.
    """

    iterates: Array
    changes: Array
    converged: bool
    units: tuple["Run", ...] = ()

    @property
    def W(self) -> Array:
        """The last iterate. The estimated sources are ``W @ Z``."""
        return self.iterates[-1]

    @property
    def n_iter(self) -> int:
        """The number of steps taken."""
        return len(self.changes)

    def __repr__(self) -> str:
        return f"Run({'converged' if self.converged else 'stopped'} at step {self.n_iter})"


def update(W: ArrayLike, Z: Data, contrast: ContrastLike = "logcosh") -> Array:
    r"""Take one step (8.3), without normalizing.

    .. math:: w^+ = \mathrm{E}[z\,g(w^\top z)] - \mathrm{E}[g'(w^\top z)]\,w

    Args:
        W: A vector, or a matrix with a vector in each row.
        Z: White data of shape (channels, samples), or a population.
        contrast: "logcosh", "gauss", "kurtosis", "skew", or a Contrast.

    Returns:
        The new vectors, in the shape of ``W``.

    >>> from fastica_ref import laws, population, update
    >>> sources = population([laws.uniform(), laws.laplace()])
    >>> update([0.8, 0.6], sources, "kurtosis").round(3)
    array([-0.614,  0.648])
    """
    step, n = _bind(Z, contrast)
    return step(directions(W, "W", n))


def one_unit(
    Z: Data,
    contrast: ContrastLike = "logcosh",
    w0: ArrayLike | None = None,
    tol: float | None = 1e-12,
    max_iter: int = 100,
    rng: Seed = 0,
) -> Run:
    r"""Find one source by Algorithm 8.2.

    Args:
        Z: White data of shape (channels, samples), or a population.
        contrast: "logcosh", "gauss", "kurtosis", "skew", or a Contrast.
        w0: The start, which is normalized first. By default it is drawn from ``rng``.
        tol: Stop when :math:`1 - |w_\text{new}^\top w|` is below this. With None, take all
            ``max_iter`` steps.
        max_iter: The most steps to take. Running out of them gives a ConvergenceWarning.
        rng: A seed or a NumPy generator.

    Returns:
        A :class:`Run`, whose ``W`` is a unit vector.

    >>> from fastica_ref import laws, one_unit, population
    >>> sources = population([laws.uniform(), laws.laplace()])
    >>> one_unit(sources, "kurtosis", w0=[0.8, 0.6]).iterates[1].round(3)
    array([-0.688,  0.726])
    """
    step, n = _bind(Z, contrast)
    w = np.random.default_rng(rng).standard_normal(n) if w0 is None else w0
    w = directions(w, "w0", n, ndim=(1,))
    if not w.any():
        raise ValueError("w0 is zero, so it has no direction. Pass any other vector.")
    return _report(_unit(step, w, np.empty((0, n)), tol, max_iter), tol)


def deflation(
    Z: Data,
    contrast: ContrastLike = "logcosh",
    W0: ArrayLike | None = None,
    tol: float | None = 1e-12,
    max_iter: int = 100,
    rng: Seed = 0,
) -> Run:
    r"""Find the sources one by one, keeping each orthogonal to those before it (Section 8.5).

    The last row of a square ``W`` is forced, and takes no step.

    Args:
        Z: White data of shape (channels, samples), or a population.
        contrast: "logcosh", "gauss", "kurtosis", "skew", or a Contrast.
        W0: The start, with a row for each source wanted. It is orthogonalized by (8.5) first. By
            default it is square, and drawn from ``rng``.
        tol: A row stops when :math:`1 - |w_\text{new}^\top w|` is below this. With None, it takes
            all ``max_iter`` steps.
        max_iter: The most steps for each row. Running out of them gives a ConvergenceWarning.
        rng: A seed or a NumPy generator.

    Returns:
        A :class:`Run` of matrices, where one row moves at a time. ``units`` has each row's run.

    >>> from fastica_ref import deflation, laws, population
    >>> sources = population([laws.uniform(), laws.laplace()])
    >>> run = deflation(sources, "kurtosis", W0=[[0.8, 0.6], [-0.6, 0.8]])
    >>> abs(run.W).round(3)
    array([[0., 1.],
           [1., 0.]])
    """
    step, n = _bind(Z, contrast)
    W = _start(W0, n, rng)
    iterates, units = [W.copy()], []
    for p in range(len(W)):
        if p < n - 1:
            unit = _unit(step, W[p], W[:p], tol, max_iter)
        else:
            forced = np.linalg.qr(W.T).Q[:, -1]
            unit = Run(np.copysign(1, forced @ W[p]) * forced[None], np.empty(0), True)
            iterates[-1][p] = unit.W
        units.append(unit)
        for w in unit.iterates[1:]:
            W[p] = w
            iterates.append(W.copy())
    changes = np.concatenate([unit.changes for unit in units])
    converged = all(unit.converged for unit in units)
    return _report(Run(np.array(iterates), changes, converged, tuple(units)), tol)


def symmetric(
    Z: Data,
    contrast: ContrastLike = "logcosh",
    W0: ArrayLike | None = None,
    tol: float | None = 1e-12,
    max_iter: int = 100,
    rng: Seed = 0,
) -> Run:
    r"""Find all sources at once by Algorithm 8.6: update every row by (8.3), then apply (8.5).

    Args:
        Z: White data of shape (channels, samples), or a population.
        contrast: "logcosh", "gauss", "kurtosis", "skew", or a Contrast.
        W0: The start, with a row for each source wanted. It is orthogonalized by (8.5) first. By
            default it is square, and drawn from ``rng``.
        tol: Stop when :math:`1 - |w_\text{new}^\top w|` is below this for every row. With None,
            take all ``max_iter`` steps.
        max_iter: The most steps to take. Running out of them gives a ConvergenceWarning.
        rng: A seed or a NumPy generator.

    Returns:
        A :class:`Run`, whose ``W`` has orthonormal rows. The estimated sources are ``W @ Z``.

    >>> import numpy as np
    >>> from fastica_ref import align, laws, symmetric, whiten
    >>> S = laws.sample([laws.uniform(), laws.laplace()], 10_000)
    >>> A = np.array([[2, 1], [1, 1]])
    >>> white = whiten(A @ S)
    >>> run = symmetric(white.Z)
    >>> abs(align(run.W @ white.V @ A)).round(1)  # the global matrix
    array([[1., 0.],
           [0., 1.]])
    """
    step, n = _bind(Z, contrast)
    stopping_rule(tol, max_iter)
    W = _start(W0, n, rng)
    iterates = [W]
    for _ in range(max_iter):
        W, W_old = orthogonalize(_nonzero(step(W))), W  # (8.3), then (8.5)
        iterates.append(W)
        if _settled(W, W_old, tol):
            break
    return _report(_history(iterates, tol), tol)


def _update(W: Array, z: Array, p: Array, contrast: Contrast) -> Array:
    """Equation (8.3) on points z with probabilities p."""
    y = W @ z
    return (contrast.g(y) * p) @ z.T - (contrast.dg(y) @ p)[..., None] * W


def _bind(Z: Data, contrast: ContrastLike) -> tuple[Callable[[Array], Array], int]:
    """Check the data once; return (8.3) as a function of W alone, and the number of channels."""
    c = as_contrast(contrast)
    z, p = weighted(Z, lambda s: s * c.g(s))
    return partial(_update, z=z, p=p, contrast=c), len(z)


def _start(W0: ArrayLike | None, n: int, rng: Seed) -> Array:
    W = np.random.default_rng(rng).standard_normal((n, n)) if W0 is None else W0
    return orthogonalize(directions(W, "W0", n, ndim=(2,)))


def _unit(
    step: Callable[[Array], Array], w: Array, found: Array, tol: float | None, max_iter: int
) -> Run:
    """Algorithm 8.2, kept orthogonal to the rows of ``found``, of which there may be none."""
    stopping_rule(tol, max_iter)
    w = w - found.T @ (found @ w)
    w = w / np.linalg.norm(w)
    iterates = [w]
    for _ in range(max_iter):
        w_plus = step(w)  # (8.3)
        w_plus = _nonzero(w_plus - found.T @ (found @ w_plus))
        w, w_old = w_plus / np.linalg.norm(w_plus), w
        iterates.append(w)
        if _settled(w, w_old, tol):
            break
    return _history(iterates, tol)


def _change(W: Array, W_old: Array) -> float:
    """The stopping measure, of the row that turned most."""
    return max(0.0, 1 - float(np.abs(np.sum(W * W_old, axis=-1)).min()))


def _settled(W: Array, W_old: Array, tol: float | None) -> bool:
    return tol is not None and _change(W, W_old) < tol


def _history(iterates: list[Array], tol: float | None) -> Run:
    changes = [_change(W, W_old) for W_old, W in pairwise(iterates)]
    return Run(np.array(iterates), np.array(changes), _settled(iterates[-1], iterates[-2], tol))


def _nonzero(W_plus: Array) -> Array:
    if not np.isfinite(W_plus).all():
        raise ValueError("The update is not finite. Use a contrast whose g and dg do not overflow.")
    if np.abs(W_plus).max() < 1e-13:
        raise ValueError(
            "The update is zero, so it has no direction: this contrast cannot tell the sources "
            "here from Gaussians (lambda = 0). Try another contrast or another start."
        )
    return W_plus


def _report(run: Run, tol: float | None) -> Run:
    if tol is not None and not run.converged:
        message = (
            f"The iteration did not converge in {run.n_iter} steps. Raise max_iter, or call "
            "fastica(X), which damps an iteration that does not settle."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return run
