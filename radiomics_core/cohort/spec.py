"""Everything that the user decided about the files. The same files and spec always give the same cohort."""

from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import field_validator

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings, setting

NONE = "none"  # in place of a column name: there is no such column, so do not propose one


@dataclass(frozen=True)
class SourceFile:
    name: str
    content: bytes = field(repr=False)


class Undecided(InputError):
    """The files can be read in more than one way. The CohortSpec field `setting` settles it."""

    def __init__(self, setting: str, problem: str, example: str) -> None:
        super().__init__(f"{problem} Choose with --{setting.replace('_', '-')} {example}.")
        self.setting = setting
        self.problem = problem


class _Columns(Settings):
    topic: ClassVar[str] = "Columns"

    id: str | None = setting(None, "Patient id", "The column that names each patient.")
    patient: str | None = setting(
        None, "Lesions of", "Each row is a lesion, and this column says whose; or 'none' for unrelated rows."
    )
    outcome: str | None = setting(None, "Outcome", "The column to predict, or 'none'.")
    positive: tuple[str, ...] | None = setting(None, "Event", "The outcome levels that count as the event.")
    negative: tuple[str, ...] | None = setting(
        None, "No event", "The outcome levels that count as no event. Patients with any other are left out."
    )
    time: tuple[str, ...] = setting(
        (),
        "Follow-up time",
        "Time to the event or to the last contact: one column, or one for each.",
    )
    by: float | None = setting(
        None, "Event by time", "Count only events up to this time, in the unit of the follow-up time."
    )
    scanner: str | None = setting(
        None, "Scanner", "The column to harmonise by (scanner or centre), or 'none'."
    )
    volume: str | None = setting(None, "Tumour volume", "The column with the tumour volume, or 'none'.")
    clinical: tuple[str, ...] | None = setting(
        None, "Clinical variables", "Only these columns are clinical, and none stays unassigned."
    )
    radiomic: tuple[str, ...] | None = setting(
        None, "Radiomic features", "Only columns that match these patterns, such as original_*, are radiomic."
    )
    ignore: tuple[str, ...] = setting((), "Ignored columns", "Columns or patterns that are never predictors.")
    role: dict[str, str] = setting(
        {}, "Role", "Correct one column's role: COLUMN=clinical, radiomic, ignored or unassigned."
    )
    external: dict[str, str] = setting(
        {}, "External validation", "COLUMN=LEVEL: keep these patients out of all development."
    )


class _Values(Settings):
    topic: ClassVar[str] = "Values and patients"

    categorical: tuple[str, ...] = setting(
        (), "Numbers that are categories", "Columns whose numbers are codes, not amounts."
    )
    merge: dict[str, str] = setting({}, "Merge levels", "Merge or rename levels: 'COLUMN:A|B=NEW'.")
    reference: dict[str, str] = setting(
        {}, "Reference level", "COLUMN=LEVEL: compare other levels with this."
    )
    missing: tuple[str, ...] = setting(
        (), "Also means missing", "Further spellings of missing, such as 999, or COLUMN:999 for one column."
    )
    not_missing: tuple[str, ...] = setting(
        (), "Is a real value", "Levels or numbers that are not missing, such as NA, COLUMN:NA or COLUMN:999."
    )
    keep: dict[str, str] = setting(
        {}, "Keep only", "Keep only patients with these levels or in this range: 'COLUMN=A|B', COLUMN=18..70."
    )
    exclude: dict[str, str] = setting(
        {}, "Leave out", "ID=REASON: leave one patient out. Reports give the reason, and not the id."
    )


class _Files(Settings):
    topic: ClassVar[str] = "Files"

    encoding: str | None = setting(None, "Text encoding", "Of text files that are not UTF-8, such as cp1252.")
    decimal: str | None = setting(
        None,
        "Decimal mark",
        "Settles numbers such as 1,234.",
        choices={"point": "Point: 1,234 is over a thousand", "comma": "Comma: 1,234 is just over one"},
    )
    sheet: tuple[str, ...] = setting((), "Sheets", "The sheets to read, each as SHEET or FILE/SHEET.")
    header_row: dict[str, str] = setting({}, "Header row", "FILE=NUMBER: the row that names the columns.")
    patients_in: dict[str, str] = setting({}, "Patients are in", "FILE=rows or FILE=columns.")
    file_id: dict[str, str] = setting({}, "Patient id", "FILE=COLUMN: the id column of one file.")
    repeated: str | None = setting(
        None,
        "Several rows for one patient",
        "How to make them one.",
        choices={
            "largest": "Keep the largest lesion",
            "first": "Keep the first row",
            "mean": "Take the mean",
            "weighted-mean": "Take the mean, weighted by volume",
            "separate": "They are different patients",
        },
        unset="Choose",
    )
    spread: str | None = setting(
        None, "Spread into columns", "The column that names each row's sequence, region or time point."
    )
    match: dict[str, str] = setting({}, "Same patient", "ID=ID: two spellings of one patient's id.")
    accept_matches: bool = setting(False, "Accept near matches", "Accept every proposed near match of ids.")
    keep_unmatched: bool = setting(
        False, "Keep patients that a file lacks", "Their values from that file are then missing."
    )


class CohortSpec(_Files, _Values, _Columns):
    """None means: propose it."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(
                f"There is no encoding called '{name}'. Try cp1252, cp1250 or gb18030."
            ) from None
        return name
