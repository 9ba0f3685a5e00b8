"""Sorts DICOM files into patients, series and structures. Names and birth dates are never read."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from pydicom import Dataset, dcmread

from radiomics_core.scans.inventory import Image, Patient, Structure

_MODALITIES = {"PT": "pet", "CT": "ct", "MR": "mr"}
_TAGS = [
    "PatientID",
    "Modality",
    "SOPInstanceUID",
    "SeriesInstanceUID",
    "SeriesDescription",
    "FrameOfReferenceUID",
    "Manufacturer",
    "ManufacturerModelName",
    "StructureSetROISequence",
    "ReferencedFrameOfReferenceSequence",
]


def patients_from_headers(folder: Path, paths: Sequence[str]) -> tuple[list[Patient], int]:
    """Also counts the files that are neither slices nor contours."""
    series: dict[tuple[str, str | None], Image] = {}
    slices: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
    structures: dict[str, list[Structure]] = defaultdict(list)
    other_files = 0
    for path in paths:
        try:
            with warnings.catch_warnings(action="ignore"):
                header = dcmread(folder / path, stop_before_pixels=True, specific_tags=_TAGS)
                patient = _text(header, "PatientID") or (PurePosixPath(path).parent.parts or [folder.name])[0]
                if header.Modality == "RTSTRUCT":
                    structures[patient] += list(_structures(header, path))
                    continue
                image, instance = _image(header), str(header.SOPInstanceUID)
        except Exception:  # a damaged header raises nearly anything
            other_files += 1
            continue
        series.setdefault((patient, image.series), image)
        slices[patient, image.series].setdefault(instance, path)  # a second copy of a slice is left out
    images: dict[str, list[Image]] = defaultdict(list)
    for key, image in series.items():
        images[key[0]].append(image.model_copy(update={"files": tuple(slices[key].values())}))
    patients = [
        Patient(id=patient, images=images[patient], structures=structures[patient])
        for patient in sorted({*images, *structures})
    ]
    return patients, other_files


def _text(header: Dataset, tag: str) -> str:
    return str(header.get(tag) or "").strip()


def _image(header: Dataset) -> Image:
    model = _text(header, "ManufacturerModelName")
    return Image(
        name=_text(header, "SeriesDescription") or f"{header.Modality} series",
        files=(),
        modality=_MODALITIES[header.Modality],
        scanner=f"{_text(header, 'Manufacturer')} {model}".strip() or None,
        series=str(header.SeriesInstanceUID),
        frame=_text(header, "FrameOfReferenceUID") or None,
    )


def _structures(header: Dataset, path: str) -> Iterator[Structure]:
    drawn_on = tuple(
        _text(series, "SeriesInstanceUID")
        for frame in header.get("ReferencedFrameOfReferenceSequence", [])
        for study in frame.get("RTReferencedStudySequence", [])
        for series in study.get("RTReferencedSeriesSequence", [])
    )
    for roi in header.StructureSetROISequence:
        if name := _text(roi, "ROIName"):
            frame = _text(roi, "ReferencedFrameOfReferenceUID") or None
            yield Structure(name=name, file=path, is_dicom=True, drawn_on=drawn_on, frame=frame)
