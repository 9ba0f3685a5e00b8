"""How the `format-1-more.zip` samples were made. It runs only with the code of commit 2e1262d on the path."""

import io
import json
import shutil
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import SimpleITK as sitk
from radiomics_core.cohort.load import load_cohort
from radiomics_core.settings import Seeded

from radiomics_core import api
from radiomics_core.analyses import ANALYSES
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.pipeline.frozen.file import to_text
from radiomics_core.pipeline.recipe import Filtering, Harmonising, Matching
from radiomics_core.report.study import Plan
from radiomics_core.scans.batch import Batch
from radiomics_core.selection.settings import Screening
from radiomics_core.workspace.entries import Request, fingerprint
from radiomics_core.workspace.runner import Runner
from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import Workspace
from tests.workspace.make_sample_store import SEARCH, small_demo
from tests.workspace.waiting import ended, until_cancelled

TERMS = [
    {"variable": "age", "coefficient": 0.02},
    {"variable": "histology", "level": "adenocarcinoma", "coefficient": -0.3},
]
FEATURE = "original_shape_SurfaceArea"


def as_file(name, table):
    return [SourceFile(name, table.to_csv(index=False).encode())]


def tables():
    """Development patients with gaps, and others: some known, on a new scanner, or with a stray cell."""
    files, spec = small_demo()
    table = pd.read_csv(io.BytesIO(files[0].content))
    table.loc[::17, "age"] = table.loc[3::19, FEATURE] = np.nan
    table.loc[5::23, "cN"] = None
    other = table.copy()
    other.loc[10:, "patient_id"] = [f"OTHER-{number}" for number in range(10, len(other))]
    other.iloc[10:, 8:] *= np.random.default_rng(0).uniform(0.9, 1.1, other.iloc[10:, 8:].shape)
    other.iloc[:, 8:] = other.iloc[:, 8:].round(5)
    other.loc[80:, "scanner"] = "Scanner N"
    other.loc[20, "sex"] = "QUOTED-CELL"
    return as_file("development.csv", table), as_file("other.csv", other), spec


def scans():
    archive = io.BytesIO()
    distance = np.linalg.norm(np.moveaxis(np.indices((12, 12, 12)), 0, -1) - 6, axis=-1)
    noise = np.random.default_rng(0).random(distance.shape)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as packed:
        for name, voxels in ("image", 9 - distance / 2 + noise), ("mask", distance < 3.2):
            image = sitk.GetImageFromArray(voxels.astype(np.float32))
            image.SetSpacing((3, 3, 3))
            sitk.WriteImage(image, f"{folder}/{name}.nii.gz")
            packed.write(f"{folder}/{name}.nii.gz", f"P1/{name}.nii.gz")
    return archive


