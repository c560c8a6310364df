"""Accept what people pass as data, without copying it, or say what is wrong with it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .blocks import spans

MAX_CHANNELS = 5000
LARGEST = 1e100


def numbers(values: ArrayLike, name: str) -> NDArray:
    """Return a real 2-D array in its own type, which tells how coarsely it was rounded."""
    if np.ma.is_masked(values):
        raise ValueError(
            f"{name} has masked entries. Drop those samples, with np.ma.compress_cols({name})."
        )
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse, and centring would fill it. Pass {name}.toarray().")
    try:
        X = np.asarray(values)
        if X.dtype.kind == "O" or (X.dtype.kind == "f" and X.itemsize > 8):
            X = X.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} is not a table of real numbers ({error}). Pass channels of equal length, "
            "with no text, dates or missing values."
        ) from None
    if X.dtype.kind == "c":
        raise ValueError(f"{name} is complex, and this FastICA is for real numbers. Pass those.")
    if X.dtype.kind not in "biuf":
        raise ValueError(f"{name} holds {X.dtype.name} values. Convert them to real numbers.")
    if X.ndim != 2 or X.size == 0:
        raise ValueError(
            f"{name} has shape {X.shape}. Pass a 2-D array (channels, samples): one row for each "
            "sensor, with trials or pixels laid end to end."
        )
    return X


def recording(values: ArrayLike) -> NDArray:
    """Return data that can be fitted: finite, and with more samples than channels."""
    X = numbers(values, "X")
    n, T = X.shape
    if n >= T:
        raise ValueError(
            f"X has {n} channels (rows) but only {T} samples (columns). "
            "If the rows are samples, pass the transpose, X.T; otherwise collect more."
        )
    if n > MAX_CHANNELS:
        raise ValueError(
            f"X has {n} channels, and the limit is {MAX_CHANNELS}: time grows as the square of "
            "their number. Select channels, or reduce them to principal components first."
        )
    return finite(X, "X")


def finite(X: NDArray, name: str) -> NDArray:
    """Return X, or name an entry that is NaN, infinite or too large to square."""
    for span in spans(X, wide=True):
        block = X[:, span]
        if not -LARGEST < float(block.min()) <= float(block.max()) < LARGEST:
            sample, channel = np.argwhere(~(np.abs(block.T, dtype=float) < LARGEST))[0]
            place = f"in channel {channel}, first at sample {span.start + sample}"
            if np.isfinite(block[channel, sample]):
                raise ValueError(
                    f"{name} has a value beyond {LARGEST:.0e} {place}. Change the units; "
                    "if it marks a missing value, drop such samples."
                )
            raise ValueError(
                f"{name} has NaN or infinity {place}. Drop that channel, or keep the complete "
                f"samples: {name}[:, np.isfinite({name}).all(axis=0)]."
            )
    return X
