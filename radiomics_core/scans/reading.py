"""Reads one patient's image and contour, and checks that they belong together."""

import gzip
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk
from mirp._data_import.dicom_file import ImageDicomFile, MaskDicomFile
from mirp._data_import.dicom_file_stack import ImageDicomFileStack

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.scans.pairing import Pair
from radiomics_core.scans.volumes import Mask, Volume, VoxelGrid

MAX_VOXELS = 500_000_000
_MAX_SHARE_OUTSIDE = 0.01


def read_pair(folder: Path, pair: Pair, label: int | None) -> tuple[Volume, Mask]:
    """From DICOM, MIRP converts PET to SUV by body weight."""
    paths = [folder / file for file in pair.image.files]
    if pair.image.series:
        stack = _stack(paths, pair.id)
        image = _as_volume(next(stack.to_object(pet_suv_conversion="body_weight")))
        if pair.structure.is_dicom:
            return image, _filled_contours(folder, pair, stack, image.grid)
    else:
        image = _read_volume(paths[0], "image")
    labels = _read_volume(folder / pair.structure.file, "mask")
    _check_same_place(image.grid, labels.grid)
    mask = Mask.around(_inside(labels.voxels, label), labels.grid)
    _check_within(image.grid, mask.points())
    return Volume(image.voxels.astype(np.float32, copy=False), image.grid), mask


def _read_volume(path: Path, role: str) -> Volume:
    """SimpleITK loads in a fraction of the time of the ITK bindings behind MIRP's own reader."""
    sitk.ProcessObject.SetGlobalWarningDisplay(False)
    is_nrrd = path.suffix.lower() == ".nrrd"
    reader = sitk.ImageFileReader()
    reader.SetFileName(str(path))
    reader.SetImageIO("NrrdImageIO" if is_nrrd else "NiftiImageIO")
    try:
        if is_nrrd:
            _check_self_contained(path, role)
        reader.ReadImageInformation()
        size = reader.GetSize()
        if len(size) != 3 or reader.GetNumberOfComponents() != 1:
            raise InputError(f"The {role} is not a single 3D volume. Export one volume per file.")
        _check_size(size, role)
        if not is_nrrd:
            _check_complete(path, reader)
        volume = reader.Execute()
    except (RuntimeError, OSError, EOFError):
        raise InputError(f"The {role} file is damaged or incomplete. Export it again.") from None
    voxels = sitk.GetArrayFromImage(volume)
    origin, spacing = np.array(volume.GetOrigin())[::-1], np.array(volume.GetSpacing())[::-1]
    orientation = np.reshape(volume.GetDirection(), (3, 3))[::-1, ::-1]
    return Volume(voxels, VoxelGrid.of(voxels.shape, origin, orientation, spacing))


def _check_size(shape: tuple[int, ...], role: str) -> None:
    if math.prod(shape) > MAX_VOXELS:
        raise InputError(f"The {role} has over {MAX_VOXELS:,} voxels. Crop it.")


def _check_self_contained(path: Path, role: str) -> None:
    """A NRRD header may name any file on the machine as its voxels."""
    with path.open(encoding="latin-1") as file:
        for line in iter(file.readline, "\n"):
            if not line:
                return
            if re.match(r"data ?file:", line, re.IGNORECASE):
                raise InputError(f"The {role} keeps its voxels in another file. Save it as one NRRD file.")