def write_store(folder):
    files, other_files, spec = tables()
    space, runner = Workspace(Store(folder), "local"), Runner(1)
    cohort, other = load_cohort(files, spec), load_cohort(other_files, spec)
    id = space.save_cohort(cohort, files, spec)
    space.save_cohort(other, other_files, spec)
    space.mark_opened(id)
    space.remember(id, "Harmonising", Harmonising(harmonisation="combat", covariates="age"))
    space.remember(id, "Filtering", Filtering(max_missing=0.4))
    space.remember(id, "Screening", Screening(min_auc=0.55))
    space.remember(id, "Seeded", Seeded(seed=3))
    space.remember(id, "lasso", ANALYSES["lasso"].settings(bootstraps=7))
    for purpose in "validate", "predict":
        space.remember(id, f"{purpose}.{other.digest[:12]}", Matching(scanner_name=purpose))
    Workspace(space.store, fingerprint("https://login.example.org", "subject-1")).save_cohort(
        api.clinical_demo()
    )

    svm = {"model": "svm-rbf", "outer_folds": 2, "min_auc": 0.5}
    models = [to_text(api.fit(cohort, **svm).model), to_text(api.formula("Published", -2, TERMS, 0.3))]
    by_scanner = {"by_scanner": True, "as_published": True, "models": ("logistic", "lasso")}
    summaries = {}
    for name, patients, settings in [
        ("fit", cohort, svm),
        ("fit", cohort, {"predictors": "clinical", "outer_folds": 3}),
        ("validate", other, {"models": models}),
        ("compare", cohort, by_scanner | {"predictors": ("scanner", "clinical", "combined")}),
        ("select", cohort, SEARCH | {"search_only": True, "harmonisation": "none"}),
        ("select", cohort, {"selector": "backward", "model": "logistic", "as_published": True}),
        ("lasso", cohort, {"bootstraps": 5, "as_published": True}),
        ("lasso", load_cohort(files, spec.replace(ignore="age")), {"bootstraps": 0}),
        ("fit", cohort, {"exempt": "no such feature"}),
    ]:
        analysis = ANALYSES[name]
        run = ended(
            runner, space, runner.analyse(space, id, analysis, patients, analysis.settings(**settings))
        )
        if run.status == "finished":
            summaries[run.id] = space.result(run, analysis.load).summary()
    batch = Batch.from_zip(space.scratch_folder("scans"), scans())
    job = runner.start(space, Request("job", "Features from scans", batch.key), batch.extract)
    assert ended(runner, space, job).status == "finished"
    compare, validate = ANALYSES["compare"], ANALYSES["validate"]
    runner.cancel(
        space, runner.start(space, Request.of(compare, id, cohort, compare.settings()), until_cancelled)
    )
    runner.start(
        space, Request.of(validate, id, cohort, validate.settings(models=models[1:])), until_cancelled
    )
    runner.stop()
    time.sleep(1)
    (folder / "summaries.json").write_text(json.dumps(summaries))


def write_models(folder):
    files, other_files, spec = tables()
    spec = spec.replace(merge={"cN:cN1|cN2": "cN+"})
    cohort, other = load_cohort(files, spec), load_cohort(other_files, spec)
    search = {"selector": "csa", "population": 4, "generations": 2}
    fitted = [
        api.fit(cohort, **{"outer_folds": 2, "min_auc": 0.5} | settings).model
        for settings in [
            {"harmonisation": "combat", "reference_scanner": "Scanner A", "selector": "none"},
            {"exempt": FEATURE, "min_patients": 40, "pool_small_scanners": True, "selector": "none"},
            {"selector": "backward", "median_splits": True, "p_enter": 1, "p_stay": 0.9},
            {"predictors": "clinical", "cutoff": "sensitivity"},
            {"predictors": "volume"},
            {"predictors": "clinical+volume", "model": "naive-bayes"},
            {"predictors": "radiomic", "model": "svm-linear"},
            {"predictors": "radiomic", "min_auc": 0.9},
            {"model": "lasso", "selector": "screen", "one_se": True},
            {"model": "lasso", **search},
            {"model": "logistic", **search},
        ]
    ]
    models = [*fitted, api.register(fitted[0], other), api.validate(fitted[6], other).models[0].updated]
    folder.mkdir()
    everyone = pd.concat(pd.read_csv(io.BytesIO(own[0].content)) for own in (files, other_files))
    everyone.drop_duplicates("patient_id").iloc[::2].to_csv(folder / "patients.csv", index=False)
    risks = [
        api.predict(model, api.load_for(model, folder / "patients.csv")).risks.tolist() for model in models
    ]
    (folder / "risks.json").write_text(json.dumps(risks))
    for index, model in enumerate(models):
        (folder / f"model-{index}.json").write_text(to_text(model))
    (folder / "cohort.csv").write_bytes(files[0].content)
    steps = [
        ("validate", ANALYSES["validate"].settings(models=[to_text(fitted[3])], keep_overlap=True)),
        ("compare", ANALYSES["compare"].settings(splits=2, models="logistic", harmonisation="none")),
    ]
    (folder / "study.json").write_text(Plan.of(cohort, spec, steps).to_text())


if __name__ == "__main__":
    for package, write in ("workspace", write_store), ("validation", write_models):
        with tempfile.TemporaryDirectory() as scratch:
            write(Path(scratch) / "sample")
            shutil.make_archive(
                f"{sys.argv[1]}/{package}/samples/format-1-more", "zip", Path(scratch) / "sample"
            )
