import pytest
from playwright.sync_api import expect

from tests.browser.test_upload import alert, choose, csv, stored, unfold, upload
from tests.reading.lesion_tables import grouped_table, same_groups

pytestmark = pytest.mark.browser


def test_recognised_lesions_are_shown_and_can_be_ungrouped_or_averaged(page, server):
    table, groups = grouped_table(0, [3] * 30, "*P{group}*_{letter}")
    upload(page, csv("lesions.csv", table.to_csv(index=False)))
    expect(page.get_by_text("90 rows are from 30 patients").first).to_be_visible()
    assert same_groups(stored(server), groups)

    unfold(page, "Files (1)")
    expect(alert(page, "*P1*_a, *P1*_b").first).to_be_visible()
    choose(page, "Lesions of", "Nobody")
    expect(page.get_by_text("90 rows are from 30 patients")).to_have_count(0)
    assert stored(server).roles.patient is None
    choose(page, "Lesions of", "id")
    choose(page, "Several rows for one patient", "Take the mean")
    expect(alert(page, "30 patients. The event")).to_be_visible()
    page.reload()
    expect(alert(page, "30 patients. The event")).to_be_visible()


def test_one_list_settles_a_repeated_id(page, server):
    table, _ = grouped_table(1, [4] * 20, "P{group}", facts="group", features=3)
    table = table.assign(lesion=[1, 1, 2, 2] * 20, Sequence=["T1", "T2"] * 40)
    upload(page, csv("sequences.csv", table.to_csv(index=False)))
    expect(alert(page, "several rows for 20 patients")).to_be_visible()
    choose(page, "Several rows for one patient", "Give each Sequence its own columns")
    expect(page.get_by_role("combobox", name="Spread into columns")).to_have_value("Sequence")
    choose(page, "Several rows for one patient", "They are lesions")
    expect(page.get_by_text("40 rows are from 20 patients").first).to_be_visible()
    assert len(stored(server).roles.radiomic) == 6
