"""Standard errors from consecutive batches, which hold for time series too."""

import numpy as np

from ..checks import Array
from .blocks import blocks
from .kernel import Nonlinearity

BATCHES = 40


def standard_errors(Y: Array, nonlinearity: Nonlinearity, deflate: bool) -> Array:
    """Return the predicted spread of the leak of source j into estimate i, at [i, j].

    To first order a leak is a mean over the samples, so its spread follows from that of the same
    mean in each batch. For deflation, the rows of Y are in order of extraction.
    """
    n, T = Y.shape
    batches = np.array_split(Y, min(BATCHES, T), axis=1)
    M, C = np.zeros((2, len(batches), n, n))
    sums, mean_g, rho = np.zeros((len(batches), n)), np.zeros(n), np.zeros(n)
    for b, batch in enumerate(batches):
        for y in blocks(batch):
            g, slope = nonlinearity(y.copy())
            M[b] += g @ y.T
            C[b] += y @ y.T
            sums[b] += y.sum(axis=1)
            mean_g += g.sum(axis=1) / T
            rho += slope / T
    M -= mean_g[:, None] * sums[:, None]
    mu = np.diag(M.sum(axis=0)) / T
    sign, tau = np.copysign(1, mu - rho)[:, None], np.abs(mu - rho)[:, None] + 1e-12
    pull = sign * (M - mu[:, None] * C)
    if deflate:
        leaks = np.triu(pull / tau, 1)
        leaks -= np.tril(leaks.mT + C, -1)
    else:
        leaks = (pull - (pull + tau * C).mT) / (tau + tau.T)
    return np.where(np.eye(n), 0, leaks.std(axis=0, ddof=1) * np.sqrt(len(batches)) / T)
