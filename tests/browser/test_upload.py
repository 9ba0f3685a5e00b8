from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from radiomics_core import api
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.pipeline.frozen.file import to_text
from radiomics_core.reading.load import load_cohort
from tests.browser.dashboard import go_to, pick, settle

pytestmark = pytest.mark.browser


def upload(page, *files, label="Choose your files"):
    settle(page)
    uploader = page.get_by_test_id("stFileUploader").filter(has_text=label)
    uploader.locator("input[type=file]").set_input_files(files)


def csv(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}


def alert(page, text):
    return page.get_by_test_id("stAlert").filter(has_text=text)


def choose(page, label, option):
    settle(page)
    widgets = page.locator('[data-testid="stSelectbox"], [data-testid="stMultiSelect"]')
    box = widgets.filter(has=page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)).first
    pick(page, box.get_by_role("combobox"), option)
    if box.get_attribute("data-testid") == "stMultiSelect":
        page.locator("h1").click(force=True)
    settle(page)


def unfold(page, label):
    page.get_by_test_id("stExpander").get_by_text(label).first.click()
    settle(page)


def stored(server):
    space = server.workspace()
    return space.cohort(space.last_opened())


def test_three_real_sheets_become_one_cohort_and_reach_clearance(page, server, shared):
    raw = shared / "data" / "raw"
    upload(page, raw / "Sandy-Captk.csv")
    expect(alert(page, "206 patients, and no outcome yet")).to_be_visible()
    upload(page, *raw.glob("NSCLCR01*"), raw / "Sandy-CT-parameters.xlsx", label="Add a file")
    expect(alert(page, "167 patients. The event is that Recurrence is yes")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Accept 37 ticked matches").click()
    expect(alert(page, "204 patients. The event is that Recurrence is yes: 52 of 203")).to_be_visible()
    assert stored(server).roles.scanner == "Manufacturer"

    go_to(page, "Clearance")
    expect(alert(page, "Cleared: ")).to_be_visible()

    go_to(page, "Upload")
    unfold(page, "Files (3)")
    page.get_by_role("button", name="Remove").last.click()
    expect(alert(page, "206 patients. The event")).to_be_visible()


def test_the_demo_outcome_can_be_redefined_and_survives_a_reload(page, server):
    page.get_by_role("button", name="Synthetic radiomics demo").click()
    expect(alert(page, "Synthetic demo data, not real patients")).to_contain_text("trg is 1: 78 of 260")
    expect(page.get_by_text("and so left out: Scanner E")).to_be_visible()
    choose(page, "Event", "2")
    expect(alert(page, "trg is 1 or 2: 143 of 260")).to_be_visible()
    page.reload()
    expect(alert(page, "trg is 1 or 2: 143 of 260")).to_be_visible()

    unfold(page, "Merge levels")
    choose(page, "Column", "scanner")
    choose(page, "Levels to merge", "Scanner D")
    choose(page, "Levels to merge", "Scanner E")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text("and so left out")).to_have_count(0)
    assert stored(server).scanners.value_counts()["Scanner D or Scanner E"] == 36

    choose(page, "Outcome", "cN")
    expect(alert(page, "Which levels of cN are the event?")).to_be_visible()
    assert stored(server).roles.outcome.column == "trg"
    choose(page, "Event", "cN2")
    expect(alert(page, "The event is that cN is cN2")).to_be_visible()

    unfold(page, "Filter patients")
    choose(page, "Filter by", "sex")
    choose(page, "Keep only", "female")
    page.get_by_role("button", name="Filter", exact=True).click()
    expect(page.get_by_role("button", name="Remove filter")).to_be_visible()
    choose(page, "Column that marks external patients", "scanner")
    choose(page, "External patients have", "Scanner B")
    assert set(stored(server).table["sex"]) == {"female"}
    assert stored(server).roles.external.level == "Scanner B"


def test_a_failed_upload_leaves_the_cohort_and_a_control_settles_an_ambiguous_one(page, server):
    page.get_by_role("button", name="Synthetic clinical demo").click()
    expect(alert(page, "81 patients")).to_be_visible()
    before = stored(server).digest
    upload(page, csv("broken.xlsx", "PK\x03\x04 and no more"), label="Start a new cohort")
    expect(alert(page, "broken.xlsx cannot be opened")).to_be_visible()
    page.get_by_role("button", name="Cancel this upload").click()
    expect(alert(page, "81 patients")).to_be_visible()

    text = "id;volume;![x](http://127.0.0.1:1/x.png) Größe\nA1;1,234;männlich\nA2;2,500;weiblich\nA2;7,100;weiblich\n"
    upload(page, csv("lesions.csv", text, "cp1252"), label="Start a new cohort")
    expect(alert(page, "volume has numbers such as 1,234")).to_be_visible()
    choose(page, "Decimal mark", "Comma")
    expect(alert(page, "several rows for 1 patient")).to_be_visible()
    assert stored(server).digest == before
    choose(page, "Several rows for one patient", "Keep the largest")
    expect(alert(page, "its encoding is a guess")).to_be_visible()
    assert stored(server).table["volume"].tolist() == [1.234, 7.1]
    choose(page, "Text encoding", "Cyrillic")
    expect(alert(page, "its encoding is a guess")).to_have_count(0)
    assert stored(server).table.iloc[0, 2] == "mдnnlich"


