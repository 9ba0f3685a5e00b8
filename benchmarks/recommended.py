"""`recommended` against radMLBench's best single pipeline: pooled 10-fold AUC and time, on one core.

    python -m benchmarks.recommended FOLDER

FOLDER holds radMLBench tables as *.csv.gz, with columns ID, Target and the features. Both pipelines get the
same folds. The peer takes minutes for each repeat, so by default it runs only the first of ours.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from radiomics_core import api
from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.models.design import Design
from radiomics_core.models.recommended import Recommended
from radiomics_core.targets.binary.target import Binary

# (training values, their events, new values, seed) -> the new rows' scores
Pipeline = Callable[[Floats, Bools, Floats, int], Floats]


def ours(values: Floats, events: Bools, new: Floats, seed: int) -> Floats:
    return Recommended(seed).fit(Design.of(values), Binary(events)).decision_function(new)


def peer(values: Floats, events: Bools, new: Floats, seed: int) -> Floats:
    """LASSO to 64 features, then 1,000 trees, with the settings in radMLBench's example code."""
    lasso = LogisticRegression(C=1, l1_ratio=1, solver="liblinear", random_state=seed)
    pipeline = make_pipeline(
        SelectFromModel(lasso, max_features=min(64, values.shape[1]), threshold=-np.inf),
        RandomForestClassifier(1000, random_state=seed),
    )
    return pipeline.fit(values, events).predict_proba(new)[:, 1]


def pooled_auc(pipeline: Pipeline, values: Floats, events: Bools, seed: int) -> tuple[float, float]:
    """The AUC of all held-out scores together, and the seconds that the ten folds took."""
    scores, start = np.empty(len(events)), time.process_time()
    for training, held_out in StratifiedKFold(10, shuffle=True, random_state=seed).split(values, events):
        scores[held_out] = pipeline(values[training], events[training], values[held_out], seed)
    return roc_auc_score(events, scores), time.process_time() - start


def through_the_product(path: Path, seed: int) -> float:
    """As `compare --models recommended --folds 10` gives it: with the file reader, filter and standardisation."""
    result = api.compare(
        api.load(path), models="recommended", predictors="radiomic", folds=10, seed=seed, workers=1
    )
    return result.summary()["models"][0]["pooled_auc"]


def compare(path: Path, repeats: int, peer_repeats: int) -> dict[str, float]:
    table = pd.read_csv(path)
    values, events = table.drop(columns=["ID", "Target"]).to_numpy(float), table.Target.to_numpy() == 1
    ours(values, events, values, 0)  # loads the compiled code
    our_runs = np.array([pooled_auc(ours, values, events, seed) for seed in range(repeats)])
    peer_runs = np.array([pooled_auc(peer, values, events, seed) for seed in range(peer_repeats)])
    return {
        f"ours, {repeats} repeats": our_runs[:, 0].mean(),
        "ours, peer's folds": our_runs[:peer_repeats, 0].mean(),
        "ours, as a command": np.mean([through_the_product(path, seed) for seed in range(min(repeats, 5))]),
        "peer": peer_runs[:, 0].mean(),
        "our seconds": our_runs[:, 1].mean(),
        "peer's seconds": peer_runs[:, 1].mean(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--peer-repeats", type=int, default=1)
    options = parser.parse_args()
    with threadpool_limits(1):
        rows = {
            path.name.removesuffix(".csv.gz"): compare(path, options.repeats, options.peer_repeats)
            for path in sorted(options.folder.glob("*.csv.gz"))
        }
    results = pd.DataFrame(rows).T
    results.loc["Mean"] = results.mean()
    print(results.round(4).to_string())
