"""Update (8.3) over blocks, with g evaluated in place: where a fit spends its time."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ...contrasts import Contrast, logcosh
from ..batches import Moments, Nonlinearity, in_batches, moments
from ..blocks import blocks, products


def update(W: NDArray, Z: NDArray, nonlinearity: Nonlinearity) -> Array:
    """Return E[g(Wz) z^T] - diag(E[g'(Wz)]) W, working in the precision of W."""
    sums, slopes = np.zeros(W.shape), np.zeros(len(W))
    for block in blocks(Z):
        block = block.astype(W.dtype, copy=False)
        g, slope = nonlinearity(W @ block)
        sums += products(g, block)
        slopes += slope
    return (sums - slopes[:, None] * W) / Z.shape[1]


def update_in_batches(W: NDArray, Z: NDArray, g: Nonlinearity) -> tuple[Array, Moments]:
    """Return the same update, and the moments of g(y) with y = Wz that it is made of."""
    batches = in_batches(Z)
    seen = moments(batches, len(W), lambda z: g(W @ z), W.dtype.type)
    U = seen.products.mean(axis=0, dtype=float) - seen.slope * W
    if (rest := Z[:, batches[0].size :]).size:
        U += (update(W, rest, g) - U) * rest.size / Z.size
    return U, replace(seen, products=(seen.products @ W.T).astype(np.float32))


def tanh(y: NDArray, a: float = 1) -> tuple[NDArray, NDArray]:
    """The nonlinearity of log cosh, with g' = a (1 - g^2)."""
    if a != 1:
        y *= a
    g = np.tanh(y, out=y)
    return g, a * (y.shape[1] - np.vecdot(g, g))


def from_contrast(contrast: Contrast) -> Nonlinearity:
    """Return the nonlinearity that applies one contrast to every row."""
    if contrast.name == "logcosh" and contrast == logcosh(contrast.a):
        return partial(tanh, a=contrast.a)

    def evaluate(y: NDArray) -> tuple[NDArray, NDArray]:
        y = y.astype(float, copy=False)
        g, slope = contrast.g(y), np.broadcast_to(contrast.dg(y), y.shape).sum(axis=1)
        if np.shape(g) != y.shape or not np.isfinite(g.sum() + slope.sum()):
            raise ValueError(
                "The contrast does not give a finite number for each entry of an array. "
                'Mend its g and dg, or use contrast="auto".'
            )
        return g, slope

    return evaluate