def patients(**more):
    rng = np.random.default_rng(0)
    about = {"id": [f"P{n}" for n in range(60)], "recurrence": ["yes", "no", "no"] * 20, "death": [0, 1] * 30}
    features = {f"glcm_{name}": rng.normal(10, 1, 60) for name in "abcdef"}
    return pd.DataFrame(about | {"age": rng.integers(40, 90, 60)} | features | more)


def test_unassigned_columns_are_settled_at_once_and_a_guess_stays(page, server):
    table = patients(AGEDX=np.arange(60) % 23 + 50, TTR=np.arange(60) % 17 + 0.5)
    table.iloc[7, 4:10] *= 30
    upload(page, csv("cohort.csv", table.to_csv(index=False)))
    expect(alert(page, "2 columns not used yet")).to_be_visible()
    expect(page.get_by_text("Guessed from the names")).to_be_visible()
    assert stored(server).roles.unassigned == ("AGEDX", "TTR")
    settle(page)
    grid = page.get_by_test_id("stDataFrame").first
    grid.click(position={"x": 20, "y": 52})
    for key in ("ArrowRight", "Space"):
        page.wait_for_timeout(300)
        page.keyboard.press(key)
    settle(page)
    page.get_by_role("button", name="Use the ticked").click()
    expect(alert(page, "not used yet")).to_have_count(0)
    assert stored(server).roles.clinical == ("age", "AGEDX") and "TTR" in stored(server).roles.ignored

    expect(alert(page, "Features far from everyone else's: P7")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Leave out", exact=True).click()
    expect(alert(page, "59 patients")).to_be_visible()

    unfold(page, "Merge levels")
    choose(page, "Column", "recurrence")
    choose(page, "Levels to merge", "yes")
    page.get_by_label("Name of the merged level").fill("back")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(alert(page, "The event is that recurrence is back")).to_be_visible()


def test_levels_that_are_not_understood_are_asked_about(page, server):
    upload(page, csv("cohort.csv", patients(tila=["kuollut", "elossa", "kadonnut"] * 20).to_csv(index=False)))
    expect(alert(page, "60 patients")).to_be_visible()
    choose(page, "Outcome", "tila")
    choose(page, "Event", "kuollut")
    expect(alert(page, "Which levels of tila are no event")).to_be_visible()
    choose(page, "No event", "elossa")
    expect(alert(page, "tila is kuollut: 20 of 40 have it. No event means elossa.")).to_be_visible()


def test_a_level_that_comes_with_another_file_is_asked_about(page, server):
    upload(page, csv("first.csv", patients().to_csv(index=False)))
    expect(alert(page, "60 patients")).to_be_visible()
    more = patients(id=[f"Q{n}" for n in range(60)], recurrence=["yes", "no", "kadonnut"] * 20, glcm_a=0.5)
    upload(page, csv("second.csv", more.to_csv(index=False)), label="Add a file")
    expect(alert(page, "Which levels of recurrence are no event")).to_be_visible()
    choose(page, "No event", "no")
    expect(alert(page, "recurrence is yes: 40 of 100")).to_be_visible()


def test_a_stored_cohort_changes_only_when_asked(page, server):
    files = [SourceFile("cohort.csv", patients(TTR=np.arange(60) % 17 + 0.5).to_csv(index=False).encode())]
    earlier = load_cohort(files, CohortSpec(role={"TTR": "radiomic"}))
    space = server.workspace()
    space.mark_opened(space.save_cohort(earlier, files, CohortSpec()))
    page.reload()
    expect(alert(page, "Is radiomic, and would now be unassigned: TTR")).to_be_visible()
    choose(page, "Tumour volume", "glcm_a")
    assert (stored(server).roles.volume, stored(server).roles.radiomic) == ("glcm_a", earlier.roles.radiomic)

    earlier = replace(earlier, table=earlier.table.assign(age=999.0))
    space.save_cohort(earlier, files, CohortSpec())
    page.reload()
    expect(alert(page, "Would now be read differently: age")).to_be_visible()
    settle(page)
    expect(page.get_by_text("Which column is what", exact=True)).to_have_count(0)
    assert stored(server).digest == earlier.digest
    page.get_by_role("button", name="Read the files again").click()
    expect(alert(page, "1 column not used yet")).to_be_visible()
    assert stored(server).table["age"].max() < 90


def test_a_validation_file_is_asked_about_its_levels_too(page, server):
    model = api.fit(api.load(patients()), predictors="clinical", outer_folds=2).model
    server.workspace().save_model("Frozen", to_text(model))
    page.reload()
    go_to(page, "Validation")
    page.get_by_role("tab", name="Validate").click()
    others = patients(id=[f"Q{n}" for n in range(60)], recurrence=["yes", "no", "kadonnut"] * 20)
    others["age"] += 0.5
    upload(page, csv("others.csv", others.to_csv(index=False)), label="Their table")
    expect(page.get_by_text("Levels that count as no event")).to_be_visible()
    choose(page, "Levels that count as no event", "no")
    page.get_by_role("button", name="Validate", exact=True).click()
    expect(page.get_by_text("40 patients").first).to_be_visible()
