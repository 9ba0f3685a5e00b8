import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radiomics_core.base.errors import InputError
from radiomics_core.scans import archive
from radiomics_core.scans.file_names import patients_from_names
from radiomics_core.scans.inventory import Image, Inventory, Patient, Structure
from radiomics_core.scans.pairing import Pair, find_scans, pair_up
from radiomics_core.scans.settings import ExtractionSettings

LAYOUTS = [
    ("{}/image.nii.gz", "{}/mask.nii.gz", "mask"),
    ("study/{}/PET_image.nii.gz", "study/{}/PET_mask.nii.gz", "mask"),
    ("tumour study/{}/baseline/PET.nii", "tumour study/{}/baseline/GTV.nii", "GTV"),
    ("{}.nrrd", "{}.seg.nrrd", "mask"),
    ("{}_image.nii", "{}_mask_GTV-1.nii", "GTV-1"),
    ("{}__PT.nii.gz", "GTVp_{}.nii.gz", "GTVp"),
    ("images/{}.nii", "masks/{}.nii", "mask"),
    ("imagesTr/{}_0000.nii.gz", "labelsTr/{}.nii.gz", "mask"),
    ("{0}/{0}_scan.nii", "{}/masks/liver.nii", "liver"),
    ("{0}/{0}.nii", "{0}/{0}_roi.nii", "roi"),
    ("{}/recon 3i24s.nii", "{}/segmentation.nii", "mask"),
]


def paired(paths, **settings):
    inventory = Inventory(patients=patients_from_names(sorted(paths), "folder"), other_files=0)
    return {patient.id: patient for patient in pair_up(inventory, ExtractionSettings(**settings))}


@pytest.mark.parametrize(("image", "mask", "structure"), LAYOUTS)
@given(
    st.sampled_from(["{}", "P{}", "STS_{}", "HN-CHUM-{:03}", "1_{}", "Zoë {}"]),
    st.sets(st.integers(1, 25), min_size=2, max_size=12),
)
def test_every_patient_gets_their_own_mask(image, mask, structure, pattern, numbers):
    ids = [pattern.format(number) for number in numbers]
    pairs = paired([layout.format(patient) for patient in ids for layout in (image, mask)])
    assert {p.id: (*p.image.files, p.structure.file, p.structure.name) for p in pairs.values()} == {
        patient: (image.format(patient), mask.format(patient), structure) for patient in ids
    }


@pytest.mark.parametrize(("image", "mask", "_"), LAYOUTS)
def test_a_lone_image_is_never_given_a_lone_mask(image, mask, _):
    pairs = paired([image.format("P1"), mask.format("P1"), image.format("P2"), mask.format("P3")])
    assert [p.id for p in pairs.values() if isinstance(p, Pair)] == ["P1"]
    assert "no contour" in pairs["P2"].problem
    assert len(pairs) == 3


def test_ids_that_repeat_between_centres_carry_the_centre():
    paths = [f"all/{centre}/{n}/{file}.nii" for centre in "AB" for n in "12" for file in ("image", "mask")]
    assert list(paired(paths)) == ["A_1", "A_2", "B_1", "B_2"]


def test_the_preset_and_the_series_choose_between_images():
    names = ["CT_image", "CT_mask", "PET_image", "PET_mask", "T1", "T2", "MR_mask"]
    paths = [f"{patient}/{name}.nii" for patient in "AB" for name in names]
    pair = paired(paths, preset="ct")["A"]
    assert (pair.image.name, pair.structure.file) == ("A/CT_image.nii", "A/CT_mask.nii")
    assert "Several images fit: A/T1.nii, A/T2.nii" in paired(paths, preset="mr")["A"].problem
    assert paired(paths, preset="mr", series="t2")["A"].image.name == "A/T2.nii"
    assert "no PET image, only CT" in paired(["A/CT.nii", "A/mask.nii"])["A"].problem


def test_a_contour_goes_with_the_series_it_was_drawn_on_or_its_frame_of_reference():
    def pair(structure, **settings):
        images = [
            Image(name=name, files=(), modality="pet", series=name, frame="1") for name in ("NAC", "AC")
        ]
        inventory = Inventory(
            patients=[Patient(id="A", images=images, structures=[structure])], other_files=0
        )
        return pair_up(inventory, ExtractionSettings(**settings))[0]

    assert (
        pair(Structure(name="GTV", file="rs", is_dicom=True, frame="1", drawn_on=("AC",))).image.name == "AC"
    )
    on_ct = Structure(name="GTV", file="rs", is_dicom=True, frame="1", drawn_on=("CT",))
    assert "Several images" in pair(on_ct).problem
    assert pair(on_ct, series="ac").image.name == "AC"
    assert "another scan" in pair(Structure(name="GTV", file="rs", is_dicom=True, frame="2")).problem


def test_other_files_are_counted_and_hidden_ones_are_not(scans):
    (scans / "notes.txt").write_text("notes")
    (scans / "P0/._image.nii.gz").write_text("from a Mac")
    inventory = find_scans(scans)
    assert (inventory.other_files, [len(p.images) for p in inventory.patients]) == (1, [1, 1, 1, 1])


def test_a_folder_without_scans_is_refused(tmp_path):
    with pytest.raises(InputError, match="No scans were found"):
        find_scans(tmp_path)
    with pytest.raises(InputError, match="no folder"):
        find_scans(tmp_path / "absent")


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as made:
        for name, data in files.items():
            made.writestr(name, data)
    return content


def test_nothing_is_written_outside_the_scratch_folder(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    folder = tmp_path / "a/scratch"
    archive.unpack(zipped({"../up": "x", str(tmp_path / "absolute"): "x", link: str(tmp_path)}), folder)
    written = [path for path in tmp_path.rglob("*") if not path.is_dir()]
    assert len(written) == 3
    assert all(folder in path.parents and not path.is_symlink() for path in written)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped(dict.fromkeys("abcd", "")), "holds 4 files"),
        (zipped({"a": bytes(2000)}), "the limit is"),
        (io.BytesIO(b"not a zip"), "damaged"),
        (io.BytesIO(zipped({"a": "a", "b": "b"}).getvalue().replace(b"bK", b"b?")), "damaged"),
    ],
)
def test_a_zip_that_is_too_large_or_damaged_leaves_nothing(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    monkeypatch.setattr(archive, "MAX_UNPACKED_GB", 1e-6)
    with pytest.raises(InputError, match=message):
        archive.unpack(content, tmp_path / "scratch")
    assert not (tmp_path / "scratch").exists()
