"""Find outliers: samples that lie far outside the rest, in a direction that does not recur.

They distort the whitening however gentle g is. Heartbeats, blinks and spikes lie as far out, but
they are smooth or come back along the same line, and they are signal.
"""

import numpy as np
from numpy.typing import NDArray

from ... import _scipy as scipy
from ..._types import Array
from ..blocks import Indices, Mask, blocks, subsample
from ..thresholds import LONGEST_EVENT, MOST_OUTLIERS, RECURRENCE_LEVEL, SHORTEST_WAVE, SMOOTH
from .codes import at_a_rail
from .whitening import principal

SCATTER_ROUNDS = 10  # of the M-estimate in _spread_out
Metric = tuple[Array, Array]  # a whitener and a mean, which measure Mahalanobis distance


def outliers(Z: NDArray, X: NDArray, kept: Mask) -> Indices:
    """Return the outliers among the kept samples of X, which Z holds whitened."""
    n, T = Z.shape
    (far, calm), limit = _far_samples(Z), far_limit(n, T)
    if not len(far):
        return far
    places = np.flatnonzero(kept)[far]
    if n == 1:  # with no directions to compare, take only what dwarfs all the rest
        return places[Z[0, far] ** 2 > max(limit, T / 20)]
    genuine = ~at_a_rail(X[:, places], subsample(X, 2000))
    if genuine.any():
        genuine[genuine] = _is_signal(Z, far[genuine], calm)
    if not genuine.any():
        return places
    # What recurs widens the measure, by which a rare beat of the same heart is no longer far.
    ordinary = np.ones(T, dtype=bool)
    ordinary[far[~genuine]] = False
    return places[~genuine & (_distances(Z[:, far], _metric(Z, ordinary)) > limit)]


def ordinary_limit(n: int, T: int) -> float:
    """A squared distance that few of T white Gaussian samples exceed."""
    return 2 * n + 2.5 * np.log(T)


def far_limit(n: int, T: int) -> float:
    """The squared distance beyond which one of T white samples is far.

    It is out of reach of sources with exponential tails, and a sample there carries a twentieth
    of a direction's variance, or in a long record is over 20 standard deviations out.
    """
    return max(4 * n + 1.5 * np.log(T) ** 2, min(T / 20, 400 + 40 * n))


def _far_samples(Z: NDArray) -> tuple[Indices, Metric]:
    """Return the samples beyond the limit, or a clear gap before it, and the metric of the rest.

    Many outliers mask each other by inflating the covariance. So measure from the calmest samples,
    as the minimum covariance determinant does, and admit others while they are not far.
    """
    n, T = Z.shape
    few = subsample(Z, max(2000, 20 * n))
    distances, calmest = _squares(few), int((1 - MOST_OUTLIERS) * few.shape[1])
    for _ in range(2):
        metric = _metric(few, distances <= np.partition(distances, calmest)[calmest] * (1 + 1e-6))
        distances, before = _distances(few, metric), distances
        if distances.sum() < 2 * before.sum():  # nothing was masked
            break
    limit, gap = far_limit(n, T), _gap(distances, least=ordinary_limit(n, T))
    if gap < limit:
        return np.flatnonzero(_distances(Z, metric) > gap), metric
    stretch = np.linalg.norm(metric[0], 2)
    longest = np.sqrt(max(_squares(z).max() for z in blocks(Z)))
    if stretch * (longest + np.linalg.norm(metric[1])) < np.sqrt(limit):  # spares clean data a pass
        return np.empty(0, dtype=np.intp), metric
    calm = _distances(Z, metric) < limit
    if np.count_nonzero(calm) <= n:  # the calmest differ only by rounding, which is no measure
        return np.empty(0, dtype=np.intp), metric
    while not calm.all():
        far, metric = np.flatnonzero(~calm), _metric(Z, calm)
        calm[far] = _distances(Z[:, far], metric) < limit
        if not calm[far].any():
            break
    return np.flatnonzero(~calm), metric


def _spread_out(points: Array, T: int) -> Array:
    """Whiten far samples together with the rest, so that unrelated ones point every way.

    None counts for more than the median one, or it would flatten the others along its line. The
    sizes depend on the whitening in turn, so this is repeated, as for any M-estimate of scatter.
    """
    white = points
    for _ in range(SCATTER_ROUNDS):
        squares = _squares(white)
        capped = points * np.sqrt(np.minimum(np.median(squares) / squares, 1))
        variances, axes = np.linalg.eigh(capped @ capped.T / T)
        white = (axes / np.sqrt(1 + np.abs(variances))).T @ points  # the rest have variance 1
    return white


