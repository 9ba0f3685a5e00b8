"""If one of these fails after an upgrade, Streamlit has changed under pages/components/streamlit_private.py.

tests/browser/test_access.py covers the same through a real sign-in.
"""

import ast
import asyncio
import secrets
import tomllib
from urllib.parse import parse_qs, urlsplit

import pytest
import streamlit as st
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from streamlit.auth_util import decode_provider_token
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.testing.v1 import AppTest
from streamlit.web.server.starlette.starlette_auth_routes import _set_auth_cookie

from pages.components import streamlit_private
from tests.browser.dashboard import ROOT

CHECKED_VERSION = "1.69"
# The second names the type of `st.container()` in Streamlit's documented signatures.
PUBLIC = ("streamlit.typing.", "streamlit.delta_generator.DeltaGenerator")


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_version_is_the_one_that_was_checked():
    assert st.__version__.startswith(f"{CHECKED_VERSION}.")
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert f"streamlit[auth]>={CHECKED_VERSION},<1.70" in dependencies


def test_no_other_module_imports_from_inside_streamlit():
    reaching = {
        path.relative_to(ROOT).as_posix()
        for path in [ROOT / "app.py", *(ROOT / "pages").rglob("*.py")]
        for name in imported_names(path)
        if name.startswith("streamlit.") and not name.startswith(PUBLIC)
    }
    assert reaching == {"pages/components/streamlit_private.py"}


@pytest.mark.parametrize(("length", "chunked"), [(10, False), (3333, True)])
def test_the_claims_come_from_the_cookie_that_streamlit_signed(length, chunked):
    claims, response = {"is_logged_in": True, "sub": secrets.token_urlsafe(length)}, Response()
    request = Request({"type": "http", "headers": []})
    asyncio.run(_set_auth_cookie(response, claims, {}, request=request))
    pairs = (header.partition(";")[0].split("=", 1) for header in response.headers.getlist("set-cookie"))
    cookies = {name: value for name, value in pairs if value != '""'}
    assert (len(cookies) > 1) == chunked
    assert streamlit_private.signed_claims(cookies) == claims
    assert streamlit_private.signed_claims({name: f"x{value}" for name, value in cookies.items()}) == {}
    assert streamlit_private.signed_claims({}) == {}


def test_the_login_address_is_open_in_the_gate_and_names_the_default_provider():
    address = urlsplit(streamlit_private.login_address())
    assert address.path == "/auth/login"
    assert decode_provider_token(parse_qs(address.query)["provider"][0])["provider"] == "default"


@pytest.mark.parametrize(("protocols", "session"), [("streamlit, token, abc", "abc"), ("streamlit, x", None)])
def test_the_session_that_a_socket_asks_for(protocols, session):
    assert streamlit_private.session_to_resume(Headers({"sec-websocket-protocol": protocols})) == session


def test_messages_hand_out_sessions_and_files_but_text_does_not():
    session, download, text = ForwardMsg(), ForwardMsg(), ForwardMsg()
    session.new_session.initialize.session_id = "abc"
    download.delta.new_element.download_button.url = "/media/table.csv"
    text.delta.new_element.markdown.body = "/media/table.csv"
    assert streamlit_private.handed_out(session.SerializeToString()) == ("abc", [])
    assert streamlit_private.handed_out(download.SerializeToString()) == ("", ["/media/table.csv"])
    assert streamlit_private.handed_out(text.SerializeToString()) == ("", [])


def uploading_page():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from pages.components.streamlit_private import release_upload

    if upload := st.file_uploader("Scans"):
        context = get_script_run_ctx()
        st.text(len(context.uploaded_file_mgr.get_files(context.session_id, [upload.file_id])))
        release_upload(upload)
        st.text(len(context.uploaded_file_mgr.get_files(context.session_id, [upload.file_id])))


def test_a_released_upload_is_no_longer_held():
    app = AppTest.from_function(uploading_page, default_timeout=120).run()
    app.file_uploader[0].set_value(("scans.zip", b"scans", "application/zip")).run()
    assert [text.value for text in app.text] == ["1", "0"]
