"""What several figures need."""

import numpy as np

from fastica_ref import Population, datasets, laws, population, whiten
from fastica_ref._types import Array

EDGES = np.linspace(-4, 4, 33)


def twins() -> dict[str, Population]:
    """Return pairs of like sources, on grids that are fine enough to draw and quick to build."""
    nodes, weights = np.polynomial.laguerre.laggauss(24)
    flat, widths = np.polynomial.legendre.leggauss(24)
    kinds = {
        "uniform": laws.discrete(flat, widths / 2),
        "binary": laws.binary(),
        "Laplace": laws.discrete(np.r_[-nodes, nodes], np.r_[weights, weights] / 2),
    }
    return {name: population([law, law]) for name, law in kinds.items()}


def line_angle(W: np.ndarray) -> Array:
    """Return the angle of each row's line, from -90 to 90 degrees."""
    return (np.degrees(np.arctan2(W[:, 1], W[:, 0])) + 90) % 180 - 90


def densities(Y: Array) -> Array:
    return np.array([np.histogram(y, EDGES, density=True)[0] for y in Y]).round(3)


def white_duet() -> Array:
    """Return the tune and the voice, made exactly white, so that they lie at 0° and 90°."""
    return whiten(datasets.duet()[0]).Z
