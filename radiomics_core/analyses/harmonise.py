"""Do the scanners differ, and did the correction work?"""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from radiomics_core.analyses.kept import kept_with_cohort
from radiomics_core.analyses.result import Population, Result
from radiomics_core.analyses.settings import HarmoniseSettings
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.base.records import Array, Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.boxes import percentile_boxes
from radiomics_core.evaluation.clusters import count_patients, one_row_each
from radiomics_core.evaluation.differences import benjamini_hochberg
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.harmonise.effects import event_rate_p_value, kruskal_wallis, principal_components
from radiomics_core.pipeline.eligibility import patients_of, scanner_minimum, with_large_scanners
from radiomics_core.pipeline.patients import (
    Column,
    Patients,
    id_order,
    patient_names,
    patient_numbers,
    target_of,
)
from radiomics_core.pipeline.preparer import Preparer, check_preparation
from radiomics_core.pipeline.recipe import Harmonising, PreparationSettings
from radiomics_core.running.progress import Progress


class Evidence(Record):
    """What one method leaves of the scanner effects. Features are in the order of the result's."""

    label: str
    keeps_units: bool
    patients: int
    scanners: list[str]
    q_values: Array
    scanner: Array  # of each patient, as a position in `scanners`
    values: Array  # patient x feature

    @cached_property
    def boxes(self) -> np.ndarray:
        """Scanner x percentile x feature."""
        codes = range(len(self.scanners))
        return np.array([percentile_boxes(self.values[self.scanner == code]) for code in codes])

    @cached_property
    def components(self) -> np.ndarray:
        return principal_components(self.values)


class HarmoniseResult(Result):
    settings: HarmoniseSettings
    features: list[str]
    development_patients: int  # before any scanner minimum
    all_scanners: list[str]
    evidence: dict[str, Evidence]  # by method, "none" first
    event_rates: dict[str, tuple[int, int]]  # events, and patients with a known outcome
    event_rate_p_value: float | None
    cohort: Any = Field(default=None, exclude=True)  # for `table`; this analysis is quick, so never stored

    def differing(self, method: str) -> int:
        return int((self.evidence[method].q_values < self.settings.false_discovery_rate).sum())

    @property
    def methods(self) -> list[str]:
        return [method for method in self.evidence if method in HARMONISERS.labels]

    def better_method(self) -> str | None:
        """The one that leaves the fewest differences, if fewer than the chosen one. Keeping one scanner is no cure."""
        chosen = self.settings.harmonisation
        rivals = [method for method in self.methods if len(self.evidence[method].scanners) > 1]
        best = min(
            rivals, key=lambda one: (self.differing(one), -self.evidence[one].patients), default=chosen
        )
        return best if self.differing(best) < self.differing(chosen) else None

    def table(self) -> pd.DataFrame:
        """The cohort's table, in input order, with harmonised features. Missing values stay missing."""
        values = self.evidence[self.settings.harmonisation].values[np.argsort(id_order(self.cohort))]
        others = self.cohort.table.drop(columns=self.features)
        return pd.concat([others, pd.DataFrame(values, columns=self.features)], axis=1)[
            self.cohort.table.columns
        ]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "method": self.settings.harmonisation,
            "features": len(self.features),
            "differing_before": self.differing("none"),
            "differing_after": self.differing(self.settings.harmonisation),
            "differing_by_method": {method: self.differing(method) for method in self.methods},
            "event_rate_p_value": self.event_rate_p_value,
        }


def run(cohort: Cohort, settings: HarmoniseSettings, progress: Progress) -> HarmoniseResult:
    return _harmonise(cohort, settings.part(Harmonising), settings.outcome_in_boxplots).model_copy(
        update={"settings": settings}
    )


