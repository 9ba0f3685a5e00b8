"""Tells images from masks, and whose they are, by the paths of NIfTI and NRRD files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from radiomics_core.scans.inventory import Image, Patient, Structure

VOLUME_SUFFIX = re.compile(r"\.(nii|nii\.gz|nrrd)$", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_MODALITIES = {"pet": "pet", "pt": "pet", "suv": "pet", "ct": "ct"} | dict.fromkeys(
    ["mr", "mri", "t1", "t1c", "t1ce", "t1w", "t2", "t2w", "flair", "adc", "dwi"], "mr"
)
_IMAGE = re.compile(rf"(image|imaging|img|scan|volume)s?(tr|ts)?|{'|'.join(_MODALITIES)}", re.IGNORECASE)
_MASK = re.compile(r"(mask|seg|segmentation|label|contour|structure)s?(tr|ts)?", re.IGNORECASE)
_TARGET = re.compile(r"[gcpi]tv\w*|(roi|voi|tumou?r|lesion)s?\d*", re.IGNORECASE)

Key = tuple[str, ...]


@dataclass(frozen=True)
class _File:
    path: str
    folders: tuple[str, ...]
    stem: str

    @property
    def parts(self) -> tuple[str, ...]:
        return (*self.folders, self.stem)

    @property
    def modality(self) -> str | None:
        for part in reversed(self.parts):
            if named := {_MODALITIES[word] for word in _words(part) if word in _MODALITIES}:
                return named.pop() if len(named) == 1 else None
        return None

    def is_mask(self, everywhere: set[str]) -> bool:
        """A word in every path, as in lesion_01/…, says nothing."""
        for part in reversed(self.parts):
            words = [word for word in _words(part) if word not in everywhere]
            if any(_MASK.fullmatch(word) or _TARGET.fullmatch(word) for word in words):
                return True
            if any(_IMAGE.fullmatch(word) and word not in _MODALITIES for word in words):
                return False
        return False


def patients_from_names(paths: Sequence[str], folder_name: str) -> list[Patient]:
    """A mask belongs to the image whose path it repeats, apart from words such as "image" and "mask"."""
    files = [_file(path) for path in paths]
    everywhere = set.intersection(*(set(_words(file.path)) for file in files)) if len(files) > 1 else set()
    masks = [file for file in files if file.is_mask(everywhere)]
    images = _by_patient([file for file in files if not file.is_mask(everywhere)], masks)
    owned: dict[Key, list[_File]] = defaultdict(list)
    for mask in masks:
        key = _key(mask.parts)
        owner = next((start for start in _starts(key) if start in images), None)
        owned[key if owner is None else owner].append(mask)
    keys = list(images | owned)
    ids = _ids([_id_parts((images.get(key) or owned[key])[0], key) or (folder_name,) for key in keys])
    return [
        Patient(
            id=patient,
            images=[Image(name=f.path, files=(f.path,), modality=f.modality) for f in images.get(key, [])],
            structures=[_structure(mask, key) for mask in owned[key]],
        )
        for patient, key in zip(ids, keys, strict=True)
    ]


def _file(path: str) -> _File:
    *folders, stem = PurePosixPath(VOLUME_SUFFIX.sub("", path)).parts or ("",)
    if folders and folders[-1] in ("imagesTr", "imagesTs"):
        stem = re.sub(r"_\d{4}$", "", stem)  # nnU-Net's channel number
    return _File(path, tuple(folders), stem)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _is_generic(word: str) -> bool:
    return any(kind.fullmatch(word) for kind in (_IMAGE, _MASK, _TARGET))


def _key(parts: Sequence[str]) -> Key:
    return tuple(word for part in parts for word in _words(part) if not _is_generic(word))


def _starts(key: Key) -> list[Key]:
    return [key[:length] for length in range(len(key), -1, -1)]


def _by_patient(images: list[_File], masks: list[_File]) -> dict[Key, list[_File]]:
    """A folder is one patient, unless the names of its files pair up."""
    mask_starts = {start for mask in masks for start in _starts(_key(mask.parts))}
    flat = {_key(file.folders) for file in images if _key([file.stem]) and _key(file.parts) in mask_starts}
    patients = defaultdict(list)
    for file in images:
        folder = _key(file.folders)
        patients[folder if folder and folder not in flat else _key(file.parts)].append(file)
    return dict(patients)


def _without_generic_ends(name: str) -> str:
    telling = [word for word in _WORD.finditer(name) if not _is_generic(word[0])]
    return name[telling[0].start() : telling[-1].end()] if telling else ""


def _id_parts(file: _File, key: Key) -> tuple[str, ...]:
    folders = tuple(folder for folder in file.folders if _key([folder]))
    return folders if _key(folders) == key else (*folders, _without_generic_ends(file.stem))


def _ids(paths: list[tuple[str, ...]]) -> list[str]:
    """The first level of the paths that tells all patients apart, or else all levels that vary."""
    if len(paths) == 1:
        return [paths[0][-1]]
    levels = [set(level) for level in zip(*paths, strict=False)]
    for depth, names in enumerate(levels):
        if len(names) == len(paths):
            return [path[depth] for path in paths]
    if len({path[-1] for path in paths}) == len(paths):
        return [path[-1] for path in paths]
    shared = next((depth for depth, names in enumerate(levels) if len(names) > 1), 0)
    return ["_".join(path[shared:]) for path in paths]


def _structure(mask: _File, patient: Key) -> Structure:
    """P01_mask_GTV-2 is "GTV-2", so that the name is the same for every patient."""
    words = _WORD.findall(mask.stem)
    in_name = list(patient[len(_key(mask.folders)) :] or patient[-len(_key(mask.folders[-1:])) :])
    lowered = [word.lower() for word in words]
    for start in range(len(words)):
        if lowered[start : start + len(in_name)] == in_name:
            del words[start : start + len(in_name)]
            break
    name = "-".join(word for word in words if not (_IMAGE.fullmatch(word) or _MASK.fullmatch(word)))
    return Structure(name=name or "mask", file=mask.path, modality=mask.modality)
