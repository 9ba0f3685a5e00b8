import sqlite3
import stat
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Seeded
from radiomics_core.cohort.cohort import Cohort, Roles
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.reading.load import load_cohort
from radiomics_core.workspace.cohort_files import describe, read_cohort, to_parquet
from radiomics_core.workspace.entries import CohortEntry, LinkEntry, ModelEntry, RunEntry
from radiomics_core.workspace.store import FILES, FORMAT_VERSION, INDEX, Store, data_folder
from radiomics_core.workspace.workspace import Workspace, shared_page
from tests.workspace.waiting import Answer, ended, request

MARK = "Zq7-private"


def fill(space, runner, cohort):
    """One of everything, each holding MARK."""
    source = SourceFile(f"{MARK}.csv", MARK.encode())
    cohort_id = space.save_cohort(replace(cohort, name=MARK, notes=(MARK,)), [source], CohortSpec(id=MARK))
    space.mark_opened(cohort_id)
    space.remember(cohort_id, "spec", CohortSpec(id=MARK))
    ended(runner, space, runner.start(space, request(MARK, cohort_id), lambda _: Answer(text=MARK)))
    return cohort_id, space.create_link(cohort_id, MARK, MARK)


@given(st.lists(st.text(min_size=1), min_size=4, max_size=4, unique=True), st.data())
def test_a_cohort_comes_back_exactly(names, data):
    id, number, level, empty = names
    levels = data.draw(st.lists(st.text(), min_size=1, max_size=4, unique=True))
    codes = data.draw(st.lists(st.integers(-1, len(levels) - 1), min_size=3, max_size=3))
    table = pd.DataFrame(
        {
            id: names[:3],
            number: np.array(data.draw(st.lists(st.floats(), min_size=3, max_size=3))),
            level: pd.Categorical.from_codes(codes, levels),
            empty: pd.Categorical([None] * 3, pd.Index([], dtype="str")),
        }
    )
    cohort = Cohort(table, Roles(id=id, clinical=(number, level)), notes=(id,))
    cohort = cohort.exclude(np.array([True, False, False]), level)
    back = read_cohort(to_parquet(cohort), describe(cohort), cohort.name)
    pd.testing.assert_frame_equal(back.table, cohort.table, check_exact=True)
    assert (back.digest, back.notes) == (cohort.digest, cohort.notes)


def test_a_real_cohort_keeps_its_digest_and_sources(space, shared):
    path = shared / "data/cohorts/nsclc_radiogenomics_ct.csv"
    files, spec = [SourceFile(path.name, path.read_bytes())], CohortSpec(missing=("999",))
    cohort = load_cohort(files, spec)
    cohort_id = space.save_cohort(cohort, files, spec)
    assert space.cohort(cohort_id).digest == cohort.digest
    assert space.sources(cohort_id) == (files, spec)


def test_other_roles_for_the_same_files_stay_one_entry_with_its_name_and_runs(space, runner, cohort):
    cohort_id, _ = fill(space, runner, cohort)
    space.rename(space.entry(CohortEntry, cohort_id), "Mine")
    files_before = len(list((data_folder() / FILES).iterdir()))
    changed = replace(cohort, roles=cohort.roles.model_copy(update={"outcome": None}))
    assert space.save_cohort(changed, space.sources(cohort_id)[0], CohortSpec(outcome="none")) == cohort_id
    assert [(entry.name, entry.digest) for entry in space.entries(CohortEntry)] == [("Mine", changed.digest)]
    assert space.cohort(cohort_id).roles.outcome is None
    assert [run.status for run in space.entries(RunEntry)] == ["finished"]
    assert len(list((data_folder() / FILES).iterdir())) == files_before


