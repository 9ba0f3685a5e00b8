"""Finds a model's inputs in another table, by name, and says what does not fit. Each patient is judged alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import folded, listed
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.pipeline.frozen.inputs import Input
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.overlap import Overlap, names_of
from radiomics_core.pipeline.patients import patient_numbers
from radiomics_core.pipeline.recipe import Matching

FAR_OUTSIDE = 0.5  # of the development range's width
MOST_NAMED_APART = 5

_FILLED_IN = "is missing, and was handled as in development"
_FAR = "is far outside the development range, so the risk is unreliable"
_NEAR = "is a little outside the development range"


@dataclass
class Matched:
    """`blocks` keep a patient from getting a risk; `remarks` do not. Both map a message to its patients."""

    values: pd.DataFrame
    scanners: pd.Series
    new_scanner: Bools
    blocks: dict[str, Bools] = field(default_factory=dict)
    remarks: dict[str, Bools] = field(default_factory=dict)
    # What the cells behind a message hold. That could be anything, so only the owner sees it.
    cells: dict[str, str] = field(default_factory=dict)

    def in_full(self, message: str) -> str:
        return f"{message}: {self.cells[message]}" if self.cells.get(message) else message

    @property
    def new_scanner_names(self) -> list[str]:
        return sorted(set(self.scanners[self.new_scanner]))

    @property
    def usable(self) -> Bools:
        return ~np.any([np.zeros(len(self.scanners), bool), *self.blocks.values()], axis=0)


def find_columns(names: Iterable[str], table: pd.DataFrame, mapping: Mapping[str, str]) -> dict[str, str]:
    """The column of each name that has one: by the user's mapping, or by name in any case and spacing."""
    columns = Choices(table.columns)
    return {name: column for name in names if (column := columns.find(mapping.get(name, name)))}


def missing_columns(model: RiskModel, table: pd.DataFrame, mapping: Mapping[str, str]) -> list[str]:
    found = find_columns((item.name for item in model.inputs), table, mapping)
    return [item.name for item in model.inputs if item.name not in found]


def match(model: RiskModel, cohort: Cohort, settings: Matching) -> Matched:
    table = cohort.table
    if missing := missing_columns(model, table, settings.column):
        raise InputError(
            f"The model {model.name} needs columns that this table lacks: {listed(missing, 12)}. "
            "Add them, or say which columns hold them (--column VARIABLE=COLUMN)."
        )
    scanners = _scanners(model, cohort, settings)
    new_scanner = ~scanners.isin(model.scanners).to_numpy() & (model.scanner_column is not None)
    matched = Matched(pd.DataFrame(), scanners, new_scanner)
    values, found = {}, find_columns((item.name for item in model.inputs), table, settings.column)
    for item in model.inputs:
        column = table[found[item.name]]
        if UNKNOWN in item.aliases:  # blanks were merged into a level
            column = as_text(column).fillna(UNKNOWN)
        values[item.name] = (_numbers if item.levels is None else _levels)(item, column, matched)
        missing_value = column.isna().to_numpy()
        if model.pipeline is None or UNKNOWN not in (item.levels or [UNKNOWN]):
            _note(
                matched.blocks, f"{item.name} is missing, and the model has no rule for that", missing_value
            )
        else:
            _note(matched.remarks, f"{item.name} {_FILLED_IN}", missing_value)
    _gather(matched.remarks, [item.name for item in model.inputs if item.is_feature])
    matched.values = pd.DataFrame(values, index=table.index)
    if model.inputs:
        _note(
            matched.blocks,
            "Every value that the model needs is missing",
            matched.values.isna().all(axis=1).to_numpy(),
        )
    return matched


def learnt_from(models: Iterable[RiskModel], cohort: Cohort, settings: Matching) -> Overlap:
    """The rows of patients that any of the models has learnt from."""
    seen_before, same_number = np.zeros((2, len(cohort)), bool)
    for model in models:
        values = match(model, cohort, settings).values
        for fingerprints in model.fingerprints:
            for names in names_of(cohort):
                overlap = fingerprints.among(names, values)
                seen_before |= overlap.same_patient
                same_number |= overlap.same_number_only
    patient = patient_numbers(cohort)
    seen_before = np.isin(patient, patient[seen_before])
    return Overlap(seen_before, same_number & ~seen_before)


