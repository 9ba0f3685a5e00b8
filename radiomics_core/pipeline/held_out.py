"""What one recipe did over many splits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.base.errors import InputError
from radiomics_core.evaluation.performance import WITHIN, Performance, by_metric
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.pipeline.resampling import Split, Trial, run_split
from radiomics_core.running.progress import Progress


@dataclass(frozen=True)
class HeldOut:
    """While a run goes on, there are trials for only the first of the splits."""

    trials: Sequence[Trial]
    splits: Sequence[Split]
    unit: str = "folds"

    @classmethod
    def of(
        cls, patients: Patients, recipe: Recipe, folds: list[Split], progress: Progress, share: float
    ) -> Self:
        done = progress.map(
            partial(run_split, patients, [recipe]), folds, "Repeating it without each fold", share
        )
        return cls([only for (only,) in done], folds)

    @cached_property
    def performance(self) -> Performance:
        validation = by_metric([trial.validation for trial in self.trials])
        scored = ~np.isnan(validation[WITHIN])
        if not scored.any():
            raise InputError(
                "No held-out set has a patient with the event and one without on the same scanner, so there is no "
                "AUC. Use fewer folds, or merge scanners."
            )
        return Performance(
            training=by_metric([trial.training for trial in self.trials]),
            validation=validation,
            roc=np.array([trial.roc for trial in self.trials])[scored].mean(0),
            validation_ratio=sum(len(s.validation) for s in self.splits)
            / sum(len(s.training) for s in self.splits),
        )

    @property
    def rows(self) -> Ints:
        return np.concatenate([split.validation for split in self.splits[: len(self.trials)]])

    @property
    def scores(self) -> Floats:
        """Of `rows`."""
        return np.concatenate([trial.scores for trial in self.trials])

    def mean_scores(self, count: int) -> Floats:
        """For each of `count` rows, over the splits that held it out; NaN if none did."""
        rows = self.rows
        times = np.bincount(rows, minlength=count)
        return np.bincount(rows, self.scores, count) / np.where(times > 0, times, np.nan)

    @property
    def selection_frequency(self) -> dict[str, float]:
        return selection_frequency([trial.variables for trial in self.trials])

    @property
    def warnings(self) -> list[str]:
        return counted_warnings([trial.warnings for trial in self.trials], self.unit)

    @property
    def unscored(self) -> list[str]:
        missing = int(np.isnan(self.performance.validation[WITHIN]).sum())
        note = (
            f"{missing} of {len(self.trials)} {self.unit} held out no patients with and without the event on one "
            "scanner, so they have no AUC."
        )
        return [note] if missing else []

    @property
    def notes(self) -> list[str]:
        return self.warnings + self.unscored


def selection_frequency(chosen: Sequence[Sequence[str]]) -> dict[str, float]:
    counts = Counter(name for names in chosen for name in names)
    return {name: count / len(chosen) for name, count in counts.most_common()}


def counted_warnings(per_split: Sequence[Sequence[str]], unit: str) -> list[str]:
    counts = Counter(warning for warnings in per_split for warning in dict.fromkeys(warnings))
    return [f"In {count} of {len(per_split)} {unit}: {warning}" for warning, count in counts.items()]
