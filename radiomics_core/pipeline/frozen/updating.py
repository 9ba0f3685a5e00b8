"""Ways to take a model to a new hospital: register its scanners, recalibrate, or merge the cohorts."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from radiomics_core.arrays import Bools, Floats
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.cohort.spec import NONE, CohortSpec, SourceFile
from radiomics_core.errors import InputError
from radiomics_core.models.logistic import fit_logistic
from radiomics_core.pipeline.frozen.matching import all_features, as_text, column_for, match
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.overlap import Fingerprints
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.tables import to_csv

FEWEST_TO_REGISTER = 30


def register_scanners(model: RiskModel, cohort: Cohort, settings: Matching) -> RiskModel:
    """From features alone. A scanner that the model knows is never estimated again."""
    matched = match(model, cohort, settings)
    if model.pipeline is None or not matched.new_scanner.any():
        raise InputError(f"The model {model.name} can already score every scanner in this table.")
    new = matched.new_scanner & matched.usable & (matched.scanners != UNKNOWN).to_numpy()
    counts = matched.scanners[new].value_counts()
    rows = new & matched.scanners.isin(counts.index[counts >= FEWEST_TO_REGISTER]).to_numpy()
    if not rows.any():
        have = (
            ", ".join(f"{name} has {count}" for name, count in counts.items())
            or "no named new scanner has any"
        )
        raise InputError(
            f"Registering a scanner takes at least {FEWEST_TO_REGISTER} typical patients, and {have}."
        )
    values, preparer = all_features(model, cohort, matched, settings), model.pipeline.preparer
    absent = [name for name in preparer.features_ if name not in values]
    if absent and preparer.harmoniser.borrows_across_features:
        raise InputError(
            f"With this harmonisation, registering a scanner takes all {len(preparer.features_)} features of the "
            f"development cohort. This table lacks {len(absent)}, such as {absent[0]}."
        )
    return model.model_copy(
        update={"scorer": model.pipeline.registered(values[rows], matched.scanners[rows])}
    )


def recalibration(log_odds: Floats, events: Bools) -> tuple[float, float]:
    """A new intercept and slope. If the slope is not positive, only the intercept: a model is never flipped."""
    fit = fit_logistic(log_odds[:, None], events)
    if fit.coefficients[0] > 0 and not fit.separated:
        return float(fit.intercept), float(fit.coefficients[0])
    return float(fit_logistic(np.empty((len(events), 0)), events, log_odds).intercept), 1.0


def recalibrated(model: RiskModel, intercept: float, slope: float, learned_from: Fingerprints) -> RiskModel:
    """The cut-off moves with the risks, so the same patients are above it."""
    update = {
        "name": f"{model.name} (recalibrated)",
        "calibration": (intercept + slope * model.calibration[0], slope * model.calibration[1]),
        "cutoff": None if model.cutoff is None else float(expit(intercept + slope * logit(model.cutoff))),
        "fingerprints": [*model.fingerprints, learned_from],
    }
    return model.model_copy(update=update)


def merged_sources(
    development: Cohort, other: Cohort, settings: Matching
) -> tuple[list[SourceFile], CohortSpec]:
    """One file with both cohorts' patients, in the development cohort's columns and roles."""
    roles, outcome = development.roles, development.roles.outcome
    if outcome is None or other.roles.outcome is None:
        raise InputError("Merging needs an outcome in both cohorts.")
    predictors = list(dict.fromkeys([*roles.clinical, *roles.radiomic, *filter(None, [roles.volume])]))
    found = {name: column_for(name, other.table, settings.column) for name in predictors}
    # A column that one side lacks would only tell the model which cohort a patient is from.
    shared = {name: column for name, column in found.items() if column}
    scanner = roles.scanner or "scanner"
    second_scanner = column_for(scanner, other.table, settings.column) or other.roles.scanner
    first = development.table[list(shared)].assign(
        **{roles.id: development.ids, scanner: development.scanners}
    )
    second = other.table[list(shared.values())].set_axis(list(shared), axis=1)
    second[scanner] = settings.scanner_name or (
        as_text(other.table[second_scanner]) if second_scanner else other.name
    )
    features = [name for name in roles.radiomic if name in shared]
    repeated = (
        Fingerprints.of(development.ids, development.table[features], "")
        .among(other.ids, second)
        .same_patient
    )
    second[roles.id] = other.ids.mask(other.ids.isin(development.ids), other.ids + " (second cohort)")
    events = np.concatenate(
        [outcome.events(development.table), other.roles.outcome.events(other.table)[~repeated]]
    )
    categories = [name for name in shared if development.table[name].dtype == "category"]
    for name in categories:
        second[name] = as_text(second[name]).replace(development.merged_levels.get(name, {}))
    table = pd.concat([first, second[~repeated]], ignore_index=True)
    table[str(outcome)] = pd.Series(events).map({0: "no", 1: "yes"})
    spec = CohortSpec(
        id=roles.id,
        outcome=str(outcome),
        positive=("yes",),
        scanner=scanner,
        volume=roles.volume if roles.volume in shared else NONE,
        categorical=tuple(categories),
        reference={name: development.table[name].cat.categories[0] for name in categories},
        clinical=tuple(name for name in roles.clinical if name in shared),
        radiomic=tuple(features),
    )
    return [SourceFile(f"{development.name} with {other.name}.csv", to_csv(table))], spec
