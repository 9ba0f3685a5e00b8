"""The coefficients of a linear model, in the units in which a reader wants them."""

import numpy as np

from radiomics_core.base.records import Record
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.pipeline.recipe import Harmonising
from radiomics_core.solvers.columns import within_group_sd


class Term(Record):
    variable: str
    column: str
    unit: str  # what the coefficient is per, or the level and its reference
    coefficient: float


def terms_of(model: Model, training: Design, settings: Harmonising) -> list[Term]:
    """The non-zero ones: as the model transforms them, or if harmonised per within-scanner SD, or else as measured."""
    linear = model.linear_terms()
    if linear is None or not linear[1].any():
        return []
    harmonises = HARMONISERS[settings.harmonisation].depends_on_scanner
    within_sd, owners = within_group_sd(training.values, training.scanner), training.variable_of_column
    terms = []
    for index in np.flatnonzero(linear[1]):
        variable, position = training.variables[owners[index]], index - np.searchsorted(owners, owners[index])
        unit, size = "if missing" if position else "per unit", 1.0
        log_shift, knots = model.transform_of(int(index))
        if variable.levels:
            unit = f"for {variable.levels[position + 1]} against {variable.levels[0]}"
            size = knots[1][-1] - knots[1][0] if knots else 1.0  # a median split, as normal scores
        elif knots:
            unit = "per SD of its normal score"
        elif log_shift is not None:
            unit, size = f"per doubling of (value + {log_shift:g})", np.log(2)
        elif variable.kind == "radiomic" and harmonises and variable.name not in settings.exempt:
            unit, size = "per within-scanner SD", within_sd[index]
        coefficient = linear[1][index] * size
        terms.append(
            Term(
                variable=variable.name, column=variable.columns[position], unit=unit, coefficient=coefficient
            )
        )
    return terms
