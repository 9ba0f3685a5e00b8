import shutil

import pytest

from radiomics_core.base.settings import Seeded
from radiomics_core.catalogue import view_of
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.reading.load import load_cohort
from radiomics_core.report.html import render_html
from radiomics_core.workspace.entries import CohortEntry, LinkEntry, RunEntry
from radiomics_core.workspace.store import FORMAT_VERSION, Store, data_folder
from radiomics_core.workspace.workspace import Workspace
from tests.workspace.make_sample_store import PATIENTS, SAMPLES


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_everything_in_a_store_of_each_format_opens(version):
    shutil.copytree(SAMPLES / f"format-{version}", data_folder())
    space = Workspace(Store(), "local")

    (entry,) = space.entries(CohortEntry)
    cohort = space.cohort(space.last_opened())
    assert (len(cohort), cohort.digest) == (PATIENTS, entry.digest)
    assert load_cohort(*space.sources(entry.id)).table.equals(cohort.table)
    assert space.remembered(entry.id, "Seeded", Seeded()).seed == 7

    runs = space.entries(RunEntry)
    assert [run.status for run in runs] == ["finished"] * 7
    # A run by a method that has since been corrected is listed, and is not shown as a result.
    for run in filter(lambda run: run.analysis, runs):
        result = space.result(run, run.analysis.load)
        assert run.analysis.settings.model_validate_json(run.settings) == result.settings
        assert "AUC" in render_html(run.name, [view_of(result)]).partition("<footer>")[0]

    (model,), (link,) = space.models(), space.entries(LinkEntry)
    assert from_text(space.model_text(model.id), model.name).scanners
    assert space.link_html(link) == b"<p>A shared view</p>"
