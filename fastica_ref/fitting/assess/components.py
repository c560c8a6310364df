"""Components in batches, and the covariances that the error bars and the tests are made of."""

import numpy as np
from numpy.typing import NDArray

from ..batches import Moments, Nonlinearity, mean_products, moments
from ..blocks import row_sums


class Components:
    """Batches of white rows z. The first n are the components y, and any others were cut."""

    def __init__(self, batches: NDArray, n: int) -> None:
        self.z, self.y, self.n = batches, batches[:n], n
        self.means = (row_sums(batches).T[:, None] / batches.shape[2]).astype(np.float32)
        self.products = mean_products(self.y, batches)
        self.covariances = self.products[..., :n]
        self.power = _mean_diagonal(self.products) + 1e-30

    def moments(self, g: Nonlinearity) -> Moments:
        """Return the moments of g(y) with all the rows."""
        return moments(self.z, self.n, lambda z: g(z[: self.n].copy()))

    def mu(self, seen: Moments) -> NDArray:
        """Return the slope of the line that fits g best: E[y g(y)] at unit variance."""
        return _mean_diagonal(seen.products) / self.power

    def pulls(self, seen: Moments) -> NDArray:
        """Return each batch's mean of z_j g(y_i), once g has lost its constant and linear parts."""
        rows = seen.products.shape[2]
        pulls = seen.products - seen.values.mean(axis=0) * self.means[..., :rows]
        pulls -= self.mu(seen) * self.products[..., :rows]
        return pulls


def _mean_diagonal(products: NDArray) -> NDArray:
    return np.einsum("bii->i", products[..., : products.shape[1]])[:, None] / len(products)
