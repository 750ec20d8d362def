import numpy as np
import pytest
import tersely
from scipy import sparse
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import kneighbors_graph


def test_the_dense_graph_is_that_of_scikit_learn():
    vectors = np.random.default_rng(0).normal(size=(200, 10))
    theirs = kneighbors_graph(vectors, 5, mode="distance", metric="cosine").toarray()
    assert np.allclose(tersely.knn_graph(vectors, 5).toarray(), theirs, atol=1e-5)
    assert (tersely.knn_graph(vectors, 5, exact=False).toarray() * theirs > 0).sum() > 600


def test_rows_that_share_no_word_are_no_neighbours():
    graph = tersely.knn_graph(sparse.csr_array([[1, 1, 0], [1, 0, 0], [0, 0, 4]]))
    assert graph.indices.tolist() == [1, 0] and np.allclose(graph.data, 1 - 0.5**0.5)


def test_transport():
    found = tersely.sinkhorn([1, 0], [0, 1], [[0, 50], [50, 0]], 0.001)
    assert found.converged and found.cost == pytest.approx(50)
    assert np.allclose(found.plan, [[0, 1], [0, 0]])
    with pytest.raises(ValueError, match="-1"):
        tersely.sinkhorn([1, -1], [0, 1], np.eye(2), 0.1)


def test_scores():
    labels, topics = list("aabbcc"), [0, 0, 1, 1, 1, 2]
    nmi = normalized_mutual_info_score(labels, topics, average_method="geometric")
    scores = tersely.scores([*labels, None], [*topics, 0])
    assert (scores.acc, scores.nmi) == pytest.approx((5 / 6, nmi))
    assert tersely.scores(list("aabb"), [0, 0, -1, -1]).acc == 0.5


def test_coherence_names_what_it_cannot_find():
    texts = [["paper", "jam"], ["paper", "jam"], ["login"]]
    with pytest.warns(UserWarning, match="walrus"):
        values = tersely.coherence([["paper", "jam", "walrus"], ["paper", "login"], ["jam"]], texts)
    assert values == [pytest.approx(1), -1, None]
