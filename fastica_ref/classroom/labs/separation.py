"""Judges of Labs 7 and 8: choose g, and unmix the cocktail party."""

from itertools import pairwise, permutations

import numpy as np

from ... import datasets
from ..._types import Array
from ...colours import GREY, SERIES, SOUNDS
from ...metrics import amari_index
from ...plots import circle
from ...sound import wav_bytes
from ...whitening import whiten
from ..judging import Answer, blame, close, numbers, pair, require, same_lines
from .attempt import Attempt, array
from .drawing import Picture, by_step, ticks, word
from .problems import cube, flat_and_peaked

OUTLIERS = (0, 5, 10, 15)  # in standard deviations
TARGET = 0.1  # the Amari error that the lab's text asks for
SEPARATED = 20  # dB: the others have a hundredth of the power. The standard contrasts pass 30.
MOMENT = (1.04, 1.08)  # seconds in which all three sound, and few enough to show their waves
MOST_PLAYED = 12


def nonlinearity(attempt: Attempt) -> None:
    """Any g will do that comes with its derivative, and survives an outlier."""

    def theirs(Y: Array) -> tuple[Array, Array]:
        g, dg = pair(attempt.ask("my_nonlinearity", Y))
        return array(g, Y.shape), array(dg, Y.shape)

    u, h = np.linspace(-6, 6, 120)[None], 1e-6  # no point is round, so none is at a kink
    (g,), (dg,) = theirs(u)
    slope = (theirs(u + h)[0] - theirs(u - h)[0])[0] / (2 * h)
    shape = Picture(word("your-g"), range(-6, 7, 3), ticks([g, dg], 1), "u", "g(u)")
    shape.line([(-6, 0), (6, 0)], GREY, 1)
    shape.line(np.c_[u[0], g], SERIES[0])
    shape.line(np.c_[u[0], dg], SERIES[1])
    shape.line(np.c_[u[0], slope], "black", 1.2, dashed=True)
    shape.legend = {"g": SERIES[0], "dg": SERIES[1], word("slope"): "black"}
    attempt.pictures.append(shape)
    if close(slope, slope[0], 1e-4):
        blame({"lab-linear": close(np.diff(g, 2), 0)}, "lab-steps")

    mine, cubes = ([_error(attempt, g, size) for size in OUTLIERS] for g in (theirs, cube))
    sweep = Picture(word("robustness"), OUTLIERS, [0, 0.5, 1], word("outlier"), word("amari"))
    sweep.line([(0, TARGET), (OUTLIERS[-1], TARGET)], "black", 1.2, dashed=True)
    for errors, colour in ((cubes, SERIES[1]), (mine, SERIES[0])):
        sweep.line(np.c_[OUTLIERS, errors], colour)
        sweep.dots(np.c_[OUTLIERS, errors], colour, 7)
    sweep.legend = {word("your-g"): SERIES[0], word("cube"): SERIES[1], word("target"): "black"}
    attempt.pictures.append(sweep)

    if not close(dg, slope, 1e-4):
        swapped = close(g, (theirs(u + h)[1] - theirs(u - h)[1])[0] / (2 * h), 1e-4)
        blame({"lab-swapped": swapped}, "lab-derivative")
    if max(mine) > TARGET:
        blame({"lab-even": close(g, g[::-1]), "lab-blind": mine[0] > TARGET}, "lab-not-robust")


def _error(attempt: Attempt, g: Answer, size: float) -> float:
    """Return the median error of Algorithm 8.6 on three samples, each with one outlier."""
    errors = []
    for seed in range(3):
        S = flat_and_peaked(2, 5000, seed)
        S[:, 0] = size * circle(45)
        white, W = whiten(S), circle([30, 120])
        for _ in range(10):
            left, _, right = np.linalg.svd(attempt.functions["fixed_point_step"](W, white.Z, g))
            W = left @ right
        errors.append(amari_index(W @ white.V))
    return float(np.median(errors))


def party(attempt: Attempt) -> None:
    """Play the estimates after each step, and score them against the true sounds."""
    S, A, rate = datasets.trio()
    X = A @ S
    steps = attempt.ask("unmix_steps", X)
    require(steps is not None, "no-return")
    require(isinstance(steps, list | tuple) and len(steps) > 0, "lab-list-of-steps")
    estimates = [X, *(numbers(Y, X.shape) for Y in steps)]
    power = (np.array(estimates) @ np.linalg.pinv(S)) ** 2
    ratios = power / (power.sum(axis=2, keepdims=True) - power)
    decibels = np.nan_to_num(10 * np.log10(ratios), posinf=99, neginf=-99)
    # Pair each sound with an estimate of its own, so that all three are heard.
    rows = list(max(permutations(range(3)), key=lambda order: decibels[-1, order, range(3)].sum()))
    curves = {word(name): decibels[:, row, k] for k, (name, row) in enumerate(zip(SOUNDS, rows))}
    attempt.pictures += [
        by_step(word("separation"), curves, range(-10, 61, 10), word("decibels"), SOUNDS.values()),
        _waveforms(estimates[-1][rows], rate),
    ]
    for step in sorted({*range(min(len(steps), MOST_PLAYED)), len(steps)}):
        labels = [
            f"{word('step')} {step}: {name}, {curve[step]:z.0f} dB"
            for name, curve in curves.items()
        ]
        attempt.sounds.append(
            dict(zip(labels, (wav_bytes(y, rate) for y in estimates[step][rows])))
        )

    C = np.cov(estimates[-1])
    if not close(C, np.eye(3), 1e-2):
        raw = close(np.linalg.eigvalsh(C), np.linalg.eigvalsh(np.cov(X)), 1e-2)
        blame({"lab-raw-data": raw}, "lab-rows-collapse")
    if min(curve[-1] for curve in curves.values()) < SEPARATED:
        blame({"lab-stops-at-once": len(steps) == 1}, "lab-not-separated")
    idle = sum(same_lines(old, new, 1e-9) for old, new in pairwise(estimates))
    require(idle < 10, "lab-never-stops")


def _waveforms(Y: Array, rate: int) -> Picture:
    start, end = MOMENT
    picture = Picture(word("last-step"), MOMENT, [0, 3], word("seconds"))
    samples = np.arange(round(start * rate), round(end * rate))
    for k, (y, (name, colour)) in enumerate(zip(Y[:, samples], SOUNDS.items())):
        picture.line(np.c_[samples / rate, 2.5 - k + 0.45 * y / np.abs(y).max()], colour, 1.2)
        picture.legend[word(name)] = colour
    return picture
