"""Rows that are parts of one record: sequences, features in long form, and visits."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import Undecided
from tests.reading.helpers import load, noted, values

FEATURES = ["original_shape_MeshVolume", "original_glcm_Contrast", "original_firstorder_Mean"]


def scans(levels=("nativ", "KM früh", "spät"), lesions=(1,)):
    rows = pd.MultiIndex.from_product([range(20), lesions, levels], names=["id", "Herd", "Phase"])
    numbers = np.random.default_rng(0).uniform(1, 9, (len(rows), len(FEATURES))).round(6)
    table = pd.DataFrame(numbers, rows, FEATURES).reset_index()
    return table.assign(age=table["id"] + 50, death=table["id"] % 2, id="P" + table["id"].astype(str))


def csv(table):
    return table.sample(frac=1, random_state=0).to_csv(index=False)


def test_sequences_spread_into_features_with_a_volume():
    table = scans().drop(index=4)
    with pytest.raises(Undecided, match="--spread Phase"):
        load(csv(table))
    cohort = load(csv(table), spread="phase")
    assert (len(cohort), len(cohort.roles.radiomic), cohort.roles.outcome.column) == (20, 9, "death")
    assert "age" in cohort.roles.clinical and cohort.roles.volume.endswith("MeshVolume")
    expected = table.pivot(index="id", columns="Phase", values=FEATURES).loc[cohort.ids]
    for feature, level in expected:
        np.testing.assert_array_equal(cohort.table[f"{level}_{feature}"], expected[feature, level])


def test_numbered_time_points_and_a_plainly_named_volume():
    table = scans([1, 2]).rename(columns={FEATURES[0]: "volume"})
    cohort = load(table.to_csv(index=False), spread="Phase")
    assert cohort.roles.volume == "volume" and "Phase2_original_glcm_Contrast" in cohort.roles.radiomic
    assert values(cohort, "volume") == table["volume"][table["Phase"] == 1].tolist()


def test_rows_with_their_own_ids_spread_too():
    table = scans(["T1", "T2"])
    cohort = load(csv(table.assign(id=table["id"] + "_" + table["Phase"])), spread="Phase")
    assert (set(cohort.ids), len(cohort.roles.radiomic)) == (set(table["id"]), 6)


def test_lesions_stay_rows_when_their_sequences_spread():
    text = csv(scans(lesions=(1, 2)))
    with pytest.raises(Undecided, match="several rows"):
        load(text, spread="Phase")
    cohort = load(text, spread="Phase", patient="id")
    assert (len(cohort), cohort.table[cohort.roles.patient].nunique()) == (40, 20)
    assert len(load(text, spread="Phase", repeated="largest")) == 20
    assert len(load(text, spread="Phase,Herd").roles.radiomic) == 18


@pytest.mark.parametrize(
    ("column", "message"),
    [("age", "does not tell"), ("id", "cannot be spread"), ("Fase", "Did you mean Phase")],
)
def test_a_column_that_cannot_be_spread(column, message):
    with pytest.raises(InputError, match=message):
        load(csv(scans().assign(Phase=[f"s{n}" for n in range(60)])), spread=column)


def test_a_row_for_each_feature():
    table = scans(["x"]).drop(columns=["Phase", "Herd"])
    cohort = load(csv(table.melt(["id", "age", "death"], var_name="Jellemző", value_name="Érték")))
    read = cohort.table.set_index("id").loc[table["id"]]
    np.testing.assert_array_equal(read[[*FEATURES, "age"]], table[[*FEATURES, "age"]])


def test_lesions_with_one_measurement_are_no_long_form():
    with pytest.raises(Undecided, match="several rows"):
        load("id,site,suv\nA,liver,1.5\nA,lung,2.5\nB,liver,3.5\nB,lung,4.5\n")


VISITS = (
    "id,Besuch,age,weight,death\nA,Start,60,80,\nA,Ende,,{},1\nB,Start,70,65,\nB,Ende,,,0\nC,Start,50,90,\n"
)


def test_rows_that_fill_each_others_blanks_combine():
    cohort = load(VISITS.format(""))
    assert (values(cohort, "age"), values(cohort, "death")) == ([60, 70, 50], ["1", "0", None])
    assert noted(cohort, "fill one another's blanks")


def test_what_only_a_later_visit_measured_is_named_after_it():
    cohort = load("id,visit,age,psa\nA,start,60,\nA,month 12,,4.5\nB,start,70,\nB,month 12,,0.5\n")
    assert list(cohort.table) == ["id", "age", "month 12_psa"]


def test_no_value_is_lost_where_visits_disagree():
    with pytest.raises(Undecided, match="--spread Besuch"):
        load(VISITS.format(75))
    cohort = load(VISITS.format(75), spread="Besuch")
    assert (values(cohort, "Start_weight"), values(cohort, "Ende_weight")) == ([80, 65, 90], [75, None, None])
    assert values(cohort, "age") == [60, 70, 50]


def test_the_shared_cases(shared):
    folder = shared / "cases" / "tables"
    sequences = load(folder / "one_row_per_sequence.csv", spread="Sequence")
    assert (len(sequences), len(sequences.roles.radiomic)) == (60, 24)
    captk = load(folder / "captk_long.csv")
    assert (len(captk), len(captk.roles.radiomic), captk.roles.volume) == (40, 3, "T1_TT_Volumetric_Volume")
    redcap = load(folder / "redcap_longitudinal.csv")
    assert len(redcap) == 40 and redcap.table[["age", "sex", "recurrence"]].notna().all(axis=None)
    assert redcap.roles.outcome.column == "recurrence" and {"age", "sex"} <= set(redcap.roles.clinical)
