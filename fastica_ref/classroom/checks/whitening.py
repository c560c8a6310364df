"""Checks for the assignment on whitening and contrasts."""

from functools import partial

import numpy as np
from numpy.random import Generator

from ... import contrasts, laws
from ..._types import Array
from ...theory import contrast_gap
from ...whitening import whiten
from ..judging import Answer, blame, call, check, close, numbers, pair, require
from .problems import mixing, offsets, portable, rotation, sources

T = 2000
DIVISOR = 2 / T  # a tolerance that lets a variance be taken over T or over T - 1


@check(3, 2, 5, 7)
def check_sphere(answer: Answer, rng: Generator, n: int) -> None:
    """Accept any V that whitens, with the Z that it gives."""
    centred = mixing(rng, n) @ sources(rng, n, T)
    X = centred + offsets(rng, n)
    Z, V = pair(call(answer, X))
    require(getattr(V, "shape", None) != (n, T), "swapped")
    Z, V = numbers(Z, (n, T), "mean-axis"), numbers(V, (n, n))
    require(not close(Z, V @ (X - X.mean(axis=0))), "mean-axis")
    require(close(Z.mean(axis=1), 0, DIVISOR), "no-centring")
    covariance, C = np.cov(Z), np.cov(X)
    if not close(covariance, np.eye(n), DIVISOR):
        spectrum, variances = np.linalg.eigvalsh(covariance), np.linalg.eigvalsh(C)
        suspects = {
            "only-rescaled": close(V, np.diag(np.diag(V))),
            "no-square-root": close(spectrum, 1 / variances[::-1], 0.01),
            "only-rotated": close(spectrum, variances, 0.01),
            "sum-not-mean": close(covariance * T, np.eye(n), 0.01),
            "transposed-whitener": close(V.T @ C @ V, np.eye(n), 0.01),
        }
        blame(suspects, "not-white", covariance, np.eye(n))
    require(close(Z, V @ centred, DIVISOR), "whitener-differs")


@check(3, 2, 5, 6)
def check_reduce(answer: Answer, rng: Generator, n: int) -> None:
    """Accept any V that whitens the k strongest directions of singular data and drops the rest."""
    k, directions = n - 1, rotation(rng, n + 2)
    spread = np.r_[np.geomspace(5, 0.4, n), 0, 0]
    X = directions * spread @ sources(rng, n + 2, T) + offsets(rng, n + 2)
    V = numbers(call(answer, X, k), (k, n + 2), "weakest-kept")
    along = V @ directions
    if not close(along[:, k:], 0):
        uncentred = np.linalg.svd(X, full_matrices=False).U[:, k:]
        suspects = {
            "weakest-kept": np.abs(along[:, 0]).max() < 1e-6 * np.abs(along).max(),
            "no-centring": close(V @ uncentred, 0),
        }
        blame(suspects, "wrong-subspace")
    covariance = np.atleast_2d(np.cov(V @ X))
    if not close(covariance, np.eye(k), DIVISOR):
        suspects = {
            "only-rotated": close(V @ V.T, np.eye(k)),
            "no-square-root": close(np.linalg.eigvalsh(covariance), spread[:k] ** -2, 0.01),
            "sum-not-mean": close(covariance * T, np.eye(k), 0.01),
        }
        blame(suspects, "not-white", covariance, np.eye(k))


def _integrand(name: str, scale: float, u: Array) -> Array:
    u = np.asarray(u)
    if name == "growing":  # capped where the density is zero anyway, or quad would meet inf * 0
        return scale * np.exp(np.minimum(u, 40))
    return scale * getattr(contrasts, name)().G(u)


