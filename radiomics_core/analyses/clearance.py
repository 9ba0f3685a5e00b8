"""Is there any reproducible signal?"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from radiomics_core.analyses.kept import kept_with_cohort
from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import ClearanceSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.arrays import Floats
from radiomics_core.base.records import Array
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.leading import leading
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.running.progress import Progress
from radiomics_core.selection.clearance import HalfSplits, Halves
from radiomics_core.solvers.screening import replication

_MOST_CORRELATIONS_KEPT = 25_000_000  # 200 MB
_SHUFFLES_PER_TASK = 10


class ClearanceResult(Result):
    settings: ClearanceSettings
    features: list[str]
    first: Array  # split x feature: correlation with the outcome in each half
    second: Array
    features_per_split: Array
    rp: Array  # per split; NaN with under three features
    replicated_correlation: float
    shuffled_rp: Array  # only those that exist
    shuffled_replicated: Array

    @property
    def known_rp(self) -> Floats:
        return self.rp[~np.isnan(self.rp)]

    @property
    def mean_rp(self) -> float | None:
        """None when most splits have too few features."""
        return float(self.known_rp.mean()) if 2 * len(self.known_rp) >= len(self.rp) else None

    @property
    def uncertainties(self) -> Floats:
        taken = np.abs(self.first) > self.settings.min_correlation
        return 1 - self.second[taken].astype(float) / self.first[taken]

    @property
    def relative_uncertainty(self) -> float | None:
        return float(self.uncertainties.mean()) if len(self.uncertainties) else None

    @property
    def leading(self) -> list[str]:
        """The features whose correlations return most."""
        taken = np.abs(self.first) > self.settings.min_correlation
        returned = (taken * np.sign(self.first) * self.second).mean(0)
        return leading(dict(zip(self.features, np.maximum(returned, 0).tolist(), strict=True)))

    @property
    def p_value(self) -> float:
        at_least = int((self.shuffled_replicated >= self.replicated_correlation).sum())
        return (1 + at_least) / (1 + len(self.shuffled_replicated))

    @property
    def meets_published_rule(self) -> bool:
        rp, uncertainty = self.mean_rp, self.relative_uncertainty
        if rp is None or uncertainty is None:
            return False
        return rp > self.settings.min_rp and uncertainty < self.settings.max_uncertainty

    @property
    def beats_chance(self) -> bool:
        return self.p_value < self.settings.significance

    @property
    def cleared(self) -> bool:
        return self.meets_published_rule and self.beats_chance

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "features": len(self.features),
            "mean_rp": self.mean_rp,
            "sd_rp": None if self.mean_rp is None else float(self.known_rp.std(ddof=1)),
            "splits_without_rp": len(self.rp) - len(self.known_rp),
            "relative_uncertainty": self.relative_uncertainty,
            "replicated_correlation": self.replicated_correlation,
            "p_value": self.p_value,
            "meets_published_rule": self.meets_published_rule,
            "cleared": self.cleared,
        }


def run(cohort: Cohort, settings: ClearanceSettings, progress: Progress) -> ClearanceResult:
    study, features, observed, shuffled = _correlations(
        cohort, settings.part(PreparationSettings), settings.half_splits, settings.shuffles, settings.seed
    )

    def replicate(indices: range) -> list[Floats]:
        return [replication(*shuffled(index), settings.min_correlation) for index in indices]

    every = range(settings.shuffles)
    tasks = [every[start : start + _SHUFFLES_PER_TASK] for start in every[::_SHUFFLES_PER_TASK]]
    by_chance = np.concatenate(list(progress.map(replicate, tasks, "Shuffling outcomes", local=True)))
    counts, rp, replicated = replication(*observed, settings.min_correlation)
    return ClearanceResult(
        population=study.population,
        notes=study.notes,
        settings=settings,
        features=features,
        first=observed.first,
        second=observed.second,
        features_per_split=counts,
        rp=rp,
        replicated_correlation=replicated.mean(),
        shuffled_rp=by_chance[:, 1][~np.isnan(by_chance[:, 1])],
        shuffled_replicated=by_chance[:, 2].mean(1),
    )


@kept_with_cohort
def _correlations(
    cohort: Cohort, preparation: PreparationSettings, splits: int, shuffles: int, seed: int
) -> tuple[Study, list[str], Halves, Callable[[int], Halves]]:
    """The costly part does not depend on the thresholds, so it is kept while a slider moves."""
    study = Study.of(cohort, preparation)
    design = study.features()
    halves = HalfSplits(design, study.patients.target, splits, seed)
    fits_in_memory = splits * shuffles * len(design.variables) <= _MOST_CORRELATIONS_KEPT
    shuffled = lru_cache(shuffles if fits_in_memory else 0)(halves.shuffled)
    return study, [variable.name for variable in design.variables], halves.observed(), shuffled
