"""What a result proves about a study, from which the checklists are filled in."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True)
class Evidence:
    patient_flow: bool = False
    characteristics: bool = False
    develops: bool = False  # it fits models, and scores them on held-out patients
    reduces: bool = False  # the number of variables
    combines: bool = False  # radiomic features with clinical variables
    training_cutoff: bool = False
    intervals: bool = False
    tests_discrimination: bool = False
    resamples_discrimination: bool = False
    applies: bool = False  # a finished model, to patients with a known outcome
    validates: bool = False  # and those patients were new to it
    published_model: bool = False
    cross_table: bool = False
    subgroups: str | None = None  # their column

    @classmethod
    def of_all(cls, several: Iterable[Self]) -> Self:
        shown: dict[str, Any] = {
            item.name: value for one in several for item in fields(cls) if (value := getattr(one, item.name))
        }
        return cls(**shown)
