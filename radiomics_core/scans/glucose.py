"""The optional correction of SUV for blood glucose: SUV * glucose / 5 mmol/L."""

from pathlib import Path

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import NONE, CohortSpec, SourceFile
from radiomics_core.scans.pairing import Pair, Pairing, Unpaired

REFERENCE_GLUCOSE = 5.0
_PLAUSIBLE = (1.0, 35.0)


def read_glucose(table: SourceFile | Path) -> dict[str, float]:
    from radiomics_core.reading.load import load_cohort

    sheet = load_cohort([table], CohortSpec(outcome=NONE))
    numbers = sheet.table.set_index(sheet.roles.id).select_dtypes("number")
    columns = [name for name in numbers if "gluc" in name.lower()]
    if len(columns) != 1:
        raise InputError('The glucose table needs patient ids and one column of numbers called "glucose".')
    return numbers[columns[0]].dropna().to_dict()


def with_glucose(pairing: Pairing, levels: dict[str, float]) -> Pairing:
    """A patient with no usable level fails, because corrected and uncorrected values must not be mixed."""
    return [_with_level(p, levels.get(p.id)) if isinstance(p, Pair) else p for p in pairing]


def _with_level(pair: Pair, level: float | None) -> Pair | Unpaired:
    if level is None:
        return Unpaired(id=pair.id, problem="The glucose table has no level for this patient.")
    if not _PLAUSIBLE[0] <= level <= _PLAUSIBLE[1]:
        return Unpaired(id=pair.id, problem=f"A glucose of {level:g} is not in mmol/L. Divide mg/dL by 18.")
    return pair.model_copy(update={"glucose": level})
