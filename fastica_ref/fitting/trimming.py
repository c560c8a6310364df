"""Leave glitches out of a fit, but keep rare spikes, which are a source."""

from dataclasses import replace

import numpy as np

from ..checks import Array
from .blocks import Indices, project
from .glitches import MOST, along_one_source, company, wild_samples
from .result import Fit
from .separation import Separation
from .subspace import Subspace

ROUNDS = 8
CROWD = 3  # wild samples in one direction that may be a source


def fit_without_glitches(task: Separation) -> Fit:
    """Fit without the wild samples, then take back those that turn out to be signal."""
    X, T = task.X, task.X.shape[1]
    wild = np.empty(0, dtype=np.intp)
    whole, Z = task.whiten(wild)
    _require_rank(whole.rank, task.n_components)
    space = whole
    for _ in range(ROUNDS):  # a huge glitch can hide lesser ones
        found = wild_samples(Z) if len(Z) else []
        if not len(found) or len(wild) + len(found) > max(MOST * T, 1):
            break
        wild = np.union1d(wild, np.delete(np.arange(T), wild)[found])
        space, Z = task.whiten(wild)
    if not len(wild):
        return task.fit(space, Z, wild)[0]

    pointing = project(whole.whitener, X[:, wild], whole.mean)
    crowds = company(pointing)
    while len(Z) < len(whole.sizes) and len(wild):  # some direction holds only wild samples
        rest = ~_aligned(pointing, pointing[:, crowds.argmax()])
        wild, pointing, crowds = wild[rest], pointing[:, rest], crowds[rest]
        space, Z = task.whiten(wild)
    fit, gaussian = task.fit(space, Z, wild)
    spikes = along_one_source(fit.sources[:, wild], T)
    if gaussian.any() and (crowds[~spikes] >= CROWD).any():  # perhaps the noise floor of spikes
        other = _refit(task, wild[~spikes & (crowds < CROWD)])
        if _keeps(other, fit, ~gaussian, space):
            return other
    if spikes.any():
        return _refit(task, wild[~spikes])
    return replace(fit, sources=project(fit.unmixing, X, fit.mean, out=fit.sources))


def _aligned(Z: Array, leader: Array) -> Array:
    return np.abs(leader @ Z) > 0.98 * np.linalg.norm(leader) * np.linalg.norm(Z, axis=0)


def _refit(task: Separation, left_out: Indices) -> Fit:
    return task.fit(*task.whiten(left_out), left_out)[0]


def _keeps(other: Fit, fit: Fit, rows: Array, space: Subspace) -> bool:
    """Whether the other fit has these components too, on the samples that ``fit`` used."""
    gain = other.unmixing @ fit.mixing
    correlations = np.abs(gain) / np.linalg.norm(gain, axis=1, keepdims=True)
    return bool((correlations.max(axis=0)[rows] > 0.98).all())


def _require_rank(rank: int, n_components: int | None) -> None:
    if rank == 0:
        raise ValueError("Every channel of X is constant. Pass data that vary along the rows.")
    if n_components is not None and n_components > rank:
        raise ValueError(
            f"n_components is {n_components}, but X has rank {rank}: the other directions are "
            f"flat, or hold only rounding. Pass at most {rank}, or leave n_components out."
        )
