import shutil

import numpy as np
import pytest
import SimpleITK as sitk
from scipy import ndimage

from radiomics_core.scans.pairing import find_scans, pair_up
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.scans.workers import measure_in_worker


def _write(path, voxels, spacing=(3.0, 3.0, 2.5), origin=(0.0, 0.0, 0.0), direction=None):
    image = sitk.GetImageFromArray(voxels, isVector=False)
    if voxels.ndim == 3:
        image.SetSpacing(spacing)
        image.SetOrigin(origin)
        image.SetDirection(np.ravel(np.eye(3) if direction is None else direction).tolist())
    path.parent.mkdir(parents=True, exist_ok=True)
    sitk.WriteImage(image, path)


def _tumour(seed=0, radius=3.2, shape=(21, 24, 19)):
    random = np.random.default_rng(seed)
    distance = np.linalg.norm(np.moveaxis(np.indices(shape), 0, -1) - [9, 13, 8], axis=-1)
    texture = ndimage.gaussian_filter(random.normal(size=shape), 1)
    image = 2 + (5 + seed) * np.exp(-((distance / radius) ** 2)) + 4 * texture
    return image.astype(np.float32), (distance <= radius).astype(np.uint8)


@pytest.fixture(scope="session")
def write():
    return _write


@pytest.fixture(scope="session")
def tumour():
    """A small made-up image and its mask."""
    return _tumour


@pytest.fixture
def scans(tmp_path):
    """A folder of four made-up patients."""
    for number in range(4):
        image, mask = _tumour(number, radius=2.2 + number / 2)
        _write(tmp_path / f"scans/P{number}/image.nii.gz", image)
        _write(tmp_path / f"scans/P{number}/mask.nii.gz", mask)
    return tmp_path / "scans"


@pytest.fixture(scope="session")
def measured():
    """Measures a folder's first patient in this process."""

    def measure(folder, **settings):
        chosen = ExtractionSettings(**settings)
        return measure_in_worker(folder, pair_up(find_scans(folder), chosen)[0], chosen)

    return measure


@pytest.fixture
def dicom(shared, tmp_path):
    """A copy of the real DICOM scan that a test may change."""
    source = shared / "data/scans/sarcoma_pet_dicom/STS_002/PET"
    folder = tmp_path / "dicom"
    folder.mkdir()
    for path in source.rglob("*.dcm"):
        shutil.copyfile(path, folder / path.name)
    return folder
