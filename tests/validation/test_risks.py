"""The risks behind a validation: they can be checked, kept for new scanners, and are calibrated."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, roc_auc_score
from typer.testing import CliRunner

from radiomics_core import api
from radiomics_core.cli import models  # noqa: F401  (importing it adds its commands)
from radiomics_core.cli.framework import app
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.models import MODELS
from radiomics_core.pipeline.frozen.calibrating import intercept_and_slope
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.targets.binary.target import Binary
from tests.made_up import make_cohort, with_columns, with_roles

HEAD_AND_NECK = {"outcome": "death_3y", "external": {"split": "external"}}


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def calibration_of(risks, events):
    """In the large, and the slope."""
    ones, family = np.ones(len(risks)), sm.families.Binomial()
    level = sm.GLM(events, ones, family, offset=logit(risks)).fit().params[0]
    return level, sm.GLM(events, np.column_stack([ones, logit(risks)]), family).fit().params[1]


@pytest.fixture(scope="module")
def hospitals():
    """A model, and patients from two scanners that it does not know. One is too small to register."""
    cohort = make_cohort(300, 4, rates=(0.4, 0.4, 0.4))
    is_new = cohort.table.scanner == "s2"
    new = cohort.table[is_new].reset_index(drop=True)
    new = new.assign(scanner=pd.Categorical(np.where(new.index < 10, "small", "large")))
    development = replace(cohort, table=cohort.table[~is_new].reset_index(drop=True))
    return api.fit(development, model="naive-bayes", outer_folds=3).model, replace(cohort, table=new)


@pytest.mark.parametrize("way", ["pooled", "registered"])
def test_the_file_of_risks_gives_the_headline_and_the_kept_model_gives_the_file(
    hospitals, way, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    model, others = hospitals
    api.save_model(model, "model.json")
    others.table.assign(event=others.table.event.mask(others.table.index == 50)).to_csv(
        "new.csv", index=False
    )
    options = ["--register-scanners"] if way == "registered" else []
    outputs = "--out", "risks.csv", "--kept", "kept.json", "--recalibrated", "updated.json"
    summary = json.loads(run("validate", "model.json", "new.csv", "--json", *outputs, *options))
    assert (summary["new_scanners"], summary[way]["brier"]) == (way, summary["brier"])
    assert summary["pooled"]["brier"] != pytest.approx(summary["registered"]["brier"])

    table = pd.read_csv("risks.csv")
    assert (list(table), len(table)) == (["id", "event", "score", "risk"], 99)
    events, risks = (table.event == "yes").to_numpy(), table.risk.to_numpy()
    recomputed = {
        "auc": roc_auc_score(events, table.score),
        "brier": brier_score_loss(events, risks),
        "sensitivity": (risks[events] >= summary["cutoff"]).mean(),
        **dict(
            zip(["calibration_in_the_large", "calibration_slope"], calibration_of(risks, events), strict=True)
        ),
    }
    assert recomputed == pytest.approx({name: summary[name] for name in recomputed}, abs=1e-6)

    def predicted(*arguments):
        by_id = json.loads(run("predict", *arguments, "new.csv", "--json"))["risks"]
        return table.id.map(by_id).to_numpy(float)

    np.testing.assert_allclose(predicted("kept.json"), risks)
    if way == "pooled":
        np.testing.assert_allclose(predicted("model.json", "--pooled-statistics"), risks)
    updated = predicted("updated.json")
    assert calibration_of(updated, events) == pytest.approx((0, 1), abs=1e-6)
    assert np.corrcoef(logit(updated), logit(risks))[0, 1] == pytest.approx(1)


def test_only_the_scanners_that_were_chosen_take_the_pooled_statistics(hospitals):
    model, others = hospitals
    (validated,) = api.validate(model, others).models
    refused = api.predict(model, others)
    assert np.isnan(refused.risks).all()
    assert "--pooled-statistics" in refused.remarks[0]
    np.testing.assert_allclose(api.predict(model, others, pooled_statistics=True).risks, validated.risks)
    assert np.isnan(api.predict(validated.kept, others, scanner_name="a third").risks).all()


def test_no_id_or_risk_is_shared(hospitals):
    result = api.validate(*hospitals)
    shared = api.report(result).html() + json.dumps(result.summary())
    assert not any(id in shared for id in result.table().id)
    assert not any(str(risk)[:12] in shared for risk in result.table().risk.nlargest(5))


def test_an_outcome_called_risk_is_not_overwritten(hospitals):
    model, others = hospitals
    others = with_roles(
        with_columns(others, risk=others.table.event), outcome=Outcome(column="risk", positive=("yes",))
    )
    assert list(api.validate(model, others).table()) == ["id", "risk (given)", "score", "risk"]


def test_a_few_extreme_scores_do_not_swamp_a_straight_calibration():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=2000)
    events = rng.random(2000) < expit(2 * scores - 1)
    scores[:3], events[:3] = [1e11, 1e4, -1e6], [False, True, True]
    assert intercept_and_slope(scores, Binary(events)) == pytest.approx((-1, 2), abs=0.25)


def assert_risks_keep_the_auc(table, events):
    assert roc_auc_score(events, table.risk) == pytest.approx(roc_auc_score(events, table.score), abs=1e-4)


@pytest.mark.parametrize("name", MODELS.labels)
def test_risks_are_calibrated_on_new_patients_despite_wild_values(name):
    cohort = make_cohort(1600, 4, rates=(0.3,), effect=0.8)
    wild = cohort.table.f00.mask(cohort.table.index.isin([7, 900, 901]), 60)
    table = cohort.table.assign(f00=wild)
    model = api.fit(replace(cohort, table=table[:600]), model=name, outer_folds=5).model
    risks = api.validate(model, replace(cohort, table=table[600:].reset_index(drop=True))).table()
    events = (risks.event == "yes").to_numpy()
    assert_risks_keep_the_auc(risks, events)
    assert calibration_of(risks.risk.to_numpy().clip(1e-4, 1 - 1e-4), events) == pytest.approx(
        (0, 1), abs=0.3
    )
    assert model.compression is None or not model.is_linear


@pytest.mark.parametrize("name", MODELS.labels)
@pytest.mark.parametrize(
    ("file", "roles"),
    [
        ("head_neck_opc_hn1_ct.csv", HEAD_AND_NECK),
        ("nsclc_radiogenomics_ct.csv", {"outcome": "recurrence"}),
    ],
)
def test_risks_keep_the_auc_and_are_calibrated_on_real_cohorts(shared, file, roles, name):
    """Each third of the development patients gets its risks from a model of the others."""
    cohort = with_roles(api.load(shared / "data/cohorts" / file, **roles).development(), external=None)
    thirds, tables = np.arange(len(cohort)) % 3, []
    for third in range(3):
        model = api.fit(cohort.exclude(thirds == third, "Held out"), model=name, outer_folds=5).model
        tables.append(api.validate(model, cohort.exclude(thirds != third, "Learnt from")).table())
        assert_risks_keep_the_auc(tables[-1], cohort.roles.outcome.events(tables[-1]))
    table = pd.concat(tables)
    log_odds = logit(table.risk.to_numpy().clip(1e-4, 1 - 1e-4))
    checks = Appraisal.of(log_odds, cohort.roles.outcome.events(table), None).checks(0.5)
    assert checks.in_the_large.answer != "does-not-hold"
    # On NSCLC some of the studies' models rank no better than chance, and no calibration gives those a slope.
    assert checks.slope.answer != "does-not-hold" or (checks.auc.estimate.low < 0.5 and name != "rad-score")


def test_naive_bayes_tells_real_patients_apart(shared):
    cohort = api.load(shared / "data/cohorts/head_neck_opc_hn1_ct.csv", **HEAD_AND_NECK)
    risks = api.predict(api.fit(cohort, model="naive-bayes").model, cohort.development()).risks
    low, high = np.nanquantile(risks, [0.05, 0.95])
    assert low < 0.2 and high > 0.5


def test_a_dense_model_gets_one_remark_for_all_its_features():
    cohort = make_cohort(features=30)
    model = api.fit(cohort, model="rad-score", outer_folds=2).model
    table = cohort.table.copy()
    table.loc[3, list(cohort.roles.radiomic)] = 1e6
    result = api.predict(model, replace(cohort, table=table))
    assert np.flatnonzero(result.remarks).tolist() == [3]
    (note,) = result.notes
    assert "one of 30 features (f00, f01" in note
