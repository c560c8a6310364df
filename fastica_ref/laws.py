"""Source laws with mean 0 and variance 1, which can be sampled or integrated exactly.

The densities are written out: loading ``scipy.stats`` would cost each notebook most of a second.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import gamma

import numpy as np
from numpy.typing import ArrayLike

from ._quadrature import PANEL_POINTS, density_rule
from ._types import Array, Seed
from ._validation import real_array
from .contrasts import Function

Draw = Callable[[int, np.random.Generator], Array]


@dataclass(frozen=True, eq=False)
class Law:
    """The distribution of one source. Build one with the functions of this module.

    It has a ``name``, the ``nodes`` and ``weights`` of its quadrature, and a function ``draw``
    of a length and a generator. Its ``pdf`` and ``fisher_information`` may be None, and
    ``cut_tails`` marks the outermost nodes, on which an integral must have died away.

    >>> from fastica_ref import laws
    >>> round(laws.laplace().kurtosis, 10)
    3.0
    >>> laws.laplace().sample(1000, rng=0).shape
    (1000,)
    """

    name: str
    nodes: Array = field(repr=False)
    weights: Array = field(repr=False)
    draw: Draw = field(repr=False)
    pdf: Function | None = field(default=None, repr=False)
    fisher_information: float | None = field(default=None, repr=False)
    cut_tails: tuple[slice, ...] = field(default=(), repr=False)

    def sample(self, T: int, rng: Seed = 0) -> Array:
        """Draw T independent values. ``rng`` is a seed or a NumPy generator."""
        return self.draw(T, np.random.default_rng(rng))

    def expect(self, f: Function) -> float:
        r"""Return :math:`\mathrm{E}[f(s)]` by quadrature. Raise an error if there is none."""
        with np.errstate(over="ignore", invalid="ignore"):
            terms = self.weights * f(self.nodes)
        size = np.abs(terms)
        # A convergent integral has nothing left in the panels where its tails were cut.
        unsettled = any(size[tail].sum() > 1e-9 * size.sum() for tail in self.cut_tails)
        if unsettled or not np.isfinite(size.sum()):
            raise ValueError(
                f"This expectation does not exist for the {self.name} law, or converges too slowly "
                "to compute. Use a function that grows more slowly, or a law with lighter tails."
            )
        return float(terms.sum())

    def moment(self, order: int) -> float:
        r"""Return :math:`\mathrm{E}[s^\text{order}]`."""
        return self.expect(lambda s: s**order)

    @property
    def kurtosis(self) -> float:
        r"""The excess kurtosis :math:`\mathrm{E}[s^4] - 3`, which is 0 for a Gaussian."""
        return self.moment(4) - 3

    def three_point(self) -> "Law":
        """Return a law on three points with the same first four moments: all that the cube sees."""
        m3, m4 = self.moment(3), self.moment(4)
        a, b = np.roots([1, -m3, m3**2 - m4])
        p_a, p_b = 1 / (a * (a - b)), 1 / (b * (b - a))
        return discrete([a, b, 0], [p_a, p_b, max(1 - p_a - p_b, 0)])


def sample(laws: Sequence[Law], T: int, rng: Seed = 0) -> Array:
    """Draw independent sources, a row of T values for each of ``laws``, with the seed ``rng``."""
    generator = np.random.default_rng(rng)
    return np.array([law.sample(T, generator) for law in laws])


_LEFT, _RIGHT = slice(PANEL_POINTS), slice(-PANEL_POINTS, None)


def _continuous(
    name: str,
    pdf: Function,
    draw: Draw,
    reach: float,
    fisher: float | None = None,
    breaks: ArrayLike = (),
    support: tuple[float, float] = (-np.inf, np.inf),
) -> Law:
    """Build a law from its density on the support, integrating the tails as far as ``reach``."""
    low, high = support

    def density(s: ArrayLike) -> Array:
        s = np.asarray(s, dtype=float)
        return pdf(s.clip(low, high)) * ((low <= s) & (s <= high))

    nodes, weights = density_rule(density, max(low, -reach), min(high, reach), breaks)
    tails = tuple(tail for tail, end in ((_LEFT, low), (_RIGHT, high)) if np.isinf(end))
    return Law(name, nodes, weights, draw, density, fisher, tails)


def uniform() -> Law:
    r"""Uniform between :math:`-\sqrt{3}` and :math:`\sqrt{3}`. Kurtosis -1.2."""
    b = 3**0.5
    return _continuous(
        "uniform",
        pdf=lambda s: np.full_like(s, 1 / (2 * b)),
        draw=lambda T, rng: 2 * b * rng.random(T) - b,
        reach=b,
        support=(-b, b),
    )


def laplace() -> Law:
    """Two-sided exponential. Kurtosis 3."""
    b = 0.5**0.5
    return _continuous(
        "Laplace",
        pdf=lambda s: np.exp(-np.abs(s) / b) / (2 * b),
        draw=lambda T, rng: b * rng.laplace(size=T),
        reach=57,
        fisher=2,
    )


def logistic() -> Law:
    """Logistic. Kurtosis 1.2."""
    b = 3**0.5 / np.pi
    return _continuous(
        "logistic",
        pdf=lambda s: np.exp(-2 * np.logaddexp(s / (2 * b), -s / (2 * b))) / b,
        draw=lambda T, rng: b * rng.logistic(size=T),
        reach=45,
        fisher=np.pi**2 / 9,
    )


def gaussian() -> Law:
    r"""The standard normal law, written :math:`\nu` in (8.1)."""
    return _continuous("Gaussian", _bell, lambda T, rng: rng.standard_normal(T), reach=15, fisher=1)


def _bell(s: Array) -> Array:
    return np.exp(-s * s / 2) / np.sqrt(2 * np.pi)


def exponential() -> Law:
    """Exponential, shifted to mean 0. Third moment 2, kurtosis 6."""
    return _continuous(
        "exponential",
        pdf=lambda s: np.exp(-(s + 1)),
        draw=lambda T, rng: rng.standard_exponential(T) - 1,
        reach=71,
        support=(-1, np.inf),
    )


def student_t(df: float) -> Law:
    """Student's t with df > 2. Only moments of order below df exist."""
    if not 2 < df < np.inf:
        raise ValueError(f"The variance of t({df}) does not exist. Pass a finite df above 2.")
    x = df / 2  # gamma overflows above 171, and by then the series is exact to 1e-12
    series = x**0.5 * np.polyval([-21 / 32768, 5 / 1024, 1 / 128, -1 / 8, 1], 1 / x)
    height = (gamma(x + 1 / 2) / gamma(x) if x < 170 else series) / np.sqrt(np.pi * (df - 2))
    peak = (df - 2) ** 0.5 * 2.0 ** np.arange(8)  # narrow when df is near 2
    peak = peak[peak < 1]
    return _continuous(
        f"t({df:g})",
        pdf=lambda s: height * np.exp(-(df + 1) / 2 * np.log1p(s * s / (df - 2))),
        draw=lambda T, rng: ((df - 2) / df) ** 0.5 * rng.standard_t(df, T),
        reach=1e36,
        fisher=df * (df + 1) / ((df - 2) * (df + 3)),
        breaks=np.r_[-peak, peak],
    )


