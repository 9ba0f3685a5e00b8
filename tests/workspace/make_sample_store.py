"""Writes the sample of today's store format: `python -m tests.workspace.make_sample_store`.

Once a format has been released its sample is never written again, because later releases must open it.
"""

import shutil
import tempfile
from pathlib import Path

from radiomics_core import api
from radiomics_core.base.settings import Seeded
from radiomics_core.catalogue import ANALYSES
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.pipeline.frozen.file import to_text
from radiomics_core.reading.demo import radiomic_sources
from radiomics_core.reading.load import load_cohort
from radiomics_core.workspace.runner import Runner
from radiomics_core.workspace.store import FORMAT_VERSION, Store
from radiomics_core.workspace.stored_settings import SHARED
from radiomics_core.workspace.workspace import Workspace
from tests.workspace.waiting import ended

SAMPLES = Path(__file__).with_name("samples")
PATIENTS, FEATURES = 130, 8
SEARCH = {"population": 4, "generations": 2, "outer_folds": 2}
RUNS = {
    "select": {**SEARCH, "shuffles": 2},
    "selectors": SEARCH,
    "lasso": {"bootstraps": 2},
    "compare": {"models": ("logistic",), "predictors": ("clinical", "combined"), "splits": 2},
    "outcomes": {"models": ("logistic",), "splits": 2, "bootstraps": 2, "second_positive": ("1", "2")},
    "fit": {"outer_folds": 2},
}


def unpack(name, folder):
    if (SAMPLES / name).is_dir():
        shutil.copytree(SAMPLES / name, folder)
    else:
        shutil.unpack_archive(SAMPLES / f"{name}.zip", folder)


def small_demo():
    files, spec = radiomic_sources()
    whole = load_cohort(files, spec)
    table = whole.table.drop(columns=list(whole.roles.radiomic[FEATURES:])).sample(PATIENTS, random_state=0)
    return [SourceFile(files[0].name, table.to_csv(index=False).encode())], spec


def write_store(folder):
    space, runner, (files, spec) = Workspace(Store(folder), "local"), Runner(), small_demo()
    cohort = load_cohort(files, spec)
    cohort_id = space.save_cohort(cohort, files, spec)
    space.mark_opened(cohort_id)
    space.remember(cohort_id, SHARED[Seeded], Seeded(seed=7))
    model = to_text(api.fit(cohort, **RUNS["fit"]).model)
    for name, settings in (RUNS | {"validate": {"frozen_models": (model,), "keep_overlap": True}}).items():
        analysis = ANALYSES[name]
        run = ended(
            runner, space, runner.analyse(space, cohort_id, analysis, cohort, analysis.settings(**settings))
        )
        assert run.status == "finished", run.message
    space.save_model("Sample model", model)
    space.create_link(cohort_id, "Sample link", "<p>A shared view</p>")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_store(Path(scratch))
        shutil.make_archive(str(SAMPLES / f"format-{FORMAT_VERSION}"), "zip", scratch)
