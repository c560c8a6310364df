"""A mixed cloud, whitened by degrees."""

from typing import Any

import numpy as np

from fastica_ref import datasets


def states() -> dict[str, Any]:
    S, A, _ = datasets.duet()
    variances, axes = np.linalg.eigh(np.cov(A @ S))
    matrices = [axes * variances ** (-t / 2) @ axes.T @ A for t in np.linspace(0, 1, 41)]
    # The sounds are not exactly uncorrelated, so their covariance is not quite the identity.
    return {
        "points": S.T[::25].round(2),
        "root": np.linalg.cholesky(np.cov(S)),
        "matrices": matrices,
    }
