"""Fit on one part of the patients, and score the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.errors import InputError
from radiomics_core.evaluation.clusters import count_patients
from radiomics_core.evaluation.performance import Metrics
from radiomics_core.evaluation.splits import random_stream, stratified_folds, stratified_splits
from radiomics_core.pipeline.builder import Builder, CandidateSets, ModelStage
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.targets.target import Target

NO_FEATURE = "No radiomic feature was selected, so the model used what else it had, or the event rate."
NO_VARIABLE = "No variable was selected, so the model gave everyone the same risk."
POOLED_STATISTICS = "A scanner had too few training patients and was harmonised with the pooled statistics."


class Split(NamedTuple):
    """Rows of the patients. Training rows repeat in a bootstrap sample."""

    training: Ints
    validation: Ints
    new_scanner: bool = False  # its own unlabelled features register the scanner left out

    @classmethod
    def of(cls, training: Bools) -> "Split":
        return cls(np.flatnonzero(training), np.flatnonzero(~training))


class Trial(NamedTuple):
    """One recipe on one split."""

    training: Metrics
    validation: Metrics
    roc: Floats
    scores: Floats
    variables: list[str]
    warnings: list[str]


def repeated_splits(patients: Patients, count: int, training_share: float, seed: int) -> list[Split]:
    rng = random_stream(seed, "validation splits")
    masks = stratified_splits(
        patients.target.strata, patients.scanner, patients.patient, count, training_share, rng
    )
    return [Split.of(mask) for mask in masks]


def k_folds(patients: Patients, count: int, seed: int) -> list[Split]:
    if count > (most := count_patients(patients.patient)):
        raise InputError(f"{count} folds need at least as many patients, and there are {most}.")
    rng = random_stream(seed, "validation folds")
    folds = stratified_folds(patients.target.strata, patients.scanner, patients.patient, count, rng)
    return [Split.of(folds != fold) for fold in range(count)]


def scanner_splits(patients: Patients) -> list[Split]:
    if len(patients.scanners) < 2:
        raise InputError("Leaving one scanner out needs at least two scanners with enough patients.")
    splits = []
    for code, name in enumerate(patients.scanners):
        left_out = patients.scanner == code
        # A patient who was also scanned elsewhere must not be learnt from there.
        others = ~np.isin(patients.patient, patients.patient[left_out])
        if not others.any():
            raise InputError(f"Every patient was also scanned on {name}, so it cannot be left out.")
        splits.append(Split(np.flatnonzero(others), np.flatnonzero(left_out), new_scanner=True))
    return splits


def run_split(patients: Patients, recipes: Sequence[Recipe], split: Split) -> list[Trial]:
    builder = Builder(recipes[0], patients.take(split.training))
    left_out = patients.take(split.validation)
    preparer = builder.preparer.registered(left_out) if split.new_scanner else builder.preparer
    held_out = CandidateSets(preparer, left_out)
    shared_warnings = [POOLED_STATISTICS] if preparer.scanners_without_statistics(left_out) else []
    trials = []
    for recipe in recipes:
        stage, known = builder.fit(recipe), builder.target
        cutoff = known.cutoff(stage.model.unseen_scores(stage.training, known), recipe.min_sensitivity)
        scores = stage.scores(held_out.candidates(recipe.predictors))
        trial = assess_stage(stage, known, scores, left_out.target, left_out.scanner, (cutoff, cutoff))
        trial.warnings.extend(shared_warnings + _selection_warnings(recipe, stage, trial.variables))
        trials.append(trial)
    return trials


def assess_stage(
    stage: ModelStage,
    known: Target,
    scores: Floats,
    held_out: Target,
    groups: Ints,
    cutoffs: tuple[float, float],
) -> Trial:
    fitted = stage.model.decision_function(stage.training.values)
    return Trial(
        known.assess(fitted, stage.training.scanner, cutoffs[0]),
        held_out.assess(scores, groups, cutoffs[1]),
        held_out.roc(scores, groups),
        scores,
        stage.variables_used(),
        stage.warnings(),
    )


def _selection_warnings(recipe: Recipe, stage: ModelStage, used: list[str]) -> list[str]:
    if recipe.predictors not in ("radiomic", "combined"):
        return [] if used else [NO_VARIABLE]
    radiomic = {variable.name for variable in stage.training.variables if variable.kind == "radiomic"}
    return [NO_FEATURE] if radiomic.isdisjoint(used) else []
