"""Roles in real tables, and in tables that once gave false results."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.reading.load import read_cohort
from radiomics_core.views.cohort import summary
from tests.reading.helpers import load, noted

HEAD_AND_NECK = "data/cohorts/head_neck_opc_hn1_ct.csv"


@pytest.mark.parametrize(
    ("name", "stray"),
    [
        ("time_to_recurrence", "TTR"),
        ("survival_time_german", "Überleben (Monate)"),
        ("earlier_prediction", "predicted_risk"),
        ("row_number", "Seq"),
        ("site_of_metastasis", "Site of metastasis"),
        ("unknown_clinical_names", "AGEDX"),
    ],
)
def test_a_stray_column_is_unassigned(shared, name, stray):
    found = summary(read_cohort([shared / f"cases/tables/{name}.csv"], CohortSpec()))
    assert (found["unassigned"], len(found["radiomic"])) == ([stray], 40)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("redcap_flat", {"scanner": "redcap_data_access_group", "clinical": ["age"], "unassigned": []}),
        ("lost_to_follow_up", {"events": 71, "with_outcome": 170, "negative": ["Alive"]}),
        ("scanners_101", {"scanner": "scanner"}),
        (
            "dutch_cp1252",
            {"scanner": "Ziekenhuis", "outcome": "Recidief", "clinical": ["Leeftijd", "Geslacht"]},
        ),
    ],
)
def test_cases(shared, name, expected):
    found = summary(read_cohort([shared / f"cases/tables/{name}.csv"], CohortSpec()))
    assert {key: found[key] for key in expected} == expected


def test_no_benchmark_table_loses_a_feature(shared):
    paths = list(shared.glob("data/benchmark/*.csv.gz"))
    assert paths
    for path in paths:
        roles = load(path).roles
        assert not roles.unassigned and not roles.clinical
        assert all("diagnostics_" in name or "general_info_" in name for name in roles.ignored)


@pytest.mark.parametrize(
    ("name", "clinical", "features"),
    [
        ("head_neck_opc_hn1_ct.csv", 8, 101),
        ("nsclc_radiogenomics_ct.csv", 9, 102),
        ("nsclc_six_centres_ct.csv.gz", 0, 1004),
    ],
)
def test_tidy_cohorts_need_no_choice_even_with_nameless_features(shared, name, clinical, features):
    cohort = load(shared / "data/cohorts" / name)
    nameless = cohort.table.rename(columns={name: f"f{n}" for n, name in enumerate(cohort.roles.radiomic)})
    for roles in (cohort.roles, load(nameless).roles):
        assert (len(roles.clinical), len(roles.radiomic), roles.unassigned) == (clinical, features, ())


@pytest.mark.parametrize("pattern", ["v{}", "X{}", "Merkmal {}", "q{}z"])
def test_head_and_neck_under_other_names(shared, pattern):
    table, usual = pd.read_csv(shared / HEAD_AND_NECK), load(shared / HEAD_AND_NECK).roles
    names = {name: pattern.format(n) for n, name in enumerate(usual.clinical)} | {"os_days": "OSmonths"}
    roles = load(table.rename(columns=names), outcome="death").roles
    assert (roles.unassigned, roles.clinical, roles.radiomic) == (tuple(names.values()), (), usual.radiomic)


def test_head_and_neck_has_one_outlier_and_an_event_time_is_no_follow_up(shared):
    assert noted(load(shared / HEAD_AND_NECK), "far from", ": OPC-00382.")
    table = pd.read_csv(shared / HEAD_AND_NECK)
    table["os_days"] = np.where(table["death"] == 1, table["os_days"], np.nan)
    with pytest.raises(Undecided, match="239 patients without the event"):
        load(table, outcome="death", time="os_days", by=1095)
