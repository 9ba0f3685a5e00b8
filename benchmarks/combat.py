"""Non-parametric ComBat against R's sva on the six-centre cohort's complete rows, one core each."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import SIX_CENTRES, print_ratios, timed
from radiomics_core import api
from radiomics_core.harmonise.combat import NonParametricComBat
from radiomics_core.harmonise.harmoniser import FeatureMatrix
from radiomics_core.pipeline.patients import Patients

_SVA = """
suppressMessages(library(sva))
values <- t(as.matrix(read.table("values.txt"))); scanner <- scan("scanner.txt", quiet = TRUE)
sink("/dev/null"); seconds <- system.time(out <- suppressMessages(ComBat(values, scanner, par.prior = FALSE))); sink()
write.table(t(out), "out.txt", row.names = FALSE, col.names = FALSE, na = "nan"); cat(seconds[["elapsed"]])
"""


def measure() -> list[dict[str, Any]]:
    patients = Patients.of(api.load(SIX_CENTRES))
    patients = patients.take(np.isnan(patients.radiomic).mean(1) < 0.5)
    values = np.ascontiguousarray(patients.radiomic[:, ~np.isnan(patients.radiomic).any(0)])
    matrix = FeatureMatrix(
        values, patients.scanner, patients.scanners, np.empty((len(values), 0)), patients.patient
    )
    with threadpool_limits(1):
        NonParametricComBat().fit(matrix)
        seconds, ours = timed(lambda: NonParametricComBat().fit(matrix).transform(matrix))
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "values.txt"), values, fmt="%.17g")
        np.savetxt(Path(folder, "scanner.txt"), patients.scanner, fmt="%d")
        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        peer_seconds = float(subprocess.check_output(["Rscript", "-e", _SVA], cwd=folder, env=one_core))
        theirs = np.loadtxt(Path(folder, "out.txt"))
    lost, adjusted = np.isnan(theirs).any(0), ~np.isclose(theirs, values, rtol=1e-12, atol=0).all(0)
    gap = np.abs(ours - theirs)[:, adjusted & ~lost].max(0) / values[:, adjusted & ~lost].std(0)
    return [
        {
            "work": "Non-parametric ComBat",
            "peer": "R's sva",
            "size": "{} x {}".format(*values.shape),
            "ours_seconds": seconds,
            "peer_seconds": peer_seconds,
            "agreement": f"{(gap < 1e-6).sum()} of the {len(gap)} features that sva adjusts within 1e-6 SD; "
            f"sva turns {lost.sum()} into NaN, and we {np.isnan(ours).any(0).sum()}",
        }
    ]


if __name__ == "__main__":
    print_ratios(measure())
