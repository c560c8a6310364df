"""Mixtures whose answer is known, and measures of a fit, for the tests and the benchmark."""

import warnings

import numpy as np
from scipy import signal, stats
from scipy.optimize import linear_sum_assignment

from fastica_ref import fastica, laws

LOBE = signal.windows.gaussian(61, 6)
BEAT = np.array([LOBE, 10 * np.gradient(LOBE), 40 * np.gradient(np.gradient(LOBE))])


def sources(rng, n=4, T=4000):
    """Uniform and Laplace sources in turn."""
    return laws.sample([(laws.uniform(), laws.laplace())[i % 2] for i in range(n)], T, rng)


def mixing(rng, n=4, channels=None):
    """A random matrix with condition number 5."""
    size = channels or n
    left, right = (np.linalg.qr(rng.standard_normal((k, n))).Q for k in (size, n))
    return left * np.geomspace(1, 5, n) @ right


def mixed(rng, S):
    return mixing(rng, len(S)) @ S


def slow_noise(rng, shape, memory):
    """Gaussian rows of variance 1 in which neighbours have correlation ``memory``."""
    shocks = rng.standard_normal(shape)
    shocks[:, 1:] *= np.sqrt(1 - memory**2)
    return signal.lfilter([1], [1, -memory], shocks)


def slow_sources(rng, T, memory):
    kinds = stats.uniform, stats.laplace, stats.expon
    ranks = stats.norm.cdf(slow_noise(rng, (3, T), memory))
    return np.array([kind.ppf(row) for kind, row in zip(kinds, ranks)])


def loud_together(rng, S):
    """Sources that share a random gain: uncorrelated, but not independent."""
    return S * rng.lognormal(0, 0.6, S.shape[1])


def lopsided(rng, n=2, T=4000):
    """Two-level sources with a kurtosis near 0, which log cosh hardly sees."""
    return laws.sample([laws.gaussian_mixture([0.78, 0.22], [0, 1], [0.05, 0.05])] * n, T, rng)


def changing_shape(rng, n=3, T=10_000):
    """Sources that all turn from spiky to flat. Their mixtures show no sign of dependence."""
    halves = [laws.sample([law] * n, T // 2, rng) for law in (laws.laplace(), laws.uniform())]
    return np.hstack(halves)


def with_glitches(rng, A, S, count, size):
    """Return data with samples replaced by points ``size`` deviations out, and their indices."""
    where = np.sort(rng.choice(S.shape[1], count, replace=False))
    directions = rng.standard_normal((len(S), count))
    spoiled = S.copy()
    spoiled[:, where] = size * directions / np.linalg.norm(directions, axis=0)
    return A @ spoiled, where


def pairing(S, Y):
    """Return the estimate of each source and its correlation, in size, with that source."""
    agreement = np.abs(stats.zscore(S, axis=1) @ stats.zscore(Y, axis=1).T) / S.shape[1]
    found, estimates = linear_sum_assignment(-agreement)
    return estimates, agreement[found, estimates]


def assert_recovers(fit, S, ignoring=()):
    assert len(fit.sources) == len(S)
    good = np.setdiff1d(np.arange(S.shape[1]), ignoring)
    assert pairing(S[:, good], fit.sources[:, good])[1].min() > 0.98
    assert fit.reliable.all()


def quiet_fit(X, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return fastica(X, **options)


def error_ratio(draw, trials, rng, **options):
    """Return the real leaks over the predicted ones, as root mean squares over many records."""
    real = predicted = 0
    for _ in range(trials):
        S = stats.zscore(draw(rng), axis=1)
        A = mixing(rng, len(S))
        fit = quiet_fit(A @ S, **options)
        gain = (fit.unmixing @ A)[pairing(S, fit.sources)[0]]
        real += (gain**2).sum() - (gain.diagonal() ** 2).sum()
        predicted += (fit.standard_error**2).sum()
    return np.sqrt(real / predicted)


def spike_trains(rng, n, count, noise, T=4000):
    S = noise * rng.standard_normal((n, T))
    for row, places in zip(S, rng.choice(T, (n, count), replace=False)):
        row[places] += rng.choice([-1, 1], count) * rng.uniform(15, 25, count)
    return S


def heartbeats(rng, channels=8, beats=12, size=40, period=500):
    """Return leads that hold a three-dimensional beat of varying size above a full background."""
    onsets = np.zeros(beats * period)
    places = period * np.arange(beats) + rng.integers(100, period - 100, beats)
    onsets[places] = size * rng.uniform(0.8, 1.2, beats)
    heart = np.array([np.convolve(onsets, shape, "same") for shape in BEAT])
    return rng.standard_normal((channels, 3)) @ heart + mixed(
        rng, sources(rng, channels, len(onsets))
    )


def changing_heartbeats(rng, channels=8, beats=20, size=300, change=0.1):
    """Beats that differ in shape and in direction, as when the heart moves with the breath."""
    X, A = mixed(rng, sources(rng, channels, 500 * beats)), rng.standard_normal((channels, 3))
    for start in 500 * np.arange(beats) + rng.integers(100, 400, beats):
        moved = A * rng.uniform(0.7, 1.3, 3) + change * rng.standard_normal(A.shape)
        X[:, start : start + BEAT.shape[1]] += size * moved @ BEAT
    return X


def held_noise(rng, shape, hold):
    return rng.standard_normal((shape[0], shape[1] // hold)).repeat(hold, axis=1)


def waves(rng, noise):
    """A few cycles each of a sine, a square wave and a sawtooth, as in scikit-learn's gallery."""
    t = np.linspace(0, 8, 2000)
    S = np.array([np.sin(2 * t), signal.square(3 * t), signal.sawtooth(2 * np.pi * t)])
    return S + rng.normal(0, noise, S.shape)
