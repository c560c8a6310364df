"""Judges of Labs 4 to 6: step and stop, predict the winner, and orthogonalize."""

import numpy as np

from ... import colours
from ..._types import Array
from ...colours import GREY, SERIES
from ...iterations import one_unit, update
from ...orthogonalization import orthogonalize
from ...plots import circle
from ...theory import kurtosis_limit
from ...whitening import whiten
from ..judging import blame, close, numbers, require, same_lines, unit
from .attempt import Attempt, array
from .drawing import Picture, by_step, iterates, ticks, word
from .problems import TILT, cube, flat_and_peaked, square, tanh, tilted

MOST_STEPS = 17
TOL = 1e-10


def step_and_stop(attempt: Attempt) -> None:
    """One start goes to the uniform source. The other goes to the Laplace one, and flips."""
    Z, path, settled = tilted(flat_and_peaked()), [circle([TILT + 28, TILT + 122])], False
    try:
        while not settled and len(path) <= MOST_STEPS:
            path.append(unit(array(attempt.ask("fixed_point_step", path[-1], Z, tanh), (2, 2))))
            settled = _settled(attempt, path[-1], path[-2], TOL)
    finally:
        if len(path) > 1:
            attempt.pictures += _convergence(Z, np.array(path), settled)
    rng = np.random.default_rng(0)
    for shape in ((2, 2), (3, 4)):
        _require_step(attempt, unit(rng.standard_normal(shape)))
    _require_stop(attempt)


def _settled(attempt: Attempt, W: Array, W_old: Array, tol: float) -> bool:
    answer = attempt.ask("has_settled", W, W_old, tol)
    require(answer is not None, "no-return")
    require(isinstance(answer, bool | np.bool_), "lab-one-verdict")
    return bool(answer)


def _convergence(Z: Array, path: Array, settled: bool) -> list[Picture]:
    sources = np.array(
        [one_unit(Z, w0=w, tol=None, max_iter=12).W for w in circle([TILT, TILT + 90])]
    )
    sines = np.abs(path @ (sources[:, ::-1] * [1, -1]).T).min(axis=-1)
    curves = {f"w{index}": np.log10(error) for index, error in zip("₁₂", sines.T)}
    title = word("stopped" if settled else "never-stopped")
    return [iterates(Z, path), by_step(title, curves, range(-12, 1, 3), word("log-error"))]


def _require_step(attempt: Attempt, W: Array) -> None:
    Z = whiten(flat_and_peaked(W.shape[1], 1000)).Z
    for nonlinearity, contrast in ((tanh, "logcosh"), (cube, "kurtosis")):
        got = array(attempt.ask("fixed_point_step", W, Z, nonlinearity), W.shape)
        if close(got, right := update(W, Z, contrast), 5e-3):  # allows T - 1 for T
            continue
        g, dg = nonlinearity(W @ Z)
        gradients, back, T = g @ Z.T / len(Z.T), dg.mean(axis=1, keepdims=True) * W, len(Z.T)
        variants = {
            "lab-no-derivative": [gradients],
            "lab-derivative-added": [gradients + back],
            "lab-sum-not-mean": [T * gradients - back, gradients - T * back, T * right],
            "lab-divided-by-n": [T * gradients / len(Z) - back],
            "lab-one-slope": [gradients - dg.mean() * W],
            "lab-slopes-on-columns": [gradients - np.resize(dg.mean(axis=1), len(Z)) * W],
            "lab-normalized-too-soon": [unit(right)],
            "lab-fixed-nonlinearity": [update(W, Z, "logcosh")],
        }
        seen = {key: any(close(got, v) for v in vs) for key, vs in variants.items()}
        blame(seen, "lab-step", got, right)


def _require_stop(attempt: Attempt) -> None:
    angles = np.array([10.0, 60.0, 130.0])
    for tol in (1e-4, 1e-8):
        turn = np.degrees(np.sqrt(2 * tol))  # 1 - cos(turn) is tol

        def settled(*turns: float, tol: float = tol) -> bool:
            return _settled(attempt, circle(angles + turns), circle(angles), tol)

        require(settled(0, 0, 0), "lab-never-settles")
        require(not settled(30, 30, 30), "lab-always-settles")
        require(not (settled(0, 30, 0) or settled(0, 0, 30) or settled(30, 0, 0)), "lab-any-row")
        require(settled(0, 180, 0), "lab-sign-flips")
        require(not settled(0, -2 * angles[1], 0), "mirror-image")
        require(settled(turn / 1.2, 0, 0) and not settled(0, 1.2 * turn, 0), "lab-tolerance")
        require(settled(*[turn / 1.2] * 3), "lab-rows-added")


