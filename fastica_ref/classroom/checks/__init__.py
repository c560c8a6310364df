"""The checks in assignments and problems. Each names the likely mistake in a student's function.

A check holds no solution. It tests the properties that define an answer, builds a question
backwards from its answer, or asks the reference package. Stored courses call it by name.
"""

from ..hints import Mistake, use_language
from ..judging import secret_rng
from .one_unit import (
    check_contraction,
    check_fit_rate,
    check_iterate,
    check_skew_winner,
    check_step,
)
from .several_units import (
    check_best_order,
    check_decorrelate,
    check_deflate,
    check_deflate_best,
    check_nearest_orthonormal,
    check_orthonormal_around,
    check_project_out,
    check_symmetric_mixed,
)
from .unknown_mixture import (
    check_agreement,
    check_remove_component,
    check_separate,
    check_sir,
    check_suspect_pair,
)
from .whitening import (
    check_gaussian_mean,
    check_law_with_kurtosis,
    check_negentropy,
    check_reduce,
    check_sphere,
    check_spoiled_kurtosis,
)

__all__ = [
    "Mistake",
    "check_agreement",
    "check_best_order",
    "check_contraction",
    "check_decorrelate",
    "check_deflate",
    "check_deflate_best",
    "check_fit_rate",
    "check_gaussian_mean",
    "check_iterate",
    "check_law_with_kurtosis",
    "check_nearest_orthonormal",
    "check_negentropy",
    "check_orthonormal_around",
    "check_project_out",
    "check_reduce",
    "check_remove_component",
    "check_separate",
    "check_sir",
    "check_skew_winner",
    "check_sphere",
    "check_spoiled_kurtosis",
    "check_step",
    "check_suspect_pair",
    "check_symmetric_mixed",
    "secret_rng",
    "use_language",
]
