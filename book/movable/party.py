"""The three sounds in one signal, at each step of the run in Section 8.3."""

from typing import Any

import numpy as np

from fastica_ref import datasets, one_unit, whiten

PIECES = 140  # of 25 ms, which shows each syllable and beat


def states() -> dict[str, Any]:
    S, A, _ = datasets.trio()
    white = whiten(A @ S)
    blends = one_unit(white.Z, w0=[1, 0, 0], tol=1e-4).iterates @ white.V @ A
    loudness = np.array([[piece.std() for piece in np.array_split(s, PIECES)] for s in S])
    # Each label points at its sound where that most outweighs the others, in a stretch of its own.
    lead, stretches = 2 * loudness - loudness.sum(axis=0), np.arange(PIECES).reshape(7, -1)[1::2]
    return {
        "blends": blends * np.sign(blends[:, :1]),  # a step may flip the sign, which nobody hears
        "loudness": loudness.round(2),
        "clearest": np.array([t[own[t].argmax()] for own, t in zip(lead, stretches)]),
    }