def all_features(model: RiskModel, cohort: Cohort, matched: Matched, settings: Matching) -> pd.DataFrame:
    """The matched inputs, and whichever of the pipeline's other features the table has."""
    names = model.pipeline.preparer.features_ if model.pipeline else []
    found = find_columns(
        (name for name in names if name not in matched.values), cohort.table, settings.column
    )
    others = {name: as_numbers(cohort.table[column]) for name, column in found.items()}
    return pd.concat([matched.values, pd.DataFrame(others, index=cohort.table.index)], axis=1)


def as_text(column: pd.Series) -> pd.Series:
    """Codes read the same whether the file's column was taken for numbers or for text."""
    return column.astype("str").str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def _scanners(model: RiskModel, cohort: Cohort, settings: Matching) -> pd.Series:
    if model.scanner_column is None:
        return pd.Series(next(iter(model.scanners), ""), index=cohort.table.index)
    found = find_columns([model.scanner_column], cohort.table, settings.column)
    column = found.get(model.scanner_column, cohort.roles.scanner)
    if settings.scanner_name:
        names = pd.Series(settings.scanner_name, index=cohort.table.index)
    elif column:
        names = as_text(cohort.table[column]).fillna(UNKNOWN)
    else:
        raise InputError(
            f"The model {model.name} needs each patient's scanner, in a column {model.scanner_column}. "
            f"Add it, or name the one scanner of all patients (--scanner-name). It knows: {listed(model.scanners)}."
        )
    return _respelt(names, model.scanners, model.scanner_aliases).fillna(names)


def _levels(item: Input, column: pd.Series, matched: Matched) -> pd.Series:
    assert item.levels is not None
    given = as_text(column)
    levels = _respelt(given, item.levels, item.aliases)
    unseen = (levels.isna() & given.notna()).to_numpy()
    if item.other_levels_are_reference:
        message = f"{item.name} has a level that the formula does not list, which counts as the reference"
    else:
        message = f"{item.name} has a level that the model does not know (it knows {listed(item.levels, 12)})"
    matched.cells[message] = listed(sorted(set(given[unseen])))
    _note(matched.remarks if item.other_levels_are_reference else matched.blocks, message, unseen)
    return levels.mask(unseen, item.levels[0]) if item.other_levels_are_reference else levels


def _numbers(item: Input, column: pd.Series, matched: Matched) -> pd.Series:
    numbers = as_numbers(column)
    _note(matched.blocks, f"{item.name} is not a number", (numbers.isna() & column.notna()).to_numpy())
    if item.limits:
        low, high = item.limits
        beyond = np.maximum(low - numbers, numbers - high).to_numpy()
        far = beyond > FAR_OUTSIDE * (high - low)
        _note(matched.remarks, f"{item.name} {_FAR}", far)
        _note(matched.remarks, f"{item.name} {_NEAR}", (beyond > 0) & ~far)
    return numbers


def as_numbers(column: pd.Series) -> pd.Series:
    numbers = (
        column
        if column.dtype == float
        else pd.to_numeric(column.astype("str"), errors="coerce").astype(float)
    )
    return numbers.where(np.isfinite(numbers))


def _respelt(given: pd.Series, known: Iterable[str], aliases: Mapping[str, str]) -> pd.Series:
    spelling = {folded(old): new for old, new in {**{name: name for name in known}, **aliases}.items()}
    return given.map(lambda text: spelling.get(folded(text)), na_action="ignore").astype("str")


def _gather(remarks: dict[str, Bools], features: list[str]) -> None:
    """A dense model would otherwise get a line for each of its features."""
    for problem in _FILLED_IN, _FAR, _NEAR:
        names = [name for name in features if f"{name} {problem}" in remarks]
        if len(names) > MOST_NAMED_APART:
            rows = np.any([remarks.pop(f"{name} {problem}") for name in names], axis=0)
            remarks[f"At least one of {len(names)} features ({listed(names, 3)}) {problem}"] = rows


def _note(messages: dict[str, Bools], message: str, patients: Bools) -> None:
    if patients.any():
        messages[message] = patients
