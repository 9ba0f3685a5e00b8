"""Numba has no public way to give one kernel a cache folder, so this fails if ours stops working."""

import os
import subprocess
import sys

SCRIPT = """
import numba, numpy as np
from radiomics_core.solvers.columns import end_of_tie
end_of_tie(np.zeros(2), np.arange(2), 0)
print(sum(end_of_tie.stats.cache_hits.values()), numba.config.CACHE_DIR)
"""


def test_kernels_are_cached_under_a_digest_of_all_their_sources(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = [
        subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True) for _ in "12"
    ]
    assert [text.strip() for text in printed] == [f"0 {tmp_path}", f"1 {tmp_path}"]
    (digest,) = tmp_path.iterdir()
    assert len(bytes.fromhex(digest.name)) == 6
    assert list(digest.rglob("*end_of_tie*.nbi"))
