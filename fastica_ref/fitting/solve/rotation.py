"""The stages that take white data from a random start to separated components."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..batches import Moments, Nonlinearity
from ..blocks import Mask, project, subsample
from ..prepare.whitening import principal
from ..thresholds import FIRST_TOL, LARGEST_ERROR, ROUGH_TOL, SETTLED
from . import kernel
from .mixtures import better_turns, still_mixed
from .scores import Scores, fit_scores
from .solver import Solver, nearest_orthogonal

REFITS, ROUNDS = 8, 4  # the most refits of the scores in a stage, and rounds of turning pairs


@dataclass
class Rotation:
    """The search for an orthogonal W. With no ``named`` nonlinearity it fits the scores."""

    solver: Solver
    named: Nonlinearity | None
    deflate: bool
    last: Moments | None = None  # what the last step saw, if the record is long

    def find(self, Z: NDArray, W: Array, tol: float) -> tuple[Array, Nonlinearity, Mask]:
        """Return W, the nonlinearity that it is a fixed point of, and the pairs that stay mixed."""
        none = np.zeros(W.shape, dtype=bool)
        few = _white_subsample(Z, max(10_000, 200 * len(Z)))
        if few is not None:
            rough, g, stuck = self._explore(few, W)
            W = rough if stuck else self._finish(Z, rough, g, tol, few.shape[1] / Z.shape[1])
            if not stuck and _distance(W, rough) < LARGEST_ERROR:  # the subsample told the truth
                return W, g, none
        self.last = None
        W, g, stuck = self._explore(Z, W)
        W = self._finish(Z, W, g, tol)
        return W, g, still_mixed(W, Z, spreads=bool(self.named)) if stuck else none

    def _finish(self, Z: NDArray, W: Array, g: Nonlinearity, tol: float, share: float = 1) -> Array:
        """Converge fully, after rough steps on this ``share`` of the samples."""
        # Near the answer only chance keeps a step from being exact, so the rate falls as 1 / T.
        rate = 1 if self.deflate else max(self.solver.rate, 1e-3) * share
        if share < 1 and not self.deflate:
            W = self.solver.solve(partial(self._recorded_update, Z=Z, g=g), W, tol, rate)
        elif self.deflate or self.solver.change * rate >= tol:
            W = self._iterate(Z, W, g, tol, rate)
        if self.solver.damped:  # where the contrast is flat, a short step is no sign of the end
            W, self.last = self._iterate(Z, W, g, max(tol / 1e4, min(tol, 1e-10)), rate=1), None
        return W

    def _recorded_update(self, W: NDArray, Z: NDArray, g: Nonlinearity) -> Array:
        U, self.last = kernel.update_in_batches(W, Z, g)
        return U

    def _explore(self, Z: NDArray, W: Array) -> tuple[Array, Nonlinearity, bool]:
        """Converge roughly, turning pairs out of mixtures. Also say whether any is left."""
        few = _white_subsample(Z, max(4000, 100 * len(Z)))
        W = self._iterate(Z if few is None else few, W, self.named or kernel.tanh, FIRST_TOL)
        W, scores = self._settle(Z, W, few)
        count = np.inf
        for _ in range(ROUNDS):
            turns = better_turns(W, Z, scores) if self.solver.converged else []
            if not turns:
                return W, self.named or scores, False
            if len(turns) >= count > 3:  # dependent sources never run out of turns
                break
            count = len(turns)
            before, W = W, W.copy()
            for pair, turn in turns:
                if (W[pair] == before[pair]).all():  # a turn spoils others that share a row
                    W[pair] = turn @ W[pair]
            W, scores = self._settle(Z, W, refits=2)
            if _distance(W, before) < SETTLED:
                break
        W, scores = self._settle(Z, W)
        return W, self.named or scores, True

    def _settle(
        self, Z: NDArray, W: Array, few: NDArray | None = None, refits: int = REFITS
    ) -> tuple[Array, Scores]:
        """Converge roughly, refitting the scores until they stop mattering.

        If W was found on a ``few`` samples, they also give the first scores.
        """
        sample = Z if few is None else few
        if self.named and not self.deflate:
            W = self._iterate(Z, W, self.named, ROUGH_TOL)
            return W, fit_scores(W, sample)
        for _ in range(refits):
            scores, sample = fit_scores(W, sample), Z
            if self.deflate:  # errors pass down the order, so the clearest components go first
                order = np.argsort(-scores.information)
                W, scores = W[order], scores.rows(order)
            before, W = W, self._iterate(Z, W, self.named or scores, ROUGH_TOL)
            if np.abs(np.vecdot(W, before)).min() > np.cos(min(SETTLED * np.sqrt(len(W) / 2), 0.2)):
                break
        return W, scores

    def _iterate(
        self, Z: NDArray, W: Array, g: Nonlinearity, tol: float, rate: float | None = None
    ) -> Array:
        if not self.deflate or len(W) == 1:
            return self.solver.solve(partial(kernel.update, Z=Z, nonlinearity=g), W, tol, rate)
        W, damped = W.copy(), self.solver.damped
        for p in range(len(W) - 1):
            own = g.rows(np.array([p])) if isinstance(g, Scores) else g
            update = partial(_update_within, free=W[p:], Z=Z, g=own)
            self.solver.damped = False  # one hard unit need not slow the others
            W[p] = self.solver.solve(update, np.eye(1, len(W) - p), tol, rate)[0] @ W[p:]
            W[p + 1 :] = _complete(W[: p + 1], W[p + 1 :])
            damped |= self.solver.damped
        self.solver.damped = damped
        return W


def _complete(found: Array, guesses: Array) -> Array:
    """Return orthonormal rows near the guesses and orthogonal to those found."""
    free = np.linalg.qr(found.T, mode="complete").Q[:, len(found) :].T
    return nearest_orthogonal(guesses @ free.T) @ free


def _update_within(w: NDArray, free: Array, Z: NDArray, g: Nonlinearity) -> Array:
    """Update (8.3) for one unit, in coordinates along the rows of ``free``."""
    return kernel.update((w @ free).astype(w.dtype), Z, g) @ free.T


def _distance(W: Array, other: Array) -> float:
    """The largest angle between a row of W and the nearest row of the other."""
    return float(np.arccos(min(np.abs(W @ other.T).max(axis=1).min(), 1)))


def _white_subsample(Z: NDArray, size: int) -> NDArray | None:
    """Return a subsample on which early steps are cheap, if one resembles the whole."""
    if Z.shape[1] < 3 * size:
        return None
    few = subsample(Z, size)
    space = principal(few)
    if space.rank < len(Z):
        return None
    if np.abs(np.log([space.deviation, space.sizes])).max() > 0.2:  # it missed rare, large events
        return None
    # Turned back to its own axes, so that W means the same on both.
    return project(space.axes @ space.whitener(len(Z)), few, space.mean, dtype=Z.dtype.type)
