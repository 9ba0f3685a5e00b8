"""Has MIRP compute the features. Every formula is MIRP's; this chooses the features and the voxels."""

import math
from types import FunctionType
from typing import Any

import numpy as np
from mirp._features.feature_generator import generate_features
from mirp._features.morph_3d_data import Data3DSpatial
from mirp._features.morph_3d_features import Feature3DMesh, Feature3DSpatial
from mirp._image_processing.tissue_mask import create_tissue_mask
from mirp._images.generic_image import GenericImage
from mirp._masks.base_mask import BaseMask
from mirp.settings.feature_parameters import FeatureExtractionSettingsClass

from radiomics_core.base.errors import InputError
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.scans.volumes import Volume, VoxelGrid

MAX_GREY_LEVELS = 2000
_EXACT_UP_TO = 5000  # voxels, for Moran's I and Geary's C
_SAMPLES, _SAMPLE_SIZE = 5, 2000

# MIRP sums over pairs of voxels in two equivalent ways: pair by pair below 2,000 voxels, and otherwise by
# rows, up to 50 times faster. This is a copy of its function with that limit set to 0.
_routine = Data3DSpatial._spatial_distribution
_moran_and_geary = FunctionType(
    _routine.__code__.replace(co_consts=tuple(0 if c == 2000 else c for c in _routine.__code__.co_consts)),
    _routine.__globals__,
)


def calibrated(scan: Volume, settings: ExtractionSettings) -> Volume:
    """What needs the whole scan: whole HU for CT, no negative SUV, and standardised intensities."""
    image = _image(scan, settings.preset)
    if settings.normalise:
        tissue = create_tissue_mask(image, [], "relative_range", (0.02, 1.0))
        image = image.normalise_intensities("standardisation", mask=tissue)
    return Volume(image.get_voxel_grid(), scan.grid)


def compute_features(scan: Volume, inside: np.ndarray, settings: ExtractionSettings) -> dict[str, float]:
    """By IBSI tag. A feature that is undefined for this contour is NaN."""
    image = _image(scan, "generic" if settings.normalise else settings.preset)
    mask = BaseMask(roi_name="contour", image_data=inside, **_geometry(scan.grid))
    limits = [math.nan if x is None else x for x in (settings.lowest_intensity, settings.highest_intensity)]
    mask.resegmentise_mask(image, ["range"], tuple(limits))
    mask.decode_voxel_grid()  # or else every feature decodes it again
    _check_intensities(image.get_voxel_grid()[mask.roi_intensity.get_voxel_grid()], settings)
    features = _features(settings)
    values = {}
    try:
        for feature in features:
            if not isinstance(feature, Feature3DSpatial):
                feature.compute(image=image, mask=mask)
            values[feature.abbr_name] = feature.value
        if "morphology" in settings.families:
            values["morph_moran_i"], values["morph_geary_c"] = _autocorrelation(image, mask)
    finally:
        for feature in features:
            feature.clear_cache()
    return {name: float(x) if x is not None and np.isfinite(x) else math.nan for name, x in values.items()}


def _geometry(grid: VoxelGrid) -> dict[str, Any]:
    return {
        "image_origin": tuple(grid.affine[:3, 3]),
        "image_orientation": grid.affine[:3, :3] / grid.spacing,
        "image_spacing": tuple(grid.spacing),
        "image_dimensions": grid.shape,
        "separate_slices": False,
    }


def _image(scan: Volume, modality: str) -> GenericImage:
    return GenericImage(image_data=scan.voxels, image_modality=modality, **_geometry(scan.grid)).promote()


def _check_intensities(intensities: np.ndarray, settings: ExtractionSettings) -> None:
    if not len(intensities):
        raise InputError("No voxel in the contour lies between the lowest and the highest intensity.")
    highest = float(intensities.max())
    if settings.binning == "width" and settings.first_bin is not None:
        levels = (highest - settings.first_bin) / settings.bin_width
        if levels > MAX_GREY_LEVELS:
            raise InputError(
                f"Intensities reach {highest:,.0f}, which makes over {MAX_GREY_LEVELS:,} grey levels. "
                "Check the kind of scan and its unit (PET files must hold SUV), or widen the bins."
            )


def _features(settings: ExtractionSettings) -> list[Any]:
    chosen = FeatureExtractionSettingsClass(
        base_feature_families=list(settings.families),
        base_discretisation_method="fixed_bin_size" if settings.binning == "width" else "fixed_bin_number",
        base_discretisation_bin_width=settings.bin_width,
        base_discretisation_n_bins=settings.bin_count,
        glcm_spatial_method="3d_volume_merge",
        glrlm_spatial_method="3d_volume_merge",
    )
    # The study has none of the volume and area densities.
    return [f for f in generate_features(chosen) if f.ibsi_compliant and "_dens_" not in f.abbr_name]


def _autocorrelation(image: GenericImage, mask: BaseMask) -> tuple[float, float]:
    """MIRP's own samples hold 100 voxels, which biases Moran's I, and change with the file's name."""
    mesh = Feature3DMesh._get_data(image=image, mask=mask)
    voxels = mesh.data_int
    if len(voxels) < 2:
        return math.nan, math.nan
    if len(voxels) <= _EXACT_UP_TO:
        return _moran_and_geary(mesh, voxels)
    random = np.random.default_rng(0)
    samples = [voxels.sample(_SAMPLE_SIZE, random_state=random) for _ in range(_SAMPLES)]
    moran, geary = np.mean([_moran_and_geary(mesh, sample) for sample in samples], axis=0)
    return moran, geary
