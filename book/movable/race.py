"""Gradient ascent at each step size, against FastICA."""

from typing import Any

import numpy as np

from fastica_ref import Population, contrast_gap, gradient_step, one_unit
from fastica_ref._types import Array
from fastica_ref.plots import circle

from ._shared import line_angle, twins


def states() -> dict[str, Any]:
    sizes, start, angles = np.arange(0.5, 24.1, 0.5), np.array([0.8, 0.6]), np.arange(-90, 91, 2)

    def race(sources: Population) -> dict[str, Any]:
        def shown(path: Array) -> dict[str, Array]:
            digits = np.log10(np.maximum(np.abs(path).min(axis=1), 1e-12)).round(2)
            gaps = contrast_gap(path, sources)
            return {"angles": line_angle(path).round(1), "gaps": gaps, "digits": digits}

        def ascent(size: float) -> Array:
            path = [start]
            for _ in range(12):
                path.append(gradient_step(path[-1], sources, "logcosh", size))
            return np.array(path)

        return {
            "curve": np.c_[angles, contrast_gap(circle(angles), sources)],
            "fastica": shown(one_unit(sources, w0=start, tol=None, max_iter=12).iterates),
            "ascents": [shown(ascent(size)) for size in sizes],
        }

    return {"sizes": sizes, "races": {name: race(pair) for name, pair in twins().items()}}
