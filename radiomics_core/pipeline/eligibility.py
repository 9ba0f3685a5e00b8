"""Who takes part in a development analysis, and the checks that it can be done at all."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.clusters import one_row_each
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.pipeline.patients import Patients, patient_names, patient_numbers, target_of
from radiomics_core.pipeline.recipe import Harmonising

if TYPE_CHECKING:  # the Upload page imports this module, and must not wait for SciPy
    from radiomics_core.targets.target import Target

POOLED = "small scanners, pooled"
FEWEST_OF_EACH_OUTCOME = 4


def scanner_minimum(settings: Harmonising) -> int:
    return settings.min_patients or HARMONISERS[settings.harmonisation].min_patients


def by_patient(cohort: Cohort) -> "Target":
    """For counting: a patient is there once for each outcome that their rows have."""
    target = target_of(cohort)
    return target.take(one_row_each(patient_numbers(cohort), target.strata))


def _patients_on(scanners: pd.Series, cohort: Cohort) -> pd.Series:
    return patient_names(cohort).groupby(scanners).nunique()


def pooled_scanners(cohort: Cohort, settings: Harmonising) -> list[str]:
    """They are harmonised as one. For AUCs, splits and shuffles each stays a scanner of its own."""
    counts = _patients_on(cohort.scanners, cohort)
    return list(counts.index[counts < scanner_minimum(settings)]) if settings.pool_small_scanners else []


def patients_of(cohort: Cohort, settings: Harmonising) -> Patients:
    patients, pooled = Patients.of(cohort), pooled_scanners(cohort, settings)
    return replace(patients, batches=tuple(POOLED if name in pooled else name for name in patients.scanners))


def with_large_scanners(cohort: Cohort, settings: Harmonising) -> Cohort:
    """Without radiomic features nothing is harmonised, so every scanner stays."""
    if cohort.roles.scanner is None or not cohort.roles.radiomic:
        return cohort
    minimum = scanner_minimum(settings)
    scanners = cohort.scanners.mask(cohort.scanners.isin(pooled_scanners(cohort, settings)), POOLED)
    counts = _patients_on(scanners, cohort)
    if counts.max() < minimum:
        raise InputError(
            f"No scanner has the {minimum} patients that this harmonisation needs; the largest has {counts.max()}. "
            f"Check that {cohort.roles.scanner} is the scanner column, or pool small scanners, or lower the minimum."
        )
    small = counts[counts < minimum]
    return cohort.exclude(
        scanners.isin(small.index).to_numpy(),
        f"Scanner with under {minimum} patients ({listed(small.index)})",
    )


def for_modelling(cohort: Cohort, settings: Harmonising) -> Cohort:
    """Development patients with a known outcome, on scanners that are large enough."""
    outcome = cohort.roles.outcome
    if outcome is None:
        raise InputError(
            "This analysis needs an outcome. Choose its column on the Upload page, or with --outcome."
        )
    cohort = cohort.development().with_known_outcome()
    if not len(cohort):
        raise InputError(f"No development patient has a value for {outcome.column}.")
    cohort = with_large_scanners(cohort, settings)
    target, counted = target_of(cohort), by_patient(cohort)
    if not counted.is_enough(FEWEST_OF_EACH_OUTCOME):
        events = counted.events
        raise InputError(
            f"Too few patients: {events.sum()} have the event ({outcome}) and {(~events).sum()} do not. "
            f"At least {FEWEST_OF_EACH_OUTCOME} of each are needed."
        )
    if np.isnan(target.concordance(np.zeros(len(target)), cohort.scanners.factorize()[0])):
        raise InputError(
            f"No scanner has patients both with and without the event, so {outcome.column} cannot be told apart "
            f"from {cohort.roles.scanner}. Check the scanner column."
        )
    return cohort
