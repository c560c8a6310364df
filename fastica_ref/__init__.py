"""FastICA as the chapter states it, and ``fastica`` for your own data.

Arrays have shape (channels, samples).
"""

from .accuracy import alpha, asymptotic_variances, cramer_rao, gamma
from .baselines import gradient_step, newton_step
from .contrasts import Contrast
from .fitting import Fit, GaussianSourcesWarning, UnreliableComponentsWarning, fastica
from .iterations import ConvergenceWarning, Run, deflation, one_unit, symmetric, update
from .metrics import align, amari_index, minimum_distance_index
from .orthogonalization import gram_schmidt, orthogonalize, orthogonalize_iteratively
from .populations import Population, population
from .tables import read_channels
from .theory import J_G, c_ij, contrast_gap, kurtosis_limit, kurtosis_recursion, lambda_
from .whitening import Whitened, whiten

__all__ = [
    "J_G",
    "Contrast",
    "ConvergenceWarning",
    "Fit",
    "GaussianSourcesWarning",
    "Population",
    "Run",
    "UnreliableComponentsWarning",
    "Whitened",
    "align",
    "alpha",
    "amari_index",
    "asymptotic_variances",
    "c_ij",
    "contrast_gap",
    "contrasts",
    "cramer_rao",
    "deflation",
    "fastica",
    "gamma",
    "gradient_step",
    "gram_schmidt",
    "kurtosis_limit",
    "kurtosis_recursion",
    "lambda_",
    "laws",
    "minimum_distance_index",
    "newton_step",
    "one_unit",
    "orthogonalize",
    "orthogonalize_iteratively",
    "population",
    "read_channels",
    "symmetric",
    "update",
    "whiten",
]
