"""All that is measured of one set of risks on one test set."""

from typing import Any, Self

import numpy as np
from scipy.special import expit

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.records import Array, Record
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.targets.binary.calibration import THRESHOLDS, Calibration, net_benefit
from radiomics_core.targets.binary.discrimination import CrossTable, auc_with_interval, roc
from radiomics_core.targets.binary.tolerances import IN_THE_LARGE, SLOPE, Check, Checks, auc_tolerance
from radiomics_core.targets.target import as_events

RISK_BINS = np.linspace(0, 1, 21)


class Appraisal(Record):
    rows: int
    events: int
    auc: Estimate
    roc: Array
    calibration: Calibration
    cross_table: CrossTable | None  # without a cut-off there is none
    net_benefit: Array
    risk_counts: Array  # per bin: without the event, then with

    @classmethod
    def of(cls, log_odds: Floats, events: Bools, cutoff: float | None, patient: Ints | None = None) -> Self:
        risks, events = expit(log_odds), as_events(events)
        return cls(
            rows=len(events),
            events=int(events.sum()),
            auc=auc_with_interval(log_odds, events, patient),
            roc=roc(log_odds, events),
            calibration=Calibration.of(log_odds, events, patient),
            cross_table=None if cutoff is None else CrossTable.of(risks >= cutoff, events, patient),
            net_benefit=net_benefit(risks, events),
            risk_counts=np.array([np.histogram(risks[rows], RISK_BINS)[0] for rows in (~events, events)]),
        )

    def checks(self, least_auc: float) -> Checks:
        return Checks(
            Check(self.auc, auc_tolerance(least_auc)),
            Check(self.calibration.in_the_large, IN_THE_LARGE),
            Check(self.calibration.slope, SLOPE),
        )

    def summary(self) -> dict[str, Any]:
        estimates = {
            "auc": self.auc,
            "calibration_in_the_large": self.calibration.in_the_large,
            "calibration_slope": self.calibration.slope,
            **(self.cross_table.rates if self.cross_table else {}),
        }
        benefits = zip(THRESHOLDS[9::10], self.net_benefit[9::10].tolist(), strict=True)
        return {
            **{name: estimate.value for name, estimate in estimates.items()},
            **{f"{name}_interval": [estimate.low, estimate.high] for name, estimate in estimates.items()},
            "brier": self.calibration.brier,
            "net_benefit": {f"{threshold:g}": benefit for threshold, benefit in benefits},
        }
