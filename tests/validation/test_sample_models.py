"""Files that a released version wrote still open, and give the risks that they gave then."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.catalogue import ANALYSES
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.pipeline.frozen.file import from_text, with_header
from radiomics_core.reading.load import load_cohort
from radiomics_core.report.study import Plan
from radiomics_core.running.progress import Progress
from radiomics_core.selection import SELECTORS
from tests.validation.make_sample_models import SAMPLES, VERSION

NAMES = ["format-1-more", *(f"format-{version}" for version in range(1, VERSION + 1))]
# All that a frozen pipeline reads of its recipe.
NEEDED = "model", "selector", "predictors", "harmonisation", "covariates", "reference_scanner"


def unpacked(name, tmp_path):
    shutil.unpack_archive(SAMPLES / f"{name}.zip", tmp_path / name)
    return tmp_path / name


def study(folder, **changes):
    plan = Plan.from_text(json.dumps(json.loads((folder / "study.json").read_text()) | changes), "study.json")
    return plan, load_cohort([folder / "cohort.csv"], plan.spec)


@pytest.mark.parametrize("name", NAMES)
def test_models_give_the_same_risks_whatever_becomes_of_their_settings(name, tmp_path):
    folder = unpacked(name, tmp_path)
    patients = next(folder.glob("patients.csv"), folder / "cohort.csv")
    for index, expected in enumerate(json.loads((folder / "risks.json").read_text())):
        file = json.loads((folder / f"model-{index}.json").read_text())
        if recipe := file["model"]["scorer"].get("recipe"):
            recipe |= {key: "no longer allowed" for key in [*recipe, "gone"] if key not in NEEDED}
        altered = from_text(with_header(file["model"], file["version"]))
        for model in api.load_model(folder / f"model-{index}.json"), altered:
            risks = api.predict(model, api.load_for(model, patients)).risks
            assert np.isfinite(risks).mean() > 0.5
            np.testing.assert_allclose(risks, expected, atol=1e-9)


def test_every_model_selector_and_harmonisation_has_a_sample(tmp_path):
    files = [path for name in NAMES for path in unpacked(name, tmp_path).glob("model-*.json")]
    recipes = [json.loads(path.read_text())["model"]["scorer"].get("recipe", {}) for path in files]
    for key, registry in ("model", MODELS), ("selector", SELECTORS), ("harmonisation", HARMONISERS):
        assert set(registry.labels) <= {recipe.get(key) for recipe in recipes}


@pytest.mark.parametrize("name", NAMES)
def test_a_settings_file_runs_with_its_own_settings_and_knows_its_files(name, tmp_path):
    plan, cohort = study(unpacked(name, tmp_path))
    results = plan.run(cohort, Progress()).results
    assert len(results) == len(plan.analyses)
    assert results[-1].summary()["splits"] == 2
    changes = " ".join(plan.changes(cohort))
    assert "the cohort that" not in changes
    assert "the cohort that" in plan.changes(cohort.exclude(cohort.table.index == 0, "Left out"))[0]
    if plan.version == 1:
        assert "methods have changed" in changes
        assert "take their defaults: " in changes


def test_a_settings_file_says_what_has_changed_since(tmp_path, monkeypatch):
    folder = unpacked(f"format-{VERSION}", tmp_path)
    plan, cohort = study(folder)
    assert plan.spec.role == cohort.roles.by_column()
    lasso = dict(plan.analyses)["lasso"] | {"gone": 1, "seed": -1}
    del lasso["one_se"]
    monkeypatch.setitem(ANALYSES, "lasso", replace(ANALYSES["lasso"], version=99))
    plan, _ = study(
        folder, made_with="0.0.1", analyses=[["lasso", lasso], ["removed", {}]], methods={"lasso": 98}
    )
    roles = cohort.roles.model_copy(update={"clinical": cohort.roles.clinical[1:]})
    _, *changes = plan.changes(replace(cohort, roles=roles))
    named = [change.rpartition(": ")[2] for change in changes]
    assert named[:3] + named[4:] == [f"{cohort.roles.clinical[0]}.", "removed.", "LASSO.", "gone.", "seed."]
    assert "one_se" in named[3]
    assert [(name, settings.bootstraps) for name, settings in plan.steps] == [("lasso", 2)]


def test_a_mistake_in_a_settings_file_of_this_release_is_refused():
    cohort = api.clinical_demo()
    plan = Plan.of(cohort, api.CohortSpec(), [("lasso", ANALYSES["lasso"].settings())])
    assert plan.changes(cohort) == []
    with pytest.raises(InputError, match="no setting called bootstrap"):
        Plan.from_text(plan.to_text().replace("bootstraps", "bootstrap"), "study.json").changes(cohort)
