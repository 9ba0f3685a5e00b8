"""AUC and the cross-table on one test set, with intervals."""

import numpy as np
from scipy import optimize, stats
from statsmodels.stats.proportion import proportion_confint

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.records import Record
from radiomics_core.evaluation.clusters import design_effect, one_row_each
from radiomics_core.evaluation.differences import Estimate, normal_estimate
from radiomics_core.evaluation.performance import ROC_GRID
from radiomics_core.solvers.thresholds import grouped_roc
from radiomics_core.targets.target import as_events


def auc_with_interval(scores: Floats, events: Bools, patient: Ints | None = None) -> Estimate:
    """DeLong's interval. At an AUC of 0 or 1 it has no width, so there the score interval stands in."""
    events = as_events(events)
    estimate = _delong(_placements(scores, events), events, patient)
    if estimate.value in (0, 1):
        events = events if patient is None else events[one_row_each(patient, events)]
        reach = 1 - _lowest_auc_behind_perfect(len(events) / 2, events.sum() * (~events).sum())
        estimate = estimate._replace(low=estimate.value - reach, high=estimate.value + reach)
    return estimate._replace(low=max(estimate.low, 0.0), high=min(estimate.high, 1.0))


def auc_difference(first: Floats, second: Floats, events: Bools, patient: Ints | None = None) -> Estimate:
    """DeLong's test for two models on the same patients."""
    events = as_events(events)
    return _delong(_placements(first, events) - _placements(second, events), events, patient)


def roc(scores: Floats, events: Bools) -> Floats:
    return grouped_roc(scores, events, np.zeros(len(events), np.int64), ROC_GRID)


class CrossTable(Record):
    true_positive: int
    false_positive: int
    false_negative: int
    true_negative: int
    rates: dict[str, Estimate]  # with Wilson intervals

    @classmethod
    def of(cls, predicted: Bools, events: Bools, patient: Ints | None = None) -> "CrossTable":
        neither, missed, false_alarm, found = np.bincount(2 * predicted + events, minlength=4).tolist()
        among = {"sensitivity": events, "specificity": ~events, "ppv": predicted, "npv": ~predicted}
        rates = {
            name: _rate((predicted == events)[rows], None if patient is None else patient[rows])
            for name, rows in among.items()
        }
        return cls(
            true_positive=found,
            false_positive=false_alarm,
            false_negative=missed,
            true_negative=neither,
            rates=rates,
        )


def _rate(right: Bools, patient: Ints | None) -> Estimate:
    if not len(right):
        return Estimate(np.nan, np.nan, np.nan, np.nan)
    effect = design_effect(right - right.mean(), patient)
    low, high = proportion_confint(right.sum() / effect, len(right) / effect, method="wilson")
    return Estimate(float(right.mean()), float(low), float(high), np.nan)


def _placements(scores: Floats, events: Bools) -> Floats:
    """For each event the share of non-events below it, and for each non-event the share of events above it."""
    placements = stats.rankdata(scores)
    placements[events] = (placements[events] - stats.rankdata(scores[events])) / (~events).sum()
    placements[~events] = 1 - (placements[~events] - stats.rankdata(scores[~events])) / events.sum()
    return placements


def _delong(placements: Floats, events: Bools, patient: Ints | None) -> Estimate:
    of_events, of_others = placements[events], placements[~events]
    variance = of_events.var(ddof=1) / len(of_events) + of_others.var(ddof=1) / len(of_others)
    influence = (placements - of_events.mean()) / np.where(events, len(of_events), len(of_others))
    return normal_estimate(
        float(of_events.mean()), float(np.sqrt(variance * design_effect(influence, patient)))
    )


def hanley_mcneil_variance(auc: float, mean_group_size: float, pairs: int) -> float:
    """Of an AUC whose scores are not at hand."""
    return auc * (1 - auc) * (1 + (mean_group_size - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / pairs


def _lowest_auc_behind_perfect(mean_group_size: float, pairs: int) -> float:
    """The true AUC at which an observed 1 is 1.96 standard errors away."""

    def excess(auc: float) -> float:
        return (1 - auc) ** 2 - 1.96**2 * hanley_mcneil_variance(auc, mean_group_size, pairs)

    return float(optimize.brentq(excess, 0, 1 - 1e-9))
