"""Find pairs of components that are still mixtures: turning them makes them less Gaussian."""

import numpy as np

from ..checks import Array
from .blocks import blocks, subsample
from .scores import fisher_information, histograms

ANGLES = np.radians([0, 22.5, 45, 67.5])
TURNS = np.array([[[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]] for a in ANGLES])
SAMPLES = 8192
SPIKY = 30  # a fourth moment beyond which the fitted Fisher information saturates


def better_turns(W: Array, Z: Array) -> list[tuple[list[int], Array]]:
    """Return disjoint pairs of rows of W, each with the rotation that improves it, best first."""
    Y = W @ subsample(Z, SAMPLES)
    Y -= Y.mean(axis=1, keepdims=True)
    fourth = np.vecdot(Y * Y, Y * Y) / Y.shape[1]
    found = []
    for pair in _suspects(Y):
        rows = TURNS.reshape(-1, 2)
        if fourth[pair].min() > SPIKY:
            turned = rows @ W[pair]
            merit = sum(np.vecdot(y := (turned @ b) ** 2, y) for b in blocks(Z)).reshape(-1, 2)
            merit = merit.sum(axis=1)
            needed = 1.05 * merit[0]
        else:
            deviations = np.sqrt(np.vecdot(rows @ np.cov(Y[pair]), rows))[:, None]
            information = fisher_information(histograms(rows / (deviations + 1e-12), Y[pair]))
            merit = np.log(information).reshape(-1, 2).sum(axis=1)
            needed = 1.05 * merit[0] + 20 / Y.shape[1]
        if merit.max() > needed:
            found.append((merit.max() / needed, pair, TURNS[merit.argmax()]))
    turns: list[tuple[list[int], Array]] = []
    for _, pair, turn in sorted(found, key=lambda item: -item[0]):
        if not any(set(pair) & set(other) for other, _ in turns):
            turns.append((pair, turn))
    return turns


def _suspects(Y: Array) -> list[list[int]]:
    """Return the most dependent pairs, so that the work grows with n and not with its square."""
    n = len(Y)
    first, second = np.triu_indices(n, 1)
    features = np.vstack([np.abs(Y), np.tanh(Y)])
    features -= features.mean(axis=1, keepdims=True)
    features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-12
    dependence = ((features @ features.T) ** 2).reshape(2, n, 2, n).sum(axis=(0, 2))
    chosen = np.argsort(-dependence[first, second])[: max(n, 15)]
    return np.column_stack([first, second])[chosen].tolist()
