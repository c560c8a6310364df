"""Leave glitches out of a fit, but keep rare spikes and bursts, which are signal."""

from dataclasses import replace

import numpy as np

from .blocks import Mask, project
from .glitches import MOST, along_one_source, far, in_a_crowd, wild_samples
from .mixtures import SPIKY
from .result import Fit
from .separation import Separation

ROUNDS = 8
SAME = 0.99  # the correlation at which two fits have found the same component


def fit_without_glitches(task: Separation) -> Fit:
    """Fit without the wild samples, then take back those that turn out to be signal."""
    X, T = task.X, task.X.shape[1] - len(task.padding)
    wild = np.empty(0, dtype=np.intp)
    space, Z = task.whiten(wild)
    whole = space
    for _ in range(ROUNDS):  # a huge glitch can hide lesser ones
        found = wild_samples(Z) if len(Z) else wild[:0]
        if not len(found) or len(wild) + len(found) > MOST * T:
            break
        wild = np.union1d(wild, np.flatnonzero(task.kept(wild))[found])
        space, Z = task.whiten(wild)
    _require_rank(max(whole.rank, space.rank), task.n_components)
    if not len(wild):
        return task.fit(space, Z, wild)[0]

    white = project(whole.whitener, X[:, wild], whole.mean)
    loners, visible = ~in_a_crowd(white), (white * white).sum(axis=0) > far(len(white), T)
    if not len(Z):  # the wild samples are all there is
        return task.fit(*task.whiten(wild[:0]), wild[:0])[0]
    fit, gaussian = task.fit(space, Z, wild)
    off_axis = ~along_one_source(fit.sources[:, wild], fit.standard_error, gaussian, T)
    spiky = fit.kurtosis > SPIKY
    # A lost direction, or one that holds only noise, may be where the wild samples belong.
    lost = len(Z) < len(whole.sizes)
    proposals = [
        (lost or gaussian.any(), wild[off_axis & loners & visible]),
        (lost or gaussian.any() or spiky.any(), wild[off_axis & loners]),
        (lost, wild[:0]),
        (True, wild[off_axis]),
    ]
    best, tried = fit, {wild.tobytes()}
    while proposals:
        worth_trying, left_out = proposals.pop(0)
        if not worth_trying or left_out.tobytes() in tried:
            continue
        tried.add(left_out.tobytes())
        space, Z = task.whiten(left_out)
        if len(Z) >= max(len(whole.sizes), len(spiky)):
            other, noise = task.fit(space, Z, left_out)
            if _has_components(other, fit, ~(gaussian | spiky)):
                # A source that has come back may explain more of the wild samples.
                spikes = along_one_source(
                    other.sources[:, left_out], other.standard_error, noise, T
                )
                if not spikes.any():
                    return other
                best, proposals = other, [(True, left_out[~spikes])]
    _require_rank(best.rank, task.n_components)
    room = task.room(len(best.unmixing))
    return replace(best, sources=project(best.unmixing, X, best.mean, out=room))


def _has_components(other: Fit, fit: Fit, rows: Mask) -> bool:
    """Whether the other fit has these components too, on the samples that ``fit`` used."""
    gain = np.abs(other.unmixing @ fit.mixing)
    # A row that is all but silent on those samples belongs to the wild ones.
    correlations = gain / np.maximum(np.linalg.norm(gain, axis=1, keepdims=True), 1e-6)
    return bool((correlations.max(axis=0)[rows] > SAME).all())


def _require_rank(rank: int, n_components: int | None) -> None:
    if rank == 0:
        raise ValueError("Every channel of X is constant. Pass data that vary along the rows.")
    if n_components is not None and n_components > rank:
        raise ValueError(
            f"n_components is {n_components}, but X has rank {rank}: the other directions are "
            f"flat, or hold only rounding. Pass at most {rank}, or leave n_components out."
        )
