"""One patient from files to features. This runs in a worker process."""

import math
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from radiomics_core.base.errors import InputError
from radiomics_core.scans.features import calibrated, compute_features
from radiomics_core.scans.glucose import REFERENCE_GLUCOSE
from radiomics_core.scans.pairing import Pair
from radiomics_core.scans.reading import read_pair
from radiomics_core.scans.result import Measured, Slice
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.scans.volumes import Mask, Volume, VoxelGrid

MAX_BOX_VOXELS = 20_000_000
_PEAK_RADIUS = 6.21  # mm: the peak features average over a sphere of 1 ml
_SLICE_PIXELS = 96
_SLICE_MARGIN = 40.0  # mm


def measure(folder: Path, pair: Pair, settings: ExtractionSettings) -> Measured:
    scan, mask = read_pair(folder, pair, settings.label)
    if pair.glucose:
        scan = Volume(scan.voxels * (pair.glucose / REFERENCE_GLUCOSE), scan.grid)
    scan = calibrated(scan, settings)
    grid = _grid_around(mask, scan.grid, settings)
    box = Volume(scan.on(grid, 3 if settings.interpolation == "cubic" else 1), grid)
    inside = mask.covers(grid)
    if not inside.any():
        raise InputError("The contour is too small: it fills no voxel after resampling. Use smaller voxels.")
    if not np.isfinite(box.voxels).all():
        raise InputError("The image has missing values in or next to the contour.")
    return Measured(
        id=pair.id,
        scanner=pair.image.scanner,
        features=compute_features(box, inside, settings),
        repeats=_with_changed_contours(box, inside, settings) if settings.robustness else [],
        slice=_slice(scan, mask),
    )


def _grid_around(mask: Mask, scan: VoxelGrid, settings: ExtractionSettings) -> VoxelGrid:
    """Cut from the grid of the whole scan, so that cropping moves no voxel."""
    whole = scan.isotropic(settings.voxel_size) if settings.voxel_size else scan
    reach = _PEAK_RADIUS + (settings.contour_change if settings.robustness else 0)
    grid = whole.part(*whole.box(mask.grid.corners, reach / whole.spacing + 1))
    if math.prod(grid.shape) > MAX_BOX_VOXELS:
        raise InputError(
            f"The box around the contour has over {MAX_BOX_VOXELS:,} voxels. "
            "Check the structure, or use larger voxels."
        )
    return grid


def _with_changed_contours(
    box: Volume, inside: np.ndarray, settings: ExtractionSettings
) -> list[dict[str, float]]:
    spacing = box.grid.spacing
    distance = max(settings.contour_change, spacing.min()) + 1e-6
    grown = ndimage.distance_transform_edt(~inside, spacing) <= distance
    shrunk = ndimage.distance_transform_edt(inside, spacing) > distance
    try:
        return [compute_features(box, contour, settings) for contour in (grown, shrunk)]
    except InputError:  # nothing is left of a thin contour, whose own features are still good
        return []


def _slice(scan: Volume, mask: Mask) -> Slice:
    """The axial plane with most of the contour, turned as radiologists view it."""
    points = mask.points()
    heights, counts = np.unique(points[:, 0].round(1), return_counts=True)
    low, high = points[:, 1:].min(axis=0), points[:, 1:].max(axis=0)
    width = (high - low).max() + 2 * _SLICE_MARGIN
    origin = np.array([heights[counts.argmax()], *(low + high - width) / 2])
    plane = VoxelGrid.of((1, _SLICE_PIXELS, _SLICE_PIXELS), origin, np.eye(3), width / (_SLICE_PIXELS - 1))
    pixels = np.nan_to_num(scan.on(plane)[0])
    darkest, brightest = np.percentile(pixels, [0.5, 99.8])
    pixels[~scan.grid.holds(plane.to_world(np.moveaxis(np.indices(plane.shape), 0, -1)))[0]] = darkest
    return Slice(
        pixels=np.interp(pixels, [darkest, brightest], [0, 99]).round().astype(int),
        outlines=[outline.round(1) for outline in find_contours(mask.on(plane)[0], 0.5)],
    )
