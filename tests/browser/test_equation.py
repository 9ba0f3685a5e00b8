from playwright.sync_api import expect

from radiomics_core import api
from radiomics_core.pipeline.frozen.file import to_text
from tests.browser.dashboard import pick, settle
from tests.made_up import make_cohort
from tests.validation import by_hand


def test_a_dense_models_risk_follows_from_its_download(server, new_page):
    cohort = make_cohort(features=50)
    server.open_cohort(cohort)
    server.workspace().save_model("Dense", to_text(api.fit(cohort, outer_folds=2).model))
    page = new_page(f"{server.url}/validation")
    page.get_by_role("tab", name="Predict").click()
    expect(page.get_by_text("too many to type")).to_be_visible()
    settle(page)
    pick(page, page.get_by_role("combobox", name="Patients"), "The open cohort")
    settle(page)
    pick(page, page.get_by_role("combobox", name="Explain one risk"), "p0007")
    expect(page.get_by_test_id("stMetric")).to_contain_text("Rad-score")
    settle(page)

    fold = page.get_by_test_id("stExpander").filter(has_text="The whole equation")
    fold.get_by_text("The whole equation").click()
    with page.expect_download() as started:
        fold.get_by_test_id("stDownloadButton").get_by_role("button").click()
    patient = cohort.table.iloc[7]
    risk = by_hand.risk(by_hand.read(started.value.path().read_bytes()), patient, patient.scanner)
    expect(page.get_by_text(f"The predicted risk: {risk:.1%}.")).to_be_visible()
