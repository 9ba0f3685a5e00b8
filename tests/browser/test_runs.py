import pytest
from playwright.sync_api import expect

from radiomics_core.catalogue import ANALYSES
from radiomics_core.reading.demo import radiomic_demo
from radiomics_core.workspace.describe import EARLIER_METHOD
from radiomics_core.workspace.entries import RunEntry
from tests.browser.dashboard import Dashboard, button, download, go_to, pick, settle
from tests.workspace.make_sample_store import unpack

pytestmark = pytest.mark.browser


def open_selection(server, new_page, **settings):
    cohort_id = server.open_cohort(radiomic_demo())
    server.workspace().remember(cohort_id, "select", ANALYSES["select"].settings(**settings))
    return new_page(f"{server.url}/selection")


def statuses(server):
    return [run.status for run in server.workspace().entries(RunEntry)]


def is_running(page):
    expect(page.get_by_role("button", name="Cancel", exact=True)).to_be_visible()


LONG = {"generations": 1000, "population": 500, "outer_folds": 20, "chance_band": "always", "shuffles": 99}


def test_a_long_run_warns_first_and_outlasts_reloads_other_settings_and_a_killed_server(server, new_page):
    page = open_selection(server, new_page, **LONG)
    button(page, "Run the selection").click()
    expect(page.get_by_text("This run would take about")).to_be_visible()
    assert statuses(server) == []
    button(page, "Start the full run").click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()

    page.reload()
    is_running(page)
    go_to(page, "LASSO")
    go_to(page, "Feature selection")
    is_running(page)

    pick(page, page.get_by_role("combobox", name="Model"), "Logistic")
    expect(page.get_by_text("A run with other settings is still going")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(0)
    button(page, "Go back to it").click()
    is_running(page)
    assert statuses(server) == ["started"]

    page.close()
    server.kill()
    server.start()
    page = new_page(f"{server.url}/library?tab=Runs")
    expect(page.get_by_text("Interrupted")).to_be_visible()
    go_to(page, "Feature selection")
    expect(page.get_by_text("so it has started again")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_text("This run was cancelled")).to_be_visible()
    assert statuses(server) == ["cancelled"]


def test_the_smaller_run_becomes_the_pages_own(server, new_page):
    page = open_selection(server, new_page, **LONG)
    button(page, "Run the selection").click()
    button(page, "Start the smaller run").click()
    is_running(page)
    page.reload()
    is_running(page)
    (run,) = server.workspace().entries(RunEntry)
    assert run.current_settings["generations"] < LONG["generations"]


def test_the_work_of_the_first_release_opens_and_is_never_taken_for_current(tmp_path, new_page):
    unpack("format-1-more", tmp_path / "home")
    with Dashboard(tmp_path) as server:
        page = new_page(f"{server.url}/library?tab=Runs")
        for status in "Interrupted", "Cancelled", "Failed":
            expect(page.get_by_text(f"{status} · Earlier method")).to_be_visible()
        page.get_by_role("tab", name="Compare runs").click()
        expect(page.get_by_text(EARLIER_METHOD)).to_have_count(2)
        go_to(page, "Report")
        expect(page.get_by_text("Runs by an earlier method stay out of the report")).to_be_visible()
        expect(page.get_by_role("button", name="Add the LASSO")).to_be_visible()
        go_to(page, "Scans")
        expect(page.get_by_role("button", name="Use as the cohort")).to_be_visible()

        space = server.workspace()
        fit = space.entries(RunEntry)[-1]
        page.goto(f"{server.url}/library?run={fit.id}")
        button(page, "Save to my models").click()
        expect(page.get_by_text("RBF SVM (combined) is saved")).to_be_visible()
        settle(page)
        button(page, "Share").click()
        assert EARLIER_METHOD in download(page, "Download as one file").path().read_text()
        page.keyboard.press("Escape")
        button(page, "Run it with today's method").click()
        expect(page.get_by_text("Built this way, it reaches")).to_be_visible()
        expect(page.get_by_text(EARLIER_METHOD)).to_have_count(0)
        assert space.entry(RunEntry, fit.id) == fit
    assert "Traceback" not in server.log, server.log
