import pytest
from playwright.sync_api import expect

from radiomics_core.catalogue import ANALYSES
from radiomics_core.reading.demo import radiomic_demo
from radiomics_core.workspace.entries import RunEntry
from tests.browser.dashboard import button, go_to, pick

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
    assert run.analysis.settings.model_validate_json(run.settings).generations < LONG["generations"]
