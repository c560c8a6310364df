"""The iterates of the symmetric algorithm."""

from typing import Any

import numpy as np

from fastica_ref import datasets, symmetric

from ._shared import densities


def states() -> dict[str, Any]:
    Z = datasets.tilted_square()
    run = symmetric(Z, W0=np.eye(2), tol=1e-8)
    return {
        "points": Z.T,
        "iterates": run.iterates,
        "changes": [f"{change:.0e}" for change in run.changes],
        "histograms": densities(run.iterates[:, 0] @ Z),
    }