def test_deleting_a_cohort_leaves_no_trace_on_the_disk(space, runner, cohort):
    cohort_id, link_id = fill(space, runner, cohort)
    assert MARK.encode() in (data_folder() / INDEX).read_bytes()
    space.delete(space.entry(CohortEntry, cohort_id))
    assert [path.name for path in data_folder().rglob("*") if path.is_file()] == [INDEX]
    assert MARK.encode() not in (data_folder() / INDEX).read_bytes()
    assert shared_page(space.store, link_id) is None
    assert space.last_opened() is None


def test_one_user_can_neither_read_nor_change_the_work_of_another(space, other_space, runner, cohort):
    cohort_id, _ = fill(space, runner, cohort)
    model_id = space.save_model("Model", "{}")
    (run,), (link,) = space.entries(RunEntry), space.entries(LinkEntry)
    space.result(run, Answer.model_validate_json)
    for kind in CohortEntry, RunEntry, LinkEntry, ModelEntry:
        (entry,) = space.entries(kind)
        other_space.rename(entry, "Taken")
        other_space.delete(entry)
        assert (other_space.entries(kind), space.entries(kind)) == ([], [entry])
    assert (
        other_space.cohort(cohort_id) is other_space.sources(cohort_id) is other_space.last_opened() is None
    )
    assert other_space.remembered(cohort_id, "spec", CohortSpec()) == CohortSpec()
    assert other_space.scratch_folder("scans") != space.scratch_folder("scans")
    for attempt in (
        lambda: other_space.model_text(model_id),
        lambda: other_space.link_html(link),
        lambda: other_space.result(run, Answer.model_validate_json),
        lambda: other_space.remember(cohort_id, "spec", CohortSpec()),
        lambda: other_space.mark_opened(cohort_id),
    ):
        with pytest.raises(InputError):
            attempt()


def test_settings_are_remembered_for_each_cohort_and_unreadable_ones_give_the_default(space, cohort):
    first, second = (space.save_cohort(cohort, [SourceFile("a.csv", content)]) for content in (b"1", b"2"))
    space.remember(first, "page", Seeded(seed=7))
    assert [space.remembered(id, "page", Seeded()).seed for id in (first, second)] == [7, 0]
    assert space.remembered(first, "page", CohortSpec()) == CohortSpec()


def test_models_are_kept_as_given_and_need_a_name(space):
    name, text = "'); DROP TABLE models; --", '{"größe": 1}'
    model_id = space.save_model("First name", text)
    assert space.save_model(name, text) == model_id
    assert [(model.name, space.model_text(model.id)) for model in space.models()] == [(name, text)]
    with pytest.raises(InputError, match="name"):
        space.rename(space.models()[0], "  ")


def test_a_link_is_long_and_random_and_the_same_page_gets_the_same_link(space, other_space):
    link = space.create_link(None, "View", "<p>one</p>")
    assert len(link) >= 43
    assert space.create_link(None, "View", "<p>one</p>") == link
    assert link not in (
        space.create_link(None, "View", "<p>two</p>"),
        other_space.create_link(None, "View", "<p>one</p>"),
    )


def test_only_the_owner_can_read_the_data_folder(runner, cohort):
    data_folder().mkdir(0o755)
    space = Workspace(Store(), "first")
    fill(space, runner, cohort)
    assert space.scratch_folder("../../outside").is_relative_to(data_folder())
    for path in [data_folder(), *data_folder().rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


def test_a_newer_format_is_refused_and_left_alone(space):
    space.save_model("Model", "{}")
    with closing(sqlite3.connect(data_folder() / INDEX)) as index:
        index.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    (data_folder() / FILES / "of-a-new-kind").touch()
    with pytest.raises(InputError, match="newer Radiomics Workbench"):
        Store()
    assert len(list((data_folder() / FILES).iterdir())) == 2


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_lost_index_is_reported_and_costs_no_files(space, content):
    space.save_model("Model", "{}")
    (data_folder() / INDEX).write_bytes(content)
    with pytest.raises(InputError, match="missing or damaged"):
        Store()
    assert len(list((data_folder() / FILES).iterdir())) == 1
