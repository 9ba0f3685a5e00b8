"""Backward elimination by likelihood-ratio tests, with a category tested as a block."""

from dataclasses import replace

import numpy as np
from scipy import special

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.models.design import Design
from radiomics_core.running.progress import checkpoint
from radiomics_core.selection.selector import Selector
from radiomics_core.selection.settings import Eliminating
from radiomics_core.targets.target import Target

EVENTS_PER_COLUMN = 5


def p_values(design: Design, target: Target, among: list[int]) -> Floats:
    """For each of the variables `among`: the test of the model with them all against the one without it."""
    checkpoint()
    columns = np.flatnonzero(np.isin(design.variable_of_column, among))
    full = target.regress(design.values[:, columns])
    tests = []
    for variable in among:
        reduced = target.regress(design.values[:, columns[design.variable_of_column[columns] != variable]])
        freedom = full.rank - reduced.rank
        tests.append(
            special.chdtrc(freedom, max(reduced.deviance - full.deviance, 0)) if freedom > 0 else 1.0
        )
    return np.array(tests)


class Backward(Selector):
    description = (
        "backward elimination with likelihood-ratio tests (entry at univariable p < {p_enter}, "
        "removal until all p < {p_stay})"
    )
    settings: Eliminating

    def choose(self, design: Design, target: Target) -> Bools:
        alone = _univariable(design, target)
        self.split_at_: dict[str, float] = {}
        if self.settings.median_splits:
            alone = self._try_median_splits(design, target, alone)
            design = self._split(design)
        entrants = [
            int(index) for index in np.argsort(alone, kind="stable") if alone[index] < self.settings.p_enter
        ]
        columns = np.cumsum([len(design.variables[index].columns) for index in entrants])
        supported = max(1, int((columns <= target.information / EVENTS_PER_COLUMN).sum()))
        self.was_limited_ = len(entrants) > supported
        # Worst first, so that of two identical columns the later name goes.
        kept = entrants[:supported][::-1]
        while kept and (tests := p_values(design, target, kept)).max() >= self.settings.p_stay:
            kept.pop(tests.argmax())
        return np.isin(np.arange(len(design.variables)), kept)

    def transform(self, design: Design) -> Design:
        return super().transform(self._split(design))

    def warnings(self) -> list[str]:
        limited = (
            "More variables qualified for backward elimination than the events can support, so only the best "
            f"entered (one column per {EVENTS_PER_COLUMN} events)."
        )
        return [limited] if self.was_limited_ else []

    def _try_median_splits(self, design: Design, target: Target, alone: Floats) -> Floats:
        first_column = np.searchsorted(design.variable_of_column, np.arange(len(design.variables)))
        medians = np.median(design.values[:, first_column], axis=0)
        self.split_at_ = {
            variable.name: float(median)
            for variable, median in zip(design.variables, medians, strict=True)
            if not variable.levels and not variable.has_indicator
        }
        split = _univariable(self._split(design), target)
        better = {
            variable.name for variable, wins in zip(design.variables, split < alone, strict=True) if wins
        }
        self.split_at_ = {name: median for name, median in self.split_at_.items() if name in better}
        return np.minimum(alone, split)

    def _split(self, design: Design) -> Design:
        if not self.split_at_:
            return design
        values, variables = design.values.copy(), list(design.variables)
        for column, index in enumerate(design.variable_of_column):
            median = self.split_at_.get(variables[index].name)
            if median is not None:
                values[:, column] = values[:, column] > median
                variables[index] = replace(
                    variables[index], levels=(f"up to {median:.3g}", f"above {median:.3g}")
                )
        return replace(design, values=values, variables=tuple(variables))


def _univariable(design: Design, target: Target) -> Floats:
    return np.array([p_values(design, target, [index])[0] for index in range(len(design.variables))])