def generalized_gaussian(shape: float) -> Law:
    r"""Density proportional to :math:`\exp(-|s / b|^\text{shape})`.

    Shape 1 is Laplace, 2 is Gaussian, and a large one is nearly uniform.
    """
    if not 0.2 <= shape <= 100:
        raise ValueError(f"The shape is {shape}. Pass a number from 0.2 to 100.")
    b = (gamma(1 / shape) / gamma(3 / shape)) ** 0.5

    def draw(T: int, rng: np.random.Generator) -> Array:
        sizes = b * rng.gamma(1 / shape, size=T) ** (1 / shape)
        return np.where(rng.random(T) < 0.5, -sizes, sizes)

    cusp = np.geomspace(1e-9 * b, 1, 24)
    shoulder = b * (2.0 ** np.arange(-24, 8)) ** (1 / shape)
    breaks = np.r_[cusp, shoulder[shoulder > b / 4]]
    return _continuous(
        f"generalized Gaussian({shape:g})",
        pdf=lambda s: np.exp(-(np.abs(s / b) ** shape)) * shape / (2 * b * gamma(1 / shape)),
        draw=draw,
        reach=b * 200 ** (1 / shape),
        fisher=shape**2 * gamma(2 - 1 / shape) / gamma(1 / shape) / b**2 if shape > 0.5 else None,
        breaks=np.r_[-breaks, breaks],
    )


def discrete(values: ArrayLike, probabilities: ArrayLike | None = None) -> Law:
    """The law on ``values`` with these ``probabilities`` (equal by default), shifted and scaled."""
    p, nodes, _ = _standardize(probabilities, values, np.zeros(np.shape(values)))
    return Law("discrete", nodes, p, lambda T, rng: rng.choice(nodes, T, p=p))


def binary() -> Law:
    """-1 or 1 with equal chance. Kurtosis -2, the least possible."""
    law = discrete([-1, 1])
    return replace(law, name="binary", draw=lambda T, rng: np.sign(rng.standard_normal(T)))


def gaussian_mixture(probabilities: ArrayLike, means: ArrayLike, deviations: ArrayLike) -> Law:
    """A mixture of Gaussians, shifted and scaled as a whole.

    ``probabilities``, ``means`` and standard ``deviations`` have one entry for each Gaussian.
    """
    p, m, sd = _standardize(probabilities, means, deviations)
    if (sd <= 0).any():
        raise ValueError("Every deviation must be positive. For point masses, use discrete().")

    def parts(s: Array) -> Array:
        return p * _bell((np.asarray(s)[..., None] - m) / sd) / sd

    def pdf(s: Array) -> Array:
        return parts(s).sum(axis=-1)

    def draw(T: int, rng: np.random.Generator) -> Array:
        part = rng.choice(len(p), T, p=p)
        return rng.normal(m[part], sd[part])

    breaks = (m + sd * np.arange(-12, 13, 2)[:, None]).ravel()
    nodes, weights = density_rule(pdf, breaks.min(), breaks.max(), breaks)
    score = (parts(nodes) * (nodes[:, None] - m) / sd**2).sum(axis=1) / pdf(nodes)
    fisher = float(weights @ score**2)
    return Law("Gaussian mixture", nodes, weights, draw, pdf, fisher, (_LEFT, _RIGHT))


def _standardize(
    probabilities: ArrayLike | None, means: ArrayLike, deviations: ArrayLike
) -> tuple[Array, Array, Array]:
    """Shift and scale the parts of a mixture so that the whole has mean 0 and variance 1."""
    m, sd = real_array(means, "values"), real_array(deviations, "deviations")
    p = np.ones_like(m) if probabilities is None else real_array(probabilities, "probabilities")
    if m.ndim != 1 or not m.shape == p.shape == sd.shape or (p < 0).any() or p.sum() == 0:
        raise ValueError("Pass lists of one length, with no negative probability and not all 0.")
    if np.ptp(m[p > 0]) == 0 and not sd[p > 0].any():
        raise ValueError("This law is constant, so it cannot have variance 1. Give it two values.")
    p = p / p.sum()
    m = m - p @ m
    scale = np.sqrt(p @ (m**2 + sd**2))
    return p, m / scale, sd / scale
