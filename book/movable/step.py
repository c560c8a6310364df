"""The two terms of the update, from each direction."""

from typing import Any

import numpy as np

from fastica_ref import contrasts
from fastica_ref._types import Array
from fastica_ref.plots import circle

from ._shared import twins, white_duet


def states() -> dict[str, Any]:
    W, contrast = circle(np.arange(91)), contrasts.logcosh()

    def terms(z: Array, weights: Array) -> dict[str, Array]:
        y = W @ z
        return {"gradients": (contrast.g(y) * weights) @ z.T, "slopes": contrast.dg(y) @ weights}

    duet = white_duet()
    data = {name: (pair.points, pair.weights) for name, pair in twins().items()}
    data["tune+voice"] = duet, np.full(duet.shape[1], 1 / duet.shape[1])
    return {"laws": {name: terms(*points) for name, points in data.items()}}
