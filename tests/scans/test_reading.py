import copy

import numpy as np
import pydicom
import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.scans.pairing import find_scans, pair_up
from radiomics_core.scans.settings import ExtractionSettings

pytestmark = pytest.mark.filterwarnings("ignore:The value length")
QUICK = {"families": ("statistics",)}


def edit(folder, change, pattern="0*.dcm"):
    for path in folder.glob(pattern):
        dataset = pydicom.dcmread(path)
        change(dataset)
        dataset.save_as(path)


def move_contours(folder, shift):
    def move(structure_set):
        for contour in structure_set.ROIContourSequence[0].ContourSequence:
            contour.ContourData = (np.reshape(contour.ContourData, (-1, 3)) + shift).round(3).ravel().tolist()

    edit(folder, move, "RS.dcm")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda mask: (mask * 0, {}), "mask is empty"),
        (lambda mask: (mask * np.float32(0.7), {}), "fractions"),
        (lambda mask: (mask + np.roll(mask, 1, 0), {}), "several labels: 1, 2"),
        (lambda mask: (mask, {"origin": (6.0, 0.0, 0.0)}), "misaligned.*6.0 mm"),
        (lambda mask: (mask, {"spacing": (1.0, 1.0, 1.0)}), "misaligned"),
        (lambda mask: (mask[1:], {"origin": (500.0, 0.0, 0.0)}), "100% of it lies outside"),
        (lambda mask: (np.stack([mask, mask]), {}), "not a single 3D volume"),
    ],
)
def test_a_bad_mask_is_refused_with_its_reason(scans, write, tumour, measured, spoil, message):
    voxels, geometry = spoil(tumour()[1])
    write(scans / "P0/mask.nii.gz", voxels, **geometry)
    with pytest.raises(InputError, match=message):
        measured(scans)


def test_one_label_of_several_can_be_chosen(scans, write, tumour, measured):
    image, mask = tumour(radius=2.2)
    mask[1:3, 1:3, 1:3] = 2
    write(scans / "P0/mask.nii.gz", mask)
    features = measured(scans, label=1, voxel_size=0, **QUICK).features
    assert features["stat_mean"] == pytest.approx(image[mask == 1].mean())
    with pytest.raises(InputError, match="no label 3, only 1, 2"):
        measured(scans, label=3)


@pytest.mark.parametrize("suffix", ["nii", "nii.gz", "nrrd"])
@pytest.mark.parametrize("kept", [0, 0.002, 0.6])
def test_a_file_that_was_cut_short_is_refused(tmp_path, write, tumour, measured, suffix, kept):
    image, mask = tumour()
    path = tmp_path / f"image.{suffix}"
    write(path, image)
    write(tmp_path / "mask.nii", mask)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match="image file is damaged"):
        measured(tmp_path)


def test_a_nrrd_cannot_take_its_voxels_from_another_file(tmp_path, write, tumour, measured):
    image, mask = tumour()
    write(tmp_path / "elsewhere.nhdr", image)
    write(tmp_path / "scans/mask.nii", mask)
    header = (tmp_path / "elsewhere.nhdr").read_text().replace("elsewhere.raw", "../elsewhere.raw")
    (tmp_path / "scans/image.nrrd").write_text(header)
    with pytest.raises(InputError, match="another file"):
        measured(tmp_path / "scans")


def test_pet_that_is_not_in_suv_is_refused(scans, write, tumour, measured):
    write(scans / "P0/image.nii.gz", tumour()[0] * 3000)
    with pytest.raises(InputError, match="must hold SUV"):
        measured(scans)


def test_activity_is_converted_to_suv_by_body_weight(dicom, measured):
    in_suv = measured(dicom, **QUICK).features
    # 99 kg and 433 MBq, injected 66 minutes and 59 seconds before the scan.
    becquerels = 433_344_096 * 0.5 ** (4019 / 6588) / 99_000

    def to_activity(image):
        image.Units, image.DecayCorrection = "BQML", "START"
        image.RescaleSlope = f"{image.RescaleSlope * becquerels:.8g}"
        image.RadiopharmaceuticalInformationSequence[0].RadiopharmaceuticalStartDateTime = "20060128135100"

    edit(dicom, to_activity)
    assert measured(dicom, **QUICK).features == pytest.approx(in_suv, rel=1e-4)
    edit(dicom, lambda image: delattr(image, "PatientWeight"))
    with pytest.raises(InputError, match=r"weight .* missing\. SUV normalisation is not possible\.$"):
        measured(dicom, **QUICK)


def test_no_name_or_birth_date_is_kept_and_no_suffix_is_needed(dicom, measured):
    edit(dicom, lambda file: file.update({"PatientName": "Secret^Name", "PatientBirthDate": "19010203"}), "*")
    for path in list(dicom.iterdir()):
        path.rename(path.with_suffix(""))
    kept = find_scans(dicom).model_dump_json() + measured(dicom, **QUICK).model_dump_json()
    assert "Secret" not in kept
    assert "19010203" not in kept


def test_a_missing_or_damaged_slice_is_refused(dicom, measured):
    path = dicom / "000020.dcm"
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(InputError, match="could not be processed"):
        measured(dicom)
    path.unlink()
    with pytest.raises(InputError, match="Slices are missing"):
        measured(dicom)


def test_oblong_pixels_keep_their_spacings(dicom, measured):
    from radiomics_core.scans.reading import read_pair

    edit(dicom, lambda image: image.update({"PixelSpacing": [5, 6]}))
    image, _ = read_pair(dicom, pair_up(find_scans(dicom), ExtractionSettings())[0], None)
    assert image.grid.spacing == pytest.approx([3.27, 5, 6])


def test_contours_between_the_slices_enclose_the_same_volume(dicom, measured):
    move_contours(dicom, [0, 0, 1.5])
    volume = measured(dicom, families=("morphology",)).features["morph_vol_approx"]
    assert volume == pytest.approx(555 * 5.46875**2 * 3.27, rel=0.08)


def test_contours_outside_the_image_are_refused(dicom, measured):
    move_contours(dicom, [0, 0, 80])
    with pytest.raises(InputError, match="misaligned"):
        measured(dicom)


def test_a_structure_is_chosen_by_name(dicom, measured):
    def add_undrawn(structure_set):
        roi = copy.deepcopy(structure_set.StructureSetROISequence[0])
        roi.ROIName, roi.ROINumber = "Body", 99
        structure_set.StructureSetROISequence.append(roi)

    edit(dicom, add_undrawn, "RS.dcm")
    assert (
        "several structures: GTV_Mass_PET, Body"
        in pair_up(find_scans(dicom), ExtractionSettings())[0].problem
    )
    assert measured(dicom, structure=("GTV", "gtv_mass_pet"), **QUICK).features["stat_max"] > 15
    with pytest.raises(InputError, match="never drawn"):
        measured(dicom, structure=("Body",))


def test_a_dicom_series_takes_a_nifti_mask(shared, dicom, measured):
    with_rtstruct = measured(dicom, **QUICK).features
    (dicom / "RS.dcm").unlink()
    mask = shared / "data/scans/sarcoma_pet/STS_002/PET_mask.nii.gz"
    (dicom / "STS_002_mask.nii.gz").write_bytes(mask.read_bytes())
    assert measured(dicom, **QUICK).features == pytest.approx(with_rtstruct, rel=1e-4)
