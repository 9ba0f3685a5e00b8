"""Work that is stored today, after a release has changed methods and settings."""

import json
import threading
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from radiomics_core.base.settings import Seeded, Settings, setting
from radiomics_core.catalogue import ANALYSES, view_of
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.pipeline.recipe import Harmonising
from radiomics_core.report.html import render_html
from radiomics_core.views import stored
from radiomics_core.views.blocks import Block, Chart, Notes, Table, View
from radiomics_core.workspace import stored_run, transaction
from radiomics_core.workspace.describe import EARLIER_METHOD, departures, differences, view_of_run
from radiomics_core.workspace.entries import JOB, Request, RunEntry, fingerprint
from radiomics_core.workspace.stored_run import StoredRun
from radiomics_core.workspace.stored_settings import in_words
from tests.workspace.waiting import Answer, ended, request, until_cancelled

FIT = ANALYSES["fit"]
QUICK = FIT.settings(outer_folds=2)


def page(view):
    return render_html("Title", [view]).partition("<footer>")[0]


def back_from_the_disk(*blocks):
    return StoredRun.of_file(StoredRun(View("Title", list(blocks)), []).to_file()).view


@pytest.mark.parametrize("change", ["version raised", "removed", "setting removed"])
def test_a_finished_run_outlives_its_method(runner, space, cohort, monkeypatch, change):
    cohort_id = space.save_cohort(cohort)
    run = ended(runner, space, runner.analyse(space, cohort_id, FIT, cohort, QUICK))
    before, result = view_of_run(space, run), space.result(run, FIT.load)
    assert EARLIER_METHOD not in page(before)

    later = (
        replace(FIT, version=FIT.version + 1) if change == "version raised" else replace(FIT, settings=Seeded)
    )
    monkeypatch.setitem(ANALYSES, "fit", later)
    if change == "removed":
        monkeypatch.delitem(ANALYSES, "fit")
    (run,) = space.entries(RunEntry)
    after = view_of_run(space, run)
    assert (run.analysis, run.by_earlier_method) == (None, True)
    assert EARLIER_METHOD in page(after)
    assert any(isinstance(block, Chart) for block in after.blocks)
    assert page(replace(after, blocks=after.blocks[1:])) == page(before)
    assert departures(run.settings_in_words) == ["Held-out folds = 2"]
    assert [from_text(text).cutoff for text in space.stored_run(run).models] == [result.model.cutoff]
    assert space.run_id(Request.of(later, cohort_id, cohort, QUICK.part(later.settings))) != run.id

    _, settings = differences(
        [after, before], [run.settings_in_words, in_words(QUICK.replace(seed=4))]
    ).blocks
    assert settings.frame.to_numpy().tolist() == [["Random seed", "0", "4"]]


def test_a_fault_in_a_chart_does_not_cost_the_result(runner, space, cohort, monkeypatch):
    monkeypatch.setattr(stored_run, "view_of", lambda _: View("Title", [Chart("Chart", lambda: 1 / 0)]))
    run = ended(runner, space, runner.analyse(space, space.save_cohort(cohort), FIT, cohort, QUICK))
    assert view_of(space.result(run, FIT.load)).blocks
    view = space.stored_run(run).view
    assert ("held_out_auc" in str(view), view.public().blocks) == (True, [])


def test_every_kind_of_block_is_stored_and_private_ones_stay_private():
    assert set(stored.KINDS.values()) == set(get_args(Block))
    view = back_from_the_disk(Table("Ids", pd.DataFrame({"Id": ["P-1"]}), private=True), Notes(["P-1"], True))
    assert (len(view.blocks), view.public().blocks) == (2, [])


@given(st.lists(st.tuples(st.floats(), st.integers(-(2**62), 2**62), st.text(), st.booleans()), max_size=4))
def test_a_table_keeps_its_types_and_undefined_values(rows):
    frame = pd.DataFrame(rows, columns=["number", "count", "text", "flag"])
    frame = frame.astype({"number": float, "count": int, "text": "str", "flag": bool})
    frame["mixed"] = pd.Series([np.float64(0.5), None, "1", np.int64(1)][: len(rows)], dtype=object)
    frame["gaps"] = frame["count"].astype("Int64").where(frame["flag"])
    frame["words"] = frame["text"].where(frame["flag"])
    frame["level"] = pd.Categorical.from_codes(frame["count"] % 3 - 1, ["z", "a"])
    frame["single"] = np.float32(0.1)
    frame = frame.rename(columns={"words": "text"})
    pd.testing.assert_frame_equal(
        back_from_the_disk(Table("T", frame)).blocks[0].frame, frame, check_exact=True
    )


def test_a_new_setting_keeps_a_run_and_a_new_default_does_not_find_it(runner, space):
    class Added(Seeded):
        extra: tuple[str, ...] = setting(("a",), "Extra", "")

    class OtherDefault(Settings):
        seed: int = setting(1, "Random seed", "")

    def asking(settings):
        return replace(request(), settings=settings)

    run_id = ended(runner, space, runner.start(space, asking(Seeded()), lambda _: Answer(text=""))).id
    assert runner.start(space, asking(Added()), until_cancelled) == run_id
    assert space.run_id(asking(OtherDefault(seed=0))) == run_id
    for other in Added(extra="b"), Added(seed=1), OtherDefault(), Settings():
        assert space.run_id(asking(other)) != run_id


def test_one_setting_that_is_no_longer_valid_costs_no_other(space, cohort):
    cohort_id = space.save_cohort(cohort)
    values = {"covariates": ["age"], "gone": 1, "min_patients": -5, "harmonisation": "combat"}
    with space.store.writing() as store:
        store.execute("INSERT INTO remembered VALUES (?, 'page', ?)", cohort_id, json.dumps(values))
    expected = Harmonising(harmonisation="combat", covariates="age")
    assert space.remembered(cohort_id, "page", Harmonising()) == expected


def test_two_settings_with_one_label_are_told_apart():
    settings = ANALYSES["select"].settings(harmonisation="none", selector="forward")
    assert len({text.partition(" = ")[0] for text in departures(in_words(settings))}) == 2


def test_fingerprints_are_those_of_the_first_release():
    assert [
        fingerprint("local"),
        fingerprint(None, "it's ü"),
        fingerprint([b"\x00'", b"a"]),
        Request(JOB, "Title", "key").run_id("local"),
    ] == [
        "5231fbf70b6d1d7c64fc347dec1a09f9",
        "d8f67827f4b5ead3f2e8d5b656edb3ec",
        "ba3520407a697d6b775a74f2fa682381",
        "bf0aefc021f791e78524cc640e518749",
    ]
    with pytest.raises(TypeError):
        fingerprint(Seeded())


def test_a_slow_disk_holds_up_no_page(runner, space, other_space, monkeypatch):
    writing, go_on, write = threading.Event(), threading.Event(), transaction.write_private

    def slow(path, content):
        writing.set()
        assert go_on.wait(60), "Looking at runs had to wait for the disk"
        write(path, content)

    other_id = runner.start(other_space, request(), until_cancelled)
    monkeypatch.setattr(transaction, "write_private", slow)
    run_id = runner.start(space, request(), lambda _: Answer(text=""))
    assert writing.wait(60)
    assert [runner.find(*run)[1].id for run in [(space, run_id), (other_space, other_id)]] == [
        run_id,
        other_id,
    ]
    assert (runner.busy_users(), len(runner.jobs(space))) == (2, 1)
    go_on.set()
    assert ended(runner, space, run_id).status == "finished"
