"""The scikit-learn estimator."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from fastica_ref import fastica
from fastica_ref.estimator import FastICA
from tests.fitting.problems import mixed, sources

S = sources(np.random.default_rng(0), 3, 2000)
DATA = mixed(np.random.default_rng(1), S).T


@parametrize_with_checks([FastICA()])
def test_scikit_learns_own_checks(estimator, check):
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # they fit mere noise
        check(estimator)


def test_it_is_fastica_transposed():
    options = {"contrast": "gauss", "algorithm": "deflation", "standardize": False}
    ica = FastICA(random_state=3, **options)
    assert_allclose(ica.fit_transform(DATA), fastica(DATA.T, rng=3, **options).sources.T)
    assert_allclose(ica.inverse_transform(ica.transform(DATA)), DATA, atol=1e-10)


def test_it_shares_the_defaults_of_fastica():
    assert_allclose(FastICA().fit(DATA).components_, fastica(DATA.T).unmixing, rtol=1e-10)


def test_a_search_over_a_pipeline():
    pipeline = make_pipeline(FastICA(random_state=np.random.RandomState(0)), LogisticRegression())
    search = GridSearchCV(pipeline, {"fastica__contrast": ["auto", "logcosh"]}, cv=2)
    weights = np.sort(np.abs(search.fit(DATA, S[0] > 0).best_estimator_[-1].coef_[0]))
    assert search.best_score_ > 0.98
    assert weights[-1] > 10 * weights[-2]  # one component alone decides the label


def test_a_pipeline_keeps_the_rare_columns_of_a_table(rng):
    rare = rng.exponential(size=(2000, 4)) * (rng.random((2000, 1)) < 0.02)
    table, target = np.hstack([DATA, rare]), rare.sum(axis=1)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        model = make_pipeline(FastICA(), LinearRegression()).fit(table, target)
    assert model.score(table, target) > 0.999


def test_names_of_columns():
    frame = pd.DataFrame(DATA, columns=["a", "b", "c"])
    ica = FastICA().set_output(transform="pandas").fit(frame)
    assert list(ica.transform(frame)) == ["fastica0", "fastica1", "fastica2"]
    assert ica.result_.channels == ("a", "b", "c")
    with pytest.raises(ValueError, match="same order"):
        ica.transform(frame[["c", "b", "a"]])


@pytest.mark.parametrize(("channels", "T"), [(8, 20_000), (600, 400)])
def test_a_pickled_estimator_holds_no_samples(rng, channels, T):
    data = rng.laplace(size=(T, 3)) @ rng.normal(size=(3, channels))
    data += rng.normal(0, 0.01, data.shape)
    ica = FastICA(3).fit(data)
    stored = pickle.dumps(ica)
    assert len(stored) < data.nbytes / 30
    again = pickle.loads(stored)
    assert_allclose(again.transform(data), ica.result_.sources.T, atol=1e-10)
    assert again.result_.table() == ica.result_.table()
    assert_allclose(again.result_.reconstruct([0], data.T), ica.result_.reconstruct([0]), atol=1e-9)
    for needs_samples in again.result_.reconstruct, again.result_.plot:
        with pytest.raises(ValueError, match="without its samples"):
            needs_samples()


def test_wide_data_get_advice_for_this_layout():
    with pytest.raises(ValueError, match="Pass samples as rows"):
        FastICA().fit(DATA.T)
