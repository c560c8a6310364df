"""Judges of Labs 1 to 3: whiten, project, and measure a contrast.

Each judge first draws what the reader's code did, and only then asks whether it was right.
"""

import numpy as np

from ... import colours
from ..._types import Array
from ...colours import GREY, SERIES
from ...plots import circle
from ...whitening import whiten
from ..judging import blame, close, numbers, require, unit
from .attempt import Attempt, array
from .drawing import Picture, cloud, ticks, word
from .problems import TILT, flat_and_peaked, square, tilted

WHITE = 1e-2  # allows a variance over T or over T - 1


def whitening(attempt: Attempt) -> None:
    """Any linear map that makes the data white will do."""
    X = np.array([[1.3, 0.4], [1.0, -0.5]]) @ square(1200) + [[1.5], [-1.0]]
    Z = array(attempt.ask("make_white", X), X.shape)
    attempt.pictures += [
        _with_ellipse(word("given"), X, "x"),
        _with_ellipse(word("result"), Z, "z"),
    ]
    _require_white(X, Z)
    rng = np.random.default_rng(0)
    X = rng.standard_normal((4, 4)) @ flat_and_peaked(4) + rng.standard_normal((4, 1))
    _require_white(X, array(attempt.ask("make_white", X), X.shape))


def _with_ellipse(title: str, X: Array, symbol: str) -> Picture:
    picture = cloud(title, X, symbol, ticks(X, 3))
    variances, axes = np.linalg.eigh(np.cov(X))
    ellipse = circle(np.arange(0, 361, 5)) * np.sqrt(np.abs(variances)) @ axes.T + X.mean(axis=1)
    picture.line(ellipse, SERIES[1], 2.5)
    picture.line(circle(np.arange(0, 361, 5)), "black", 1.2, dashed=True)
    picture.legend = {word("covariance"): SERIES[1], word("white"): "black"}
    return picture


def _require_white(X: Array, Z: Array) -> None:
    centred, identity = X - X.mean(axis=1, keepdims=True), np.eye(len(X))
    require(close(Z[0].mean(), 0), "lab-not-centred")
    require(close(Z[0].var(), 1, WHITE), "lab-variance")
    if not close(np.cov(Z), identity, WHITE):
        first = centred[0] / centred[0].std()
        explained = np.mean(centred[1] * first) * first

        def second_is(signal: Array) -> bool:
            return close(np.corrcoef(Z[1], signal)[0, 1], 1)

        suspects = {
            "lab-still-correlated": second_is(centred[1]),
            "lab-overlap-added": second_is(centred[1] + explained),
            "lab-variance": close(np.corrcoef(Z), identity, WHITE),
        }
        blame(suspects, "lab-not-white", np.cov(Z), identity)
    require(close(Z.mean(axis=1), 0), "lab-not-centred")
    require(close(Z @ np.linalg.pinv(centred) @ centred, Z), "lab-not-linear")


def projection(attempt: Attempt) -> None:
    """Three directions of three lengths: along a source, along the diagonal, and between."""
    Z, W = tilted(square()), circle([TILT, TILT + 45, TILT + 110]) * [[2], [0.5], [1]]
    Y = array(attempt.ask("projections", W, Z), (len(W), Z.shape[1]))
    scale = ticks(Y, 3)
    edges = np.linspace(scale[0], scale[-1], 25)
    densities = [np.histogram(y, edges, density=True)[0] for y in Y]
    top = ticks(np.nan_to_num(densities), 0.6)[2:]
    plane = cloud(word("directions"), Z, scale=ticks(3, 3))
    outlines = Picture(word("histograms"), scale, top, "y", word("density"))
    for k, (w, y, density, colour) in enumerate(zip(W, Y, densities, SERIES), start=1):
        plane.ray(1.3 * w, colours.W, str(k))
        outlines.line(np.c_[np.repeat(edges, 2), np.r_[0, np.repeat(density, 2), 0]], colour)
        outlines.legend[f"var(y{'₁₂₃'[k - 1]})={y.var():.2g}"] = colour
    attempt.pictures += [plane, outlines]
    if not close(Y, unit(W) @ Z, WHITE):
        variants = {
            "lab-not-normalized": W,
            "lab-one-length": W / np.linalg.norm(W),
            "lab-column-lengths": unit(W.T).T,
            "lab-squared-length": W / np.sum(W * W, axis=1, keepdims=True),
        }
        blame(
            {key: close(Y, V @ Z) for key, V in variants.items()}, "lab-projections", Y, unit(W) @ Z
        )
    W, Z = np.random.default_rng(0).standard_normal((4, 4)), whiten(flat_and_peaked(4)).Z
    Y = array(attempt.ask("projections", W, Z), Z.shape)
    if not close(Y, unit(W) @ Z, WHITE):
        blame({}, "lab-projections", Y, unit(W) @ Z)


def contrast(attempt: Attempt) -> None:
    """The reader's curve round the circle should peak at one source and dip at the other."""
    Z, angles = tilted(flat_and_peaked()), np.arange(0, 181, 3)
    W = 2 * circle(angles)
    got = numbers(attempt.ask("signed_contrast", W, Z), angles.shape)
    curve = Picture(
        word("curve"), range(0, 181, 45), ticks(got, 0.06), word("angle"), "E G(y) − E G(ν)"
    )
    curve.line([(0, 0), (180, 0)], GREY, 1)
    for angle, law, colour in ((TILT, "uniform", SERIES[2]), (TILT + 90, "laplace", SERIES[1])):
        curve.line([(angle, curve.y[0]), (angle, curve.y[-1])], colour, 1.5, dashed=True)
        curve.legend[word(law)] = colour
    curve.line(np.c_[angles, got], "black")
    plane = cloud(word("extremes"), Z)
    plane.ray(1.7 * W[got.argmax()], colours.W, "+")
    plane.ray(1.7 * W[got.argmin()], colours.W, "−")
    attempt.pictures += [curve, plane]

    def G(y: Array) -> Array:
        return -np.exp(-y * y / 2)

    Y, gaussian = unit(W) @ Z, -(0.5**0.5)
    mean = G(Y).mean(axis=1)
    if not close(got, right := mean - gaussian, 1e-3):
        variants = {
            "lab-no-baseline": [mean],
            "lab-baseline-sign": [mean + gaussian],
            "lab-sign-lost": [np.abs(right), right**2],
            "lab-sign-of-g": [-mean - gaussian, -right],
            "lab-mean-inside": [G(Y.mean(axis=1)) - gaussian],
            "lab-sum-not-mean": [G(Y).sum(axis=1) - gaussian],
        }
        seen = {key: any(close(got, v, 1e-3) for v in vs) for key, vs in variants.items()}
        seen["lab-wrong-baseline"] = np.ptp(got - right) < 1e-3
        blame(seen, "lab-contrast", got, right)
