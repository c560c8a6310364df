"""Check the data of a fit, and match the channels of new data to it."""

from collections.abc import Hashable

from numpy.typing import ArrayLike, NDArray

from ..._validation import channels, finite

MAX_CHANNELS = 5000
Labels = tuple[Hashable, ...]


def read(X: ArrayLike, n_components: float | None) -> NDArray:
    """Return finite data of shape (channels, samples), uncopied."""
    data = channels(X, "X")
    n, T = data.shape
    if too_wide(data.shape, n_components):
        raise ValueError(
            f"X has {n} channels (rows) but only {T} samples (columns). If the rows are samples, "
            "pass the transpose, X.T. If not, pass an n_components under a quarter of the samples."
        )
    if min(n, T) > MAX_CHANNELS:
        raise ValueError(
            f"X has {n} channels, and the limit is {MAX_CHANNELS}: time grows as the square "
            "of their number. Select channels, or reduce them to principal components first."
        )
    return finite(data, "X")


def too_wide(shape: tuple[int, ...], n_components: float | None) -> bool:
    """Whether there are no more samples than channels, and no small cut to make up for it."""
    n, T = shape
    return n >= T and (n_components is None or max(4 * n_components, 4) >= T)


def labels(X: object) -> Labels | None:
    """Return the names of a DataFrame's rows."""
    return tuple(X.index) if hasattr(X, "columns") and hasattr(X, "index") else None


def read_new(X: ArrayLike, n: int, fitted: Labels | None) -> tuple[NDArray, list[int]]:
    """Return new data, and the fitted channel that each of its rows holds."""
    data, names, numbers = channels(X, "X"), labels(X), tuple(range(n))
    if len(data) != n:
        raise ValueError(
            f"X has shape {data.shape}, but the fit has {n} channels. "
            "Pass the same channels as rows; if they are columns, pass the transpose, X.T."
        )
    finite(data, "X")
    if names and fitted and names != fitted:
        if set(names) == set(fitted) and len(set(names)) == n:
            return data, [fitted.index(name) for name in names]
        if numbers not in (names, fitted):  # rows that pandas merely numbered have no names
            row = next(k for k in numbers if names[k] != fitted[k])
            raise ValueError(
                f"Row {row} of X is {names[row]!r}, where the fit has {fitted[row]!r}. Pass the "
                "channels of fit.channels, or X.to_numpy() to match them by position."
            )
    return data, list(numbers)
