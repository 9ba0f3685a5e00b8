"""The main workflow, as a clinician goes through it."""

import json
import struct

import pandas as pd
from playwright.sync_api import expect

from radiomics_core import api
from radiomics_core.workspace.entries import RunEntry
from tests.browser.dashboard import go_to, pick, settle
from tests.made_up import HOSTILE, hostile_cohort


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def run(page, button):
    press(page, button)
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    settle(page)


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value.path()


def alert(page, text):
    return page.get_by_test_id("stAlert").filter(has_text=text).first


def trace_length(page):
    """Found and read in one step, because the live chart is replaced twice a second."""
    traces = "document.querySelector('.js-plotly-plot')?._fullData"
    return page.wait_for_function(
        f"() => {traces}?.find(t => t.name == 'Best (optimistic)')?.y.length"
    ).json_value()


def test_five_pages_on_a_real_cohort_with_a_reload_during_the_search(page, server, new_page, shared):
    page.locator("input[type=file]").first.set_input_files(shared / "data/cohorts/nsclc_radiogenomics_ct.csv")
    expect(alert(page, "52 of 203")).to_be_visible()

    go_to(page, "Harmonisation")
    expect(alert(page, "of 102 features differ by scanner")).to_be_visible()
    assert pd.read_csv(download(page, "Download the harmonised table")).shape == (192, 120)

    go_to(page, "Clearance")
    expect(alert(page, "Cleared")).to_be_visible()
    page.get_by_role("slider", name="Lowest correlation").press("End")
    expect(alert(page, "too few features reach")).to_be_visible()

    go_to(page, "Feature selection")
    press(page, "Run the selection")
    before = trace_length(page)
    page.reload()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    assert trace_length(page) >= before
    second_tab = new_page(f"{server.url}/selection")
    expect(second_tab.get_by_role("button", name="Cancel")).to_be_visible()
    second_tab.close()
    expect(alert(page, "On held-out patients")).to_be_visible()
    expect(page.get_by_role("button", name="Share")).to_be_visible(timeout=600_000)  # after the chance band
    assert trace_length(page) == 101
    expect(page.get_by_text("40,100")).to_be_visible()

    go_to(page, "Model comparison")
    run(page, "Compare the models")
    expect(alert(page, "the clinical variables and tumour volume")).to_be_visible()
    table = pd.read_csv(download(page, "CSV"))
    assert set(table["Model"]) == {
        "Rad-score",
        "Logistic regression",
        "Naive Bayes",
        "Linear SVM",
        "Random forest",
    }
    assert len(table) == 26


def test_from_freezing_to_the_decision_curve_and_on_to_one_patient(server, new_page, shared):
    file = shared / "data/cohorts/head_neck_opc_hn1_ct.csv"
    features = "Sphericity.original", "Maximum3DDiameter.original"
    roles = {"outcome": "death_3y", "clinical": "age", "radiomic": features, "volume": "none"}
    server.open_cohort(api.load(file, external={"split": "external"}, **roles))
    page = new_page(f"{server.url}/validation")
    pick(page, page.get_by_role("combobox", name="Model"), "Logistic regression")
    settle(page)
    pick(page, page.get_by_role("combobox", name="Selection"), "No selection")
    settle(page)
    run(page, "Fit the model")
    press(page, "Freeze the model")
    assert len(api.load_model(download(page, "Download the model file")).inputs) == 3

    open_tab(page, "Validate")
    run(page, "Validate")
    expect(alert(page, "AUC 0.77, 95% interval 0.67 to 0.88")).to_be_visible()
    expect(page.locator(".js-plotly-plot").filter(has_text="Net benefit")).to_contain_text("Treat all")

    open_tab(page, "Predict")
    for name, value in zip(["age", *features], ["60", "0.5", "50"], strict=True):
        page.get_by_role("spinbutton", name=name).fill(value)
        page.keyboard.press("Enter")
        settle(page)
    # By R's coefficients, the log-odds are -1.713.
    expect(alert(page, "15.3%")).to_be_visible()
    expect(page.get_by_text("Nomogram", exact=True)).to_be_visible()


def test_report_opens_offline_and_saves_its_figures(page, new_page, tmp_path):
    press(page, "Synthetic radiomics demo")
    go_to(page, "Report")
    press(page, "Add the model comparison")
    expect(alert(page, "Model comparison")).to_be_visible()
    open_tab(page, "Quality score")
    before = int(alert(page, "of 36 points").inner_text().split()[4])
    page.get_by_text("prospective and registered").click()
    expect(alert(page, f"{before + 7} of 36 points")).to_be_visible()
    page.reload()
    expect(alert(page, f"{before + 7} of 36 points")).to_be_visible()
    settle(page)
    assert json.loads(download(page, "Settings file").read_text())["answers"]["rqs"] == {"prospective": "Yes"}

    report = new_page(download(page, "Download the report").rename(tmp_path / "report.html").as_uri())
    expect(report.get_by_role("heading", name="Methods")).to_be_visible()
    assert report.locator(".js-plotly-plot").count() == report.locator("figure").count() > 5
    assert download(report, "Save as SVG").read_text().startswith("<svg")
    png = download(report, "Save as PNG").read_bytes()
    assert struct.unpack(">I", png[16:20])[0] > 2000
    assert struct.unpack(">4sII", png[37:49]) == (b"pHYs", 11811, 11811)


def test_users_text_stays_text_on_every_page(server, new_page, tmp_path):
    def assert_plain(page):
        settle(page)
        assert (
            page.locator("img[src*='outside'], a[href*='outside'], a[*|href*='outside'], .katex").count() == 0
        )

    server.open_cohort(hostile_cohort())
    page = new_page(f"{server.url}/harmonisation")
    expect(page.locator(".legendtext").first).to_have_text(HOSTILE["link"])
    steps = {"Clearance": None, "LASSO": "Fit the LASSO", "Validation": "Fit the model", "My work": None}
    for title, button in steps.items():
        assert_plain(page)
        go_to(page, title)
        if button:
            run(page, button)
    assert HOSTILE["markdown"] in page.get_by_test_id("stSidebar").inner_text().replace("\u2060", "")
    go_to(page, "Report")
    assert_plain(page)
    report = new_page(download(page, "Download the report").rename(tmp_path / "report.html").as_uri())
    expect(report.locator(".legendtext").first).to_have_text(HOSTILE["link"])
    assert report.locator("body img, body a[href], a[*|href*='outside']").count() == 0


def test_a_hurried_user_loses_no_click_no_cohort_and_is_shown_no_stale_run(page, server, new_page):
    press(page, "Synthetic radiomics demo")
    go_to(page, "LASSO")
    page.get_by_role("spinbutton", name="Bootstrap samples").fill("3")
    run(page, "Fit the LASSO")
    assert [json.loads(run.settings)["bootstraps"] for run in server.workspace().entries(RunEntry)] == [3]

    other_tab = new_page(server.url)
    press(other_tab, "Synthetic clinical demo")
    expect(other_tab.get_by_test_id("stSidebar")).to_contain_text("81 patients")
    page.reload()
    expect(alert(page, "The LASSO keeps")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("260 patients")

    go_to(page, "Harmonisation")
    pick(page, page.get_by_role("combobox", name="Method"), "No harmonisation")
    expect(alert(page, "no correction is applied")).to_be_visible()
    go_to(page, "Report")
    expect(page.get_by_role("button", name="Add the LASSO")).to_be_visible()
    expect(alert(page, "The LASSO keeps")).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("heading", name="Harmonisation", level=1)).to_be_visible()
