"""The settings of each analysis. Importing them is cheap."""

from typing import Any, ClassVar, Self

from pydantic import model_validator

from radiomics_core.base.settings import Seeded, Settings, setting
from radiomics_core.models import MODELS
from radiomics_core.models.settings import Penalising
from radiomics_core.pipeline.recipe import (
    MODEL_PREDICTORS,
    PREDICTORS,
    Harmonising,
    Matching,
    Modelling,
    PreparationSettings,
    Thresholding,
)
from radiomics_core.selection import SELECTORS
from radiomics_core.selection.settings import Screening


class Computing(Settings):
    """They change no number."""

    topic: ClassVar[str] = "Running"

    workers: int | None = setting(None, "Workers", "Cores to use; all by default.", bounds=(1, 1024))
    scheduler: str | None = setting(None, "Cluster", "Address of a Dask scheduler to run on.")


class Predicting(Settings):
    predictors: str = setting(
        "combined",
        "Candidate variables",
        "Combined is the clinical variables, tumour volume and the radiomic features.",
        choices=MODEL_PREDICTORS,
    )


class Publishing(Settings):
    as_published: bool = setting(
        False,
        "Add the figure as published",
        "Also follow the published procedure, which learns from the patients it is scored on, to see its optimism.",
    )


class OuterFolds(Settings):
    outer_folds: int = setting(
        5, "Held-out folds", "The whole selection is repeated without each of these folds.", bounds=(2, 20)
    )


class Bootstrapping(Settings):
    bootstraps: int = setting(
        200, "Bootstrap samples", "The whole pipeline is repeated on each sample.", bounds=(0, 5000)
    )


class HarmoniseSettings(Harmonising):
    false_discovery_rate: float = setting(
        0.05,
        "False discovery rate",
        "A feature differs by scanner when its adjusted p-value is below this.",
        bounds=(0.01, 0.25),
        step=0.01,
    )
    outcome_in_boxplots: bool = setting(
        False,
        "Boxplots with the outcome as a covariate",
        "As in the Valkema study. For the boxplots only: it never reaches a model or a download.",
    )


class ClearanceSettings(PreparationSettings, Seeded):
    min_correlation: float = setting(
        0.2,
        "Lowest correlation",
        "A feature is followed into the second half when its correlation with the outcome in the first is above this.",
        bounds=(0.0, 0.6),
        step=0.01,
    )
    min_rp: float = setting(
        0.5, "Agreement needed (mean Rp)", "How well the two halves must agree.", bounds=(0.0, 1.0), step=0.05
    )
    max_uncertainty: float = setting(
        1.0,
        "Highest relative uncertainty",
        "0 means that correlations return in full, and 1 that they vanish.",
        bounds=(0.1, 2.0),
        step=0.05,
    )
    significance: float = setting(
        0.05, "p-value needed", "Against shuffled outcomes.", bounds=(0.01, 0.2), step=0.01
    )
    half_splits: int = setting(
        100, "Half splits", "How often the patients are split in two.", bounds=(10, 1000)
    )
    shuffles: int = setting(199, "Shuffled outcomes", "They show what chance alone gives.", bounds=(20, 1999))

    @model_validator(mode="after")
    def _check_enough_shuffles(self) -> Self:
        if 1 / (1 + self.shuffles) >= self.significance:
            raise ValueError(
                f"{self.shuffles} shuffled outcomes cannot give p < {self.significance:g}. Use more."
            )
        return self


class ScreenSettings(PreparationSettings, Screening, Seeded):
    pass


class SelectSettings(Modelling, Predicting, OuterFolds, Publishing):
    selector: str = setting("csa", "Method", "How variables are chosen.", choices=SELECTORS.labels)
    model: str = setting(
        "svm-rbf", "Model", "The kind of model that uses the variables.", choices=MODELS.labels
    )
    search_only: bool = setting(
        False,
        "Search only",
        "Skip the held-out folds and the chance band. The search's own AUC is optimistic.",
    )
    chance_band: str = setting(
        "quick",
        "Chance band",
        "Repeat the search on shuffled outcomes.",
        choices={"quick": "If it takes under two minutes", "always": "Always", "never": "Never"},
    )
    shuffles: int = setting(19, "Shuffled outcomes", "Searches in the chance band.", bounds=(1, 999))


