"""Glitches and padding go; spikes and heavy tails stay."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fastica_ref import fastica
from tests.fitting.problems import assert_recovers, mixed, mixing, sources, with_glitches


def spike_trains(rng, n, count, noise):
    S = noise * rng.standard_normal((n, 4000))
    for row, places in zip(S, rng.choice(4000, (n, count), replace=False)):
        row[places] += rng.choice([-1, 1], count) * rng.uniform(15, 25, count)
    return S


@pytest.mark.parametrize(("count", "size"), [(1, 40), (1, 1e12), (30, 100), (300, 1000), (150, 12)])
def test_glitches_are_left_out(rng, count, size):
    S = sources(rng)
    X, glitches = with_glitches(rng, mixing(rng), S, count, size)
    fit = fastica(X)
    assert_recovers(fit, S, ignoring=glitches)
    assert np.isin(fit.left_out, glitches).all()
    assert len(fit.left_out) >= 0.7 * count  # one that lies along a source does no harm
    assert_allclose(fit.sources, fit.transform(X))


def test_a_huge_glitch_does_not_hide_lesser_ones(rng):
    S = sources(rng)
    X, glitches = with_glitches(rng, mixing(rng), S, 3, np.array([1e15, 1e6, 100]))
    assert_array_equal(fastica(X).left_out, glitches)


def test_a_crackling_channel(rng):
    S = sources(rng)
    X = mixed(rng, S)
    X[0, ::40] += 10 * X[0].std() * rng.choice([-1, 1], 100)
    assert_recovers(fastica(X), S, ignoring=np.arange(0, 4000, 40))


@pytest.mark.parametrize(
    "options", [{"algorithm": "deflation"}, {"contrast": "kurtosis"}, {"contrast": "gauss"}]
)
def test_every_algorithm_is_guarded(rng, options):
    S = sources(rng)
    X, glitches = with_glitches(rng, mixing(rng, 4, 6), S, 3, 200)
    assert_recovers(fastica(X, **options), S, ignoring=glitches)


@pytest.mark.parametrize("noise", [0, 0.01, 0.5])
@pytest.mark.parametrize(("trains", "count"), [(1, 2), (2, 2), (2, 12), (4, 12), (4, 150)])
def test_spikes_are_kept(rng, trains, count, noise):
    S = sources(rng)
    S[:trains] = spike_trains(rng, trains, count, noise)
    fit = fastica(mixed(rng, S))
    assert_recovers(fit, S)
    assert not len(fit.left_out)


def test_a_glitch_among_spikes_goes_alone(rng):
    S = sources(rng)
    S[:1] = spike_trains(rng, 1, 12, 0.1)
    X, glitches = with_glitches(rng, mixing(rng), S, 1, 500)
    assert_array_equal(fastica(X).left_out, glitches)


@pytest.mark.parametrize("law", ["standard_cauchy", "lognormal"])
def test_heavy_tails_are_signal(rng, law):
    S = getattr(rng, law)(size=(3, 4000))
    fit = fastica(mixed(rng, S))
    assert_recovers(fit, S)
    assert len(fit.left_out) <= 4  # samples at which two sources are extreme at once


@pytest.mark.parametrize(("value", "count"), [(0, 8000), (4, 1000), (-9999, 2000), (1e30, 2000)])
def test_padding_is_left_out(rng, value, count):
    X = mixed(rng, sources(rng))
    fit = fastica(np.pad(X, [(0, 0), (0, count)], constant_values=value))
    assert_array_equal(fit.left_out, 4000 + np.arange(count))
    assert_allclose(fit.unmixing, fastica(X).unmixing, atol=1e-8)
    assert f"Left {count} identical samples (padding) out" in repr(fit)
    assert "wild" not in repr(fit)


def test_sources_that_rest_together_are_not_padding(rng):
    S = rng.uniform(1, 2, (2, 4000)) * (rng.random((2, 4000)) < 0.2)
    fit = fastica(mixed(rng, S))
    assert_recovers(fit, S)
    assert not len(fit.left_out)
