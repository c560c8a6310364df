"""The three sounds' contrast on the sphere, and runs of the cube."""

from itertools import product
from typing import Any

import numpy as np

from fastica_ref import datasets, one_unit, whiten
from fastica_ref._types import Array


def states() -> dict[str, Any]:
    S, A, _ = datasets.trio()
    white, side = whiten(A @ S), 5
    A_tilde = white.V @ A
    up, around = np.radians(np.mgrid[-90:90:side, 0:360:side] + side / 2)
    Q = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)], axis=-1)
    # The kurtosis of a blend of independent sources, by Problem 2.
    kappa = np.mean(S**4, axis=1) - 3
    heights = np.sqrt(np.abs(Q**4 @ kappa))
    # A border runs from a tie of two strengths to the tie of all three.
    ties = np.linspace(1 - np.eye(3), np.ones((3, 3)), 12, axis=1) / np.sqrt(np.abs(kappa))
    ties /= np.linalg.norm(ties, axis=-1, keepdims=True)
    starts = np.vstack([[0.4, 0.83, 0.39], np.random.default_rng(0).dirichlet([1] * 3, 23) ** 0.5])

    def path(q: Array) -> Array:
        # Only sizes matter, so a path stays in one eighth of the sphere.
        sizes = np.abs(one_unit(white.Z, "kurtosis", A_tilde @ q, tol=1e-2).iterates @ A_tilde)
        return (sizes / np.linalg.norm(sizes, axis=1, keepdims=True))[:-1]

    return {
        "heights": (heights / heights.max()).round(2),
        "pulls": np.sqrt(np.abs(kappa)),
        "borders": np.concatenate([ties * signs for signs in product([1, -1], repeat=3)]),
        "paths": [path(q) for q in starts],
    }