class SelectorsSettings(PreparationSettings, Thresholding, Seeded, Predicting, OuterFolds):
    includes = tuple(dict.fromkeys(SELECTORS.settings.values()))


class LassoSettings(PreparationSettings, Penalising, Seeded, Predicting, Bootstrapping, Publishing):
    pass


class CompareSettings(Modelling, Publishing):
    topic: ClassVar[str] = "Comparison"

    models: tuple[str, ...] = setting(
        ("rad-score", "logistic", "naive-bayes", "svm-linear", "random-forest"),
        "Models",
        "The models in the table. The verdict always comes from the Rad-score model.",
        choices=MODELS.labels,
    )
    predictors: tuple[str, ...] = setting(
        tuple(PREDICTORS), "Predictors", "The sets of predictors to compare.", choices=PREDICTORS
    )
    splits: int | None = setting(
        None,
        "Splits",
        "Random training and validation splits: 100 by default, 20 for forward selection and 5 for CSA.",
        bounds=(2, 2000),
    )
    training_share: float = setting(
        2 / 3, "Share for training", "The part of each split that models learn from.", bounds=(0.5, 0.9)
    )
    folds: int | None = setting(
        None, "Folds", "Use k-fold cross-validation instead of splits.", bounds=(2, 100)
    )
    by_scanner: bool = setting(
        False, "Leave one scanner out", "Hold out each scanner in turn instead of splits."
    )

    useful_gain: float = setting(
        0.05,
        "Smallest useful gain",
        "The verdict is 'no useful gain' when a gain in AUC of this size is ruled out.",
        bounds=(0.01, 0.2),
        step=0.01,
    )

    @model_validator(mode="after")
    def _check_one_scheme(self) -> Self:
        if sum(map(bool, [self.splits, self.folds, self.by_scanner])) > 1:
            raise ValueError("Choose one of splits, folds and leaving one scanner out.")
        if not (self.models and self.predictors):
            raise ValueError("Choose at least one model and one set of predictors.")
        return self


class FitSettings(Modelling, Predicting):
    model: str = setting(
        "rad-score",
        "Model",
        "The kind of model. If only a selector is named, it is logistic.",
        choices=MODELS.labels,
    )
    outer_folds: int = setting(
        10, "Held-out folds", "They give the held-out AUC, the calibration and the cut-off.", bounds=(2, 20)
    )

    @model_validator(mode="before")
    @classmethod
    def _regress_after_a_selector(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A Rad-score weighs every feature itself, so whoever names a selector wants a plain model."""
        return {"model": "logistic"} | values if values.get("selector") else values


class ApplySettings(Matching):
    frozen_models: tuple[str, ...]  # the text of each model file


class Validating(Matching, Seeded):
    subgroup: str | None = setting(
        None, "Subgroups", "A column, such as histology, for separate ROC curves. By default the scanner."
    )
    keep_overlap: bool = setting(
        False, "Keep development patients", "Keep patients who seem to have been in the development cohort."
    )
    register_scanners: bool = setting(
        False,
        "Register new scanners",
        "Judge, keep and recalibrate the model with each new scanner's own statistics, not the pooled ones.",
    )


class ValidateSettings(Validating, ApplySettings):
    pass


class ReportSettings(CompareSettings, Bootstrapping):
    csa: bool = setting(False, "Clonal selection", "Also run feature selection by CSA.")


class OutcomesSettings(CompareSettings, Bootstrapping):
    second_positive: tuple[str, ...] = setting(
        (),
        "Event in the second definition",
        "The outcome's levels that count as the event in the second definition.",
    )
