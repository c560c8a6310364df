"""Whitening that finds the rank of a recording, whatever the units of its channels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._types import Array
from ..blocks import Mask, blocks, project, row_sums, subsample
from ..thresholds import ALWAYS_DROPPED, FLOAT_STEPS, NEVER_DROPPED, ROUNDING


@dataclass(frozen=True, eq=False)
class Principal:
    """The principal axes (columns) of channels scaled to unit variance, and their singular values.

    The first ``rank`` are real, largest first. The others are flat, or hold only rounding.
    """

    mean: Array
    deviation: Array
    axes: Array
    sizes: Array
    rank: int

    @property
    def spectrum(self) -> Array:
        """The share of the variance along each real axis."""
        return self.sizes[: self.rank] ** 2 / np.count_nonzero(self.deviation)

    def whitener(self, n: int) -> Array:
        """The matrix that takes centred channels to n white ones."""
        return (self.axes[:, :n] / self.sizes[:n]).T * _inverse(self.deviation)

    def whiten(self, X: NDArray, kept: Mask | None, n: int, single: bool) -> NDArray:
        """Return the first n white rows of the kept samples: in float32 if asked and safe."""
        units = self.deviation[self.deviation > 0]
        safe = (
            self.sizes[n - 1] > NEVER_DROPPED * self.sizes[0] and np.abs(np.log10(units)).max() < 20
        )
        return project(
            self.whitener(n), X, self.mean, kept, np.float32 if single and safe else float
        )

    def count(self, n_components: float | None) -> int:
        """The number of real axes that ``n_components`` asks for, as far as there are any."""
        if n_components is not None and n_components < 1:
            n_components = int(np.searchsorted(self.spectrum.cumsum(), n_components)) + 1
        return min(int(n_components or self.rank), self.rank)

    def remainder(self, X: NDArray, n: int) -> tuple[Array, Array]:
        """Return two factors of the part of X that lies outside the first n axes."""
        units = np.where(self.deviation > 0, self.deviation, 1)[:, None]
        if self.axes.shape[1] == len(X):
            return units * self.axes[:, n:], project((self.axes[:, n:] / units).T, X, self.mean)
        scaled, used = (X - self.mean[:, None]) / units, self.axes[:, :n]
        return units * (scaled - used @ (used.T @ scaled)), np.eye(X.shape[1])


def principal(X: NDArray, kept: Mask | None = None, stored: bool = False) -> Principal:
    """Analyse the kept samples. If X is as it was ``stored``, its rounding is no direction."""
    n, T = len(X), X.shape[1] if kept is None else np.count_nonzero(kept)
    # Measured from one of its own samples, a flat channel is exactly 0 and an offset does no harm.
    origin = X[:, 0 if kept is None else kept.argmax()].astype(float)
    total, products = np.zeros(n), np.zeros((n, n if n < T else 1))
    for block in blocks(X, kept):
        block = block - origin[:, None]
        total += row_sums(block)
        products += block @ block.T if n < T else np.vecdot(block, block)[:, None]
    products -= total[:, None] * (total if n < T else total[:, None]) / T
    mean = origin + total / T
    deviation = np.sqrt(np.abs(products.diagonal() if n < T else products[:, 0]) / (T - 1))
    # A channel is flat too if only its last bit flickers, or in float64 its last few.
    bit = float(np.finfo(X.dtype if stored and X.dtype.kind == "f" else float).eps)
    deviation *= deviation > max(bit / 2, 1e-15) * np.abs(mean) + 1e-100
    scale = _inverse(deviation)
    if n < T:
        variances, axes = np.linalg.eigh(products * np.outer(scale, scale) / (T - 1))
        if variances[0] > NEVER_DROPPED**2 * variances[-1]:
            return Principal(mean, deviation, axes[:, ::-1], np.sqrt(variances[::-1]), n)
    # Squaring hides small directions, so factor the data themselves.
    factor = np.empty((0, n))
    for block in blocks(X, kept):
        factor = np.vstack([factor, (block.T - mean) * scale])
        factor = np.asarray(np.linalg.qr(factor, mode="r")) if n < T else factor
    axes, sizes, _ = np.linalg.svd(factor.T / np.sqrt(T - 1), full_matrices=False)
    floor = ALWAYS_DROPPED * sizes[0]
    if stored and ((sizes > floor) & (sizes <= NEVER_DROPPED * sizes[0])).any():
        few = subsample(X, 2000)
        few = few if kept is None else few[:, subsample(kept[None], 2000)[0]]
        rounding = np.linalg.norm(axes.T * ([_rounding_step(x) for x in few] * scale), axis=1)
        floor = np.clip(ROUNDING * rounding, floor, NEVER_DROPPED * sizes[0])
    order = np.argsort(sizes <= floor, kind="stable")
    return Principal(mean, deviation, axes[:, order], sizes[order], int((sizes > floor).sum()))


def _rounding_step(channel: NDArray) -> float:
    """Read the step from the values: a type says little once data are converted or scaled."""
    levels = np.unique(channel).astype(float)
    peak = np.abs(levels).max()
    with np.errstate(over="ignore"):
        kind = next(t for t in ("f2", "f4", "f8") if (levels.astype(t) == levels).all())
    spacing = FLOAT_STEPS * float(np.finfo(kind).eps) * peak
    grids, written = [10.0**-decimals for decimals in range(10)], 0.0
    if len(levels) > 50:  # enough for two of them to be neighbours on the grid
        grids.insert(0, np.diff(levels).min())
        sizes = np.abs(levels[np.abs(levels) > 1e-12 * peak])
        decades = 10 ** np.floor(np.log10(sizes))  # text often has a fixed number of digits
        digit = next((step for step in grids[1:] if _whole(sizes / decades / step)), 0)
        written = digit * np.sqrt(np.mean(decades**2))
    for step in grids:
        if step > 1e-12 * peak and _whole(np.diff(levels) / step):
            exact = channel.dtype.kind != "f" or kind == "f2"
            return max(step, written, 0 if exact else spacing)
    return max(written, spacing)


def _whole(counts: Array) -> bool:
    return bool(((np.abs(counts - counts.round()) < 1e-2) & (counts > 0.5)).all())


def _inverse(scale: Array) -> Array:
    return np.divide(1, scale, out=np.zeros_like(scale), where=scale > 0)
