"""Access control is switched on over loopback, as it is behind a reverse proxy."""

import pytest
from playwright.sync_api import expect

from radiomics_core.workspace.entries import RunEntry
from radiomics_core.workspace.store import ACCESS_KEY
from tests.browser.dashboard import Dashboard, button, download, go_to, settle
from tests.browser.identity_provider import IdentityProvider
from tests.browser.test_sharing import create_link

pytestmark = pytest.mark.browser

OPENS_A_SOCKET = """(session) => new Promise((resolve) => {
  const protocols = session ? ["streamlit", "none", session] : [];
  const socket = new WebSocket(`ws://${location.host}/_stcore/stream`, protocols);
  socket.onopen = () => { resolve(true); socket.close(); };
  socket.onerror = () => resolve(false);
})"""


@pytest.fixture
def login_server(tmp_path):
    with IdentityProvider() as provider:
        dashboard = Dashboard(tmp_path, "--access", "oidc", environment={"NO_PROXY": "127.0.0.1"})
        provider.configure(dashboard)
        with dashboard:
            yield dashboard
    assert "Traceback" not in dashboard.log, dashboard.log


def sign_in(page, account):
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Account").fill(account)
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Signed in as {account}")).to_be_visible()
    return page


def test_a_second_user_is_shut_out_of_the_first_ones_work(login_server, new_page, shared):
    url = login_server.url
    first = sign_in(new_page(f"{url}/library"), "first")
    with first.expect_response(lambda response: "/upload_file/" in response.url) as upload:
        first.locator("input[type=file]").set_input_files(shared / "data/cohorts/nsclc_radiogenomics_ct.csv")
    table = download(first, "Download the tidy table")
    assert table.failure() is None
    assert first.request.get(table.url).ok
    go_to(first, "Clearance")
    link = create_link(first)
    first.keyboard.press("Escape")
    go_to(first, "Feature selection")
    button(first, "Run the selection").click()
    expect(button(first, "Cancel").or_(button(first, "Start the full run"))).to_be_visible()
    if button(first, "Start the full run").is_visible():
        button(first, "Start the full run").click()
    button(first, "Cancel").click()
    with login_server.workspace().store.reading() as store:
        run = RunEntry.of(store.first("SELECT * FROM runs"))
    go_to(first, "Upload")
    table = download(first, "Download the tidy table")

    visitor = new_page(f"{url}/clearance")
    expect(visitor.get_by_role("link", name="Sign in")).to_be_visible()
    assert not visitor.evaluate(OPENS_A_SOCKET)
    assert visitor.request.get(table.url).status == visitor.request.put(upload.value.url).status == 401
    visitor.goto(link)
    expect(visitor.locator(".js-plotly-plot").first).to_be_visible()

    second = sign_in(new_page(url), "second")
    assert second.request.get(table.url).status == second.request.put(upload.value.url).status == 404
    assert first.request.get(table.url).ok
    assert second.evaluate(OPENS_A_SOCKET)
    assert not second.evaluate(OPENS_A_SOCKET, upload.value.url.split("/")[-2])
    for address, text in {
        "clearance": "No cohort is open yet",
        "library": "No cohorts yet",
        "library?tab=Links": "No links yet",
        f"library?run={run.id}": "There is no such run",
    }.items():
        second.goto(f"{url}/{address}")
        expect(second.get_by_text(text)).to_be_visible()

    first.get_by_role("link", name="Sign out").click()
    sign_in(first, "first").goto(f"{url}/library?run={run.id}")
    expect(first.get_by_role("heading", name=run.name)).to_be_visible()


def test_a_team_signs_in_with_the_generated_key(tmp_path, new_page):
    with Dashboard(tmp_path, "--access", "key") as server:
        key = (server.home / ACCESS_KEY).read_text().strip()
        assert key not in server.log
        page = new_page(f"{server.url}/library")
        assert not page.evaluate(OPENS_A_SOCKET)
        page.get_by_label("Access key").fill("a guess")
        page.keyboard.press("Enter")
        expect(page.get_by_text("That is not the access key")).to_be_visible()
        page.get_by_label("Access key").fill(key)
        page.keyboard.press("Enter")
        go_to(page, "Scans")
        settle(page)
        expect(page.get_by_text("A zip of scans")).to_be_visible()
        expect(page.get_by_text("folder on this computer")).to_have_count(0)
        page.get_by_role("link", name="Sign out").click()
        expect(page.get_by_label("Access key")).to_be_visible()
