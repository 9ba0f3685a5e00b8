"""The LASSO on bootstrap samples against R's cv.glmnet in a loop, one core each.

R is given the same samples, folds and columns, and runs at its defaults. Our time also covers drawing the
folds and the correlation step. Needs Rscript with glmnet.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import print_ratios
from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.evaluation.splits import bootstrap_rows, random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.lasso import FOLDS, Lasso
from radiomics_core.solvers.auc import grouped_auc
from radiomics_core.targets.binary.target import Binary

PATIENTS, FEATURES = 250, 100


def measure(bootstraps: int = 200) -> list[dict[str, Any]]:
    values, events = _cohort()
    design = Design.of(values)
    samples = [
        bootstrap_rows(Binary(events).strata, design.patient, random_stream(0, "bootstrap", index))
        for index in range(bootstraps)
    ]
    with threadpool_limits(1):
        Lasso().fit(design, Binary(events))
        start = time.perf_counter()
        fits = [Lasso().fit(design.take(rows), Binary(events[rows])) for rows in samples]
        ours_seconds = time.perf_counter() - start

    folds = [design.take(r).folds(Binary(events[r]), FOLDS, random_stream(0, "lasso folds")) for r in samples]
    peer_seconds, answers = _glmnet(
        values=values, events=events, rows=samples, folds=folds, columns=[fit.candidates_ for fit in fits]
    )
    same = sum(fit.best_index_ == index for fit, index in zip(fits, answers[:, 0], strict=True))
    gap = np.abs([fit.deviance_.min() for fit in fits] - answers[:, 1]).max()
    ours_auc = np.mean([grouped_auc(fit.decision_function(values), events, design.scanner) for fit in fits])
    peer_auc = np.mean([grouped_auc(scores, events, design.scanner) for scores in answers[:, 2:]])
    return [
        {
            "work": f"LASSO with {bootstraps} bootstraps",
            "peer": "R's cv.glmnet in a loop",
            "size": f"{PATIENTS} x {FEATURES}",
            "ours_seconds": ours_seconds,
            "peer_seconds": peer_seconds,
            "agreement": f"same lambda in {same} of {bootstraps}; least deviance within {gap:.4f}; "
            f"mean AUC {ours_auc:.4f} against {peer_auc:.4f}",
        }
    ]


def _cohort() -> tuple[Floats, Bools]:
    """Like a radiomics table: families of correlated features, a few of which carry a modest signal."""
    rng = np.random.default_rng(0)
    families = rng.normal(size=(PATIENTS, 10))
    noise = rng.normal(size=(PATIENTS, FEATURES)) * rng.uniform(0.1, 1.0, FEATURES)
    events = families[:, :3] @ [0.8, -0.5, 0.3] + rng.logistic(size=PATIENTS) > 0.7
    return families[:, np.arange(FEATURES) % 10] + noise, events


def _glmnet(**inputs: Any) -> tuple[float, Floats]:
    """R's seconds, and for each sample its best index, its least deviance and every patient's score."""
    with tempfile.TemporaryDirectory() as folder:
        for name, table in inputs.items():
            np.savetxt(Path(folder, f"{name}.txt"), table, fmt="%.17g")
        seconds = subprocess.check_output(
            ["Rscript", Path(__file__).with_suffix(".R"), folder],
            stderr=subprocess.DEVNULL,  # glmnet warns about the far end of the path
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        return float(seconds), np.loadtxt(Path(folder, "answers.txt"), ndmin=2)


if __name__ == "__main__":
    print_ratios(measure())
