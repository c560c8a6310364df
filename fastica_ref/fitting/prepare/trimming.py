"""Whiten a recording without its padding and outliers."""

import numpy as np
from numpy.typing import NDArray

from ..blocks import Mask
from ..thresholds import MOST_OUTLIERS, SAMPLES_PER_COMPONENT, SINGLE_SAMPLES, SINGLE_TOL
from .outliers import outliers
from .whitening import Principal, principal

ROUNDS = 8  # a huge outlier can hide lesser ones


def whiten_and_trim(
    X: NDArray, padded: Mask, n_components: float | None, tol: float, trim: bool
) -> tuple[Principal, NDArray, Mask]:
    """Return the principal axes of the kept samples, those samples whitened, and which they are.

    The white data go on past ``n_components`` as far as the samples allow, for the rows that
    are cut help to tell outliers from signal, and later to test the cut.
    """
    kept = ~padded
    if np.count_nonzero(kept) <= 2 < len(kept):
        raise ValueError(
            "Nearly every sample of X holds a code for a missing value, such as -9999, in some "
            "channel. Drop the channels that have many, or fill the gaps."
        )
    fewest = (1 - MOST_OUTLIERS) * np.count_nonzero(kept)
    space = principal(X, _unless_all(kept), stored=True)
    if not space.rank:
        raise ValueError("Every channel of X is constant. Pass data that vary along the rows.")
    for rounds_left in reversed(range(ROUNDS)):
        T, n = int(kept.sum()), space.count(n_components)
        rows = min(space.rank, max(n, T // SAMPLES_PER_COMPONENT))
        single = T >= SINGLE_SAMPLES and tol > SINGLE_TOL
        Z = space.whiten(X, _unless_all(kept), rows, single)
        if not (trim and rounds_left and len(X) > 1 and SAMPLES_PER_COMPONENT * rows <= T):
            break
        found = outliers(Z, X, kept)
        if not len(found) or T - len(found) < fewest:
            break
        fewer = kept.copy()
        fewer[found] = False
        if not (narrower := principal(X, fewer, stored=True)).rank:  # they are all there is
            break
        space, kept = narrower, fewer
        Z = np.empty(0)  # frees the memory before the next is made
    if n_components is not None and n_components > space.rank:
        raise ValueError(
            f"n_components is {n_components}, but X has rank {space.rank}: the other directions "
            f"are flat, or hold only rounding. Pass at most {space.rank}, or leave it out."
        )
    return space, Z, kept


def _unless_all(kept: Mask) -> Mask | None:
    return None if kept.all() else kept
