"""Prints the expected values in this folder's tests, from scikit-learn, SciPy and gensim."""

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy import stats
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.svm import LinearSVC

classes = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2]
topics = [3, 3, 3, 1, 1, 1, 0, 0, 0, 2, 2, 3]
table = metrics.cluster.contingency_matrix(classes, topics)
print("acc", table[linear_sum_assignment(table, maximize=True)].sum() / len(classes))
for mean in ("geometric", "arithmetic"):
    print("nmi", mean, metrics.normalized_mutual_info_score(classes, topics, average_method=mean))
print("ari", metrics.adjusted_rand_score(classes, topics))
print("purity", table.max(axis=0).sum() / len(classes))


def noise(item: int) -> int:
    """The same scrambled numbers as the tests make."""
    return (item * item * 7919 + item * 104729) % 10007


lengths = [0, 1, 2, 3, 3, 4, 5, 5, 6, 8, 13, 40, 110]
texts = [[str(noise(200 * row + i) % 24) for i in range(n)] for row, n in enumerate(lengths)]
texts.append(["24", "0"])
lists = [["0", "1", "2", "3"], ["9", "4", "17", "0", "12"], ["24", "5", "20"]]
for measure in ("c_v", "c_npmi", "u_mass"):
    model = CoherenceModel(
        topics=lists,
        texts=texts,
        dictionary=Dictionary(texts),
        coherence=measure,
        window_size=110,
        processes=1,
    )
    print(measure, [float(value) for value in model.get_coherence_per_topic()])

labels = np.arange(900) % 7 % 4
cells = np.array([noise(item) for item in range(900 * 6)]).reshape(900, 6) / 10007
features = np.maximum(cells + 0.4 * (np.arange(6) == labels[:, None]) - 0.3, 0)
for c, scale in ((1, 1), (0.01, 1), (1, 1000)):
    svm = LinearSVC(C=c).fit(scale * features[:300], labels[:300])
    got, own = svm.predict(scale * features[300:]), labels[300:]
    print(
        "svm", [c, scale, (got == own).mean().item(), metrics.f1_score(own, got, average="macro")]
    )

tables = [(8, 2, 1, 5), (0, 5, 5, 0), (3, 3, 3, 3), (1, 9, 11, 3), (86, 2094, 214, 10689)]
tables += [(0, 40, 3, 12000), (5200, 94800, 45000, 855000), (300, 1900, 0, 10800)]
for a, b, c, d in tables:
    print("fisher", stats.fisher_exact([[a, b], [c, d]]).pvalue)
print("corrected", stats.false_discovery_control([0.04, 0.001, 0.03, 0.9, 0.03, 0.2]))
for count in (2, 3, 10, 1000, 300_000):
    error = stats.sem(np.arange(count) % 7)
    print("margin", [stats.t.ppf((1 + level) / 2, count - 1) * error for level in (0.95, 0.9999)])
