"""How often a validation gives each answer: on simulated models, and on halves of a real external cohort."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from benchmarks.common import DATA, print_table
from radiomics_core import api
from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.targets.binary.discrimination import auc_with_interval
from radiomics_core.targets.binary.tolerances import least_to_keep

COHORTS = 500
EVENTS = (15, 30, 100, 200, 1000)
_NORMAL = ndtri((np.arange(2000) + 0.5) / 2000)


@dataclass(frozen=True)
class Truth:
    """A model's real AUC, slope and calibration-in-the-large among the validation patients."""

    auc: float
    slope: float = 1.0
    shift: float = 0.0
    lost_auc: float = 0.0
    rate: float = 0.3
    development_events: int = 100


TRUTHS = {
    "Correct, AUC 0.80": Truth(0.8),
    "Correct, AUC 0.65": Truth(0.65),
    "The same, half with the event": Truth(0.65, rate=0.5),
    "The same, developed on 40 events": Truth(0.65, rate=0.5, development_events=40),
    "Slope 0.45, AUC 0.80": Truth(0.8, slope=0.45),
    "Slope 0.45, AUC 0.65": Truth(0.65, slope=0.45),
    "Log-odds 0.5 too high, AUC 0.75": Truth(0.75, shift=-0.5),
    "AUC falls from 0.80 to 0.65": Truth(0.65, lost_auc=0.15),
    "AUC falls from 0.80 to 0.70": Truth(0.7, lost_auc=0.1),
}


def answers(truth: Truth, events: int, cohorts: int, seed: int = 0) -> Counter[str]:
    """Each cohort has its own development patients too, so the AUC to keep is noisy."""
    rng, found = np.random.default_rng(seed), Counter[str]()
    for _ in range(cohorts):
        scores, outcomes = _patients(truth.auc + truth.lost_auc, truth.rate, truth.development_events, rng)
        least = least_to_keep(auc_with_interval(scores, outcomes).value, outcomes.sum(), (~outcomes).sum())
        log_odds, outcomes = _patients(truth.auc, truth.rate, events, rng)
        predicted = _at_rate(log_odds / truth.slope, expit(log_odds).mean()) - truth.shift
        found[Appraisal.of(predicted, outcomes, None).checks(least).answer] += 1
    return found


def _patients(auc: float, rate: float, events: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """True log-odds and outcomes, with `events` events on average."""
    middle, spread = _log_odds_with(auc, rate)
    log_odds = rng.normal(middle, spread, round(events / rate))
    return log_odds, rng.random(len(log_odds)) < expit(log_odds)


@cache
def _log_odds_with(auc: float, rate: float) -> tuple[float, float]:
    def true_auc(spread: float) -> float:
        risks = expit(_at_rate(spread * _NORMAL, rate))
        others_below = np.cumsum(1 - risks) - (1 - risks) / 2
        return risks @ others_below / (risks.sum() * (1 - risks).sum())

    spread = brentq(lambda spread: true_auc(spread) - auc, 0.01, 10)
    return _at_rate(spread * _NORMAL, rate).mean(), spread


def _at_rate(log_odds: Floats, rate: float) -> Floats:
    return log_odds + brentq(lambda shift: expit(log_odds + shift).mean() - rate, -20, 20)


def on_halves(model: str, halves: int = 20) -> tuple[str, Counter[str]]:
    """Head and neck: the answer on all external patients, and those on random halves of them."""
    file = DATA / "cohorts" / "head_neck_opc_hn1_ct.csv"
    cohort = api.load(file, outcome="death_3y", external={"split": "external"})
    frozen, external = api.fit(cohort, model=model).model, cohort.external()
    parts = [external.table.sample(frac=0.5, random_state=seed, ignore_index=True) for seed in range(halves)]
    whole, *found = (
        api.validate(frozen, replace(external, table=table)).summary()["verdict"]
        for table in [external.table, *parts]
    )
    return whole, Counter(found)


def _cell(found: Counter[str]) -> str:
    return " / ".join(f"{100 * found[answer] / found.total():.0f}" for answer in ("holds", "does-not-hold"))


if __name__ == "__main__":
    print(f"Holds / does not hold, in % of {COHORTS} cohorts. The rest are too few to tell.\n")
    print_table(
        ["The truth", *(f"{events:,} events" for events in EVENTS)],
        ([name, *(_cell(answers(truth, n, COHORTS)) for n in EVENTS)] for name, truth in TRUTHS.items()),
    )
    whole, found = on_halves("logistic")
    print(f"\nHead and neck, logistic: {whole} on all external patients; on halves, {dict(found)}")