def _check_complete(path: Path, reader: sitk.ImageFileReader) -> None:
    """ITK fills the missing end of a NIfTI file with zeros."""
    bits, offset = (int(float(reader.GetMetaData(key))) for key in ("bitpix", "vox_offset"))
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        file.seek(offset + math.prod(reader.GetSize()) * bits // 8 - 1)
        if not file.read(1):
            raise EOFError


def _inside(voxels: np.ndarray, label: int | None) -> np.ndarray:
    labels = np.unique(voxels[voxels != 0])
    if not len(labels):
        raise InputError("The mask is empty.")
    if not np.array_equal(labels, labels.round()) or labels[0] < 0:
        raise InputError("The mask holds fractions or negative values. Save it with 0 outside and 1 inside.")
    found = ", ".join(f"{value:g}" for value in labels[:10]) + (" and more" if len(labels) > 10 else "")
    if label is None and len(labels) > 1:
        raise InputError(f"The mask holds several labels: {found}. Set the mask label.")
    if label is not None and label not in labels.tolist():
        raise InputError(f"The mask has no label {label}, only {found}.")
    return voxels == (label or labels[0])


def _check_same_place(image: VoxelGrid, mask: VoxelGrid) -> None:
    """A mask with the image's dimensions was drawn on it, so any other position is a fault of its header."""
    shift = np.linalg.norm(image.corners[:, None] - mask.corners, axis=2).min(axis=1).max()
    if image.shape == mask.shape and shift > image.spacing.min() / 2:
        raise InputError(
            f"The mask is misaligned: it has the image's dimensions but lies up to {shift:.1f} mm away. "
            "Export it again on the image's grid."
        )


def _check_within(image: VoxelGrid, points: Floats) -> None:
    outside = 1 - image.holds(points).mean()
    if outside > _MAX_SHARE_OUTSIDE:
        raise InputError(
            f"The mask is misaligned: {outside:.0%} of it lies outside the image. "
            "Check that it was drawn on this scan."
        )


def _filled_contours(folder: Path, pair: Pair, stack: ImageDicomFileStack, grid: VoxelGrid) -> Mask:
    contours = MaskDicomFile(
        file_path=str(folder / pair.structure.file),
        image_file_type="dicom",
        sample_name=pair.id,
        roi_name=pair.structure.name,
    ).create()
    contours.load_metadata()
    roi = _drawn_roi(contours.image_metadata, pair.structure.name)
    outline = np.concatenate([np.array(one.ContourData, float) for one in roi.ContourSequence])
    points = outline.reshape(-1, 3)[:, ::-1]
    _check_within(grid, points)
    if _on_slices(grid.to_indices(points)[:, 0]):
        inside = contours.convert_contour_to_mask(roi, stack)
    elif filled := next(contours.to_object(image=stack), None):  # on a grid made to fit the contours
        own = _as_volume(filled.roi)
        inside, grid = own.voxels, own.grid
    else:
        inside = None
    if inside is None or not inside.any():
        raise InputError("The contour is empty: it encloses no voxel.")
    return Mask.around(inside, grid)


def _on_slices(heights: Floats) -> bool:
    """MIRP takes a rounding error of 0.02 mm for another scan's slices, and then moves the mask's grid."""
    slices = np.unique(heights.round())
    return np.abs(heights - heights.round()).max() < 0.1 and (len(slices) == 1 or np.diff(slices).min() == 1)


def _stack(paths: list[Path], patient: str) -> ImageDicomFileStack:
    if len(paths) == 1:
        raise InputError("The series is a single file. Export it with one file per slice, or as NIfTI.")
    # Given no sample name, MIRP would look for the patient's name.
    slices = [
        ImageDicomFile(file_path=str(path), image_file_type="dicom", sample_name=patient).create()
        for path in paths
    ]
    for one in slices:
        one.check = lambda **_: True  # it insists on the suffix .dcm, which many exports lack
        one.complete()
    first = slices[0].image_metadata
    _check_size((len(slices), first.Rows, first.Columns), "image")
    across = np.cross(*np.reshape(first.ImageOrientationPatient, (2, 3)))
    positions = np.array([one.image_metadata.ImagePositionPatient for one in slices], float)
    steps = np.diff(positions[np.argsort(positions @ across)], axis=0)
    gap = np.median(steps @ across)
    if gap <= 0 or np.abs(steps - gap * across).max() > 0.1 * gap:
        raise InputError("Slices are missing, repeated, tilted or unevenly spaced. Export the series again.")
    stack = ImageDicomFileStack(image_file_objects=slices)
    # MIRP would swap the spacings of rows and columns.
    stack.image_spacing = (round((steps @ across).mean(), 5), *map(float, first.PixelSpacing))
    stack.complete()
    return stack


def _drawn_roi(structure_set: Any, name: str) -> Any:
    numbers = [roi.ROINumber for roi in structure_set.StructureSetROISequence if roi.get("ROIName") == name]
    for roi in structure_set.get("ROIContourSequence", []):
        if roi.ReferencedROINumber in numbers and roi.get("ContourSequence"):
            return roi
    raise InputError("The contour is empty: the structure has a name but was never drawn.")


def _as_volume(image: Any) -> Volume:
    voxels = image.get_voxel_grid()
    origin, spacing = np.array(image.image_origin), np.array(image.image_spacing)
    return Volume(voxels, VoxelGrid.of(voxels.shape, origin, image.image_orientation, spacing))
