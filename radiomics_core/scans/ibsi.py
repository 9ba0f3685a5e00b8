"""The settings as the reporting table of the Image Biomarker Standardisation Initiative."""

from importlib.metadata import version

import pandas as pd

from radiomics_core import __version__
from radiomics_core.scans import extra_is_installed
from radiomics_core.scans.glucose import REFERENCE_GLUCOSE
from radiomics_core.scans.settings import FAMILIES, INTERPOLATIONS, MODALITIES, ExtractionSettings

_Items = dict[str, str]


def ibsi_table(settings: ExtractionSettings) -> pd.DataFrame:
    """Acquisition, reconstruction and who drew the contours are for the authors to add."""
    topics = {
        "Acquisition": {"Imaging modality": MODALITIES[settings.preset]},
        "Data conversion": _conversion(settings),
        "Segmentation": {
            "Structure": " or ".join(settings.structure) or "Each patient's only contour",
            "Mask label": str(settings.label or "The only label"),
            "Conversion to mask": "RTSTRUCT contours filled by ray casting; mask files used as they are",
        },
        "Interpolation": _interpolation(settings),
        "Re-segmentation": {"Intensity range": _range(settings)},
        "Discretisation": {"Method": _discretisation(settings)},
        "Image transformation": {"Image filter": "None"},
        "Biomarker computation": _computation(settings),
        "Texture parameters": {
            "Matrix aggregation": "3D; co-occurrence and run length matrices merged over 13 directions",
            "Distance weighting": "None",
            "Co-occurrence symmetry": "Symmetric",
            "Co-occurrence distance": "Chebyshev distance of 1",
            "Size zone linkage": "26-connected",
            "Grey tone neighbourhood": "Chebyshev distance of 1",
        },
    }
    rows = [(topic, item, text) for topic, items in topics.items() for item, text in items.items()]
    return pd.DataFrame(rows, columns=["Topic", "Item", "Description"])


def _unit(settings: ExtractionSettings) -> str:
    return " SD" if settings.normalise else {"pet": " g/ml", "ct": " HU"}.get(settings.preset, "")


def _conversion(settings: ExtractionSettings) -> _Items:
    items = {}
    if settings.preset == "pet":
        glucose = f"; multiplied by glucose / {REFERENCE_GLUCOSE:g} mmol/L"
        suv = "Body weight, from DICOM; other files taken to hold SUV"
        items["SUV normalisation"] = suv + glucose if settings.glucose_corrected else suv
    tissue = "Mean 0 and SD 1 over the voxels above the lowest 2% of the scan's intensity range"
    return items | {"Intensity normalisation": tissue if settings.normalise else "None"}


def _interpolation(settings: ExtractionSettings) -> _Items:
    if not settings.voxel_size:
        return {"Voxel dimensions": "As acquired; no interpolation"}
    whole = settings.preset == "ct" and not settings.normalise
    return {
        "Voxel dimensions": " × ".join([f"{settings.voxel_size:g}"] * 3) + " mm",
        "Image interpolation": f"{INTERPOLATIONS[settings.interpolation]}, with no anti-aliasing",
        "Grid": "Aligned by centre; dimensions rounded up",
        "Extrapolation": "Nearest voxel",
        "Intensity rounding": "To whole HU" if whole else "None",
        "Mask interpolation": "Trilinear; voxels with at least 50% coverage included",
    }


def _range(settings: ExtractionSettings) -> str:
    limits = {"from": settings.lowest_intensity, "up to": settings.highest_intensity}
    text = " ".join(
        f"{word} {limit:g}{_unit(settings)}" for word, limit in limits.items() if limit is not None
    )
    return text[:1].upper() + text[1:] or "None"


def _discretisation(settings: ExtractionSettings) -> str:
    if settings.binning == "count":
        return f"Fixed bin number: {settings.bin_count}"
    unit = _unit(settings)
    return f"Fixed bin size: {settings.bin_width:g}{unit}, from {settings.first_bin:g}{unit}"


def _computation(settings: ExtractionSettings) -> _Items:
    mirp = f"MIRP {version('mirp')}" if extra_is_installed() else "MIRP"
    tested = f"ICC(2,1) over the contour and copies grown and shrunk by {settings.contour_change:g} mm"
    dropped = f"; features below {settings.dropped_below_icc:g} dropped" if settings.dropped_below_icc else ""
    return {
        "Biomarker set": "IBSI families: " + ", ".join(FAMILIES[name].lower() for name in settings.families),
        "Approximation": "Above 5,000 voxels, Moran's I and Geary's C are means of 5 samples of 2,000",
        "Robustness": tested + dropped if settings.robustness else "Not assessed by changing the contours",
        "Software": f"{mirp}, through Radiomics Workbench {__version__}",
        "IBSI compliance": "Within IBSI's tolerances on its digital phantom",
    }
