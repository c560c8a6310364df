"""Checks for the assignment on the one-unit update and its rates."""

import numpy as np
from numpy.random import Generator

from ... import contrasts, laws
from ..._types import Array
from ...iterations import one_unit, update
from ...populations import population
from ..judging import Answer, blame, call, check, close, numbers, pair, require, same_lines, unit
from .problems import portable, rotation, sources


@check(3, 2, 5, 8)
def check_step(answer: Answer, rng: Generator, n: int) -> None:
    """Compare with one normalized step of the package, up to sign."""
    Z, w = rotation(rng, n) @ sources(rng, n, 500), unit(rng.standard_normal(n))
    name, a = "logcosh" if n % 2 else "gauss", rng.uniform(1, 2)
    c = getattr(contrasts, name)(a)
    got = numbers(call(answer, w, Z, portable(name, a, "g"), portable(name, a, "dg")), (n,))
    right, y = update(w, Z, c), w @ Z
    if not same_lines(got, right):
        pull = c.dg(y).mean() * w
        gradient = right + pull
        variants = {
            "no-derivative-term": [gradient],
            "plus-derivative-term": [gradient + pull],
            "sum-not-mean": [len(y) * gradient - pull, gradient - len(y) * pull],
            "mean-axis": [gradient.mean() - pull],
            "g-for-derivative": [gradient - c.g(y).mean() * w],
            "mean-inside": [gradient - c.dg(y.mean()) * w],
        }
        blame(
            {k: any(same_lines(got, v) for v in vs) for k, vs in variants.items()},
            "update",
            got,
            unit(right),
        )
    require(close(got @ got, 1), "not-unit")


@check(3, 2, 5, 6)
def check_iterate(answer: Answer, rng: Generator, n: int) -> None:
    """Drive the loop with steps whose every angle is known in advance."""
    plane, tol = rotation(rng, n)[:2], 3e-4 if n % 2 else 1e-5  # within single precision
    # 1 - cos(turn) falls fourfold a step, and first passes tol, by a factor 2, at step `last`.
    last = int(rng.integers(4, 7))
    start = 2**last * np.sqrt(tol)

    def at(angle: float) -> Array:
        return np.array([np.cos(angle), np.sin(angle)]) @ plane

    def run(sign: int, max_iter: int) -> tuple[Array, Array]:
        calls = 0

        def step(w: Array) -> Array:
            nonlocal calls
            calls += 1
            require(calls < 1000, "ignores-max-iter")
            x, y = plane @ np.ravel(w)
            return sign * np.sign(x) * at(np.arctan(y / x) / 2)

        w, steps = pair(call(answer, step, at(start), tol, max_iter), number_last=True)
        return numbers(w, (n,)), numbers(steps, ())

    w, steps = run(1, 60)
    if not same_lines(w, at(start / 2**last)):
        blame(
            {"old-iterate": same_lines(w, at(start / 2 ** (last - 1)))},
            "stopping-test",
            steps,
            last,
        )
    require(close(w @ w, 1), "not-unit")
    require(steps == last, "step-count")
    w, steps = run(-1, 60)
    require(steps == last and same_lines(w, at(start / 2**last)), "sign-flips")
    w, steps = run(1, 2)
    require(same_lines(w, at(start / 4)), "ignores-max-iter")
    require(steps == 2, "step-count")
    mirror = np.r_[-1, np.ones(n - 1)]  # the direction turns, but no coordinate changes its size
    _, steps = pair(
        call(answer, lambda w: mirror * np.ravel(w), unit(np.linspace(1, n, n)), tol, 5)
    )
    require(numbers(steps, ()) == 5, "mirror-image")


