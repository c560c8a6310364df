import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from fastica_ref import laws, population

KURTOSES = [
    (laws.uniform(), -1.2),
    (laws.laplace(), 3),
    (laws.logistic(), 1.2),
    (laws.gaussian(), 0),
    (laws.exponential(), 6),
    (laws.student_t(5), 6),
    (laws.student_t(9), 1.2),
    (laws.binary(), -2),
    (laws.discrete([0, 1], [0.9, 0.1]), 1 / 0.09 - 6),
    (laws.gaussian_mixture([1, 1], [-1, 1], [1, 1]), -0.5),
    *((laws.generalized_gaussian(a), stats.gennorm(a).stats("k")) for a in (0.2, 0.6, 6, 100)),
]
IDS = [law.name for law, _ in KURTOSES]


@pytest.mark.parametrize(("law", "kurtosis"), KURTOSES, ids=IDS)
def test_moments_match_closed_forms(law, kurtosis):
    assert_allclose([law.moment(k) for k in range(3)], [1, 0, 1], atol=1e-8)
    assert_allclose(law.kurtosis, kurtosis, rtol=1e-7, atol=1e-10)


@pytest.mark.parametrize("law", [law for law, _ in KURTOSES], ids=IDS)
def test_samples_follow_the_law(law):
    values = np.cos(law.sample(100_000) - 0.5)
    assert abs(values.mean() - law.expect(lambda s: np.cos(s - 0.5))) < 4 * values.std() / 316


@pytest.mark.parametrize(
    ("law", "peer"),
    [
        (laws.uniform(), stats.uniform(-(3**0.5), 2 * 3**0.5)),
        (laws.laplace(), stats.laplace(scale=0.5**0.5)),
        (laws.logistic(), stats.logistic(scale=3**0.5 / np.pi)),
        (laws.gaussian(), stats.norm()),
        (laws.exponential(), stats.expon(-1)),
        *((laws.student_t(df), stats.t(df, scale=1 / stats.t(df).std())) for df in (2.5, 5, 1e9)),
        *(
            (laws.generalized_gaussian(a), stats.gennorm(a, scale=1 / stats.gennorm(a).std()))
            for a in (0.2, 1.5, 100)
        ),
    ],
    ids=lambda item: getattr(item, "name", ""),
)
def test_densities_and_samples_are_those_of_scipy(law, peer):
    s = np.r_[-900, np.linspace(-9, 9, 73), 900]
    assert_allclose(law.pdf(s), peer.pdf(s), rtol=1e-9, atol=1e-300)
    assert_allclose(law.pdf(0.5), peer.pdf(0.5), rtol=1e-9)
    assert_allclose(law.sample(50, rng=3), peer.rvs(50, np.random.default_rng(3)), rtol=1e-12)


@pytest.mark.parametrize(
    "law",
    [
        laws.logistic(),
        laws.student_t(5),
        laws.generalized_gaussian(3),
        laws.gaussian_mixture([2, 1], [-1, 1], [0.5, 0.7]),
    ],
    ids=repr,
)
def test_fisher_information_matches_adaptive_quadrature(law):
    def integrand(s):
        return ((law.pdf(s + 1e-5) - law.pdf(s - 1e-5)) / 2e-5) ** 2 / (law.pdf(s) + 1e-300)

    expected = integrate.quad(integrand, -60, 60, points=[-3, 0, 3], limit=200)[0]
    assert_allclose(law.fisher_information, expected, rtol=1e-6)


@pytest.mark.parametrize(("df", "order"), [(3, 3), (3, 4), (4, 4), (5, 5), (5, 6)])
def test_a_moment_that_does_not_exist_is_an_error(df, order):
    with pytest.raises(ValueError, match="does not exist"):
        laws.student_t(df).moment(order)


def test_three_points_keep_four_moments():
    three = laws.exponential().three_point()
    assert_allclose([three.moment(k) for k in range(1, 5)], [0, 1, 2, 9], atol=1e-10)


def test_a_grid_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match="too many for memory"):
        population([laws.laplace()] * 5)
