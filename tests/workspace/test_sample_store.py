import pytest

from radiomics_core.base.settings import Seeded
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.reading.load import load_cohort
from radiomics_core.report.html import render_html
from radiomics_core.workspace.describe import view_of_run
from radiomics_core.workspace.entries import CohortEntry, LinkEntry, RunEntry
from radiomics_core.workspace.store import FORMAT_VERSION, Store, data_folder
from radiomics_core.workspace.stored_settings import SHARED
from radiomics_core.workspace.workspace import Workspace
from tests.workspace.make_sample_store import PATIENTS, unpack


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_everything_in_a_store_of_each_format_opens(version):
    unpack(f"format-{version}", data_folder())
    space = Workspace(Store(), "local")

    (entry,) = space.entries(CohortEntry)
    cohort = space.cohort(space.last_opened())
    assert (len(cohort), cohort.digest) == (PATIENTS, entry.digest)
    assert load_cohort(*space.sources(entry.id)).table.equals(cohort.table)
    assert space.remembered(entry.id, SHARED[Seeded], Seeded()).seed == 7

    runs = space.entries(RunEntry)
    assert [(run.status, run.digest) for run in runs] == [("finished", entry.digest)] * 7
    for run in runs:
        stored = space.stored_run(run)
        # If a result no longer loads here, its class has changed: raise its analysis's version.
        for view in view_of_run(space, run), stored.view:
            assert "AUC" in render_html(run.name, [view]).partition("<footer>")[0]
        names = {from_text(text).name for text in stored.models}
        assert len(names) == {"fit": 1, "validate": 2}.get(run.kind, 0)

    (model,), (link,) = space.models(), space.entries(LinkEntry)
    assert from_text(space.model_text(model.id), model.name).scanners
    assert space.link_html(link) == b"<p>A shared view</p>"
