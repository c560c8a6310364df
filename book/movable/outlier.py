"""What each contrast finds as one sample moves away."""

from typing import Any

import numpy as np

from fastica_ref import amari_index, laws, symmetric, whiten
from fastica_ref._types import Array
from fastica_ref.plots import circle

from ._shared import line_angle


def states() -> dict[str, Any]:
    clean = laws.sample([laws.uniform(), laws.laplace()], 1000)

    def fit(contrast: str, outlier: Array) -> dict[str, Any]:
        white = whiten(np.c_[outlier, clean[:, 1:]])
        # Starting at the true sources gives each contrast its best chance.
        B = symmetric(white.Z, contrast, np.eye(2), tol=None, max_iter=12).W @ white.V
        return {"error": round(amari_index(B), 3), "axes": line_angle(np.linalg.inv(B).T).round(1)}

    return {
        "points": clean.T[1:].round(2),
        "fits": {
            contrast: [fit(contrast, distance * circle(45)) for distance in range(17)]
            for contrast in ("logcosh", "gauss", "kurtosis")
        },
    }
