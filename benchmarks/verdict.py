"""The verdict's power and false positives, by simulation: `python -m benchmarks.verdict [test|answers] [COHORTS]`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import zscore
from sklearn.metrics import roc_auc_score

from benchmarks.common import DATA, print_table
from radiomics_core import api
from radiomics_core.analyses.direct_test import DirectTest
from radiomics_core.analyses.gain import SIGNIFICANCE
from radiomics_core.analyses.study import Study
from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.cohort.cohort import Cohort, Outcome, Roles
from radiomics_core.pipeline.added_value import normal_scores
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.running.blas import one_blas_thread
from radiomics_core.targets.binary.target import Binary

COHORTS = {
    "NSCLC": ("nsclc_radiogenomics_ct.csv", "recurrence", "pT"),
    "Head and neck": ("head_neck_opc_hn1_ct.csv", "death_3y", "t_stage"),
}
FEATURES, TRUE_GAIN = 100, 0.05
Rng = np.random.Generator


def drawn(effect: Floats, rate: float, rng: Rng) -> Bools:
    return rng.random(len(effect)) < expit(
        effect + brentq(lambda a: expit(effect + a).mean() - rate, -30, 30)
    )


def rejections(file: str, outcome: str, stage: str, count: int) -> Iterator[float]:
    """On the cohort's real features and clinical variables, with outcomes drawn at its event rate."""
    study = Study.of(api.load(DATA / "cohorts" / file, outcome=outcome), PreparationSettings())
    patients, rng = study.patients, np.random.default_rng(0)
    volume, age = patients.clinical[patients.volume].values, zscore(patients.clinical["age"].values)
    clinical = Builder(study.preparation, patients).training.candidates("clinical").values
    baseline = np.column_stack([np.eye(len(patients.scanners))[patients.scanner], clinical, np.log(volume)])
    kept = np.flatnonzero([name not in study.set_aside for name in patients.features])
    scores = normal_scores(patients.radiomic[:, kept], patients.scanner)
    left = scores - baseline @ np.linalg.lstsq(baseline, scores)[0]
    plantable = zscore(left[:, left.var(0) >= 0.5 * scores.var(0)]).T
    standard = np.nan_to_num(zscore(baseline))
    level = np.full(len(age), patients.target.average_score())
    real = standard @ patients.target.ridge(standard, np.full(standard.shape[1], 20.0), level)[0]
    tracking = patients.radiomic.copy()

    def features_track_age() -> Floats:
        tracking[:, kept[:20]] = np.exp(
            age[:, None] + rng.normal(size=(len(age), 20)) * rng.uniform(0.1, 1, 20)
        )
        return 0.8 * age

    effects: list[Callable[[], Floats]] = [
        lambda: real + np.log(2) * rng.choice(plantable),
        lambda: 0.8 * zscore(np.log(volume)),
        lambda: 0.8 * zscore(volume),
        lambda: 1.6 * (volume > np.quantile(volume, rng.uniform(0.2, 0.8))),
        lambda: 1.5 * patients.scanner,
        lambda: 1.5 * (np.nan_to_num(patients.clinical[stage].values) % 2),
        features_track_age,
    ]
    for effect in effects:
        found = 0
        for seed in range(count):
            target = Binary(drawn(effect(), patients.target.events.mean(), rng))
            own = replace(study, patients=replace(patients, outcome=target, radiomic=tracking))
            found += DirectTest.of(own, seed).p_value < SIGNIFICANCE
        yield found / count


def generated(patients: int, carriers: int, size: float, rng: Rng) -> tuple[Cohort, Floats, Floats]:
    """Age has an odds ratio of 2 per SD. Features correlate through ten factors, and `carriers` of them add."""
    factors = rng.normal(size=(patients, 10))
    values = (factors[:, np.arange(FEATURES) % 10] + rng.normal(size=(patients, FEATURES))) / np.sqrt(2)
    weights = np.zeros(FEATURES)
    weights[:carriers] = rng.choice([-1, 1], carriers)
    age = rng.normal(size=patients)
    effect = np.log(2) * age + size * zscore(values @ weights)
    names = [f"f{index:03}" for index in range(FEATURES)]
    events = pd.Categorical(np.where(drawn(effect, 0.3, rng), "yes", "no"))
    others = pd.DataFrame({"id": np.arange(patients).astype(str), "age": age, "event": events})
    roles = Roles(
        id="id", outcome=Outcome(column="event", positive=("yes",)), clinical=("age",), radiomic=tuple(names)
    )
    return Cohort(others.join(pd.DataFrame(values, columns=names)), roles), age, effect


def size_for_true_gain() -> float:
    def excess(size: float) -> float:
        cohort, age, effect = generated(100_000, 1, size, np.random.default_rng(0))
        events = cohort.table.event == "yes"
        return roc_auc_score(events, effect) - roc_auc_score(events, age) - TRUE_GAIN

    return brentq(excess, 0.1, 2, xtol=0.005)


def answers(count: int) -> Iterator[list[object]]:
    size, rng = size_for_true_gain(), np.random.default_rng(1)
    truths = {"None": (1, 0.0), "0.05, from one feature": (1, size), "0.05, from all 100": (FEATURES, size)}
    for truth, effect in truths.items():
        for patients in 100, 300, 1000, 2000:
            cohorts = (generated(patients, *effect, rng)[0] for _ in range(count))
            settings = {
                "models": "rad-score",
                "predictors": ["clinical", "combined"],
                "splits": 20,
                "workers": 1,
            }
            found = Counter(api.compare(cohort, **settings).gain.verdict for cohort in cohorts)
            shares = (f"{found[answer] / count:.1%}" for answer in ("adds", "no-useful-gain", "inconclusive"))
            yield [truth, patients, *shares]


def main(part: str = "test", count: str = "") -> None:
    if part == "answers":
        print_table(
            ["True gain", "Patients", "adds", "no-useful-gain", "inconclusive"], answers(int(count or 200))
        )
        return
    nulls = [
        "Log volume",
        "Raw volume",
        "A step in volume",
        "Centre",
        "Stage, not a trend",
        "Features track age",
    ]
    with one_blas_thread():
        rows = (
            [name, *(f"{share:.1%}" for share in rejections(*own, int(count or 2000)))]
            for name, own in COHORTS.items()
        )
        print_table(["Cohort", "Power", *nulls], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
