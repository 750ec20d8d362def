"""Prints the expected values in this folder's tests, from scikit-learn and SciPy."""

from scipy.optimize import linear_sum_assignment
from sklearn import metrics

classes = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2]
topics = [3, 3, 3, 1, 1, 1, 0, 0, 0, 2, 2, 3]
table = metrics.cluster.contingency_matrix(classes, topics)
print("acc", table[linear_sum_assignment(table, maximize=True)].sum() / len(classes))
for mean in ("geometric", "arithmetic"):
    print("nmi", mean, metrics.normalized_mutual_info_score(classes, topics, average_method=mean))
print("ari", metrics.adjusted_rand_score(classes, topics))
print("purity", table.max(axis=0).sum() / len(classes))
