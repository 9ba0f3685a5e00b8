import numpy as np
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.pipeline.filters import set_aside
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.predictors import candidates
from radiomics_core.pipeline.preparer import Preparer
from radiomics_core.pipeline.recipe import Filtering, PreparationSettings
from tests.made_up import make_cohort, with_columns, with_roles


def prepared(cohort, rows=None):
    patients = Patients.of(cohort)
    design = (
        Preparer(PreparationSettings())
        .fit(patients if rows is None else patients.take(rows))
        .transform(patients)
    )
    return design, pd.DataFrame(design.values, columns=[c for v in design.variables for c in v.columns])


def test_filter_thresholds():
    ten = np.arange(10.0)
    columns = {
        "kept": ten,
        "low variation": 100 + ten,
        "tiny": ten * 1e-12,
        "three alike": np.maximum(ten, 2),
        "four alike": np.maximum(ten, 3),
        "two missing": np.where(ten < 2, np.nan, ten),
        "three missing": np.where(ten < 3, np.nan, ten),
    }
    names = np.array(list(columns))
    reasons = set_aside(np.column_stack(list(columns.values())), Filtering())
    assert [names[mask].tolist() for mask in reasons.values()] == [
        ["three missing"],
        ["low variation", "tiny"],
        ["four alike"],
    ]


def test_clinical_variables_are_never_dropped_for_missing_values():
    cohort = make_cohort()
    gaps = cohort.table.index < 60
    _, table = prepared(
        with_columns(cohort, age=cohort.table.age.mask(gaps), stage=cohort.table.stage.mask(gaps))
    )
    assert list(table.columns[:5]) == ["age", "age: missing", "stage: II", "stage: III", "stage: unknown"]
    assert table.age[gaps].to_numpy() == pytest.approx(cohort.table.age[~gaps].median())
    assert table["age: missing"].tolist() == table["stage: unknown"].tolist() == gaps.tolist()


def test_missing_feature_takes_the_training_median():
    cohort = make_cohort()
    _, table = prepared(
        with_columns(cohort, f00=cohort.table.f00.mask(cohort.table.index == 119)), np.arange(80)
    )
    assert table.f00[119] == pytest.approx(table.f00[:80].median())


def test_level_seen_only_in_validation_counts_as_the_reference():
    cohort = make_cohort()
    _, table = prepared(
        with_columns(cohort, stage=pd.Categorical([*cohort.table.stage[:-1], "IV"])), np.arange(80)
    )
    assert table.filter(like="stage").iloc[-1].to_dict() == {"stage: II": 0, "stage: III": 0}


def test_volume_is_as_measured_in_baselines_and_harmonised_among_features():
    cohort = with_roles(make_cohort(), volume="f03")
    design, _ = prepared(cohort)
    assert candidates(design, "volume").values[:, 0].tolist() == cohort.table.f03.tolist()
    assert candidates(design, "radiomic").values[:, 3].mean() == pytest.approx(0)
    assert [v.kind for v in candidates(design, "combined").variables if v.name == "f03"] == ["volume"]


def test_scanner_with_few_training_patients_takes_pooled_statistics_and_is_counted():
    cohort = make_cohort()
    cohort = with_columns(cohort, scanner=pd.Categorical(["rare"] * 3 + [*cohort.scanners[3:]]))
    _, table = prepared(cohort)
    raw = cohort.table.f00
    np.testing.assert_allclose(table.f00[:3], ((raw - raw.mean()) / raw.std())[:3])
    row = api.compare(cohort, min_patients=1, splits=10, models=("logistic",)).contenders[-1]
    assert any("pooled statistics" in warning for warning in row.warnings)
