from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from fastica_ref import contrasts

ALL = [
    contrasts.logcosh(),
    contrasts.logcosh(1.7),
    contrasts.gauss(),
    contrasts.gauss(0.6),
    contrasts.kurtosis(),
    contrasts.skew(),
]


@pytest.mark.parametrize("c", ALL, ids=repr)
def test_derivatives_match_finite_differences(c):
    u, h = np.linspace(-4, 4, 41), 1e-5
    for function, derivative in [(c.G, c.g), (c.g, c.dg), (c.dg, c.d2g)]:
        assert_allclose((function(u + h) - function(u - h)) / (2 * h), derivative(u), atol=1e-7)


def test_logcosh_does_not_overflow():
    values = contrasts.logcosh(2).G(np.array([-1e6, 0.5, 1e6]))
    assert_allclose(values, [1e6 - np.log(2) / 2, np.log(np.cosh(1)) / 2, 1e6 - np.log(2) / 2])


def test_any_object_with_the_three_functions_is_a_contrast():
    own = SimpleNamespace(G=np.sin, g=np.cos, dg=lambda u: -np.sin(u))
    assert contrasts.as_contrast(own).g(0.0) == 1
