"""Checks for the assignment on deflation and symmetric orthogonalization."""

from itertools import pairwise, permutations

import numpy as np
from numpy.random import Generator

from ... import contrasts
from ..._types import Array
from ...iterations import update
from ...orthogonalization import gram_schmidt, orthogonalize
from ..judging import Answer, blame, call, check, close, numbers, pair, require, same_lines, unit
from .problems import portable, rotation, sources


def _positive_definite(rng: Generator, n: int) -> Array:
    Q = rotation(rng, n)
    return Q * np.geomspace(3, 0.5, n) @ Q.T


def _beside(found: Array, w: Array) -> Array:
    return gram_schmidt(np.vstack([found, w]))[-1]


def _follow(M: Array, found: Array, w: Array, steps: int) -> Array:
    return _follow(M, found, _beside(found, M @ w), steps - 1) if steps else w


def _orthonormal(W: Array) -> bool:
    return close(W @ W.T, np.eye(len(W)))


def _same_rows(W: Array, Q: Array) -> bool:
    """Whether W has the orthonormal rows of Q, in any order and with any signs."""
    return _orthonormal(W) and same_lines(W, Q[np.abs(W @ Q.T).argmax(axis=1)])


@check(3, 2, 5, 7)
def check_project_out(answer: Answer, rng: Generator, n: int) -> None:
    """Add parts along the rows found to a known vector, and ask for that vector back."""
    Q = rotation(rng, n + 1)
    for p in (n - 1, 1, 0):
        found, parts = Q[:p], rng.uniform(0.5, 2, p)
        w = 2 * Q[-1] + parts @ found
        got = numbers(call(answer, w, found), (n + 1,))
        if not same_lines(got, Q[-1]):
            suspects = {
                "projection-kept": same_lines(got, parts @ found),
                "projection-added": same_lines(got, w + parts @ found),
                "one-row-only": np.sum(np.abs(found @ got) < 1e-5) == 1 < p,
            }
            blame(suspects, "project-out", got, Q[-1])
        if not close(got @ got, 1):
            blame({"normalized-too-soon": close(got @ got, 4 / (w @ w))}, "not-unit")
        require(close(got, Q[-1]), "rows-changed")


@check(3, 2, 5, 6)
def check_nearest_orthonormal(answer: Answer, rng: Generator, n: int) -> None:
    """Build W from its polar factor, square and then wide, and ask for that factor back."""
    for columns in (n, n + 2):
        Q = rotation(rng, columns)[:n]
        W = _positive_definite(rng, n) @ Q
        got = numbers(call(answer, W), W.shape, "entrywise-power")
        if not close(got, Q):
            _, sigma, Rt = np.linalg.svd(W, full_matrices=False)
            suspects = {
                "rows-changed": _same_rows(got, Q),
                "columns-not-rows": columns == n
                and (close(got, Rt.T / sigma @ Rt @ W) or _same_rows(got.T, gram_schmidt(W.T))),
                "entrywise-power": close(got, np.abs(W @ W.T) ** -0.5 @ W),
                "only-normalized": same_lines(got, W),
                "no-square-root": close(got, np.linalg.pinv(W).T),
                "not-nearest": _orthonormal(got),
            }
            blame(suspects, "not-orthonormal", got, Q)


@check(3, 2, 5)
def check_deflate(answer: Answer, rng: Generator, n: int) -> None:
    """Ask for rows that settle, then follow a few steps from each start. Signs are free."""
    A = rotation(rng, n)
    Z = A @ sources(rng, n, 4000)

    def step(w: Array) -> Array:
        return update(w, Z)

    # All starts lie near one source, so only the projection can keep the rows apart.
    W0 = unit(A[:, 0] + 0.2 * rotation(rng, n))
    W = numbers(call(answer, step, W0, 50), (n, n), "project-every-step")
    require(close(np.linalg.norm(W, axis=1), 1), "not-unit")
    require(np.abs(W @ W.T - np.eye(n)).max() < 0.999, "same-source")
    require(_orthonormal(W), "project-every-step")

    def settled(rows: Array) -> bool:
        drift = np.abs(step(rows) @ rows.T)
        return close(np.triu(np.minimum(drift, drift.T), 1), 0, 1e-3)

    if not settled(W):
        blame({"columns-not-rows": settled(W.T)}, "project-every-step")

    # A slow update shows the start and every step. The task leaves open whether a start is
    # projected before its first update.
    M, W0 = _positive_definite(rng, n), rotation(rng, n)
    for steps in (1, 3):
        W = numbers(call(answer, lambda w: M @ w, W0, steps), (n, n))
        for p, start in enumerate(W0):
            ends = (_follow(M, W[:p], w, steps) for w in (start, _beside(W[:p], start)))
            require(any(same_lines(W[p], end, 1e-3) for end in ends), "starts-and-steps")


@check(3, 2, 5)
def check_deflate_best(answer: Answer, rng: Generator, n: int) -> None:
    """Follow every start through a slow update, and compare scores. Signs are free."""
    M, N = _positive_definite(rng, n), _positive_definite(rng, n)
    starts = unit(rng.standard_normal((n + 3, n)))

    def score(w: Array) -> float:
        return float(w @ N @ w) - 4  # negative, so that a search cannot begin at zero

    # Two first: after one step, a start that was not projected leaves only rounding to normalize.
    for steps in (2, 1):
        W = numbers(call(answer, lambda w: M @ w, score, starts, steps), (n, n))
        require(close(np.linalg.norm(W, axis=1), 1), "not-unit")
        require(close(W @ W.T, np.eye(n), 1e-3), "same-source")
        for p in range(n):
            ends = [_follow(M, W[:p], _beside(W[:p], start), steps) for start in starts]
            require(any(same_lines(W[p], end, 1e-3) for end in ends), "starts-and-steps")
            require(score(W[p]) > max(map(score, ends)) - 1e-3, "not-the-best")


