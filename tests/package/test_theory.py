"""Values here come from 25-digit quadrature, closed forms, or the literature."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fastica_ref as ica
from fastica_ref import laws, population
from fastica_ref.contrasts import logcosh

KINDS = [laws.uniform(), laws.laplace(), laws.logistic(), laws.exponential()]


@pytest.mark.parametrize(
    ("contrast", "lambdas", "products", "alphas"),
    [
        (
            "logcosh",
            [0.126083107, -0.147762104, -0.059741845],
            [0.00337533, 0.00536826, 0.00091455],
            [0.689128, 2.014812, 10.366592, 3.135247],
        ),
        (
            "gauss",
            [0.217090626, -0.210639219, -0.084071586],
            [0.00949898, 0.01069318, 0.00180249],
            [0.710483, 1.821402, 10.959866, 3.936228],
        ),
        ("kurtosis", [-1.2, 3, 1.2], [0.36, 2.25, 0.36], [3 / 7, 6, 108 / 7, 5]),
    ],
)
def test_lambda_gap_and_alpha(contrast, lambdas, products, alphas):
    assert_allclose([ica.lambda_(law, contrast) for law in KINDS[:3]], lambdas, atol=1e-9)
    contrast_values = [ica.J_G([1], population([law]), contrast) for law in KINDS[:3]]
    assert_allclose(np.sqrt(contrast_values) * np.abs(lambdas), products, atol=1e-8)
    assert_allclose([ica.alpha(law, contrast) for law in KINDS], alphas, atol=1e-6)


def test_constants():
    assert_allclose(laws.gaussian().expect(logcosh().G), 0.3745672075, atol=1e-10)
    assert_allclose(ica.c_ij(KINDS[3], KINDS[3]), -1.805554041, atol=1e-9)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (KINDS[:2], [-0.427269, 0.0637832, -1.34033e-4]),
        ([KINDS[3]] * 2, [0.381721, -0.0119097, -2.60989e-4, -1.23040e-7]),
    ],
)
def test_the_runs_of_figure_8_1(pair, expected):
    q = ica.one_unit(population(pair), w0=[0.8, 0.6], tol=None, max_iter=len(expected)).iterates
    assert_allclose(q[1:, 1] / q[1:, 0], expected, rtol=1e-5)


def test_the_totals_of_miettinen_nordhausen_and_taskinen():
    two = [laws.exponential(), laws.student_t(9)]
    for order, total in [(two, 44.74), (two[::-1], 67.66)]:
        V = ica.asymptotic_variances([*order, laws.gaussian()], "logcosh", "deflation")
        assert abs(V.sum() - total) < 0.005


def test_symmetric_variances_match_simulation():
    rng, pair = np.random.default_rng(0), KINDS[:2]
    whites = (ica.whiten(laws.sample(pair, 3000, rng)) for _ in range(500))
    gains = [ica.align(ica.symmetric(white.Z, W0=np.eye(2)).W @ white.V) for white in whites]
    off = ~np.eye(2, dtype=bool)
    assert_allclose(3000 * np.var(gains, 0)[off], ica.asymptotic_variances(pair)[off], rtol=0.15)


def test_the_bound_for_two_laplace_sources():
    assert_allclose(ica.cramer_rao([KINDS[1]] * 2), [[0, 2 / 3], [2 / 3, 0]])


def test_indices():
    P = np.array([[1, 0.1], [0.2, 1]])
    for same in (P, -3 * P[::-1]):
        assert_allclose(ica.amari_index(same), 0.15)
        assert_allclose(ica.minimum_distance_index(same), 0.2199148, atol=1e-7)
    assert ica.amari_index(np.ones((3, 3))) == 1
