"""Writes the samples of today's model and settings formats: `python -m tests.validation.make_sample_models`.

Once a format has been released its samples are never written again, because later releases must open them.
"""

import json
import zipfile
from pathlib import Path

from radiomics_core import api
from radiomics_core.analyses.settings import ReportSettings
from radiomics_core.models import MODELS
from radiomics_core.pipeline.frozen import file
from radiomics_core.reading.load import load_cohort
from radiomics_core.report import study
from radiomics_core.report.usual import usual_steps
from tests.workspace.make_sample_store import small_demo

SAMPLES = Path(__file__).with_name("samples")
VERSION = max(file.VERSION, study.VERSION)
SETTINGS = [
    *({"model": name} for name in MODELS.labels),
    {"harmonisation": "combat", "covariates": "age", "selector": "none"},
    {"harmonisation": "combat-nonparametric", "selector": "backward", "median_splits": True, "p_stay": 0.5},
    {"harmonisation": "normal-scores", "model": "logistic"},
    {"harmonisation": "none", "selector": "forward"},
    {"model": "svm-rbf", "selector": "csa", "population": 4, "generations": 2},
]
TERMS = [
    {"variable": "age", "coefficient": 0.5, "minimum": 30, "maximum": 90},
    {"variable": "sex", "level": "male", "coefficient": -0.3},
]


def main():
    files, spec = small_demo()
    cohort = load_cohort(files, spec)
    models = [api.fit(cohort, outer_folds=2, min_auc=0.5, **settings).model for settings in SETTINGS]
    models.append(api.formula("Published", -1, TERMS, 0.3))
    SAMPLES.mkdir(exist_ok=True)
    with zipfile.ZipFile(SAMPLES / f"format-{VERSION}.zip", "w", zipfile.ZIP_DEFLATED) as sample:
        sample.writestr("cohort.csv", files[0].content)
        quick = ReportSettings(splits=2, bootstraps=2)
        sample.writestr("study.json", study.Plan.of(cohort, spec, usual_steps(cohort, quick)).to_text())
        sample.writestr(
            "risks.json", json.dumps([api.predict(model, cohort).risks.tolist() for model in models])
        )
        for index, model in enumerate(models):
            sample.writestr(f"model-{index}.json", file.to_text(model))


if __name__ == "__main__":
    main()
