import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from radiomics_core.cohort.spec import SourceFile
from radiomics_core.reading.demo import radiomic_demo
from radiomics_core.scans.settings import ExtractionSettings
from tests.browser.dashboard import go_to, settle

pytestmark = pytest.mark.browser


def test_from_a_zip_to_a_cohort(page, server, shared, tmp_path):
    scans, folder = shared / "data/scans", tmp_path / "upload"
    shutil.copytree(scans / "sarcoma_pet_dicom", folder, copy_function=shutil.copyfile)
    for patient, suffixes in {"STS_003": ["image", "mask"], "STS_004": ["image"]}.items():
        for suffix in suffixes:
            name = f"PET_{suffix}.nii.gz"
            folder.chmod(0o700)
            shutil.copyfile(scans / "sarcoma_pet" / patient / name, folder / f"{patient}_{name}")
    go_to(page, "Scans")
    page.get_by_role("region", name="A zip").locator("input[type=file]").set_input_files(
        shutil.make_archive(folder, "zip", folder)
    )
    expect(page.get_by_text("paired for 2 of 3 patients")).to_be_visible()

    page.get_by_role("button", name="Extract features").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume extraction")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Resume extraction").click()
    expect(page.get_by_text("The uploaded scans have been deleted")).to_be_visible()
    settle(page)
    expect(page.get_by_text("101 features were extracted for 2 patients. 1 patient failed.")).to_be_visible()
    expect(page.locator(".heatmaplayer image")).to_have_count(2)
    assert not [*server.home.rglob("*.dcm"), *server.home.rglob("*.nii.gz")]

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the features").click()
    assert pd.read_csv(download.value.path()).shape == (2, 103)

    page.get_by_role("button", name="Use as the cohort").click()
    expect(page.get_by_role("heading", name="Upload", level=1)).to_be_visible()
    space = server.workspace()
    cohort = space.cohort(space.last_opened())
    assert (sorted(cohort.ids), len(cohort.roles.radiomic)) == (["STS_002", "STS_003"], 101)
    assert "GE MEDICAL SYSTEMS Discovery ST" in set(cohort.scanners)
    assert (
        space.remembered(space.last_opened(), "extraction", ExtractionSettings(preset="mr")).preset == "pet"
    )

    (tmp_path / "clinical.csv").write_text("patient_id,age,recurrence\nSTS_003,61,yes\nSTS_002,48,no\n")
    page.get_by_role("region", name="Add a file").locator("input[type=file]").set_input_files(
        tmp_path / "clinical.csv"
    )
    expect(page.get_by_text("Files (2)")).to_be_visible()
    settle(page)
    ages = space.cohort(space.last_opened()).table.set_index("patient_id").age
    assert ages.astype(float).to_dict() == {"STS_002": 48, "STS_003": 61}


def test_the_settings_reach_the_report_after_a_clinical_sheet_is_added(server, new_page):
    cohort, space = radiomic_demo(), server.workspace()
    features, clinical = SourceFile("features.csv", b"features"), SourceFile("clinical.csv", b"clinical")
    space.remember(space.save_cohort(cohort, [features]), "extraction", ExtractionSettings(bin_width=0.125))
    space.mark_opened(space.save_cohort(cohort, [features, clinical]))
    page = new_page(f"{server.url}/report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert "Fixed bin size: 0.125 g/ml" in download.value.path().read_text()


def test_a_second_reading_drops_unstable_features(server, new_page, tmp_path):
    cohort = radiomic_demo()
    server.open_cohort(cohort)
    second = cohort.table[[cohort.roles.id, *cohort.roles.radiomic]].copy()
    unstable = [name for name in cohort.roles.radiomic if name != cohort.roles.volume][:3]
    second[unstable] = 2 * second[unstable].mean() - second[unstable]
    second.to_csv(tmp_path / "second.csv", index=False)
    page = new_page(f"{server.url}/scans")
    page.get_by_role("tab", name="Compare with a second reading").click()
    page.get_by_role("region", name="A second table").locator("input[type=file]").set_input_files(
        tmp_path / "second.csv"
    )
    expect(page.get_by_text("None is dropped")).to_be_visible()
    settle(page)
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_text("at least 0.05 in")).to_contain_text("The threshold drops 3")
    page.get_by_role("button", name="Drop them from the cohort").click()
    expect(page.get_by_text("Features now ignored: 3")).to_be_visible()
    space = server.workspace()
    assert set(cohort.roles.radiomic) - set(space.cohort(space.last_opened()).roles.radiomic) == set(unstable)