def winner(attempt: Attempt) -> None:
    """Set the reader's predictions beside where the reader's own step ends."""
    kappa, starts = np.array([-1.2, 3.0]), circle(np.arange(1.5, 360, 3))
    # Every pair of values occurs once, so these 216 samples have the kurtoses exactly.
    flat = np.repeat([-(1.8**0.5), 0, 1.8**0.5], [5, 8, 5])
    peaked = np.repeat([-(6**0.5), 0, 6**0.5], [1, 10, 1])
    S, Q = np.reshape(np.meshgrid(flat, peaked), (2, -1)), starts
    rng = np.random.default_rng(0)
    problems = [(kappa, q) for q in starts]
    problems += [(rng.uniform(-2, 4, 4), unit(rng.standard_normal(4))) for _ in range(60)]

    def predictions(some: list[tuple[Array, Array]]) -> Array:
        return np.array([numbers(attempt.ask("predict_winner", *problem), ()) for problem in some])

    predicted = predictions(problems[: len(starts)])
    for _ in range(10):
        Q = unit(array(attempt.ask("fixed_point_step", Q, S, cube), Q.shape))
    attempt.pictures += [
        _ring(word("predicted"), starts, predicted, np.abs(Q).argmax(axis=1)),
        _ring(word("reached"), starts, np.abs(Q).argmax(axis=1), np.abs(Q).argmax(axis=1)),
    ]
    got = np.r_[predicted, predictions(problems[len(starts) :])]
    if not close(got, right := [kurtosis_limit(*problem) for problem in problems]):
        rules = {
            "lab-nearest-source": lambda k, q: np.abs(q),
            "lab-largest-kurtosis": lambda k, q: np.abs(k),
            "lab-no-root": lambda k, q: np.abs(k * q),
            "lab-signed-share": lambda k, q: np.sqrt(np.abs(k)) * q,
            "lab-signed-kurtosis": lambda k, q: np.sqrt(k) * np.abs(q),
        }
        suspects = {
            key: close(got, [rule(*problem).argmax() for problem in problems])
            for key, rule in rules.items()
        }
        suspects["lab-index"] = close(got - 1, right) or not close(got, got.round())
        wrong = got != right
        blame(suspects, "lab-winner", got[wrong].astype(int), np.array(right)[wrong])


def _ring(title: str, starts: Array, winners: np.ndarray, reached: np.ndarray) -> Picture:
    picture = Picture(title, [-1.5, 0, 1.5], [-1.5, 0, 1.5], "q₁", "q₂")
    picture.dots(starts, GREY, 4)
    for source, (law, colour) in enumerate(zip(("uniform", "laplace"), SERIES)):
        picture.dots(starts[winners == source], colour, 8)
        picture.legend[word(law)] = colour
    if (wrong := winners != reached).any():
        picture.dots(1.17 * starts[wrong], "black", 4)
        picture.legend[word("wrong")] = "black"
    return picture


def orthogonalization(attempt: Attempt) -> None:
    """Show one repair, and then Algorithm 8.6 with the reader's step and repair."""

    W, signs = circle([15, 60]) * [[1.3], [0.8]], np.diag([1.0, -1.0])
    answer = attempt.ask("orthogonal_rows", W)
    if isinstance(answer, np.ndarray):  # which may be too large to draw
        attempt.pictures.append(_repair(W, np.empty((0, 2))))
    # On a diagonal matrix, any way of multiplying is as good as the right one.
    on_diagonal = attempt.ask("orthogonal_rows", signs * [1.3, 0.5])
    scaled_well = np.shape(on_diagonal) == W.shape and close(on_diagonal, signs)
    blown_up = "lab-product" if scaled_well else "lab-diverged"
    got = array(answer, W.shape, blown_up)
    attempt.pictures[-1] = _repair(W, got)

    Z, path = tilted(square()), [circle([TILT + 38, TILT + 128])]
    for _ in range(6):
        moved = attempt.ask("fixed_point_step", path[-1], Z, tanh)
        path.append(_repaired(attempt, moved, blown_up))
    attempt.pictures.append(iterates(Z, unit(np.array(path))))

    _require_polar(W, got, scaled_well)
    for size in (1, 50, 1e-3):
        W = size * np.random.default_rng(0).standard_normal((4, 4))
        _require_polar(W, _repaired(attempt, W, "lab-diverged"))
    for n in (2, 3, 9):
        W = 1 + 0.05 * np.random.default_rng(0).standard_normal((n, n))
        _require_scaled(attempt, W, "lab-parallel-rows")
    W = np.eye(9) / 10
    W[0] = 1  # a singular value near 3, although no column adds up to more than 1.1
    _require_scaled(attempt, W, "lab-one-long-line")
    _require_scaled(attempt, W.T, "lab-one-long-line")


def _repair(W: Array, got: Array) -> Picture:
    scale = ticks(np.vstack([W, got]), 2)
    picture = Picture(word("repair"), scale, scale, "z₁", "z₂")
    picture.line(circle(np.arange(0, 361, 5)), GREY, 1, dashed=True)
    for rows, name, colour in ((W, "given", GREY), (got, "result", colours.W)):
        picture.legend[word(name)] = colour
        for k, row in enumerate(rows, start=1):
            picture.ray(row, colour, str(k))
    return picture


def _repaired(attempt: Attempt, W: Array, blown_up: str) -> Array:
    return array(attempt.ask("orthogonal_rows", W), W.shape, blown_up)


def _require_scaled(attempt: Attempt, W: Array, key: str) -> None:
    require(close(_repaired(attempt, W, key), orthogonalize(W)), key)


def _require_polar(W: Array, got: Array, scaled_well: bool = False) -> None:
    if close(got, orthogonalize(W)):
        return
    suspects = {
        "lab-entrywise": close(got, np.sign(W)),
        "lab-rows-rescaled": close(got, orthogonalize(unit(W))),
        "lab-product": scaled_well and not same_lines(got[0], W[0]),  # as Gram-Schmidt leaves it
        "lab-not-nearest": close(got @ got.T, np.eye(len(W))),
        "lab-only-scaled": same_lines(got, W),
    }
    blame(suspects, "lab-not-orthogonal", got @ got.T, np.eye(len(W)))
