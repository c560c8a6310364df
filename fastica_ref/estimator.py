"""``fastica`` as a scikit-learn transformer. Only this module needs scikit-learn, 1.6 or later."""

from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ._types import Array, Seed
from .contrasts import ContrastLike
from .fitting import fastica
from .fitting.prepare.inputs import too_wide


class FastICA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Independent components of data of shape (samples, features), with their verdicts.

    ``n_components``, ``contrast``, ``algorithm``, ``tol``, ``max_iter``, ``trim`` and
    ``standardize`` are those of :func:`fastica_ref.fastica`, and ``random_state`` is its ``rng``.

    Attributes:
        components_: The unmixing matrix, of shape (components, features).
        mixing_: The mixing matrix, of shape (features, components).
        mean_: The mean of each feature.
        n_iter_: The steps taken in all stages.
        result_: The whole :class:`fastica_ref.Fit`, whose arrays have channels as rows.
            A pickled estimator keeps all of it but the samples.

    >>> import numpy as np
    >>> from fastica_ref.estimator import FastICA
    >>> data = np.random.default_rng(0).laplace(size=(5000, 2)) @ [[2, 1], [1, 1]]
    >>> ica = FastICA().fit(data)
    >>> ica.transform(data).shape, ica.result_.reliable
    ((5000, 2), array([ True,  True]))
    """

    def __init__(
        self,
        n_components: int | float | None = None,
        *,
        contrast: ContrastLike = "auto",
        algorithm: str = "symmetric",
        tol: float = 1e-6,
        max_iter: int | None = None,
        random_state: Seed | np.random.RandomState = 0,
        trim: bool = True,
        standardize: bool = True,
    ) -> None:
        self.n_components = n_components
        self.contrast = contrast
        self.algorithm = algorithm
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state
        self.trim = trim
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit the components of X, and return the estimator. ``y`` is ignored."""
        data = validate_data(self, X, ensure_min_samples=2)
        if too_wide(data.T.shape, self.n_components):  # fastica's advice is for its own layout
            raise ValueError(
                f"X has {data.shape[1]} features (columns) but only {len(data)} samples (rows). "
                "Pass samples as rows, or an n_components under a quarter of the samples."
            )
        options = self.get_params()
        seed = options.pop("random_state")
        rng = seed.randint(2**31) if isinstance(seed, np.random.RandomState) else seed
        names = tuple(getattr(self, "feature_names_in_", ())) or None
        self.result_ = fit = replace(fastica(data.T, rng=rng, **options), channels=names)
        self.components_, self.mixing_, self.mean_ = fit.unmixing, fit.mixing, fit.mean
        self.n_iter_, self._n_features_out = fit.n_iter, len(fit.unmixing)
        return self

    def __getstate__(self) -> dict:
        state = dict(super().__getstate__())
        if "result_" in state:
            state["result_"] = self.result_.without_samples()
        return state

    def transform(self, X: ArrayLike) -> Array:
        """Return the sources in X, of shape (samples, components)."""
        check_is_fitted(self)
        return self.result_.transform(validate_data(self, X, reset=False).T).T

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Mix sources X, of shape (samples, components). What was cut is not restored."""
        check_is_fitted(self)
        return check_array(X) @ self.mixing_.T + self.mean_
