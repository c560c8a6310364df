"""The eight labs, in order."""

from collections.abc import Callable
from typing import NamedTuple

from . import directions, separation, steps
from .attempt import Attempt


class Lab(NamedTuple):
    writes: tuple[str, ...]  # the functions that the reader completes
    judge: Callable[[Attempt], None]


LABS = {
    1: Lab(("make_white",), directions.whitening),
    2: Lab(("projections",), directions.projection),
    3: Lab(("signed_contrast",), directions.contrast),
    4: Lab(("fixed_point_step", "has_settled"), steps.step_and_stop),
    5: Lab(("predict_winner",), steps.winner),
    6: Lab(("orthogonal_rows",), steps.orthogonalization),
    7: Lab(("my_nonlinearity",), separation.nonlinearity),
    8: Lab(("unmix_steps",), separation.party),
}
