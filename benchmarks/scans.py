"""Feature extraction against a plain loop over MIRP, on six real PET scans. Both include their start-up."""

import logging
import re
import tempfile
import time
import warnings
from pathlib import Path

from benchmarks.common import print_ratios
from radiomics_core.running.progress import Progress
from radiomics_core.scans.extraction import extract
from radiomics_core.scans.pairing import find_scans, pair_up
from radiomics_core.scans.settings import ExtractionSettings

SCANS = Path(__file__).resolve().parents[2] / "shared/data/scans/sarcoma_pet"
SAMPLED = ("morph_moran_i", "morph_geary_c")


def plain_mirp(image: Path, mask: Path, settings: ExtractionSettings) -> dict[str, float]:
    """MIRP's public function on the whole scan, with the same settings and families."""
    import mirp

    options: dict = {}
    if settings.normalise:
        options["intensity_normalisation"] = "standardisation"
    if settings.lowest_intensity is not None:
        options["resegmentation_intensity_range"] = [settings.lowest_intensity, settings.highest_intensity]
    logging.disable()
    with warnings.catch_warnings(action="ignore"):
        (table,) = mirp.extract_features(
            image=str(image),
            mask=str(mask),
            image_modality=settings.preset,
            new_spacing=settings.voxel_size,
            spline_order=3 if settings.interpolation == "cubic" else 1,
            anti_aliasing=False,
            base_feature_families=list(settings.families),
            base_discretisation_method="fixed_bin_size"
            if settings.binning == "width"
            else "fixed_bin_number",
            base_discretisation_bin_width=settings.bin_width,
            base_discretisation_n_bins=settings.bin_count,
            glcm_spatial_method="3d_volume_merge",
            glrlm_spatial_method="3d_volume_merge",
            **options,
        )
    logging.disable(logging.NOTSET)
    return {re.sub(r"(_d1)?_3d_.*", "", name): value for name, value in table.iloc[0].items()}


def _ours(settings: ExtractionSettings, workers: int) -> tuple[list[dict[str, float]], float]:
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as kept:
        result = extract(SCANS, pair_up(find_scans(SCANS), settings), settings, Path(kept), Progress(workers))
    return [patient.features for patient in result.measured], time.perf_counter() - start


def _agreement(ours: list[dict[str, float]], theirs: list[dict[str, float]]) -> str:
    values = [(name, a[name], b[name]) for a, b in zip(ours, theirs, strict=True) for name in a]
    relative = max(abs(a - b) / (abs(b) or 1) for name, a, b in values if name not in SAMPLED)
    sampled = max(abs(a - b) for name, a, b in values if name in SAMPLED)
    return (
        f"{len(ours[0]) - len(SAMPLED)} features within a relative {relative:.0e}; "
        f"Moran's I and Geary's C, which both estimate from samples, within {sampled:.3f}"
    )


def measure() -> list[dict]:
    settings = ExtractionSettings()
    runs = {workers: _ours(settings, workers) for workers in sorted({1, Progress().workers})}
    start = time.perf_counter()
    theirs = [
        plain_mirp(folder / "PET_image.nii.gz", folder / "PET_mask.nii.gz", settings)
        for folder in sorted(SCANS.iterdir())
    ]
    peer_seconds = time.perf_counter() - start
    return [
        {
            "work": f"Feature extraction, {workers} worker{'s' if workers > 1 else ''}",
            "peer": "A plain loop over MIRP",
            "size": f"{len(ours)} PET scans, {len(ours[0])} features",
            "ours_seconds": seconds,
            "peer_seconds": peer_seconds,
            "agreement": _agreement(ours, theirs),
        }
        for workers, (ours, seconds) in runs.items()
    ]


if __name__ == "__main__":
    print_ratios(measure())
