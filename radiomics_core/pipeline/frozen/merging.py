"""Two cohorts as one, to develop again on."""

from pathlib import Path

import numpy as np
import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.tables import to_csv
from radiomics_core.cohort.cohort import UNASSIGNED, UNKNOWN, Cohort
from radiomics_core.cohort.levels import is_number
from radiomics_core.cohort.spec import NONE, CohortSpec, SourceFile
from radiomics_core.pipeline.frozen.matching import as_numbers, as_text, find_columns
from radiomics_core.pipeline.frozen.overlap import Fingerprints
from radiomics_core.pipeline.patients import patient_names
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.reading.lesions import DERIVED_PATIENT


def merged_sources(first: Cohort, second: Cohort, settings: Matching) -> tuple[list[SourceFile], CohortSpec]:
    """One file in the first cohort's columns and roles. Its own external patients stay external."""
    roles, outcome = first.roles, first.roles.outcome
    second = second.external() if second.roles.external else second
    if outcome is None or second.roles.outcome is None:
        raise InputError("Merging needs an outcome in both cohorts.")
    predictors = dict.fromkeys(
        [*roles.clinical, *roles.radiomic, *roles.unassigned, *filter(None, [roles.volume])]
    )
    # A column that one side lacks would only tell the model which cohort a patient is from.
    shared = find_columns(predictors, second.table, settings.column)
    features = tuple(name for name in roles.radiomic if name in shared)
    categories = tuple(name for name in shared if first.table[name].dtype == "category")
    added = pd.DataFrame(
        {
            name: (as_numbers if is_number(first.table[name]) else as_text)(second.table[own])
            for name, own in shared.items()
        },
        index=second.table.index,
    )
    repeated = (
        Fingerprints.of(first.ids, first.table[list(shared)], features, "")
        .among(second.ids, added)
        .same_patient
    )

    scanner, event = roles.scanner or "scanner", f"{outcome.column} ({' or '.join(outcome.positive)})"
    own_scanner = find_columns([scanner], second.table, settings.column).get(scanner, second.roles.scanner)
    marks = {
        roles.id: second.ids.mask(second.ids.isin(first.ids), second.ids + " (second cohort)"),
        scanner: settings.scanner_name
        or (as_text(second.table[own_scanner]) if own_scanner else second.name),
        event: second.roles.outcome.events(second.table),
    }
    patient = roles.patient or (DERIVED_PATIENT if second.roles.patient else None)
    if patient:
        marks[patient] = patient_names(second)
    added = pd.concat([added, pd.DataFrame(marks)], axis=1)[~repeated]
    merges = {name: own for name, own in first.merged_levels.items() if name in added}
    added = added.fillna({name: UNKNOWN for name, own in merges.items() if UNKNOWN in own}).replace(merges)
    marks = {roles.id: first.ids, scanner: first.scanners, event: outcome.events(first.table)}
    if patient:
        marks[patient] = patient_names(first)
    table = pd.concat(
        [pd.concat([first.table[list(shared)], pd.DataFrame(marks)], axis=1), added], ignore_index=True
    )
    table[event] = table[event].map({0: "no", 1: "yes"})
    if roles.external:
        table["Kept aside"] = np.where(table[roles.id].isin(first.external().ids), "external", "development")
    spec = CohortSpec(
        id=roles.id,
        patient=patient,
        outcome=event,
        positive=("yes",),
        scanner=scanner,
        volume=roles.volume if roles.volume in shared else NONE,
        categorical=categories,
        reference={name: first.table[name].cat.categories[0] for name in categories},
        clinical=tuple(name for name in roles.clinical if name in shared),
        radiomic=features,
        role={name: UNASSIGNED for name in roles.unassigned if name in shared},
        external={"Kept aside": "external"} if roles.external else {},
    )
    return [SourceFile(f"{Path(first.name).stem} with {Path(second.name).stem}.csv", to_csv(table))], spec
