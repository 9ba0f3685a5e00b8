"""Proposes what each column is for, and applies the user's corrections."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import (
    CLINICAL,
    IGNORED,
    RADIOMIC,
    ROLES,
    UNASSIGNED,
    External,
    Outcome,
    Roles,
)
from radiomics_core.cohort.families import feature_family, volume_rank
from radiomics_core.cohort.levels import is_number, levels_of
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.files.grid import Sheet, matches

MOST_LEVELS = 20
MOST_SCANNERS = 100
_FEW_VALUES = 10
_FOLLOW_UP, _IDENTIFIER = "Follow-up, a date or another endpoint", "Identifier or remark"
_NEVER_GUESSED = {
    "Scanner or acquisition setting": (vocabulary.SCANNER, vocabulary.ACQUISITION),
    _FOLLOW_UP: (vocabulary.FOLLOW_UP, vocabulary.OUTCOME),
    "Divides the patients into sets": (vocabulary.SPLIT,),
    _IDENTIFIER: (vocabulary.ID, vocabulary.IDENTIFIER),
}


def assign_roles(
    table: pd.DataFrame,
    id_column: str,
    outcome: Outcome | None,
    barred: Mapping[str, str],
    clinical_sheets: set[str],
    spec: CohortSpec,
    notes: list[str],
) -> tuple[Roles, dict[str, str]]:
    """The roles, and why each ignored column is ignored.

    `barred` gives such reasons known beforehand, and `clinical_sheets` the columns that came from clinical sheets.
    """
    columns = Choices(table.columns)
    given = _given_roles(table, barred, spec)
    external = _external(table, spec)
    taken = {id_column: "the patient id"} | ({outcome.column: "the outcome"} if outcome else {})
    if spec.scanner is None:
        scanner = _propose_scanner(table, [name for name in table if name not in taken | given], notes)
    else:
        scanner = None if spec.scanner == NONE else columns.one(spec.scanner)
    if scanner in taken:
        raise InputError(f"{scanner} cannot be both {taken[scanner]} and the scanner.")
    taken |= {scanner: "the scanner"} if scanner else {}
    if external and external.column != scanner:
        if external.column in taken:
            raise InputError(
                f"{external.column} is {taken[external.column]}, so it cannot mark external patients."
            )
        taken[external.column] = "the mark of external patients"
    for name in columns.several(spec.clinical or ()):
        if name in taken:
            raise InputError(f"{name} cannot be both {taken[name]} and a clinical variable.")

    groups: dict[str, list[str]] = {role: [] for role in ROLES}
    reasons = {}
    for name, column in table.items():
        if name in taken:
            continue
        if name in given:
            role, reason = given[name], "Your choice"
        else:
            role, reason = (IGNORED, barred[name]) if name in barred else _propose(name, column)
            role = CLINICAL if role == RADIOMIC and name in clinical_sheets else role
            if role != IGNORED and getattr(spec, role) is not None:
                role, reason = IGNORED, f"Not among the {role} columns that you named"
        groups[role].append(name)
        if role == IGNORED:
            reasons[name] = reason
    for reason in _NEVER_GUESSED:
        if names := [name for name in reasons if reasons[name] == reason]:
            notes.append(f"Not used as predictors ({reason.lower()}): {listed(names)}.")
    # A volume that the user left out of the predictors must not come back as a baseline.
    offered = [name for name in table if name not in taken and name not in reasons]
    roles = Roles(
        id=id_column,
        outcome=outcome,
        scanner=scanner,
        volume=choose_volume(table, offered, spec),
        external=external,
        clinical=tuple(groups[CLINICAL]),
        radiomic=tuple(groups[RADIOMIC]),
        ignored=tuple(groups[IGNORED]),
        unassigned=tuple(groups[UNASSIGNED]),
    )
    return roles, reasons


def _given_roles(table: pd.DataFrame, barred: Mapping[str, str], spec: CohortSpec) -> dict[str, str]:
    columns = Choices(table.columns)
    matching = columns.several(spec.radiomic or (), patterns=True)
    fitting = {name for name in matching if is_number(table[name]) and name not in barred}
    given = dict.fromkeys(fitting | (set(matching) & set(spec.radiomic or ())), RADIOMIC)
    given |= dict.fromkeys(columns.several(spec.clinical or ()), CLINICAL)
    given |= dict.fromkeys(columns.several(spec.ignore, patterns=True), IGNORED)
    given |= columns.pairs(spec.role)
    for name, role in given.items():
        if role not in ROLES:
            raise InputError(f"The role of {name} must be clinical, radiomic or ignored, not '{role}'.")
        if role == RADIOMIC and not is_number(table[name]):
            raise InputError(f"{name} holds text or categories, so it cannot be a radiomic feature.")
    return given


def clinical_sheet_columns(sheets: list[Sheet]) -> set[str]:
    """Of sheets with clinical names and no known feature, if the features are elsewhere or nothing has decimals."""

    def has_features(sheet: Sheet) -> bool:
        return any(feature_family(name) or name in vocabulary.NAMELESS for name in sheet.columns)

    def is_clinical(sheet: Sheet) -> bool:
        others = [cells for name, cells in sheet.columns.items() if name not in vocabulary.CLINICAL]
        if has_features(sheet) or len(others) == len(sheet.columns):
            return False
        return any(map(has_features, sheets)) or not any(matches(c, r"\d[.,]\d*[1-9]").any() for c in others)

    return {name for sheet in sheets if is_clinical(sheet) for name in sheet.columns}


def choose_volume(table: pd.DataFrame, offered: list[str], spec: CohortSpec) -> str | None:
    if spec.volume == NONE:
        return None
    if spec.volume is not None:
        name = Choices(table.columns).one(spec.volume)
        if not is_number(table[name]):
            raise InputError(f"{name} does not hold numbers, so it cannot be the tumour volume.")
        return name
    ranks = {name: rank for name in offered if (rank := volume_rank(name)) is not None}
    usable = [name for name in ranks if is_number(table[name]) and table[name].notna().any()]
    return min(usable, key=ranks.__getitem__, default=None)


def _propose(name: str, column: pd.Series) -> tuple[str, str]:
    number = is_number(column)
    values = column.to_numpy() if number else column.dropna().to_numpy()
    values = values[~np.isnan(values)] if number else values
    if not len(values):
        return IGNORED, "Empty"
    if (feature_family(name) or (number and name in vocabulary.NAMELESS)) and column.dtype != "category":
        if number:
            return RADIOMIC, ""
        if name not in vocabulary.CLINICAL and any(character.isdigit() for character in str(values[0])):
            return IGNORED, "Not one number per patient"
    distinct = len(pd.unique(values))
    # Features have free names too ('Id', 'Contrast time'), but identifiers and settings are seldom fractions.
    measured = number and distinct > _FEW_VALUES and bool((values % 1).any())
    for reason, vocabularies in _NEVER_GUESSED.items():
        if any(name in terms for terms in vocabularies) and not (measured and vocabulary.ID in vocabularies):
            return IGNORED, reason
    if number:
        counts_rows = len(values) > _FEW_VALUES and bool((np.diff(values) == 1).all())
        if counts_rows:
            return IGNORED, _IDENTIFIER
        coded = distinct <= min(_FEW_VALUES, len(values) / 2) and not (values % 1).any()
        if not coded and name not in vocabulary.CLINICAL:
            return RADIOMIC, ""
    elif column.astype("str").str.match(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}\b").sum() > len(values) / 2:
        return IGNORED, _FOLLOW_UP
    elif distinct > MOST_LEVELS or distinct == len(values) > _FEW_VALUES:
        return IGNORED, "Too many different texts for a category"
    if distinct == 1 and len(values) == len(column) > 1:
        return IGNORED, "The same for every patient"
    return CLINICAL, ""


def _propose_scanner(table: pd.DataFrame, free: list[str], notes: list[str]) -> str | None:
    named = [name for name in vocabulary.SCANNER.ranked(free) if not feature_family(name)]
    usable = [name for name in named if 1 <= table[name].nunique() <= MOST_SCANNERS]
    usable = [name for name in usable if not (is_number(table[name]) and (table[name] % 1).any())]
    if not usable:
        return None
    scanner = next((name for name in usable if table[name].nunique() > 1), usable[0])
    others = [name for name in usable if name != scanner]
    notes.append(
        f"The scanner is taken from {scanner}" + (f", not from {listed(others)}." if others else ".")
    )
    return scanner


def _external(table: pd.DataFrame, spec: CohortSpec) -> External | None:
    if len(spec.external) > 1:
        raise InputError("External patients are marked by one column and level. Merge levels to use several.")
    for name, level in Choices(table.columns).pairs(spec.external).items():
        return External(column=name, level=levels_of(table[name]).one(level))
    return None
