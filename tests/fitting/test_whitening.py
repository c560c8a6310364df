"""Rank and units."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from fastica_ref import fastica
from tests.fitting.problems import assert_recovers, mixed, mixing, quiet_fit, sources

STORAGE = {
    "float64": lambda X: X,
    "float32": lambda X: X.astype("f4"),
    "float32, converted back": lambda X: X.astype("f4").astype("f8"),
    "int16": lambda X: X.round().astype("i2"),
    "counts times a gain": lambda X: X.round() * 0.1953,
    "three decimals": lambda X: X.round(3),
    "six digits": lambda X: np.char.mod("%g", X).astype(float),
    "five digits of volts": lambda X: np.char.mod("%.4e", X * 1e-6).astype(float),
}


@pytest.mark.parametrize("store", STORAGE.values(), ids=STORAGE)
def test_rounding_is_not_a_source(rng, store):
    S = sources(rng)
    X = 300 * mixing(rng, 4, 5) @ S
    fit = fastica(store(X - X.mean(axis=0)))
    assert fit.rank == 4
    assert_recovers(fit, S)


@pytest.mark.parametrize("extra", [lambda X: 0 * X[0], lambda X: 0 * X[0] + 0.3, lambda X: -X[2]])
def test_a_channel_that_adds_nothing_is_still_rebuilt(rng, extra):
    S = sources(rng)
    X = mixed(rng, S)
    X = np.vstack([extra(X), X])
    fit = fastica(X)
    assert_recovers(fit, S)
    assert_allclose(fit.reconstruct(), X, atol=1e-10)


def test_a_faint_source_is_kept(rng):
    S = sources(rng)
    assert_recovers(fastica(mixing(rng) * [1, 1, 1, 1e-8] @ S), S)


@pytest.mark.parametrize("channels", [5, 32])
def test_a_reference_subtracted_in_single_precision_leaves_no_source(rng, channels):
    X = (mixed(rng, sources(rng, channels)) + rng.normal(30, 5, 4000)).astype("f4")
    assert quiet_fit(X - X.mean(axis=0), max_iter=1).rank == channels - 1


def test_a_source_of_less_than_one_step_is_not_rounding(rng):
    S = sources(rng)
    X = np.linalg.qr(rng.standard_normal((4, 4))).Q * [900, 700, 800, 0.8] @ S
    assert fastica(X.round()).rank == 4


def test_small_counts_are_not_taken_for_rounding(rng):
    S = rng.poisson(0.2, (2, 3000))
    assert_recovers(fastica([[1, 2], [1, 1]] @ S), S)


def test_a_large_offset_costs_no_accuracy(rng):
    S = sources(rng)
    assert_recovers(fastica(mixed(rng, S) + 1e11), S)


def test_fewer_components_keep_the_largest_directions(rng):
    S = sources(rng)
    X = mixing(rng, 4, 10) @ S + 0.02 * rng.standard_normal((10, 4000))
    fit = fastica(X, n_components=4)
    assert_recovers(fit, S)
    variances = np.linalg.eigvalsh(np.corrcoef(X))
    assert fit.rank == 10
    assert fit.variance_share.sum() == pytest.approx(variances[-4:].sum() / 10)
    assert_allclose(fit.spectrum, variances[::-1] / 10)


@pytest.mark.parametrize("share", [0.3, 0.9, 0.99, 1 - 1e-16])
def test_a_share_keeps_the_fewest_directions_that_hold_it(rng, share):
    X = mixed(rng, sources(rng, 8))
    shares = np.linalg.eigvalsh(np.corrcoef(X))[::-1].cumsum() / 8
    assert len(quiet_fit(X, n_components=share).sources) == 1 + (shares[:-1] < share).sum()
