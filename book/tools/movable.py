"""Every state of the figures that a reader can move. The browser only draws them."""

import re
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from fastica_ref import (
    Contrast,
    Population,
    amari_index,
    contrast_gap,
    contrasts,
    datasets,
    gradient_step,
    laws,
    one_unit,
    population,
    symmetric,
    update,
    whiten,
)
from fastica_ref._types import Array
from fastica_ref.plots import circle

from .scripts import embedded

EDGES = np.linspace(-4, 4, 33)


def markup(kind: str, words: dict[str, str], controls: list[int] | None = None) -> str:
    """Return the element that scripts/figures turns into a figure, with its controls so set."""
    words = {key: text for key, text in words.items() if not key.startswith(("lab_", "cell_"))}
    content = embedded({"words": words, "controls": controls, **states(kind)})
    return f'<div class="movable" data-kind="{kind}">{content}</div>'


def in_page(text: str, words: dict[str, str]) -> str:
    """Put a figure wherever a Markdown page says ``<!--movable:KIND-->``."""
    return re.sub(r"^<!--movable:(\w+)-->$", lambda m: markup(m[1], words), text, flags=re.M)


@cache
def states(kind: str) -> dict[str, Any]:
    """Return the data of one kind of figure."""
    return KINDS[kind]()


def _cursor() -> dict[str, Any]:
    S, A, rate = datasets.duet()
    X = (A @ S).T.round(2)
    return {"points": X[::20], "excerpt": X[11_600:11_760], "rate": rate, "columns": 3.5 * A.T}


def _projection() -> dict[str, Any]:
    S, A, _ = datasets.duet()
    angles = np.arange(180)
    white, W = whiten(A @ S), circle(angles)
    Q = W @ white.V @ A
    return {
        "points": white.Z.T[::25].round(2),
        "histograms": _densities(W @ white.Z),
        "shares": Q[:, 0] ** 2 / np.sum(Q * Q, axis=1),
        "turns": ((_angle(update(W, white.Z)) - angles + 90) % 180 - 90).round(1),
    }


def _whitening() -> dict[str, Any]:
    S, A, _ = datasets.duet()
    variances, axes = np.linalg.eigh(A @ A.T)
    kinds = [laws.uniform(), laws.laplace(), laws.gaussian()]
    clouds = {"tune+voice": S[:, ::25]} | {law.name: laws.sample([law] * 2, 1000) for law in kinds}
    return {
        "clouds": {name: cloud.T.round(2) for name, cloud in clouds.items()},
        "matrices": [axes * variances ** (-t / 2) @ axes.T @ A for t in np.linspace(0, 1, 41)],
    }


def _race() -> dict[str, Any]:
    sizes, start, angles = np.arange(0.5, 24.1, 0.5), np.array([0.8, 0.6]), np.arange(-90, 91, 2)

    def race(sources: Population) -> dict[str, Any]:
        def shown(path: Array) -> dict[str, Array]:
            digits = np.log10(np.maximum(np.abs(path).min(axis=1), 1e-12)).round(2)
            gaps = contrast_gap(path, sources)
            return {"angles": _angle(path).round(1), "gaps": gaps, "digits": digits}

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

    return {"sizes": sizes, "races": {name: race(pair) for name, pair in _twins().items()}}


def _step() -> dict[str, Any]:
    W, contrast = circle(np.arange(91)), contrasts.logcosh()

    def terms(sources: Population) -> dict[str, Array]:
        slopes = contrast.dg(W @ sources.points) @ sources.weights
        return {"gradients": update(W, sources) + slopes[:, None] * W, "slopes": slopes}

    return {"laws": {name: terms(pair) for name, pair in _twins().items()}}


def _circle() -> dict[str, Any]:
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
    directions = circle(np.arange(0, 181, 3))
    return {
        "pairs": [
            {
                "names": [law.name for law in pair],
                "gaps": {
                    contrast: contrast_gap(directions, population(pair), contrast)
                    for contrast in ("logcosh", "gauss", "kurtosis")
                },
                "histograms": _densities(directions @ laws.sample(pair, 50_000)),
            }
            for pair in pairs
        ]
    }


