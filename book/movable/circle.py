"""The gap round the circle, for pairs of sources."""

from typing import Any

import numpy as np

from fastica_ref import Population, contrast_gap, laws, population
from fastica_ref._types import Array
from fastica_ref.plots import circle

from ._shared import densities, white_duet


def states() -> dict[str, Any]:
    flat, peaked, normal = laws.uniform(), laws.laplace(), laws.gaussian()
    pairs = [
        (flat, peaked),
        (flat, flat),
        (peaked, peaked),
        (laws.binary(), peaked),
        (laws.exponential(), flat),
        (normal, flat),
        (normal, normal),
    ]
    directions, duet = circle(np.arange(0, 181, 3)), white_duet()

    def around(data: Population | Array, samples: Array) -> dict[str, Any]:
        names = ("logcosh", "gauss", "kurtosis")
        gaps = {contrast: contrast_gap(directions, data, contrast) for contrast in names}
        return {"gaps": gaps, "histograms": densities(directions @ samples)}

    exact = {
        "+".join(law.name for law in pair): around(population(pair), laws.sample(pair, 50_000))
        for pair in pairs
    }
    return {"pairs": exact | {"tune+voice": around(duet, duet)}}
