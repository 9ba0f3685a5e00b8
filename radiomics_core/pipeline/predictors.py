"""The sets of predictors that models are compared on."""

from dataclasses import replace
from itertools import compress

import numpy as np

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import Roles
from radiomics_core.models.design import Design, Variable
from radiomics_core.pipeline.recipe import MODEL_PREDICTORS, PREDICTORS

VARIABLE_KINDS = {
    "clinical": {"clinical"},
    "volume": {"volume"},
    "clinical+volume": {"clinical", "volume"},
    "radiomic": {"radiomic"},
    "combined": {"clinical", "volume", "radiomic"},
}


def equivalent_sets(roles: Roles) -> dict[str, str]:
    """Each set that has columns, and the first set with just those columns: itself, unless it adds nothing."""
    volume = set(filter(None, [roles.volume]))
    of_kind = {"clinical": set(roles.clinical) - volume, "volume": volume, "radiomic": set(roles.radiomic)}
    columns = {
        name: frozenset().union(*(of_kind[kind] for kind in VARIABLE_KINDS[name]))
        for name in MODEL_PREDICTORS
    }
    first = {found: name for name, found in reversed(columns.items())}
    return {name: first[found] for name, found in columns.items() if found}


def resolve_predictors(roles: Roles, wanted: str) -> str:
    sets = equivalent_sets(roles)
    if wanted not in sets:
        have = f"Choose from: {', '.join(dict.fromkeys(sets.values()))}" if sets else "Check the column roles"
        raise InputError(f"This cohort has no columns for the predictors '{PREDICTORS[wanted]}'. {have}.")
    return sets[wanted]


def candidates(design: Design, predictors: str, scanners: tuple[str, ...] = ()) -> Design:
    """The variables of one set. Where it holds the volume as measured, its harmonised twin is left out."""
    if predictors == "scanner":
        dummies = np.ascontiguousarray(np.eye(len(scanners))[design.scanner, 1:])
        return replace(design, values=dummies, variables=(Variable("scanner", "clinical", scanners),))
    kinds = VARIABLE_KINDS[predictors]
    wanted = np.any([design.kinds == kind for kind in kinds], axis=0)
    if {"volume", "radiomic"} <= kinds:
        for volume in compress(design.variables, design.kinds == "volume"):
            wanted &= [v is volume or v.name != volume.name for v in design.variables]
    return design.select(wanted)
