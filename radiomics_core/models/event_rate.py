"""What is left when no variable is: the same risk for everyone."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model


class EventRate(Model):
    description = "the event rate"
    gives_log_odds = True

    def fit(self, design: Design, events: Bools) -> Self:
        self.log_odds_ = float(np.log(max(events.sum(), 0.5) / max((~events).sum(), 0.5)))
        return self

    def decision_function(self, values: Floats) -> Floats:
        return np.full(len(values), self.log_odds_)

    def linear_terms(self) -> tuple[float, Floats]:
        return self.log_odds_, np.empty(0)

    def unseen_scores(self, design: Design, events: Bools) -> Floats:
        return self.decision_function(design.values)
