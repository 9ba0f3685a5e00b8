"""The scans that a user is working on, kept in a scratch folder so that a reload or a restart loses nothing."""

import hashlib
import secrets
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Self

from radiomics_core.base.records import Record
from radiomics_core.running.progress import Progress
from radiomics_core.scans.archive import unpack
from radiomics_core.scans.extraction import extract, write_record
from radiomics_core.scans.glucose import with_glucose
from radiomics_core.scans.inventory import Inventory
from radiomics_core.scans.pairing import Pairing, find_scans, pair_up
from radiomics_core.scans.result import Extraction
from radiomics_core.scans.settings import ExtractionSettings

_CHOICES, _INVENTORY, _UPLOADED, _KEPT = "choices.json", "inventory.json", "scans", "finished"


class Choices(Record):
    token: str
    own_folder: Path | None  # None for an upload
    settings: ExtractionSettings
    glucose: dict[str, float] = {}


@dataclass(frozen=True)
class Batch:
    """Only what is inside `scratch` is ever written or deleted."""

    scratch: Path
    choices: Choices

    @classmethod
    def load(cls, scratch: Path) -> Self | None:
        path = scratch / _CHOICES
        return cls(scratch, Choices.model_validate_json(path.read_bytes())) if path.exists() else None

    @classmethod
    def from_zip(cls, scratch: Path, archive: IO[bytes]) -> Self:
        _empty(scratch)
        try:
            unpack(archive, scratch / _UPLOADED)
            return cls._start(scratch, None, None)
        except BaseException:
            _empty(scratch)
            raise

    @classmethod
    def from_folder(cls, scratch: Path, folder: Path, settings: ExtractionSettings | None = None) -> Self:
        return cls._start(scratch, folder.expanduser().absolute(), settings)

    @classmethod
    def _start(cls, scratch: Path, own_folder: Path | None, settings: ExtractionSettings | None) -> Self:
        inventory = find_scans(own_folder or scratch / _UPLOADED)
        write_record(scratch / _INVENTORY, inventory)
        settings = settings or ExtractionSettings(preset=inventory.likely_preset())
        choices = Choices(token=secrets.token_hex(8), own_folder=own_folder, settings=settings)
        write_record(scratch / _CHOICES, choices)
        return cls(scratch, choices)

    def choose(self, settings: ExtractionSettings, glucose: dict[str, float]) -> Self:
        choices = self.choices.model_copy(update={"settings": settings, "glucose": glucose})
        if choices != self.choices:
            write_record(self.scratch / _CHOICES, choices)
        return type(self)(self.scratch, choices)

    @property
    def key(self) -> str:
        return hashlib.sha256(self.choices.model_dump_json().encode()).hexdigest()

    @property
    def has_scans(self) -> bool:
        return (self.scratch / _INVENTORY).exists()

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.model_validate_json((self.scratch / _INVENTORY).read_bytes())

    @cached_property
    def pairing(self) -> Pairing:
        pairing = pair_up(self.inventory, self.choices.settings)
        return (
            with_glucose(pairing, self.choices.glucose)
            if self.choices.settings.glucose_corrected
            else pairing
        )

    def extract(self, progress: Progress) -> Extraction:
        """An upload is then deleted, unless nothing could be measured and other settings are needed."""
        folder = self.choices.own_folder or self.scratch / _UPLOADED
        result = extract(folder, self.pairing, self.choices.settings, self.scratch / _KEPT, progress)
        if result.measured and not self.choices.own_folder:
            _empty(self.scratch, but=_CHOICES)
        return result

    def discard(self) -> None:
        _empty(self.scratch)


def _empty(scratch: Path, but: str = "") -> None:
    for path in scratch.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name != but:
            path.unlink()
