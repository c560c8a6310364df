"""One separation of given samples: whiten, then rotate. Faint directions are rotated apart.

    y = W z,   with W block diagonal wherever the singular values fall by a factor of FAINT

A strong component that leaned on a faint direction would amplify whatever new data hold there.
The blocks are joined only if that is clearly more independent, as when two columns of the mixing
are nearly parallel. See lost rank in "When it goes wrong".
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Mask
from ..prepare.whitening import Principal, principal
from ..thresholds import FAINT, FLOAT_ROUNDING, PAIR_LEVEL, SAMPLES_PER_COMPONENT
from .entropy import margin, negentropy
from .mixtures import suspects
from .options import Options
from .rotation import Rotation
from .scores import Scores, fit_scores
from .solver import Solver, nearest_orthogonal

STEPS = 2000
SINGLE_TOL = 1e-11  # float32 rounds a step by 1e-7, which is 1e-14 as 1 - cos(angle)
SINGLE_SAMPLES = 10_000  # below it the gain is small, and float64 repeats better across machines


@dataclass(frozen=True, eq=False)
class Separation:
    """W turns the first rows of ``white``. Any others were cut, and serve to test the cut."""

    space: Principal
    white: NDArray
    W: Array
    scores: Scores
    rotation: Rotation

    @property
    def unmixing(self) -> Array:
        """The matrix that takes centred channels to components."""
        return self.W @ self.space.whitener(len(self.W))

    def turn(self, rows: NDArray) -> Array:
        """Apply W to the first of these white rows, and leave those that were cut."""
        return np.vstack([self.W @ rows[: len(self.W)], rows[len(self.W) :]])


def separate(
    X: NDArray, options: Options, kept: Mask | None = None, start: Array | None = None
) -> Separation | None:
    """Separate the kept samples, from rows of an unmixing or at random. None if they are flat."""
    kept = None if kept is None or kept.all() else kept
    T = X.shape[1] if kept is None else int(kept.sum())
    if T < 2 or not (space := principal(X, kept, options.standardize)).rank:
        return None
    n = space.count(options.n_components)
    rows = min(space.rank, max(n, T // SAMPLES_PER_COMPONENT))
    white = space.whiten(X, kept, rows, single=T >= SINGLE_SAMPLES and options.tol > SINGLE_TOL)
    # Drawn among the channels, because the signs of principal axes depend on the LAPACK in use.
    W = np.random.default_rng(options.seed).standard_normal((n, len(X))) @ space.axes[:, :n]
    if start is not None and len(start) == n:
        W = start @ space.colouring(n)
    steps = options.max_iter or STEPS * (n if options.deflate else 1)
    rotation = Rotation(Solver(steps, options.progress, white.dtype.type), options)
    return Separation(space, white, *_rotate(white[:n], W, space.sizes[:n], rotation))


def _rotate(
    Z: NDArray, start: Array, sizes: Array, rotation: Rotation
) -> tuple[Array, Scores, Rotation]:
    [gaps] = np.nonzero(sizes[:-1] > FAINT * sizes[1:])
    if not len(gaps):
        return *rotation.find(Z, nearest_orthogonal(start)), rotation
    (n, T), k = Z.shape, gaps[-1] + 1
    strong, _, rotation = _rotate(Z[:k], start[:k, :k], sizes[:k], rotation)
    faint, _ = Rotation(rotation.solver, rotation.options).find(
        Z[k:], nearest_orthogonal(start[k:, k:])
    )
    apart = scipy.linalg.block_diag(strong, faint)
    trial = Rotation(replace(rotation.solver), rotation.options)
    joined, scores = trial.find(Z, apart)
    before, after = (np.sort(negentropy(W, Z)) for W in (apart, joined))
    # A search through n dimensions raises 2 T J by about 3 for each.
    chance = scipy.special.chdtri(3 * n, PAIR_LEVEL) / (2 * T)
    better = (after > before + 2 * margin(before) + chance).any()
    # The rounding of floats is loud when the signal is, so mixing it in raises J as well.
    rounding = sizes[k] < FLOAT_ROUNDING * sizes[0]
    if better and not (rounding and suspects(joined, Z).any()):
        return joined, scores, trial
    rotation.floors += [int(k)] if rounding else []
    return apart, fit_scores(apart, Z), rotation