@check(3, 2, 5, 7)
def check_decorrelate(answer: Answer, rng: Generator, n: int) -> None:
    """Build the question in white coordinates, and disguise it by a change of coordinates."""
    Q, V = rotation(rng, n + 1), _positive_definite(rng, n + 1)
    C = np.linalg.inv(V @ V)
    for p in (n - 1, 1, 0):
        found, right = Q[:p] @ V, Q[-1] @ V
        b = 2 * right + rng.uniform(0.5, 2, p) @ found
        got = numbers(call(answer, b, found, C), (n + 1,))
        if not same_lines(got, right):
            blame({"plain-inner-product": not close(found @ C @ got, 0)}, "decorrelate", got, right)
        require(close(got @ C @ got, 1), "output-variance-one")
        require(close(got, right), "rows-changed")


@check(3, 2, 4)
def check_symmetric_mixed(answer: Answer, rng: Generator, n: int) -> None:
    """Compare with the package's update and (8.5), step by step. Signs are free."""
    A = rotation(rng, n)
    Z, W0 = A @ sources(rng, n, 2000), orthogonalize(A.T + 0.3 * rotation(rng, n))
    kinds = [("gauss" if i % 2 else "logcosh", rng.uniform(1, 2)) for i in range(n)]
    gs, dgs = ([portable(*kind, part) for kind in kinds] for part in ("g", "dg"))
    own = [getattr(contrasts, name)(a) for name, a in kinds]

    def moved(W: Array, chosen: list[contrasts.Contrast] = own) -> Array:
        return np.array([update(w, Z, c) for w, c in zip(W, chosen)])

    def run(tol: float, max_iter: int) -> tuple[Array, Array]:
        W, steps = pair(call(answer, Z, W0, gs, dgs, tol, max_iter), number_last=True)
        return numbers(W, (n, n)), numbers(steps, ())

    path = [W0]
    for _ in range(30):
        path.append(orthogonalize(moved(path[-1])))
    W, steps = run(1e-12, 1)
    if not same_lines(W, path[1]):
        suspects = {
            "old-iterate": same_lines(W, W0),
            "ignores-max-iter": any(same_lines(W, later) for later in path[2:]),
            "not-orthonormal": not _orthonormal(W),
            "rows-rescaled": same_lines(W, orthogonalize(unit(moved(W0)))),
            "not-nearest": same_lines(W, gram_schmidt(moved(W0))),
            "one-nonlinearity": any(same_lines(W, orthogonalize(moved(W0, [c] * n))) for c in own),
        }
        blame(suspects, "update", W, path[1])
    require(_orthonormal(W), "not-unit")
    require(steps == 1, "step-count")

    changes = np.array([1 - np.abs(np.sum(a * b, axis=1)) for a, b in pairwise(path)])
    worst = changes.max(axis=1)
    for tol in (0.9 * worst[0], 1e-4):  # the first is one that only the slowest row misses
        while np.any(np.abs(worst - tol) < 0.05 * tol):  # rounding must not decide
            tol *= 0.9
        last = min([30, *np.flatnonzero(worst < tol) + 1])
        W, steps = run(tol, 30)
        if steps != last:
            miscounted = same_lines(W, path[last], 1e-6)
            blame({"sign-flips": steps == 30, "step-count": miscounted}, "every-row", steps, last)
        require(same_lines(W, path[last]), "old-iterate")


@check(3, 2, 5, 6)
def check_orthonormal_around(answer: Answer, rng: Generator, n: int) -> None:
    """Build W from the answer and from parts along the known rows."""
    Q = rotation(rng, n + 3)
    known, free = Q[:2], Q[2:-1]
    inside = _positive_definite(rng, n) @ free
    W = inside + 3 * rng.standard_normal((n, 2)) @ known
    got = numbers(call(answer, W, known), W.shape)
    if not close(got, free):
        suspects = {
            "rows-changed": _same_rows(got, free),
            "known-rows-moved": close(got, orthogonalize(np.vstack([known, W]))[2:]),
            "not-clear-of-known": not close(got @ known.T, 0),
            "orthogonalized-too-soon": not _orthonormal(got),
            "rows-rescaled": _same_rows(got, orthogonalize(unit(inside))),
        }
        blame(suspects, "not-nearest", got, free)


@check(3, 2, 5, 6)
def check_best_order(answer: Answer, rng: Generator, n: int) -> None:
    """Try every order, adding up the leaks one pair of sources at a time."""

    def cost(order: Array) -> float:
        earlier, _ = np.triu_indices(n, 1)
        return float(np.sum(2 * alpha[order.astype(int)[earlier]] + 1))

    for _ in range(4):
        alpha = rng.uniform(0.1, 5, n)
        order, total = pair(call(answer, alpha), number_last=True)
        order, total = numbers(order, (n,)), numbers(total, ())
        if sorted(order) != list(range(n)):
            blame({"counts-from-one": sorted(order - 1) == list(range(n))}, "not-an-order")
        least = min(cost(np.array(other)) for other in permutations(range(n)))
        if not close(cost(order), least):
            blame({"worst-first": close(cost(order[::-1]), least)}, "best-order")
        if not close(total, least):
            pairs = n * (n - 1) / 2
            suspects = {
                "no-inherited-error": close(total, (least - pairs) / 2),
                "no-whitening-error": close(total, least - pairs),
            }
            blame(suspects, "total-leak", total, least)
