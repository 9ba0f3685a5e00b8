import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import settle
from tests.browser.test_upload import choose, csv, stored, unfold, upload

pytestmark = pytest.mark.browser


def test_blanks_merge_and_a_code_can_be_kept_as_a_number(page, server):
    rows = [f"P{n},{['GE', 'Canon', ''][n % 3]},{999 if n < 3 else 40 + n},{n % 2}\n" for n in range(30)]
    upload(page, csv("cohort.csv", "id,scanner,age,outcome\n" + "".join(rows)))
    expect(page.get_by_text("3 cells spelt '999'")).to_be_visible()
    unfold(page, "Merge levels")
    choose(page, "Column", "scanner")
    choose(page, "Levels to merge", "Canon")
    choose(page, "Levels to merge", "unknown")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_role("button", name="Undo this column's merges")).to_be_visible()
    assert stored(server).scanners.value_counts().to_dict() == {"Canon or unknown": 20, "GE": 10}

    settle(page)
    page.get_by_test_id("stMultiSelect").filter(has_text="Is a real value").get_by_role("combobox").fill(
        "age:999"
    )
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 cells spelt '999'")).to_have_count(0)
    assert stored(server).table["age"].max() == 999

    page.reload()
    settle(page)
    unfold(page, "Merge levels")
    choose(page, "Column", "scanner")
    page.get_by_role("button", name="Undo this column's merges").click()
    expect(page.get_by_role("button", name="Undo this column's merges")).to_have_count(0)
    assert stored(server).table["scanner"].isna().sum() == 10