def _is_signal(Z: NDArray, times: Indices, calm: Metric) -> Mask:
    """Say which far samples belong to a run that is smooth, or of which at least half recurs.

    A run is a stretch of far samples, and a long one is several events.
    """
    begins = np.diff(times, prepend=-np.inf) > 2
    run, starts = begins.cumsum() - 1, np.flatnonzero(begins)
    points = calm[0] @ (Z[:, times] - calm[1][:, None])
    between = sum(Z[:, (times + step).clip(0, Z.shape[1] - 1)] for step in (-1, 1)) / 2
    sizes = [_squares(calm[0] @ (Z[:, times] - between)), _squares(points)]
    bend, peak = np.sqrt(np.maximum.reduceat(sizes, starts, axis=1))
    firsts = (np.arange(len(times)) - starts[run]) % LONGEST_EVENT == 0
    recurring = np.bincount(run[firsts], _recurs(points, firsts, Z.shape[1]))
    smooth = (bend < SMOOTH * peak) & (np.bincount(run) >= SHORTEST_WAVE)
    return (smooth | (2 * recurring >= np.bincount(run[firsts])))[run]


def _recurs(points: Array, firsts: Mask, T: int) -> Mask:
    """Say which events recur. Each begins at one of the firsts; its peak gives its direction."""
    if firsts.sum() < 2:
        return np.zeros(1, dtype=bool)
    spread = _spread_out(points, T)
    peaks = np.lexsort((-_squares(spread), firsts.cumsum()))[firsts]
    core, points = _clustered(_units(spread[:, peaks])), points[:, peaks]
    # The fringe of a cluster is off its line by no more than the other sources could explain.
    lines = subsample(_units(points[:, core]), 100)
    off = _squares(points) - ((points.T @ lines) ** 2).max(axis=1, initial=-np.inf)
    return core | (off < ordinary_limit(len(points), T))


def _clustered(units: Array) -> Mask:
    """Say which directions have more neighbours than chance allows.

    If directions were uniform, the number of others within a given angle would be binomial.
    """
    n, count = units.shape
    [others] = subsample(np.arange(count)[None], 1000)
    m = len(others) - 1
    ranks = 2 ** np.arange(m.bit_length())  # try the angles of the 1st, 2nd, 4th ... nearest
    found = []
    for piece in np.array_split(units, count // 256 + 1, axis=1):
        squared_sines = (1 - (piece.T @ units[:, others]) ** 2).clip(1e-12, 1)
        order = squared_sines.argsort()[:, ranks]  # rank 0 is the direction itself
        found.append((np.take_along_axis(squared_sines, order, 1), others[order[:, 0]]))
    angles, nearest = map(np.concatenate, zip(*found))
    chances = scipy.special.bdtrc(ranks - 1, m, scipy.special.betainc((n - 1) / 2, 1 / 2, angles))
    # Beside a tight cluster, a glitch has many neighbours too, but they are closer to each other.
    member = angles <= 3**2 * angles[nearest]
    return (member & (chances * len(ranks) * count < RECURRENCE_LEVEL)).any(axis=1)


def _gap(distances: NDArray, least: float) -> float:
    """Return where a separate crowd of distant samples begins. A heavy tail only thins out."""
    edges = least * 2 ** (np.arange(-1, 12) / 2)
    counts = np.bincount(np.searchsorted(edges, distances[distances > edges[0]]), minlength=14)[1:]
    beyond = np.maximum.accumulate(counts[-2::-1])[::-1]
    valleys = (beyond > 3 * counts[:-1] + 8) & (counts[:-1] < 0.005 * len(distances))
    return edges[valleys.argmax() + 1] if valleys.any() else np.inf


def _metric(Z: NDArray, calm: Mask) -> Metric:
    space = principal(Z, calm)
    # Z has variance 1 in every direction, so the floor makes a silent direction very far.
    deviation, sizes = np.maximum(space.deviation, 1e-5), np.maximum(space.sizes, 1e-5)
    return (space.axes / sizes).T / deviation, space.mean


def _distances(Z: NDArray, metric: Metric) -> Array:
    whitener, mean = metric
    return np.concatenate([_squares(whitener @ (z - mean[:, None])) for z in blocks(Z)])


def _units(Z: Array) -> Array:
    return Z / np.sqrt(_squares(Z))


def _squares(Z: NDArray) -> NDArray:
    return np.einsum("it,it->t", Z, Z)