@kept_with_cohort
def _harmonise(whole: Cohort, settings: Harmonising, outcome_in_boxplots: bool) -> HarmoniseResult:
    if not whole.roles.radiomic:
        raise InputError("There is nothing to harmonise: no column of this cohort is a radiomic feature.")
    development = whole.development()
    if not len(development):
        raise InputError("Every patient is marked as external, so there is nothing to harmonise.")
    cohort = with_large_scanners(development, settings)
    patients = patients_of(cohort, settings)
    check_preparation(patients, _unfiltered(settings))

    evidence = {"none": _evidence(patients, Harmonising(harmonisation="none"), "As measured")}
    notes = _notes(patients, settings)
    # Methods with the same minimum have the same patients.
    with_minimum = {scanner_minimum(settings): patients}
    for method in [name for name in HARMONISERS.labels if name not in evidence]:
        plain = {} if HARMONISERS[method].takes_covariates else {"covariates": (), "reference_scanner": None}
        own = settings.replace(harmonisation=method, **plain)
        try:
            if (minimum := scanner_minimum(own)) not in with_minimum:
                with_minimum[minimum] = patients_of(with_large_scanners(development, own), own)
        except InputError:
            notes.append(f"{HARMONISERS.labels[method]} is not shown: no scanner has enough patients for it.")
        else:
            evidence[method] = _evidence(with_minimum[minimum], own)
    if outcome_in_boxplots:
        evidence["with-outcome"] = _with_outcome(development, settings)

    known, population = cohort.with_known_outcome(), Population.of(cohort)
    if unlabelled := len(cohort) - len(known):
        notes.append(
            f"Harmonising needs no outcome, so this includes {counted(unlabelled, population.unit)} without one."
        )
    rates, p_value = _event_rates(known)
    return HarmoniseResult(
        population=population,
        notes=notes,
        settings=settings.part(HarmoniseSettings),
        features=list(patients.features),
        development_patients=patient_names(development).nunique(),
        all_scanners=sorted(development.scanners.unique()),
        evidence=evidence,
        event_rates=rates,
        event_rate_p_value=p_value,
        cohort=cohort,
    )


def _event_rates(known: Cohort) -> tuple[dict[str, tuple[int, int]], float | None]:
    if known.roles.outcome is None or not len(known):
        return {}, None
    events, (scanner, names) = target_of(known).events, known.scanners.factorize(sort=True)
    counts = zip(names, np.bincount(scanner, events), np.bincount(scanner), strict=True)
    order = id_order(known)
    tested = order[one_row_each(patient_numbers(known)[order], scanner[order])]
    p_value = event_rate_p_value(events[tested], scanner[tested])
    return {name: (int(had), int(total)) for name, had, total in counts}, p_value


def _unfiltered(settings: Harmonising) -> PreparationSettings:
    """The download holds every feature; the filter belongs to the analyses that model them."""
    return settings.part(PreparationSettings, variation_filter=False, max_missing=1.0)


def _evidence(patients: Patients, settings: Harmonising, label: str = "") -> Evidence:
    preparer = Preparer(_unfiltered(settings)).fit(patients)
    values = patients.radiomic.copy()
    values[:, np.isin(patients.features, preparer.features_)] = preparer.harmonised(patients)
    tested = one_row_each(patients.patient, patients.scanner)
    return Evidence(
        label=label or HARMONISERS.labels[settings.harmonisation],
        keeps_units=HARMONISERS[settings.harmonisation].keeps_units,
        patients=count_patients(patients.patient),
        scanners=list(patients.scanners),
        q_values=benjamini_hochberg(kruskal_wallis(values[tested], patients.scanner[tested])),
        scanner=patients.scanner,
        values=values,
    )


def _with_outcome(development: Cohort, settings: Harmonising) -> Evidence:
    outcome = development.roles.outcome
    if outcome is None:
        raise InputError("Boxplots with the outcome as a covariate need an outcome column.")
    if not HARMONISERS[settings.harmonisation].takes_covariates:
        settings = settings.replace(harmonisation="combat-nonparametric")
    patients = patients_of(with_large_scanners(development.with_known_outcome(), settings), settings)
    column = Column(patients.target.events.astype(float), None)
    patients = replace(patients, clinical=patients.clinical | {outcome.column: column})
    settings = settings.replace(covariates=(*settings.covariates, outcome.column))
    return _evidence(patients, settings, "ComBat with the outcome (to look at only)")


def _notes(patients: Patients, settings: Harmonising) -> list[str]:
    sizes = Counter(
        patients.batches[code] for code in patients.scanner[one_row_each(patients.patient, patients.scanner)]
    )
    method = HARMONISERS[settings.harmonisation]
    fewest = method.fewest_to_estimate
    small = [name for name, size in sizes.items() if method.depends_on_scanner and size < fewest]
    pooled = [name for name, batch in zip(patients.scanners, patients.batches, strict=True) if name != batch]
    notes = {
        f"With under {fewest} patients, these take the statistics of all patients": small,
        "Harmonised as one scanner": pooled,
    }
    return [f"{text}: {listed(names)}." for text, names in notes.items() if names]
