import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from radiomics_core.catalogue import ANALYSES
from radiomics_core.reading.demo import radiomic_demo
from radiomics_core.workspace.entries import CohortEntry, RunEntry
from radiomics_core.workspace.runner import Runner
from radiomics_core.workspace.store import FILES
from tests.browser.dashboard import button, download, go_to, pick, settle
from tests.workspace.waiting import ended

pytestmark = pytest.mark.browser

ODD = "=1+1 <b>x</b> ![i](//127.0.0.1:9/i.png) **y**"


def odd_cohort():
    """Its name, a feature and a scanner look like markup, and its ids are easy to find."""
    cohort = radiomic_demo()
    roles, feature = cohort.roles, f"f {ODD}"
    table = cohort.table.rename(columns={roles.radiomic[-1]: feature})
    table[roles.id] = [f"SECRET-{number}" for number in range(len(table))]
    scanners = table[roles.scanner]
    table[roles.scanner] = scanners.cat.rename_categories({scanners.cat.categories[0]: f"s {ODD}"})
    roles = roles.model_copy(update={"radiomic": (*roles.radiomic[:-1], feature)})
    return replace(cohort, table=table, roles=roles, name=ODD)


def create_link(page):
    button(page, "Share").click()
    button(page, "Create a link").click()
    return page.get_by_text(re.compile("/shared/")).inner_text()


def text_of(page):
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    return page.locator("body").inner_text()


def test_a_link_is_frozen_outlasts_a_restart_and_can_be_revoked(server, new_page, tmp_path):
    server.open_cohort(odd_cohort())
    page = new_page(f"{server.url}/harmonisation")
    link = create_link(page)
    expect(page.get_by_text("To reach a colleague, send the file")).to_be_visible()
    download(page, "Download as one file").save_as(tmp_path / "view.html")

    colleague = new_page(link)
    shared = text_of(colleague)
    assert f"s {ODD}" in shared and "Settings" in shared
    assert "SECRET" not in colleague.content()
    assert text_of(new_page((tmp_path / "view.html").as_uri())) == shared
    assert download(colleague, "Save as SVG").suggested_filename.endswith(".svg")

    page.keyboard.press("Escape")
    pick(page, page.get_by_role("combobox", name="Method"), "ComBat")
    settle(page)
    assert create_link(page) != link
    server.kill()
    server.start()
    colleague.reload()
    assert text_of(colleague) == shared

    page.goto(f"{server.url}/library?tab=Links")
    expect(page.get_by_role("button", name="Revoke")).to_have_count(2)
    page.get_by_role("button", name="Revoke").last.click()
    button(page.get_by_role("dialog"), "Revoke").click()
    expect(page.get_by_role("link", name="Open", exact=True)).to_have_count(1)
    colleague.reload()
    expect(colleague.get_by_text("This link has been revoked")).to_be_visible()


def test_runs_are_reopened_renamed_and_compared_and_go_with_their_cohort(server, new_page):
    cohort, compare, runner, space = odd_cohort(), ANALYSES["compare"], Runner(), server.workspace()
    cohort_id = server.open_cohort(cohort)
    for splits in 3, 4:
        settings = compare.settings(models=("logistic",), splits=splits)
        ended(runner, space, runner.analyse(space, cohort_id, compare, cohort, settings))

    page = new_page(f"{server.url}/library?tab=Runs")
    button(page, "Rename").click()
    page.get_by_role("textbox", name="Name").fill(f"Run {ODD}")
    button(page, "Save").click()
    expect(page.get_by_text(re.compile(r"^Run =1\+1 <b>x</b> .*\*\*y\*\*$"))).to_be_visible()
    assert space.entries(RunEntry)[0].name == f"Run {ODD}"

    page.get_by_role("tab", name="Compare runs").click()
    expect(page.get_by_text("Settings that differ")).to_be_visible()
    expect(page.locator("td", has_text=re.compile("^Splits$"))).to_be_attached()
    expect(button(page, "CSV")).to_be_visible()

    page.get_by_role("tab", name="Runs", exact=True).click()
    button(page, "Open").click()
    link = create_link(page)
    page.keyboard.press("Escape")
    button(page, "Carry on from these settings").click()
    expect(page.get_by_role("heading", name="Model comparison", level=1)).to_be_visible()
    expect(button(page, "Share")).to_be_visible()

    go_to(page, "My work")
    page.get_by_role("tab", name="Cohorts").click()
    expect(page.get_by_text("Open now")).to_be_visible()
    button(page, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text("No cohorts yet")).to_be_visible()
    assert (
        space.entries(CohortEntry) == space.entries(RunEntry) == list((server.home / FILES).iterdir()) == []
    )
    assert page.request.get(link).status == 404
    go_to(page, "Clearance")
    expect(page.get_by_text("No cohort is open yet")).to_be_visible()
