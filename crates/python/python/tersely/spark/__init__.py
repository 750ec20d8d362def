"""A Spark ML estimator, for corpora beyond one machine.

It needs the extra `spark`, on the executors too.
"""

from ._estimator import SparkTersely
from ._model import SparkTerselyModel

__all__ = ["SparkTersely", "SparkTerselyModel"]
