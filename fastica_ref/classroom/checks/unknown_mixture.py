"""Checks for the assignment on separating an unknown mixture and judging the result."""

import numpy as np
from numpy.random import Generator

from ... import contrasts
from ..._types import Array
from ...iterations import Run, deflation, symmetric
from ...whitening import Whitened, whiten
from ..judging import Answer, blame, call, check, close, numbers, pair, require, unit
from .problems import mixing, offsets, sources


def _separates(P: Array) -> bool:
    share = unit(P) ** 2
    return bool(share.max(axis=1).min() > 0.97 and share.max(axis=0).min() > 0.97)


def _turn(angle: float) -> Array:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


@check(3, 2, 5)
def check_separate(answer: Answer, rng: Generator, n: int) -> None:
    """Accept any B whose outputs are the sources, in any order and with any signs."""
    S = sources(rng, n, 20000)
    while True:  # draw again in the rare case that whitening alone would nearly separate
        A = mixing(rng, n)
        X = A @ S + offsets(rng, n)
        V = whiten(X).V
        if (unit(V @ A) ** 2).max(axis=1).min() < 0.85:
            break
    may_use: list[object] = [whiten, Whitened, symmetric, deflation, Run]
    may_use += [contrasts.logcosh, contrasts.gauss, contrasts.kurtosis]
    B = numbers(call(answer, X, may_use=may_use), (n, n))
    if not _separates(B @ A):
        V_inverse = np.linalg.inv(V)
        suspects = {
            "whitener-left-out": _separates(B @ V @ A),
            "product-order": _separates(V_inverse @ B @ V @ A),
            "mixing-returned": _separates(np.linalg.pinv(B) @ A),
            "only-whitened": close(np.cov(B @ X), np.eye(n), 1e-3),
        }
        blame(suspects, "not-separated")
    require(close(np.var(B @ X, axis=1), 1, 1e-2), "output-variance")


@check(3, 2, 5, 8)
def check_sir(answer: Answer, rng: Generator, n: int) -> None:
    """Build a global matrix from the ratios, then shuffle, flip and scale its rows."""
    decibels = rng.uniform(4, 25, n)
    leaks = unit(rng.standard_normal((n, n)) * (1 - np.eye(n)))
    P = (np.eye(n) + leaks * 10 ** (-decibels[:, None] / 20)) * rng.uniform(0.5, 3, (n, 1))
    got = numbers(call(answer, P), (n,))
    if not close(got, decibels):
        ratios = 10 ** (decibels / 10)
        suspects = {
            "decibels": any(close(got, v) for v in (2 * decibels, decibels / 2, ratios))
            or close(got, 10 * np.log(ratios)),
            "signal-in-interference": close(got, -10 * np.log10(1 + 1 / ratios)),
            "columns-not-rows": close(numbers(call(answer, P.T), (n,)), decibels),
        }
        blame(suspects, "sir", got, decibels)
    for changed, key in ((np.roll(P, 1, axis=1), "diagonal-assumed"), (-P, "signed-gain")):
        require(close(numbers(call(answer, changed), (n,), key), decibels), key)
    twice = [0, *range(n - 1)]  # two outputs may have the same strongest source
    require(close(numbers(call(answer, P[twice]), (n,)), decibels[twice]), "diagonal-assumed")


@check(3, 2, 5, 7)
def check_remove_component(answer: Answer, rng: Generator, n: int) -> None:
    """Mix the sources with and without one of them."""
    A, S, mean = mixing(rng, n), sources(rng, n, 300), offsets(rng, n)
    B, X = np.linalg.inv(A), A @ S + mean
    for k in range(n):
        got, unwanted = numbers(call(answer, X, B, k), X.shape), np.outer(A[:, k], S[k])
        if not close(got, X - unwanted):
            rest = S * (np.arange(n) != k)[:, None]
            varying = got - got.mean(axis=1, keepdims=True)
            suspects = {
                "mean-lost": close(varying, A @ rest),
                "component-kept": close(varying, unwanted),
                "transpose-for-inverse": close(varying, B.T @ rest)
                or close(varying, A @ S - np.outer(B[k], S[k])),
                "row-for-column": close(varying, A @ S - np.outer(A[k], S[k])),
            }
            blame(suspects, "remove-component", got, X - unwanted)


@check(3, 2, 5, 7)
def check_agreement(answer: Answer, rng: Generator, n: int) -> None:
    """Build two sets of signals with known correlations, then disguise the second."""
    S = sources(rng, 2 * n, 400)
    Y, noise = S[:n], S[n:]
    right = np.roll(np.linspace(0.6, 0.95, n), 1) + rng.uniform(0, 0.02, n)
    other = right[:, None] * Y + np.sqrt(1 - right**2)[:, None] * noise
    shuffled = np.roll(other, 1, axis=0)
    got = numbers(call(answer, Y, other), (n,))
    if not close(got, right, 1e-2):
        blame({}, "agreement", got, right)
    got = numbers(call(answer, Y, shuffled), (n,))
    if not close(got, right, 1e-2):
        blame({"order-of-first": close(np.sort(got), np.sort(right), 1e-2)}, "order-assumed")

    def with_first_two(R: list[list[float]]) -> Array:
        rest = np.sqrt(1 - np.square(R).sum(axis=1, keepdims=True))
        return np.vstack([R @ Y[:2] + rest * noise[:2], other[2:]])

    for second, wanted, key in (
        (-shuffled, right, "signed-correlation"),
        (3 * shuffled + offsets(rng, n), right, "covariance-for-correlation"),
        # Both of the first two rows of Y resemble row 0 most, but only one may have it.
        (with_first_two([[0.7, 0.6], [0.1, 0.4]]), np.r_[0.7, 0.4, right[2:]], "shared-partner"),
        # The best single pair is not part of the best pairing.
        (with_first_two([[0.7, 0.6], [0.6, 0]]), np.r_[0.6, 0.6, right[2:]], "greedy-pairing"),
        (with_first_two([[0.8, 0.5], [0.5, 0.1]]), np.r_[0.5, 0.5, right[2:]], "sum-of-squares"),
    ):
        require(close(numbers(call(answer, Y, second), (n,)), wanted, 1e-2), key)


@check(3, 2, 4, 6)
def check_suspect_pair(answer: Answer, rng: Generator, n: int) -> None:
    """Leave two of many independent signals mixed, and ask which."""
    T, size = 20000, n + 2

    def finds(S: Array, shift: Array | float = 0) -> bool:
        order = rng.permutation(size)
        mixed = whiten(S).Z
        mixed[:2] = _turn(rng.uniform(0.6, 0.9)) @ mixed[:2]
        got = numbers(pair(call(answer, (mixed + shift)[order])), (2,))
        require(got[0] != got[1], "self-pair")
        return set(got) == set(np.flatnonzero(order < 2))

    for _ in range(3):
        require(finds(rng.laplace(size=(size, T))), "suspect-pair")
    for _ in range(3):
        require(finds(rng.uniform(size=(size, T))), "negative-dependence")
    for _ in range(3):
        require(finds(rng.laplace(size=(size, T)), 30 * offsets(rng, size)), "no-centring")
    for _ in range(3):  # the separated rows are nearer the Gaussian than the mixed ones
        S = np.vstack([rng.laplace(size=(2, T)), rng.triangular(-1, 0, 1, (n, T))])
        require(finds(S), "shape-not-dependence")
