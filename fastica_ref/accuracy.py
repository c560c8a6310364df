r"""Asymptotic variances: :math:`v_{ij} = \lim T \operatorname{Var} P_{ij}`, for a global matrix."""

from collections.abc import Sequence

import numpy as np

from ._types import Array
from .contrasts import ContrastLike, as_contrast
from .laws import Law
from .theory import lambda_


def gamma(law: Law, contrast: ContrastLike = "logcosh") -> float:
    r"""Return :math:`\gamma = \operatorname{Var} g(s) - \mathrm{E}[s\,g(s)]^2`.

    It is the variance of :math:`g(s)` that no straight line explains.

    ``law`` is that of the source s, and ``contrast`` is a name or a Contrast.
    """
    g = as_contrast(contrast).g
    mean, mu = law.expect(g), law.expect(lambda s: s * g(s))
    return law.expect(lambda s: (g(s) - mean - mu * s) ** 2)


def alpha(law: Law, contrast: ContrastLike = "logcosh") -> float:
    r"""Return the one-unit variance :math:`\alpha = \gamma / \lambda^2`, which may be infinite.

    ``law`` is that of the source, and ``contrast`` is a name or a Contrast.

    >>> from fastica_ref import alpha, laws
    >>> round(alpha(laws.laplace(), "kurtosis"), 10)
    6.0
    """
    return float(_ratio(np.array(gamma(law, contrast)), np.array(lambda_(law, contrast) ** 2)))


def asymptotic_variances(
    laws: Sequence[Law],
    contrast: ContrastLike | list[ContrastLike] = "logcosh",
    algorithm: str = "symmetric",
) -> Array:
    """Return :math:`v_{ij}` for the leak of source j into estimate i, with 0 on the diagonal.

    Args:
        laws: The sources; for deflation, in order of extraction.
        contrast: One contrast, or a list with one for each source.
        algorithm: "one_unit", "deflation" or "symmetric".

    >>> from fastica_ref import asymptotic_variances, laws
    >>> asymptotic_variances([laws.laplace()] * 2, "kurtosis", "deflation").round(10)
    array([[0., 6.],
           [7., 0.]])
    """
    contrasts = contrast if isinstance(contrast, list) else [contrast] * len(laws)
    if len(contrasts) != len(laws):
        raise ValueError(f"Pass one contrast, or one for each of the {len(laws)} sources.")
    gammas = np.array([gamma(law, c) for law, c in zip(laws, contrasts)])
    tau = np.abs([lambda_(law, c) for law, c in zip(laws, contrasts)])
    alphas = _ratio(gammas, tau**2)
    i, j = np.indices((len(laws), len(laws)))
    if algorithm == "one_unit":
        v = alphas[i]
    elif algorithm == "deflation":
        v = np.where(j > i, alphas[i], alphas[j] + 1)
    elif algorithm == "symmetric":
        v = _ratio(gammas[i] + gammas[j] + tau[j] ** 2, (tau[i] + tau[j]) ** 2)
    else:
        raise ValueError(f"Unknown algorithm {algorithm!r}. Use one_unit, deflation or symmetric.")
    return np.where(i == j, 0.0, v)


def cramer_rao(laws: Sequence[Law]) -> Array:
    r"""Return the Cramér-Rao bound on each :math:`v_{ij}`, from the laws' Fisher informations.

    .. math:: v_{ij} \ge \frac{\mathcal{I}_j}{\mathcal{I}_i \mathcal{I}_j - 1}
    """
    for law in laws:
        if law.fisher_information is None:
            raise ValueError(
                f"The {law.name} law has no finite Fisher information, so the bound does not "
                "apply. Use a law whose density has no jump."
            )
    fisher = np.array([law.fisher_information for law in laws])
    i, j = np.indices((len(laws), len(laws)))
    return np.where(i == j, 0.0, _ratio(fisher[j], fisher[i] * fisher[j] - 1))


def _ratio(top: Array, bottom: Array) -> Array:
    """Divide, taking a denominator that is only rounding as 0."""
    return np.divide(top, bottom, out=np.full(top.shape, np.inf), where=bottom > 1e-24)