@check(1)
def check_gaussian_mean(answer: Answer, rng: Generator, n: int) -> None:
    """Ask for the chapter's three baselines, and for one that needs the far tail.

    Only the scale of each is random, so a rule's relative error is the same under every seed.
    """
    for name in ("growing", "logcosh", "gauss", "kurtosis"):
        scale = rng.uniform(0.5, 1)
        got = numbers(call(answer, partial(_integrand, name, scale)), ()) / scale
        right = (
            np.exp(0.5)
            if name == "growing"
            else laws.gaussian().expect(getattr(contrasts, name)().G)
        )
        if abs(got - right) > 1.5e-6:  # what is asked, and the rounding of single precision
            suspects = {
                "mean-inside": close(got, _integrand(name, 1, np.zeros(()))),
                "density-constant": close(got, right * np.sqrt(2 * np.pi)),
                "hermite-weight": any(
                    close(got, np.exp(0.25) * c) for c in (1, np.pi**0.5, 0.5**0.5)
                ),
                "too-rough": abs(got - right) < 0.05,
            }
            blame(suspects, "gaussian-mean", got * scale, right * scale)


@check(3, 2, 5, 9)
def check_negentropy(answer: Answer, rng: Generator, n: int) -> None:
    """Compare with (8.1) of the package, then move and stretch the signal."""
    a = rng.uniform(1, 2)
    contrast, G = contrasts.logcosh(a), portable("logcosh", a, "G")
    baseline = laws.gaussian().expect(contrast.G)
    Z = whiten(rng.laplace(size=(1, 10 * T)) ** 3).Z
    gap = float(contrast_gap([1], Z, contrast))

    def ratio(y: Array) -> Array:
        return numbers(call(answer, y, G, baseline), ()) / gap**2

    got = ratio(Z[0])
    if not close(got, 1, 1e-3):
        suspects = {
            "no-square": close(abs(got * gap), 1, 1e-3),
            "no-baseline": close(got, (1 + baseline / gap) ** 2, 1e-3),
            "mean-inside": close(got, (baseline / gap) ** 2, 1e-3),
            "square-inside": close(got, 1 + contrast.G(Z).var() / gap**2, 1e-3),
        }
        blame(suspects, "negentropy", got * gap**2, gap**2)
    require(close(ratio(Z[0] + n), 1, 1e-3), "no-centring")
    require(close(ratio(Z[0] * n), 1, 1e-3), "not-standardized")


def _are_probabilities(p: Array) -> bool:
    return bool(p.min() > -1e-6 and close(p.sum(), 1))


@check(3, 2, 6, 20)
def check_law_with_kurtosis(answer: Answer, rng: Generator, n: int) -> None:
    """Accept any law on finitely many values that has the moments asked for."""
    for kappa in (rng.uniform(2, 3) * n, 0.0, rng.uniform(-1, -0.5), rng.uniform(-1.95, -1.9)):
        values, p = pair(call(answer, kappa))
        values = numbers(values, None)
        p = numbers(p, values.shape)
        if not _are_probabilities(p):
            blame({"swapped": _are_probabilities(values)}, "not-probabilities")
        require(close([p @ values, p @ values**2], [0, 1]), "law-not-standard")
        fourth = p @ values**4
        if not close(fourth, kappa + 3):
            blame({"minus-three": close(fourth, kappa)}, "law-kurtosis", fourth - 3, kappa)


@check(3, 2, 7, 30)
def check_spoiled_kurtosis(answer: Answer, rng: Generator, n: int) -> None:
    """Append the wild value to an actual sample, and measure."""
    for count in (10 * n, 3):  # in a short sample every term of the formula shows
        half = rng.laplace(size=count)
        y = np.r_[half, -half] / np.sqrt(np.mean(half**2))
        b = rng.uniform(6, 12) * rng.choice([-1, 1])
        spoiled = np.r_[y, b]
        right = np.mean((spoiled - spoiled.mean()) ** 4) / spoiled.var() ** 2 - 3
        got = numbers(call(answer, np.mean(y**4) - 3, len(y), b), ())
        if not close(got, right):
            second, fourth = np.mean(spoiled**2), np.mean(spoiled**4)
            suspects = {
                "minus-three": close(got - 3, right),
                "variance-moved": close(got, fourth - 3),
                "mean-moved": close(got, fourth / second**2 - 3),
            }
            blame(suspects, "spoiled-kurtosis", got, right)