def _map() -> dict[str, Any]:
    flat, two_level = laws.uniform(), laws.gaussian_mixture([0.79, 0.21], [0, 1], [0.05] * 2)
    pairs = {
        "uniform": [flat, flat],
        "uniform+Laplace": [flat, laws.laplace()],
        "exponential": [laws.exponential()] * 2,
        "two_level": [two_level] * 2,
    }
    W, across = circle(np.arange(180)), circle(np.arange(180) + 90)

    def terms(z: Array, p: Array, contrast: Contrast) -> dict[str, Array]:
        y = W @ z
        gradients = (contrast.g(y) * p) @ z.T
        return {
            "across": np.sum(gradients * across, axis=1),
            "along": np.sum(gradients * W, axis=1),
            "slopes": contrast.dg(y) @ p,
        }

    def maps(pair: list[laws.Law]) -> dict[str, Any]:
        exact = population(pair)
        likely = exact.weights > 1e-12  # most of the grid lies in the far tails
        records = {"endless": (exact.points[:, likely], exact.weights[likely])}
        for T in (2000, 200):
            records[f"samples_{T}"] = whiten(laws.sample(pair, T)).Z, np.full(T, 1 / T)
        return {
            contrast.name: {size: terms(*record, contrast) for size, record in records.items()}
            for contrast in (contrasts.logcosh(), contrasts.gauss(), contrasts.kurtosis())
        }

    return {"maps": {name: maps(pair) for name, pair in pairs.items()}}


def _sphere() -> dict[str, Any]:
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
        "borders": np.concatenate([ties * signs for signs in product([1, -1], repeat=3)]),
        "paths": [path(q) for q in starts],
    }


def _stepper() -> dict[str, Any]:
    Z = datasets.tilted_square()
    run = symmetric(Z, W0=np.eye(2), tol=1e-8)
    return {
        "points": Z.T,
        "iterates": run.iterates,
        "changes": [f"{change:.0e}" for change in run.changes],
        "histograms": _densities(run.iterates[:, 0] @ Z),
    }


def _outlier() -> dict[str, Any]:
    clean = laws.sample([laws.uniform(), laws.laplace()], 1000)

    def fit(contrast: str, outlier: Array) -> dict[str, Any]:
        white = whiten(np.c_[outlier, clean[:, 1:]])
        # Starting at the true sources gives each contrast its best chance.
        B = symmetric(white.Z, contrast, np.eye(2), tol=None, max_iter=12).W @ white.V
        return {"error": round(amari_index(B), 3), "axes": _angle(np.linalg.inv(B).T).round(1)}

    directions = circle(np.arange(0, 360, 15))
    return {
        "points": clean.T[1:].round(2),
        "fits": {
            contrast: [[fit(contrast, size * u) for size in range(17)] for u in directions]
            for contrast in ("kurtosis", "logcosh", "gauss")
        },
    }


def _twins() -> dict[str, Population]:
    """Return pairs of like sources, on grids that are fine enough to draw and quick to build."""
    nodes, weights = np.polynomial.laguerre.laggauss(24)
    flat, widths = np.polynomial.legendre.leggauss(24)
    kinds = {
        "uniform": laws.discrete(flat, widths / 2),
        "binary": laws.binary(),
        "Laplace": laws.discrete(np.r_[-nodes, nodes], np.r_[weights, weights] / 2),
    }
    return {name: population([law, law]) for name, law in kinds.items()}


def _angle(W: np.ndarray) -> Array:
    """Return the angle of each row's line, from -90 to 90 degrees."""
    return (np.degrees(np.arctan2(W[:, 1], W[:, 0])) + 90) % 180 - 90


def _densities(Y: Array) -> Array:
    return np.array([np.histogram(y, EDGES, density=True)[0] for y in Y]).round(3)


KINDS = {
    "cursor": _cursor,
    "projection": _projection,
    "whitening": _whitening,
    "race": _race,
    "circle": _circle,
    "step": _step,
    "map": _map,
    "sphere": _sphere,
    "stepper": _stepper,
    "outlier": _outlier,
}
