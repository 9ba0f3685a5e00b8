import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from radiomics_core.base.errors import InputError
from radiomics_core.base.tables import to_csv
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.reading.load import load_cohort
from radiomics_core.scans.ibsi import ibsi_table
from radiomics_core.scans.robustness import Robustness, compare_readings, icc
from radiomics_core.scans.settings import ExtractionSettings

# Shrout and Fleiss's six targets and four judges, for which ICC(2,1) is 0.29.
JUDGES = np.array(
    [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]], float
)


def test_the_icc_of_a_worked_example():
    assert icc(JUDGES) == pytest.approx(0.29, abs=0.0005)
    assert icc(np.vstack([JUDGES, [1, np.nan, 50, 2]])) == icc(JUDGES)


@given(st.floats(1e-6, 1e9), st.floats(-100, 100))
def test_the_icc_does_not_depend_on_the_unit(scale, shift):
    assert icc((JUDGES + shift) * scale) == pytest.approx(icc(JUDGES))


def test_constant_features_and_too_few_patients_have_no_icc():
    assert math.isnan(icc(np.full((5, 2), 0.1)))
    assert math.isnan(icc(JUDGES[:2]))


def test_the_threshold_spares_volume_and_features_without_an_icc():
    iccs = {"volume": 0.2, "bad": -0.1, "edge": 0.75, "constant": math.nan}
    robustness = Robustness(icc=iccs, patients=9, volume="volume")
    assert (robustness.unstable(0.75), robustness.unstable(0)) == (["bad"], [])


@pytest.fixture
def readings():
    random = np.random.default_rng(0)
    first = pd.DataFrame(random.normal(size=(40, 3)), columns=["cm_contrast", "szm_sze", "rlm_sre"])
    first.insert(0, "patient_id", [f"P{number}" for number in range(40)])
    second = first.assign(szm_sze=random.normal(size=40)).drop(columns="rlm_sre")
    return first, second


def as_file(frame):
    return SourceFile("second.csv", to_csv(frame))


def test_a_second_table_is_matched_by_id_and_feature_name(readings):
    first, second = readings
    result = compare_readings(load_cohort([first]), as_file(second.iloc[:9:-1]))
    assert (result.patients, result.unstable(0.75)) == (30, ["szm_sze"])
    assert result.icc.keys() == {"cm_contrast", "szm_sze"}
    assert result.icc["cm_contrast"] == pytest.approx(1)


def test_external_patients_do_not_choose_the_features(readings):
    first, second = readings
    cohort = load_cohort([first.assign(site=["A", "B"] * 20)], CohortSpec(external={"site": "B"}))
    second.loc[1::2, "cm_contrast"] += 5
    assert compare_readings(cohort, as_file(second)).icc["cm_contrast"] == pytest.approx(1)


def test_a_second_table_of_other_patients_or_features_is_refused(readings):
    first, second = readings
    with pytest.raises(InputError, match="shares 0 patient ids"):
        compare_readings(load_cohort([first]), as_file(second.assign(patient_id="X" + second.patient_id)))
    with pytest.raises(InputError, match="none of the cohort's features"):
        compare_readings(
            load_cohort([first]), as_file(second.set_index("patient_id").add_suffix("2").reset_index())
        )


def test_the_reporting_table_follows_the_settings():
    def described(**settings):
        return ibsi_table(ExtractionSettings(**settings)).set_index("Item").Description

    pet = described(robustness=True, dropped_below_icc=0.8, glucose_corrected=True)
    assert (pet["Method"], pet["Voxel dimensions"]) == (
        "Fixed bin size: 0.5 g/ml, from 0 g/ml",
        "2 × 2 × 2 mm",
    )
    assert "glucose" in pet["SUV normalisation"]
    assert pet["Grid"].startswith("Aligned by centre")
    assert "below 0.8 dropped" in pet["Robustness"]
    assert described(preset="ct")["Intensity range"] == "From -1000 HU up to 400 HU"
    assert described(preset="mr", bin_count=64)["Method"] == "Fixed bin number: 64"
