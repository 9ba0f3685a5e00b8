"""What is left when no variable is: the same risk for everyone."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.targets.target import Target


class EventRate(Model[Target]):
    serves = (Target,)
    description = "the event rate"
    is_calibrated = True

    def fit(self, design: Design, target: Target) -> Self:
        self.log_odds_ = target.average_score()
        return self

    def decision_function(self, values: Floats) -> Floats:
        return np.full(len(values), self.log_odds_)

    def linear_terms(self) -> tuple[float, Floats]:
        return self.log_odds_, np.empty(0)

    def unseen_scores(self, design: Design, target: Target) -> Floats:
        return self.decision_function(design.values)
