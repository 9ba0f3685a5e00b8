"""Finds the scans in a folder, and gives each patient one image and one contour."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.scans import require_extra
from radiomics_core.scans.file_names import VOLUME_SUFFIX, patients_from_names
from radiomics_core.scans.inventory import Image, Inventory, Patient, Structure
from radiomics_core.scans.settings import MODALITIES, ExtractionSettings

MAX_FOLDER_FILES = 1_000_000


class Pair(Record):
    id: str
    image: Image
    structure: Structure
    glucose: float | None = None  # mmol/L


class Unpaired(Record):
    id: str
    problem: str


Pairing = list[Pair | Unpaired]


def find_scans(folder: Path) -> Inventory:
    """Only reads: nothing in `folder` is written or deleted."""
    require_extra()
    from radiomics_core.scans.dicom_headers import patients_from_headers

    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    paths = sorted(islice(_files(folder), MAX_FOLDER_FILES + 1))
    if len(paths) > MAX_FOLDER_FILES:
        raise InputError(f"The folder holds over {MAX_FOLDER_FILES:,} files. Choose the one with the scans.")
    volumes = [path for path in paths if VOLUME_SUFFIX.search(path)]
    dicom, other_files = patients_from_headers(folder, sorted(set(paths) - set(volumes)))
    patients = _merged([*patients_from_names(volumes, folder.resolve().name), *dicom])
    if not patients:
        raise InputError(
            "No scans were found. Give NIfTI or NRRD images with their masks, or DICOM series with an RTSTRUCT."
        )
    return Inventory(patients=patients, other_files=other_files)


def pair_up(inventory: Inventory, settings: ExtractionSettings) -> Pairing:
    pairing: Pairing = []
    for patient in inventory.patients:
        try:
            pairing.append(_pair(patient, settings))
        except InputError as error:
            pairing.append(Unpaired(id=patient.id, problem=str(error)))
    return pairing


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.is_file():
                yield path.relative_to(folder).as_posix()


def _merged(patients: list[Patient]) -> list[Patient]:
    merged: dict[str, Patient] = {}
    for patient in patients:
        entry = merged.setdefault(patient.id, Patient(id=patient.id, images=[], structures=[]))
        entry.images.extend(patient.images)
        entry.structures.extend(patient.structures)
    return list(merged.values())


def _pair(patient: Patient, settings: ExtractionSettings) -> Pair:
    images, structures = _images(patient, settings), _structures(patient, settings)
    pairs = [
        Pair(id=patient.id, image=image, structure=structure)
        for image in images
        for structure in structures
        if _can_overlay(image, structure)
    ]
    pairs = [pair for pair in pairs if pair.image.series in pair.structure.drawn_on] or pairs
    pairs = [pair for pair in pairs if bool(pair.image.series) == pair.structure.is_dicom] or pairs
    if not pairs:
        raise InputError("The RTSTRUCT was drawn on another scan. Export it with its own DICOM series.")
    if len({pair.image for pair in pairs}) > 1:
        names = _listed(pair.image.name for pair in pairs)
        raise InputError(f"Several images fit: {names}. Name the series, or keep one.")
    if len(pairs) > 1:
        files = _listed(pair.structure.file for pair in pairs)
        raise InputError(f"Several contours are called {pairs[0].structure.name}, in {files}. Keep one.")
    return pairs[0]


def _can_overlay(image: Image, structure: Structure) -> bool:
    """Where a mask file lies is checked when it is read."""
    if not structure.is_dicom:
        return True
    return bool(image.series) and (image.frame == structure.frame or image.series in structure.drawn_on)


def _images(patient: Patient, settings: ExtractionSettings) -> list[Image]:
    if not patient.images:
        raise InputError("There is a contour but no image with the same patient id.")
    images = [image for image in patient.images if image.modality in (settings.preset, None)]
    if not images:
        found = _listed(MODALITIES[str(image.modality)] for image in patient.images)
        raise InputError(f"There is no {MODALITIES[settings.preset]} image, only {found}. Change the preset.")
    if wanted := (settings.series or "").casefold():
        # "AC" must be able to mean AC and not NAC.
        exact = [image for image in images if wanted == image.name.casefold()]
        named = exact or [image for image in images if wanted in image.name.casefold()]
        if not named:
            names = _listed(image.name for image in images)
            raise InputError(f"No image has {settings.series} in its name. Found: {names}.")
        images = named
    return [image for image in images if image.modality] or images


def _structures(patient: Patient, settings: ExtractionSettings) -> list[Structure]:
    if not patient.structures:
        raise InputError('There is no contour. Add an RTSTRUCT, or a mask with "mask" in its file name.')
    found = [s for s in patient.structures if s.modality in (settings.preset, None)] or patient.structures
    names = _listed(structure.name for structure in found)
    for wanted in settings.structure:
        if named := [structure for structure in found if structure.name.casefold() == wanted.casefold()]:
            return [structure for structure in named if structure.modality == settings.preset] or named
    if settings.structure:
        raise InputError(f"No structure is called {' or '.join(settings.structure)}. Found: {names}.")
    if len({structure.name for structure in found}) > 1:
        raise InputError(f"There are several structures: {names}. Choose one by name.")
    return [structure for structure in found if structure.modality == settings.preset] or found


def _listed(names: Iterable[str]) -> str:
    return ", ".join(name if count == 1 else f"{name} ({count}×)" for name, count in Counter(names).items())
