"""The public call: the steps of the manual, in order."""

import sys

import numpy as np
from numpy.typing import ArrayLike

from .._types import Array, Seed
from ..contrasts import ContrastLike, as_contrast
from .assess import advice, verdicts
from .blocks import UFUNC_BUFFER, Indices, blocks, project
from .prepare import inputs
from .prepare.padding import padding
from .prepare.trimming import whiten_and_trim
from .result import Fit
from .solve import kernel
from .solve.rotation import Rotation
from .solve.solver import Solver, nearest_orthogonal
from .thresholds import CLOSE_CUT

STEPS = 2000


@np.errstate()  # restores NumPy's buffer size on return
def fastica(
    X: ArrayLike,
    n_components: int | float | None = None,
    contrast: ContrastLike = "auto",
    algorithm: str = "symmetric",
    tol: float = 1e-6,
    max_iter: int | None = None,
    rng: Seed = 0,
    progress: bool = False,
    trim: bool = True,
) -> Fit:
    """Separate a recording into independent components, and say which of them to trust.

    Args:
        X: Real data of shape (channels, samples), in any units. It is not modified.
        n_components: How many principal components to keep, after scaling each channel to unit
            variance; or, below 1, the share of that variance to keep. By default, the rank of X.
        contrast: "auto" fits the best g to each component. Otherwise "logcosh", "gauss",
            "kurtosis", "skew", or a Contrast.
        algorithm: "symmetric" or "deflation".
        tol: Stop when the next step would change no row of W by this much, as 1 - abs(w_new . w).
            Damped steps are short, so they go on to a stricter limit: by default, 1e-10.
        max_iter: The most steps to take in all stages together. By default 2000, or for
            deflation, whose steps move one row each, 2000 for each component.
        rng: A seed or a NumPy generator, for the start. Reliable components hardly depend on it.
        progress: Whether to show each step on standard error.
        trim: Whether to leave padding and outliers out of the fit.

    Returns:
        The sources, the matrices and the verdicts. Print it to see them as a table.

    Raises:
        ValueError: If the data or an option cannot be used. The message names the cure.

    Warns:
        ConvergenceWarning: If the steps ran out.
        GaussianSourcesWarning: If some components pass for Gaussian.
        UnreliableComponentsWarning: If there is another reason to doubt a component.

    >>> import numpy as np
    >>> from fastica_ref import fastica
    >>> rng = np.random.default_rng(0)
    >>> S = np.array([rng.laplace(size=5000), rng.uniform(-1, 1, 5000)])
    >>> fit = fastica([[2, 1], [1, 1]] @ S)
    >>> fit.reliable
    array([ True,  True])
    >>> np.corrcoef(S[0], fit.sources[0])[0, 1].round(2).item()
    1.0
    """
    np.setbufsize(UFUNC_BUFFER)
    inputs.check_options(n_components, algorithm, tol, max_iter)
    named = None if contrast == "auto" else kernel.from_contrast(as_contrast(contrast))
    data, deflate = inputs.read(X, n_components), algorithm == "deflation"

    # 1 and 2. Whiten, and trim.
    padded = padding(data) if trim else np.zeros(data.shape[1], dtype=bool)
    space, white, kept = whiten_and_trim(data, padded, n_components, tol, trim)
    n = space.count(n_components)

    # 3 to 5. Iterate, fit the contrast, and escape mixtures. The start is drawn among the
    # channels, because the signs of the principal axes depend on the LAPACK in use.
    start = np.random.default_rng(rng).standard_normal((n, len(data))) @ space.axes[:, :n]
    solver = Solver(max_iter or STEPS * (n if deflate else 1), progress, white.dtype.type)
    rotation = Rotation(solver, named, deflate)
    W, g, mixed = rotation.find(white[:n], nearest_orthogonal(start), tol)
    if progress:
        print(file=sys.stderr)

    # 6 to 8. Measure the error, test the model, and judge.
    for block in blocks(white[:n]):
        block[:] = W.astype(white.dtype) @ block
    evidence = verdicts.gather(white, n, g, rotation.last, deflate)
    del white, block, rotation  # to make room for the sources
    close_cut = n < space.rank and space.sizes[n] > CLOSE_CUT * space.sizes[n - 1]
    doubts, groups = verdicts.judge(evidence, mixed, solver.converged, close_cut)

    # 9. Fix the order and the signs, and unmix every sample.
    loadings = space.axes[:, :n] * space.sizes[:n] @ W.T
    shares = (loadings**2).sum(axis=0) / np.count_nonzero(space.deviation)
    order, signs = _arrangement(loadings, shares, evidence.kurtosis)
    unmixing = (signs[:, None] * W @ space.whitener(n))[order]
    number, pairs = np.argsort(order), np.ix_(order, order)
    fit = Fit(
        sources=project(unmixing, data, space.mean),
        unmixing=unmixing,
        mixing=(space.deviation[:, None] * loadings * signs)[:, order],
        mean=space.mean,
        channels=inputs.labels(X),
        spectrum=space.spectrum,
        variance_share=shares[order],
        kurtosis=evidence.kurtosis[order],
        standard_error=evidence.standard_error[pairs],
        misfit=evidence.misfit.leaks[pairs],
        cut_error=evidence.misfit.cut[order],
        independent=evidence.look_independent(mixed),
        doubts=tuple(doubts[i] for i in order),
        groups=tuple(sorted(tuple(sorted(number[group].tolist())) for group in groups)),
        left_out=np.flatnonzero(~kept),
        padding=int(np.count_nonzero(padded)),
        converged=solver.converged,
        n_iter=solver.n_iter,
        damped=solver.damped,
        _remainder=space.remainder(data, n),
    )
    advice.warn(fit.doubts, fit.groups, solver.max_iter)
    return fit


def _arrangement(loadings: Array, shares: Array, kurtosis: Array) -> tuple[Indices, Array]:
    """Put large components first, and make the largest loading of each positive.

    The tiny tilts settle exact ties (white data, a negated channel) before rounding can.
    """
    order = np.argsort(-shares * (1 + 1e-7 * np.arctan(kurtosis)))
    tilt = 1 - 1e-9 * np.arange(len(loadings))[:, None]
    strongest = np.abs(loadings * tilt).argmax(axis=0)
    return order, np.sign(loadings[strongest, np.arange(len(shares))])
