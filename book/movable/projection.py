"""The duet along each direction, and FastICA's step from there."""

from typing import Any

import numpy as np

from fastica_ref import datasets, update, whiten
from fastica_ref.plots import circle

from ._shared import densities, line_angle


def states() -> dict[str, Any]:
    S, A, _ = datasets.duet()
    angles = np.arange(180)
    white, W = whiten(A @ S), circle(angles)
    Q = W @ white.V @ A
    return {
        "points": white.Z.T[::25].round(2),
        "histograms": densities(W @ white.Z),
        "blends": Q.round(3),
        "sources": line_angle((white.V @ A).T),
        "turns": ((line_angle(update(W, white.Z)) - angles + 90) % 180 - 90).round(1),
    }
