"""Decide which components to trust alone, and which only as a group.

    reliable if   every leak_ij <= LARGEST_LEAK   and   error_i <= LARGEST_ERROR

"Using fastica on your data" lists the doubts.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Mask, blocks
from ..solve.mixtures import suspects, turns_freely
from ..solve.options import Options
from ..solve.separation import Separation
from ..thresholds import (
    BATCHES,
    BELL_SHAPED,
    CLOSE_CUT,
    LARGEST_ERROR,
    LARGEST_LEAK,
    SAMPLES_PER_COMPONENT,
    SMALL_ERROR,
)
from .batches import Batches
from .error_bars import sandwich
from .gaussianity import passes_for_gaussian
from .independence import Misfit, misfit
from .stability import predicted_leaks, refitted_leaks


@dataclass(frozen=True, eq=False)
class Assessment:
    """All that is measured on the components, and the verdicts."""

    kurtosis: Array
    standard_error: Array
    stability: Array
    misfit: Misfit
    independent: bool
    doubts: list[str]
    groups: list[list[int]]


def assess(fit: Separation, options: Options) -> Assessment:
    """Measure and judge the components. They take the place of the first rows of ``fit.white``."""
    n, T = len(fit.W), fit.white.shape[1]
    Y, fourth = fit.white[:n], np.zeros(n)
    for y in blocks(Y):
        y[:] = fit.W.astype(y.dtype) @ y
        fourth += np.vecdot(square := y * y, square)
    kurtosis = fourth * T / (T - 1) ** 2 - 3
    gaussian = passes_for_gaussian(Y)
    errors, soft, found = _errors_and_misfit(fit, options, kurtosis)

    halves = predicted_leaks(errors)
    if _too_large(errors * LARGEST_LEAK / SMALL_ERROR, 0)[~gaussian].any():
        refits = [refitted_leaks(rows, options) for rows in np.split(Y, fit.rotation.floors)]
        halves = _larger(halves, scipy.linalg.block_diag(*refits))
    stability = np.sqrt(np.maximum(1 - (halves**2).sum(axis=1), 0))

    mixed = np.zeros((n, n), dtype=bool)
    free = [pair for pair in np.argwhere(np.triu(soft, 1)).tolist() if turns_freely(Y[pair])]
    for i, j in free + [pair for pair, _ in fit.rotation.turns]:
        mixed[i, j] = mixed[j, i] = not (gaussian[i] and gaussian[j])
    # A named contrast can stop at a mixture of three, which no one turn undoes.
    if options.named and (rows := np.count_nonzero(mixed, axis=1) > 0).any():
        mixed |= suspects(np.eye(n), Y) & (rows | rows[:, None])
    doubts, groups = _judge(fit, _larger(errors, halves), found, mixed, gaussian)
    # A slow component can have any shape by chance, and is then no bell curve.
    doubts[(doubts == "Gaussian") & (np.abs(kurtosis) >= BELL_SHAPED)] = "imprecise"
    independent = found.independent and not mixed.any()
    return Assessment(kurtosis, errors, stability, found, independent, doubts.tolist(), groups)


def _judge(
    fit: Separation, chance: Array, found: Misfit, mixed: Mask, gaussian: Mask
) -> tuple[NDArray, list[list[int]]]:
    """Return the weightiest doubt about each component, or "", and the groups."""
    n, sizes = len(fit.W), fit.space.sizes
    if not fit.rotation.solver.converged:
        return np.full(n, "unconverged"), []
    if n > 1 and fit.white.shape[1] < SAMPLES_PER_COMPONENT * (n + 1):
        return np.full(n, "too short"), []
    # One Gaussian is placed by the others, unless its partners may lie just beyond the cut.
    close_cut = n < fit.space.rank and sizes[n] > CLOSE_CUT * sizes[n - 1]
    noise = gaussian & (gaussian.sum() > 1 or close_cut)
    leaks = np.where(mixed | np.outer(noise, noise), 1, np.hypot(chance, found.leaks))
    parts = np.linalg.norm([found.leaks + mixed, chance], axis=2)
    causes = np.array(["cut", "dependent", "imprecise"])[np.argmax([found.cut, *parts], axis=0)]
    doubts = np.where(noise, "Gaussian", np.where(_too_large(leaks, found.cut), causes, ""))
    return doubts, _groups(leaks, np.where(noise & close_cut, 1, found.cut))


def _errors_and_misfit(
    fit: Separation, options: Options, kurtosis: Array
) -> tuple[Array, Mask, Misfit]:
    """On a long record the start of each batch is enough, if it shows errors that are small."""
    (rows, T), n = fit.white.shape, len(fit.W)
    # Enough for rare events, and for a cut to be measured.
    start = int(max(10_000, T / 16, 300 * kurtosis.max(), T * (rows > n))) // BATCHES
    for longest in [start] * (2 * start * BATCHES <= T) + [None]:
        batches = Batches(fit.white, n, longest)
        errors, leaks, soft = sandwich(batches, options.named or fit.scores, options.deflate)
        if errors.max() < SMALL_ERROR:
            break
    found = misfit(batches, leaks)
    # A floor of rounding cannot leak upwards, and takes from above only a chance correlation.
    level = np.searchsorted(fit.rotation.floors, np.arange(n), side="right")
    same, below = level[:, None] == level, level[:, None] > level
    errors = np.where(same, errors * np.sqrt(batches.y[0].size / T), below / np.sqrt(T))
    found = replace(found, leaks=found.leaks * same, loudness=found.loudness * same)
    return errors, soft & same, found


def _larger(first: Array, second: Array) -> Array:
    """Return, row by row, the leaks that are larger in all."""
    return np.where((first**2 - second**2).sum(axis=1, keepdims=True) > 0, first, second)


def _too_large(leaks: NDArray, cut: Array | float) -> Mask:
    total = np.hypot(np.linalg.norm(leaks, axis=1), cut)
    return (leaks.max(axis=1) > LARGEST_LEAK) | (total > LARGEST_ERROR)


def _groups(leaks: Array, cut: Array) -> list[list[int]]:
    """Join components until what leaks into each from outside its group is small.

    A group is no use if the cut has mixed too much into a member, or if it holds nearly all.
    """
    n = len(leaks)
    label, spoiled = np.arange(n), cut > LARGEST_ERROR
    while True:
        outside = leaks * (label[:, None] != label)
        if not (leaky := _too_large(outside, cut * ~spoiled)).any():
            break
        i, j = np.unravel_index((outside * leaky[:, None]).argmax(), leaks.shape)
        label[label == label[j]] = label[i]
    groups = [np.flatnonzero(label == k) for k in np.unique(label)]
    return [g.tolist() for g in groups if 1 < len(g) <= 0.8 * n and not spoiled[g].any()]
