"""The gate alone, in front of a stand-in for Streamlit. No socket is opened."""

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from radiomics_core.base.errors import InputError
from radiomics_core.server.access import Access, KeyAccess
from radiomics_core.server.gate import Gate
from radiomics_core.server.settings import ServerSettings
from radiomics_core.workspace.entries import LinkEntry
from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import Workspace

PUBLIC = "https://radiomics.example.org"
WAYS_IN = [
    ("GET", "/"),
    ("GET", "/library"),
    ("GET", "/media/abc.csv"),
    ("PUT", "/_stcore/upload_file/session/file"),
    ("GET", "/_stcore/host-config"),
    ("GET", "/static/js/index.js"),
]


async def inside(request):
    return PlainTextResponse("inside")


async def stream(websocket):
    await websocket.accept()
    await websocket.send_text(websocket.headers["host"])
    await websocket.close()


def client_of(access, /, at="http://127.0.0.1:8501", **settings):
    app = Starlette(
        routes=[WebSocketRoute("/stream", stream), Route("/{path:path}", inside, methods=["GET", "PUT"])]
    )
    return TestClient(Gate(app, ServerSettings(**settings), access, Store()), at)


def connects(client, **headers):
    try:
        with client.websocket_connect(
            f"ws://{client.base_url.netloc.decode()}/stream", headers=headers
        ) as socket:
            return socket.receive_text()
    except WebSocketDisconnect:
        return False


@pytest.fixture
def key_access():
    return KeyAccess(Store().folder)


def signed_in(access, **settings):
    client = with_key(access, **settings)
    assert client.post("/sign-in", data={"key": access.path.read_text()}).text == "inside"
    return client


def with_key(key_access, **settings):
    return client_of(key_access, **{"access": "key"} | settings)


def test_on_loopback_there_is_no_login():
    client = client_of(Access())
    assert all(client.request(*way).text == "inside" for way in WAYS_IN)
    assert connects(client, origin="http://127.0.0.1:8501")
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "elsewhere.example.org"},
        {"host": "[broken"},
        {"origin": "https://elsewhere.example.org"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
        {"x-forwarded-for": "192.0.2.1"},
    ],
)
def test_without_login_other_sites_and_proxies_are_refused(headers):
    client = client_of(Access())
    assert all(client.request(*way, headers=headers).status_code == 403 for way in WAYS_IN)
    assert not connects(client, **headers)


def test_without_login_nothing_is_served_on_another_interface():
    assert client_of(Access(), "http://192.0.2.1").get("/", headers={"host": "localhost"}).status_code == 403


@pytest.mark.parametrize("path", ["/_stcore/metrics", "/_stcore/agent/interact", "/_stcore/agent/mcp"])
def test_routes_that_the_dashboard_does_not_need_are_off(path):
    assert client_of(Access()).get(path).status_code == 404


def test_every_way_in_needs_the_key(key_access):
    client = with_key(key_access)
    for key in "", "wrong", "é" * 5000:
        assert client.post("/sign-in", data={"key": key}).status_code == 401
    assert all(client.request(*way).status_code == 401 for way in WAYS_IN)
    assert not connects(client)

    client = signed_in(key_access)
    assert all(client.request(*way).text == "inside" for way in WAYS_IN)
    assert connects(client)
    assert key_access.path.read_text().strip() not in str(client.cookies)
    assert client.get("/sign-out").status_code == 401


def test_a_team_shares_its_work_but_each_browser_has_its_own_seat(key_access):
    first, second = (key_access.user(dict(signed_in(key_access).cookies)) for _ in range(2))
    assert first.owner == second.owner and first.seat != second.seat


def test_a_sign_in_outlasts_a_restart_but_not_a_new_key(key_access):
    cookies = dict(signed_in(key_access).cookies)
    assert KeyAccess(Store().folder).user(cookies)
    key_access.path.unlink()
    assert KeyAccess(Store().folder).user(cookies) is None
    key_access.path.write_text("short")
    with pytest.raises(InputError, match="too short"):
        KeyAccess(Store().folder)


def test_behind_a_proxy_only_the_public_address_is_accepted(key_access):
    client = signed_in(key_access, url=PUBLIC)
    assert client.get("/", headers={"host": "radiomics.example.org"}).status_code != 403
    assert client.get("/", headers={"host": "elsewhere.example.org"}).status_code == 403
    assert connects(client, origin=PUBLIC) == "radiomics.example.org"
    answer = client.post(
        "/sign-in",
        data={"key": key_access.path.read_text()},
        headers={"origin": PUBLIC},
        follow_redirects=False,
    )
    assert "Secure" in answer.headers["set-cookie"] and "HttpOnly" in answer.headers["set-cookie"]


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_link_opens_its_page_and_nothing_else_until_it_is_revoked(key_access, encoding):
    space, client = Workspace(Store(), "local"), with_key(key_access)
    link = space.create_link(None, "View", "<p>Größe</p>")
    answer = client.get(f"/shared/{link}", headers={"accept-encoding": encoding})
    assert answer.text == "<p>Größe</p>"
    assert (answer.headers["cache-control"], answer.headers["referrer-policy"]) == ("no-store", "no-referrer")
    assert "sandbox" in answer.headers["content-security-policy"]
    assert client.get("/").status_code == 401
    assert client.get(f"/shared/{link[:-1]}").status_code == 404
    space.delete(space.entry(LinkEntry, link))
    assert client.get(f"/shared/{link}").status_code == 404
