"""scikit-learn's estimator checks, with texts put in for their numbers."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import ClusterMixin
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import estimator_checks_generator
from tersely import Tersely

pytestmark = pytest.mark.filterwarnings("ignore")

# Each check that cannot apply, with the reason. `docs/python.md` lists them too.
INAPPLICABLE = {
    "check_n_features_in": "texts have no number of features",
    "check_n_features_in_after_fitting": "texts have no number of features",
    "check_estimators_partial_fit_n_features": "texts have no number of features",
    "check_estimators_empty_data_messages": "it wants a message about 0 features",
    "check_transformer_general": "its last step changes the number of features",
    "check_fit1d": "one column is the usual input",
    "check_fit2d_predict1d": "one column is the usual input",
    "check_complex_data": "texts are not complex",
    "check_array_api_input": "no array library has texts",
    "check_fit2d_1sample": "it lowers only a parameter called n_clusters",
}
# These take whatever has `predict_proba` for a classifier, so they run with that hidden.
OF_SPARSE_INPUT = {"check_estimator_sparse_array", "check_estimator_sparse_matrix"}


def as_texts(X):
    """Two words for each cell: its column with its rounded value, and with its finer one."""
    cells = X.toarray() if sparse.issparse(X) else np.asarray(X)
    if cells.ndim != 2:
        return X

    def words(column, value):
        return f"c{column}v{value:.0f} c{column}f{100 * value:.0f}"

    rows = cells.astype(float).clip(-99, 99) + 100
    return [
        " ".join(words(at, it) for at, it in enumerate(row) if not np.isnan(it)) for row in rows
    ]


class OnTexts(ClusterMixin, Tersely):
    """The mixin only makes scikit-learn choose its checks for clusterers."""

    def fit(self, X, y=None, **more):
        return Tersely.fit(self, as_texts(X), y, **more)

    def partial_fit(self, X, y=None):
        return Tersely.partial_fit(self, as_texts(X), y)

    def _rows(self, X, embeddings, vocabulary):
        return super()._rows(as_texts(X), embeddings, vocabulary)

    fit_predict = Tersely.fit_predict

    def __sklearn_tags__(self):
        tags = Tersely.__sklearn_tags__(self)
        tags.input_tags.positive_only = tags.input_tags.one_d_array = False
        return tags


def name_of(check):
    return getattr(check, "func", check).__name__


CHECKS = list(estimator_checks_generator(OnTexts(3)))


@pytest.mark.parametrize(("estimator", "check"), CHECKS, ids=[name_of(it) for _, it in CHECKS])
def test_a_check_passes_or_cannot_apply(estimator, check, monkeypatch):
    if name_of(check) in OF_SPARSE_INPUT:
        monkeypatch.delattr(Tersely, "predict_proba")
    try:
        check(estimator)
    # A skip is among these.
    except Exception as error:
        assert name_of(check) in INAPPLICABLE, error
    else:
        assert name_of(check) not in INAPPLICABLE


def test_the_tags_say_what_it_takes():
    tags = get_tags(Tersely())
    assert tags.estimator_type == "clusterer" and not tags.target_tags.required
    assert tags.input_tags.string and tags.input_tags.one_d_array and tags.input_tags.sparse


def test_each_fold_gets_its_known_rows(sample):
    known = sample.theme.where(sample.index % 3 == 0)
    with config_context(enable_metadata_routing=True):
        for estimator in [Tersely(8), make_pipeline(Tersely(8), LogisticRegression())]:
            folds = cross_validate(
                estimator,
                sample.text,
                sample.theme,
                params={"known": known},
                cv=2,
                return_estimator=True,
            )
            fitted = folds["estimator"][0]
            fitted = fitted[0] if hasattr(fitted, "steps") else fitted
            assert {topic.name for topic in fitted.topics_} == set(sample.theme)
