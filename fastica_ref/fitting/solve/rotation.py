"""The stages that take white data from a start to separated components.

    log cosh, roughly  ->  fitted scores  ->  turns out of mixtures  ->  the last steps

On a long record only the last steps see every sample. Section 8.5 has both algorithms.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..blocks import Mask, subsample
from ..prepare.whitening import principal
from ..thresholds import FIRST_TOL, LARGEST_ERROR, ROUGH_TOL, SETTLED
from . import kernel
from .entropy import gaussian_limit, negentropy
from .kernel import Nonlinearity
from .mixtures import Turn, better_turns, turned
from .options import Options
from .scores import Scores, fit_scores
from .solver import Solver, nearest_orthogonal

REFITS, ROUNDS = 8, 4  # the most refits of the scores in a stage, and rounds of turning pairs


@dataclass
class Rotation:
    """The search for an orthogonal W."""

    solver: Solver
    options: Options
    turns: list[Turn] = field(default_factory=list)  # those that the iteration keeps undoing
    floors: list[int] = field(default_factory=list)  # where rows begin that may be rounding

    def find(self, Z: NDArray, W: Array) -> tuple[Array, Scores]:
        """Return the W that is reached from this one, and the scores of its components."""
        self.solver.damped, self.solver.noise = False, None
        n, T = Z.shape
        size = max(10_000, 200 * n, 4 * n * n)  # fewer cost more steps than they save
        if 3 * size <= T and (space := principal(few := subsample(Z, size))).rank == n:
            white = space.whiten(few, None, n, single=Z.dtype == np.float32)
            rough, _ = self._explore(white, nearest_orthogonal(W @ space.colouring(n)))
            W = rough = nearest_orthogonal(rough @ space.whitener(n))
            if not self.turns:
                W = self._finish(Z, rough, scores := fit_scores(rough, few), size / T)
                noise = self.solver.noise
                hidden = noise is not None and noise.any() and not _gaussian(W, Z)[noise].all()
                if _distance(W, rough) < LARGEST_ERROR and not hidden:  # the subsample was right
                    return W, scores
        W, scores = self._explore(Z, W)
        return self._finish(Z, W, scores), scores

    def _explore(self, Z: NDArray, W: Array) -> tuple[Array, Scores]:
        """Converge roughly, turning pairs out of mixtures."""
        W = self._iterate(Z, W, self.options.named or kernel.tanh, FIRST_TOL)
        W, scores = self._settle(Z, W)
        count, moved = np.inf, np.inf
        for _ in range(ROUNDS):
            self.turns = better_turns(W, Z, scores.information) if self.solver.converged else []
            # Dependent sources never run out of turns.
            if not self.turns or len(self.turns) >= count > 3 or moved < SETTLED:
                return W, scores
            before, count = W, len(self.turns)
            W, scores = self._settle(Z, turned(W, self.turns))
            moved = _distance(W, before)
        self.turns = better_turns(W, Z, scores.information)
        return W, scores

    def _settle(self, Z: NDArray, W: Array) -> tuple[Array, Scores]:
        """Converge roughly, refitting the scores until they stop mattering."""
        n = len(Z)
        for _ in range(REFITS):
            scores = fit_scores(W, Z)
            if self.options.deflate:  # errors pass down the order, so the clearest go first
                order = np.argsort(-scores.information)
                W, scores = W[order], scores.rows(order)
            elif self.solver.damped:
                self.solver.noise = _gaussian(W, Z)
            before, W = W, self._iterate(Z, W, self.options.named or scores, ROUGH_TOL)
            if np.abs(np.vecdot(W, before)).min() > np.cos(min(SETTLED * np.sqrt(n / 2), 0.2)):
                break
        return W, scores

    def _finish(self, Z: NDArray, W: Array, scores: Scores, share: float = 1) -> Array:
        """Converge fully, after rough steps on this ``share`` of the samples."""
        g, tol = self.options.named or scores, self.options.tol
        # Near the answer only chance keeps a step from being exact, so the rate falls as 1 / T.
        rate = 1 if self.options.deflate else max(self.solver.rate, 1e-3) * share
        if self.solver.damped:  # where the contrast is flat, a short step is no sign of the end
            return self._iterate(Z, W, g, max(tol / 1e4, min(tol, 1e-10)), rate=1)
        if share < 1 or self.options.deflate or self.solver.change * rate >= tol:
            return self._iterate(Z, W, g, tol, rate)
        return W

    def _iterate(
        self, Z: NDArray, W: Array, g: Nonlinearity, tol: float, rate: float | None = None
    ) -> Array:
        if not self.options.deflate or len(W) == 1:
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


def _gaussian(W: Array, Z: NDArray) -> Mask:
    return negentropy(W, Z) < gaussian_limit(*Z.shape)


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
