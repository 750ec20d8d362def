"""Runs a command, then prints its seconds and peak MiB.

A child's peak memory starts from its parent's, so the parent must be as small as this.
"""

import os
import sys
import time

began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
per_mib = 2**20 if sys.platform == "darwin" else 2**10
print(time.perf_counter() - began, usage.ru_maxrss / per_mib)
sys.exit(os.waitstatus_to_exitcode(status))