@check(3, 2, 5, 8)
def check_fit_rate(answer: Answer, rng: Generator, n: int) -> None:
    """Ask for the order and constant of a sequence that was made from them."""
    for p, c in ((rng.uniform(2.1, 2.9), rng.uniform(1.5, 3)), (1, rng.uniform(0.02, 0.06))):
        errors = [rng.uniform(0.1, 0.2)]
        while (following := c * errors[-1] ** p) > 1e-13:
            errors.append(following)
        rounding = np.r_[rng.uniform(6e-14, 9e-14), rng.uniform(1e-16, 9e-16, n)]
        for tail, key in (([], "fit-rate"), (rounding, "rounding-floor"), ([0], "rounding-floor")):
            result = pair(call(answer, np.r_[errors, tail]))
            order, constant = numbers(result, (2,), key)
            if not close([order, constant], [p, c], 1e-3):
                logs = close(constant, np.log(c), 1e-3) or close(constant, np.log10(c), 1e-3)
                suspects = {"log-constant": logs, "swapped": close([constant, order], [p, c], 1e-3)}
                blame(suspects, key, [order, constant], [p, c])


@check(3, 2, 5)
def check_skew_winner(answer: Answer, rng: Generator, n: int) -> None:
    """Run the package's iteration on two-valued sources, and see where it ends."""
    got: list[Array] = []
    right = []
    rivals: dict[str, list[np.intp]] = {}
    while len(got) < 30:
        chances = rng.uniform(0.03, 0.4, n)
        two_valued = [laws.discrete([0, int(rng.choice([-1, 1]))], [1 - p, p]) for p in chances]
        skew, q = np.array([law.moment(3) for law in two_valued]), unit(rng.standard_normal(n))
        end = np.abs(one_unit(population(two_valued), "skew", q, tol=None, max_iter=7).W)
        if end.max() < 0.9999:  # the task promises that there are no ties
            continue
        got.append(numbers(call(answer, skew, q), ()))
        right.append(end.argmax())
        pulls = {
            "nearest-source": np.abs(q),
            "most-skewed": np.abs(skew),
            "kurtosis-rule": np.abs(skew) * q * q,
            "signed-pull": skew * q,
        }
        for key, pull in pulls.items():
            rivals.setdefault(key, []).append(pull.argmax())
    if got != right:
        suspects = {key: got == winners for key, winners in rivals.items()}
        blame(
            {"counts-from-one": close(got, np.add(right, 1)), **suspects},
            "skew-winner",
            np.array(got, int),
            right,
        )


def _tangents(w: Array) -> Array:
    """Return orthonormal columns at right angles to w."""
    return np.linalg.svd(w[None]).Vh[1:].T


@check(3, 2, 5, 6)
def check_contraction(answer: Answer, rng: Generator, n: int) -> None:
    """Measure how the package's update moves small errors at a fixed point."""
    A, a = rotation(rng, n), rng.uniform(1, 2)
    c, g, dg = contrasts.logcosh(a), portable("logcosh", a, "g"), portable("logcosh", a, "dg")

    def slopes_at(w: Array, Z: Array, directions: Array) -> Array:
        ahead, behind = (unit(update(w + h * directions, Z, c)) for h in (1e-5, -1e-5))
        return (ahead - behind) @ _tangents(w) / 2e-5

    for source in (0, 1):  # lambda is positive for the first and negative for the second
        # Draw until 1% of the rate is more than the error of a finite difference and, in the
        # plane, until it shows whether errors along w are left out.
        while True:
            Z = A @ sources(rng, n, 3000)
            w = one_unit(Z, c, A[:, source], tol=None, max_iter=30).W
            slopes = slopes_at(w, Z, _tangents(w).T)
            right, length = np.linalg.norm(slopes, 2), np.linalg.norm(update(w, Z, c))
            along_w = n > 2 or right < 0.9 * np.linalg.norm(slopes_at(w, Z, np.eye(n)), 2)
            if right > 0.01 and along_w:
                break
        got = numbers(call(answer, w, Z, g, dg), ())
        if not close(got / right, 1, 1e-2):
            signed = np.abs(np.linalg.eigvalsh(slopes))
            suspects = {
                "signed-rate": got < 0 or any(close(got / s, 1, 1e-3) for s in signed),
                "rate-not-normalized": close(got / right / length, 1, 1e-2),
                "frobenius": close(got / np.linalg.norm(slopes), 1, 1e-3),
                "along-w": got > right,
            }
            blame(suspects, "contraction", got, right)
