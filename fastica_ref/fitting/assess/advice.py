"""The warnings of ``fastica``. The tests follow each piece of advice, and see it work."""

import warnings
from typing import TYPE_CHECKING

import numpy as np

from ...iterations import ConvergenceWarning
from ..thresholds import LARGEST_ERROR

if TYPE_CHECKING:
    from ..result import Fit


class UnreliableComponentsWarning(UserWarning):
    """Some components may be mixtures of sources. ``Fit.doubts`` says which, and why."""


class GaussianSourcesWarning(UnreliableComponentsWarning):
    """Some components pass for Gaussian, so any rotation of them fits as well."""


CALLER = 4  # frames up: warn, fastica, its decorator, the user
TREND = (
    "If neighbouring samples share a trend or a baseline, remove it from every channel alike "
    "(for a time series, with a high-pass filter)."
)
ADVICE = {
    "too short": "rest on too few samples. Use more samples, and check that rows are channels.",
    "Gaussian": "cannot be told from Gaussian noise, so any rotation of them fits as well. "
    f"If they are noise, ignore them. {TREND}",
    "cut": "hold other sources, which n_components left no room for. Raise it, or leave it out.",
    "dependent": "are not independent of the others. Look for more sources than channels, sources "
    "that are large together, clipping, glitches, or a mixing that changes or has delays. "
    f'If you named a contrast, use contrast="auto". {TREND}',
    "imprecise": "would differ with other samples. Use more samples, or with many channels a "
    f'smaller n_components. If you named a contrast, use contrast="auto". {TREND}',
}


def warn(fit: "Fit") -> None:
    """Give one warning for each kind of doubt, pointing at the caller of ``fastica``."""
    for channel, value in fit.possible_codes:
        message = (
            f"Channel {channel!r} often holds {value:g}, far from its other values. It was fitted "
            "as a measurement. If it marks missing data, drop those samples."
        )
        warnings.warn(message, UserWarning, stacklevel=CALLER)
    if not fit.converged:
        message = f"fastica did not converge with max_iter={fit.n_iter}. Raise it."
        warnings.warn(message, ConvergenceWarning, stacklevel=CALLER)
    repeats = 1 - fit.stability**2 < LARGEST_ERROR**2
    for doubt, advice in ADVICE.items():
        if not (rows := np.flatnonzero(np.equal(fit.doubts, doubt)).tolist()):
            continue
        message = f"Unreliable components {_listed(rows)}: they {advice}"
        if theirs := [_listed(list(group)) for group in fit.groups if set(group) & set(rows)]:
            message += f" Keep or remove each of fit.groups whole: {', '.join(theirs)}."
        if doubt in ("cut", "dependent") and (stable := [row for row in rows if repeats[row]]):
            message += f" These repeat between halves of the samples: {_listed(stable)}."
        kind = GaussianSourcesWarning if doubt == "Gaussian" else UnreliableComponentsWarning
        warnings.warn(message, kind, stacklevel=CALLER)


def _listed(rows: list[int]) -> str:
    return f"({', '.join(map(str, rows[:8]))}{' and more' if len(rows) > 8 else ''})"
