"""Standard errors from consecutive batches, which hold for time series too."""

import numpy as np

from ..checks import Array
from .blocks import blocks
from .kernel import Nonlinearity

BATCHES = 40
CHANCE, MOST_MEMORY = 0.2, 0.7  # bounds on the correlation of neighbouring batches


def standard_errors(Y: Array, nonlinearity: Nonlinearity, deflate: bool, precision: type) -> Array:
    """Return the predicted spread of the leak of source j into estimate i, at [i, j].

    To first order a leak is a mean over the samples, so its spread follows from that of the same
    mean in each batch. For deflation, the rows of Y are in order of extraction.
    """
    n, T = Y.shape
    totals = np.zeros((3, n))
    for y in blocks(Y):
        y = y.astype(precision)
        g, slope = nonlinearity(y.copy())
        totals += g.sum(axis=1), np.vecdot(g, y), slope
    mean_g, mu, rho = totals[:, :, None] / T
    sign, tau = np.copysign(1, mu - rho), np.abs(mu - rho) + 1e-12
    count = min(BATCHES, T)
    squares, neighbours, previous = np.zeros((3, n, n))
    for batch in np.array_split(Y, count, axis=1):
        M, C = np.zeros((2, n, n))
        for y in blocks(batch):
            y = y.astype(precision)
            M += nonlinearity(y.copy())[0] @ y.T - mean_g * y.sum(axis=1)
            C += y @ y.T
        pull = sign * (M - mu * C)
        if deflate:
            leak = np.triu(pull / tau, 1)
            leak -= np.tril(leak.T + C, -1)
        else:
            leak = (pull - (pull + tau * C).T) / (tau + tau.T)
        squares += leak * leak
        neighbours += leak * previous
        previous = leak
    # The batches sum to zero at a fixed point. Where neighbours agree, 40 count for fewer.
    memory = np.clip(neighbours / (squares + 1e-300) - CHANCE, 0, MOST_MEMORY)
    variances = squares * count / (count - 1) * (1 + memory) / (1 - memory) / T**2
    return np.where(np.eye(n), 0, np.sqrt(variances))
