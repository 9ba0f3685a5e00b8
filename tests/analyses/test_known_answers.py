import pytest

from radiomics_core import api


@pytest.mark.parametrize(
    ("file", "outcome", "size", "rp", "replicated", "auc"),
    [
        ("nsclc_radiogenomics_ct.csv", "recurrence", (191, 96), 0.86, 0.17, 0.64),
        ("head_neck_opc_hn1_ct.csv", "death_3y", (459, 99), 0.755, 0.28, 0.68),
    ],
)
def test_real_cohorts_match_an_independent_implementation(shared, file, outcome, size, rp, replicated, auc):
    cohort = api.load(shared / "data/cohorts" / file, outcome=outcome)
    clearance = api.clearance(cohort).summary()
    assert (clearance["patients"], clearance["features"]) == size
    assert clearance["mean_rp"] == pytest.approx(rp, abs=0.05)
    assert clearance["replicated_correlation"] == pytest.approx(replicated, abs=0.02)
    assert clearance["p_value"] <= 0.01
    (row,) = api.compare(cohort, models=("naive-bayes",), predictors=("radiomic",)).summary()["models"]
    assert row["held_out_auc"] == pytest.approx(auc, abs=0.025)
