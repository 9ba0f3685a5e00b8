"""How a validation's patients differ from those that its models were developed on."""

import numpy as np
import pandas as pd

from radiomics_core.analyses.settings import ValidateSettings
from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.baseline import Characteristic, compare_groups
from radiomics_core.pipeline.frozen.matching import learnt_from, match
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.patients import patient_names


def development_patients(
    cohort: Cohort, models: list[RiskModel], settings: ValidateSettings
) -> Cohort | None:
    """The cohort's own development patients, if it has them and no model came from other ones."""
    if cohort.roles.external is None:
        return None
    development = cohort.development().with_known_outcome()
    fitted = [model for model in models if model.development]
    if not fitted:
        return development if len(development) else None
    seen = [learnt_from([model], development, settings).same_patient for model in fitted]
    if all(
        model.development and rows.sum() >= model.development.patients
        for model, rows in zip(fitted, seen, strict=True)
    ):
        return development.exclude(~seen[0], "Not used by the model")
    return None


def characteristics(
    development: Cohort | None, cohort: Cohort, models: list[RiskModel], settings: ValidateSettings
) -> list[Characteristic]:
    """Without the development patients themselves, a model's summaries of them stand in."""
    pairs: dict[str, tuple[pd.Series, pd.Series]] = {}
    outcome = cohort.roles.outcome
    assert outcome is not None

    def labelled(events: Floats | Bools) -> pd.Series:
        return pd.Series(np.where(events == 1, "event", "no event"))

    if development:
        pairs["Outcome"] = labelled(outcome.events(development.table)), labelled(outcome.events(cohort.table))
        pairs |= {name: (development.table[name], cohort.table[name]) for name in cohort.roles.clinical}
    for model in models:
        if model.development and not development:
            events = np.arange(model.development.patients) < model.development.events
            pairs.setdefault("Outcome", (labelled(events), labelled(outcome.events(cohort.table))))
        values = match(model, cohort, settings).values
        before = match(model, development, settings).values if development else None
        for item in model.inputs:
            pairs.setdefault(
                settings.column.get(item.name, item.name),
                (item.stand_ins() if before is None else before[item.name], values[item.name]),
            )
    whose = patient_names(development) if development else None, patient_names(cohort)
    return [
        compare_groups(name, first, second, whose) for name, (first, second) in pairs.items() if len(first)
    ]
