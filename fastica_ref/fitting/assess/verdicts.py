"""Decide which components to trust alone, and which only as a group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..batches import Moments, Nonlinearity, in_batches
from ..blocks import Mask, blocks
from ..thresholds import (
    BELL_SHAPED,
    FEWEST_TESTED,
    LARGEST_ERROR,
    LARGEST_LEAK,
    RESOLUTION,
    SAMPLES_PER_COMPONENT,
    SPIKY,
)
from .components import Components
from .error_bars import measure, turn_freely
from .gaussianity import passes_for_gaussian
from .independence import Misfit, misfit


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that is measured on the components. Matrices have an entry for each pair."""

    samples: int
    kurtosis: Array
    standard_error: Array
    misfit: Misfit
    gaussian: Mask
    slow: Mask
    free: Mask

    def look_independent(self, mixed: Mask) -> bool:
        """Whether no test fails. Gaussians turn freely, and are independent all the same."""
        dependent = (self.free | mixed) & ~np.outer(self.gaussian, self.gaussian)
        return self.misfit.independent and not dependent.any()


def gather(
    white: NDArray, n: int, g: Nonlinearity, last: Moments | None, deflate: bool
) -> Evidence:
    """Measure the first n rows, which are components. Any others were cut."""
    Y, T = white[:n], white.shape[1]
    gaussian, slow = passes_for_gaussian(Y)
    found = Components(in_batches(white), n)
    fourth = sum(np.vecdot(square := y * y, square).astype(float) for y in blocks(Y))
    kurtosis = fourth * T / (T - 1) ** 2 - 3
    errors, leaks, held = measure(Y, found, g, last, deflate)
    # On a long record the start of each batch is enough to test the model, unless events are rare,
    # a cut must be measured, or the errors are too large for a misfit to show.
    _, count, length = found.z.shape
    start = max(FEWEST_TESTED, T // 16) // count
    enough = 2 * start <= length and n == len(white) and kurtosis.max() < SPIKY
    if enough and (errors**2).sum(axis=1).max() * length / start < n * RESOLUTION**2:
        found = Components(found.z[..., :start].copy(), n)
        leaks = held.leaks(found, found.moments(g))
    return Evidence(T, kurtosis, errors, misfit(found, leaks), gaussian, slow, turn_freely(Y, held))


def judge(
    evidence: Evidence, mixed: Mask, converged: bool, close_cut: bool
) -> tuple[list[str], list[list[int]]]:
    """Return the weightiest doubt about each component, or "", and the groups."""
    errors, found, n = evidence.standard_error, evidence.misfit, len(mixed)
    leaks = np.hypot(errors, found.leaks)
    short = n > 1 and evidence.samples < SAMPLES_PER_COMPONENT * (n + 1)
    # One Gaussian is placed by the others, unless its partners may lie just beyond the cut.
    noise = evidence.gaussian & (evidence.gaussian.sum() > 1 or close_cut)
    too_large = _too_large(leaks, found.cut)
    parts = [found.cut, *np.linalg.norm([found.pairs, errors], axis=2)]
    largest = np.where(too_large, np.argmax(parts, axis=0), -1)
    reasons = {
        "unconverged": np.full(n, not converged),
        "too short": np.full(n, short),
        "Gaussian": noise & (np.abs(evidence.kurtosis) < BELL_SHAPED),
        "too slow": noise & evidence.slow,
        "drift": too_large & (found.drift.max(axis=1) > LARGEST_LEAK / 2),
        "cut": largest == 0,
        "dependent": evidence.free.any(axis=1) | (largest == 1),
        "mixed": mixed.any(axis=1),
        "imprecise": too_large | noise,
    }
    doubts = [next((word for word, holds in reasons.items() if holds[i]), "") for i in range(n)]
    if short or not converged:
        return doubts, []
    leaks[evidence.free | mixed | np.outer(noise, noise)] = 1
    return doubts, _groups(leaks, np.where(noise & close_cut, 1, found.cut))


def _too_large(leaks: Array, cut: Array) -> Mask:
    total = np.hypot(np.linalg.norm(leaks, axis=1), cut)
    return (leaks.max(axis=1) > LARGEST_LEAK) | (total > LARGEST_ERROR)


def _groups(leaks: Array, cut: Array) -> list[list[int]]:
    """Join components until what leaks into each from outside its group is small.

    A group is no use, and is not returned, if the cut has mixed too much into a member.
    """
    label, hopeless = np.arange(len(leaks)), cut > LARGEST_ERROR
    while True:
        outside = leaks * (label[:, None] != label)
        needy = _too_large(outside, cut * ~hopeless)
        if not needy.any():
            break
        i, j = np.unravel_index((outside * needy[:, None]).argmax(), leaks.shape)
        label[label == label[j]] = label[i]
    groups = [np.flatnonzero(label == k) for k in np.unique(label)]
    return [group.tolist() for group in groups if len(group) > 1 and not hopeless[group].any()]
