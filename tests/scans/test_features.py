import math
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from benchmarks.scans import plain_mirp
from radiomics_core.base.errors import InputError
from radiomics_core.base.tables import to_csv
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.reading.load import load_cohort
from radiomics_core.running.progress import Progress
from radiomics_core.scans.extraction import extract
from radiomics_core.scans.pairing import find_scans, pair_up
from radiomics_core.scans.settings import ExtractionSettings

TABLE_4 = {"morph": 19, "loc": 2, "stat": 18, "cm": 25, "rlm": 16, "szm": 16, "ngt": 5}
AUTOCORRELATION = ("morph_moran_i", "morph_geary_c")


@pytest.fixture(scope="module")
def sarcomas(shared, tmp_path_factory):
    folder, settings = shared / "data/scans/sarcoma_pet", ExtractionSettings()
    pairing = pair_up(find_scans(folder), settings)
    return extract(folder, pairing, settings, tmp_path_factory.mktemp("kept"), Progress(1))


def test_the_pet_preset_gives_the_101_features_for_six_real_scans(sarcomas):
    table = sarcomas.table().set_index("patient_id")
    assert list(table.index) == [f"STS_00{number}" for number in range(1, 7)]
    assert table.columns.str.split("_").str[0].value_counts().to_dict() == TABLE_4
    assert np.isfinite(table).all(axis=None)


def test_the_table_loads_as_a_cohort_of_radiomic_features(sarcomas):
    table = sarcomas.table()
    table.insert(1, "scanner", ["A", "B"] * 3)
    roles = load_cohort([SourceFile("features.csv", to_csv(table))]).roles
    assert (roles.id, roles.scanner, roles.volume) == ("patient_id", "scanner", "morph_volume")
    assert list(roles.radiomic) == list(table.columns[2:])
    assert roles.outcome is None


def test_the_digital_phantom_is_within_ibsi_tolerances(shared, measured):
    folder = shared / "data/scans/digital_phantom"
    reference = pd.read_csv(folder / "reference_values.csv", sep=";", index_col="tag")
    features = measured(folder, voxel_size=0, bin_width=1, lowest_intensity=1).features
    assert len(features) == 101
    for name, value in features.items():
        suffix = {"cm": "_3D_comb", "rlm": "_3D_comb", "szm": "_3D", "ngt": "_3D"}.get(name.split("_")[0], "")
        expected, tolerance = reference.loc[name + suffix]
        assert abs(float(f"{value:.3g}") - expected) <= tolerance + 1e-12, name  # IBSI gives three figures


def test_the_dicom_and_nifti_copies_of_a_scan_agree(sarcomas, dicom, measured):
    from_dicom = measured(dicom)
    assert (from_dicom.id, from_dicom.scanner) == ("STS_002", "GE MEDICAL SYSTEMS Discovery ST")
    assert from_dicom.features == pytest.approx(sarcomas.measured[1].features, rel=1e-5)


@pytest.mark.parametrize(
    ("settings", "scale"),
    [
        ({"preset": "pet"}, 1),
        ({"preset": "pet", "interpolation": "cubic", "voxel_size": 2.7}, 1),
        ({"preset": "ct", "voxel_size": 1.5}, 70),
        ({"preset": "mr", "voxel_size": 2.0}, 100),
    ],
)
def test_cropping_early_changes_no_value_of_plain_mirp(tmp_path, write, tumour, measured, settings, scale):
    image, mask = tumour(radius=2.3, shape=(21, 50, 19))
    write(tmp_path / "image.nii.gz", image * scale)
    write(tmp_path / "mask.nii.gz", mask)
    ours = measured(tmp_path, **settings).features
    theirs = plain_mirp(tmp_path / "image.nii.gz", tmp_path / "mask.nii.gz", ExtractionSettings(**settings))
    assert ours == pytest.approx({name: theirs[name] for name in ours}, rel=1e-5)


