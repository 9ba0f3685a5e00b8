import numpy as np
import pandas as pd
import pytest

from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.reading.load import read_cohort
from tests.reading.helpers import load, noted


@pytest.fixture
def raw(shared):
    return lambda pattern: next((shared / "data" / "raw").glob(pattern))


def events(cohort):
    known = cohort.with_known_outcome()
    return known.roles.outcome.events(known.table).sum(), len(known)


@pytest.mark.parametrize(
    ("name", "features", "scanner", "outcome", "counts", "volume", "ignored"),
    [
        ("nsclc_radiogenomics_ct.csv", 102, "scanner_manufacturer", "recurrence", (52, 203), "T1_ED_Volumetric_Volume",
         "centre kernel contrast_enhanced slice_thickness_mm death os_days"),
        ("head_neck_opc_hn1_ct.csv", 101, "centre", "death_3y", (126, 459), "MeshVolume.original",
         "split death os_days"),
        ("nsclc_six_centres_ct.csv.gz", 1004, "centre", "surv2yr", (524, 976), "original_shape_Volume", ""),
    ],
)  # fmt: skip
def test_tidy_cohorts_need_no_choices(shared, name, features, scanner, outcome, counts, volume, ignored):
    path = shared / "data" / "cohorts" / name
    cohort = load(path)
    roles = cohort.roles
    assert (roles.id, roles.scanner, roles.outcome.column, roles.volume) == (
        "patient_id",
        scanner,
        outcome,
        volume,
    )
    assert (len(roles.radiomic), events(cohort), list(roles.ignored)) == (features, counts, ignored.split())
    assert roles.external is None
    assert not noted(cohort, "encoding")
    expected = pd.read_csv(path)[list(roles.radiomic)]
    np.testing.assert_array_equal(cohort.table[list(roles.radiomic)], expected)


def test_benchmark_tables_are_all_features_but_for_diagnostics(shared):
    paths = sorted((shared / "data" / "benchmark").glob("*.gz"))
    assert len(paths) == 12
    for path in paths:
        roles = load(path).roles
        assert (roles.id, str(roles.outcome), roles.scanner, roles.clinical) == (
            "ID",
            "Target is 1",
            None,
            (),
        )
        ignored = set(roles.ignored) - {roles.patient}
        assert all("diagnostics_" in name or "general_info_" in name for name in ignored), path.name


def test_captk(raw):
    cohort = load(raw("Sandy-Captk.csv"))
    assert (len(cohort), cohort.roles.id, len(cohort.roles.radiomic)) == (206, "SubjectID", 102)
    assert cohort.table.isna().sum().sum() == 8
    assert noted(cohort, "8 cells", "#NAME?") and noted(cohort, "CaPTk")


def test_clinical_sheet(raw):
    cohort = load(raw("NSCLCR01*"))
    assert (len(cohort), cohort.roles.id, events(cohort)) == (211, "Case ID", (54, 210))
    assert "Histology" in cohort.roles.clinical and not cohort.roles.radiomic
    assert cohort.table["Weight (lbs)"].dtype == float
    assert list(cohort.table["EGFR mutation status"].cat.categories) == ["Mutant", "Wildtype"]
    assert not [
        name for name in cohort.roles.clinical if any(w in name for w in ("Date", "Death", "Surv", "Recur"))
    ]


def test_scanner_sheet(raw):
    cohort = load(raw("Sandy-CT-*"))
    assert (len(cohort), cohort.roles.id, cohort.roles.scanner) == (207, "clc", "Manufacturer")
    assert "0" not in set(cohort.scanners) and "unknown" in set(cohort.scanners)
    assert not cohort.roles.radiomic and not cohort.roles.clinical


def test_three_sheets_join_to_the_tidy_cohort(raw, shared):
    files = [raw("Sandy-Captk.csv"), raw("NSCLCR01*"), raw("Sandy-CT-*")]
    exact = read_cohort(files, CohortSpec())
    assert len(exact.cohort) == 167
    assert [len(ids) for ids in exact.joined.unmatched.values()] == [206 - 167, 211 - 167, 207 - 167]
    assert len(exact.joined.proposed) == 37
    assert all(stray == known + "L" for stray, known in exact.joined.proposed.items())

    joined = load(*files, accept_matches=True)
    assert joined.digest == load(*files, match=exact.joined.proposed).digest
    tidy = load(shared / "data" / "cohorts" / "nsclc_radiogenomics_ct.csv")
    assert joined.roles.radiomic == tidy.roles.radiomic
    assert dict(zip(joined.ids, joined.scanners, strict=True)) == dict(
        zip(tidy.ids, tidy.scanners, strict=True)
    )
    ages = joined.table.set_index("SubjectID")["Age at Histological Diagnosis"]
    assert ages[tidy.ids].tolist() == tidy.table["age"].tolist()


def test_pyradiomics(raw):
    cohort = load(raw("pyradiomics*"))
    ignored = set(cohort.roles.ignored) - {cohort.roles.patient}
    assert (len(cohort), len(cohort.roles.radiomic), len(ignored)) == (43, 100, 24)
    assert cohort.ids[0] == "C3L-01034_0"
    assert load(raw("pyradiomics*"), radiomic=("*",)).roles.radiomic == cohort.roles.radiomic


def test_lifex(raw):
    cohort = load(raw("lifex*"))
    assert (len(cohort), cohort.roles.id, len(cohort.roles.radiomic)) == (90, "INFO_NameOfRoi", 128)
    assert cohort.table.shape[1] == 201 and not cohort.roles.clinical


def test_a_sheet_for_each_centre(raw):
    cohort = load(raw("INFOclinical*"), outcome="Distant")
    assert cohort.scanners.value_counts().to_dict() == {"HGJ": 91, "CHUS": 101, "HMR": 41, "CHUM": 65}
    assert events(cohort) == (40, 298)
    assert set(cohort.table["HPV status"].dropna()) == {"+", "-"}
    assert cohort.table["Time – diagnosis to CT sim (days)"].dtype == float
    assert not {"Death", "Locoregional"} & set(cohort.roles.clinical)
    assert len(load(raw("INFOclinical*"), sheet=("HMR", "CHUM"))) == 41 + 65


def test_group_titles_and_a_legend(raw):
    cohort = load(raw("duke*"))
    assert (len(cohort), cohort.roles.outcome.column, events(cohort)) == (
        922,
        "Recurrence event(s)",
        (87, 920),
    )
    assert list(cohort.table[cohort.roles.scanner].cat.categories) == list("01234567")
    assert {"US features: Shape", "Mammography Characteristics: Shape"} <= set(cohort.table)
    assert cohort.table["Race and Ethnicity"].dtype == "category"
    assert not cohort.roles.radiomic


def test_spss(raw):
    cohort = load(raw("*.sav"))
    assert (len(cohort), cohort.roles.id, cohort.ids[1]) == (25, "ID", "5")
    assert cohort.roles.clinical == ("AGE", "WEIGHIN", "STAGE") and len(cohort.roles.unassigned) == 5
    assert not cohort.roles.radiomic