@pytest.mark.parametrize(("radius", "tolerance"), [(7.5, 1e-6), (11.5, 0.005)])
def test_moran_and_geary_follow_their_definitions(tmp_path, write, tumour, measured, radius, tolerance):
    image, mask = tumour(radius=radius)
    image = np.abs(image)
    write(tmp_path / "a/image.nii", image, spacing=(2, 2, 2))
    write(tmp_path / "a/mask.nii", mask, spacing=(2, 2, 2))
    values = image[mask > 0].astype(float)
    assert (len(values) > 5000) == (tolerance > 1e-6)
    weights, centred = 1 / pdist(np.argwhere(mask)), values - values.mean()
    squares = pdist(centred[:, None], "sqeuclidean")
    products = (_pair_sums(centred**2) - squares) / 2
    moran = weights @ products / weights.sum() / centred.var()
    geary = weights @ squares / weights.sum() / 2 / centred.var(ddof=1)
    features = measured(tmp_path / "a", families=("morphology",)).features
    assert [features[name] for name in AUTOCORRELATION] == pytest.approx([moran, geary], abs=tolerance)
    shutil.move(tmp_path / "a", tmp_path / "b")
    assert measured(tmp_path / "b", families=("morphology",)).features == features


def _pair_sums(values):
    return np.concatenate([value + values[index + 1 :] for index, value in enumerate(values)])


def test_only_the_chosen_families_are_computed(scans, measured):
    assert {name[:3] for name in measured(scans, families=("glszm", "ngtdm")).features} == {"szm", "ngt"}


def test_a_mask_on_its_own_tight_and_turned_grid_gives_the_same_features(tmp_path, write, tumour, measured):
    image, mask = tumour()
    turn = np.array([[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]])
    for folder in "whole", "tight":
        write(tmp_path / folder / "image.nrrd", image, direction=turn)
    write(tmp_path / "whole/mask.nrrd", mask, direction=turn)
    corner = turn @ (np.array([11, 10, 6]) * [3, 3, 2.5])
    flipped = mask[6:13, 10:17, 5:12][:, :, ::-1].copy()
    write(tmp_path / "tight/mask.nrrd", flipped, origin=tuple(corner), direction=turn * [-1, 1, 1])
    assert measured(tmp_path / "tight").features == pytest.approx(measured(tmp_path / "whole").features)


def test_a_single_voxel_gives_missing_values_and_no_repeats(tmp_path, write, tumour, measured):
    image, mask = tumour(radius=0.5)
    write(tmp_path / "image.nii", image)
    write(tmp_path / "mask.nii", mask)
    patient = measured(tmp_path, voxel_size=0, robustness=True)
    assert patient.features["stat_mean"] == pytest.approx(image[mask > 0][0])
    assert math.isnan(patient.features["morph_moran_i"])
    assert patient.repeats == []


def test_contours_grow_and_shrink_by_one_voxel(tmp_path, write, tumour, measured):
    image, mask = tumour(radius=0.5)
    mask[5:10, 5:10, 5:10], mask[9, 13, 8] = 1, 0
    write(tmp_path / "image.nii", image, spacing=(2, 2, 2))
    write(tmp_path / "mask.nii", mask, spacing=(2, 2, 2))
    patient = measured(tmp_path, robustness=True, families=("morphology",))
    voxels = [reading["morph_vol_approx"] / 8 for reading in (patient.features, *patient.repeats)]
    assert voxels == [5**3, 5**3 + 6 * 5**2, 3**3]


def test_the_slice_shows_the_contour_around_the_tumour(scans, measured):
    picture = measured(scans, families=("statistics",)).slice
    (outline,) = picture.outlines
    brightest = np.argwhere(picture.pixels == picture.pixels.max()).mean(axis=0)
    assert (outline.min(axis=0) < brightest).all()
    assert (brightest < outline.max(axis=0)).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "mr", "binning": "width"}, "no natural zero"),
        ({"lowest_intensity": 5, "highest_intensity": 5}, "must be below"),
        ({"families": ()}, "at least one"),
        ({"preset": "ct", "glucose_corrected": True}, "Only PET"),
        ({"preset": "xray"}, "one of pet, ct, mr"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        ExtractionSettings(**settings)


def test_a_preset_fills_only_what_is_not_given():
    settings = ExtractionSettings(preset="ct", bin_width=10, highest_intensity=None)
    assert (settings.voxel_size, settings.bin_width, settings.highest_intensity) == (1, 10, None)
    assert ExtractionSettings.model_validate_json(settings.model_dump_json()) == settings
