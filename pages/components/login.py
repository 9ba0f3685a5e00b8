"""The parts of access control that depend on Streamlit: its OpenID Connect login, sessions and downloads."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pages.components import streamlit_private
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.server.access import Access, User
from radiomics_core.server.notices import notice
from radiomics_core.workspace.entries import fingerprint

_SHORTEST_COOKIE_SECRET = 32
_OWN_SECRETS = ("redirect_uri", "cookie_secret")
_PROVIDER_SECRETS = ("client_id", "client_secret", "server_metadata_url")
_GRANTS_KEPT = 100_000


class OidcAccess(Access):
    """Streamlit signs users in, but checks its cookie only for the page's script. This checks it for everything."""

    def __init__(self) -> None:
        secrets = _login_secrets()
        missing = [name for name in _OWN_SECRETS if name not in secrets]
        missing += [name for name in _PROVIDER_SECRETS if name not in secrets.get("default", secrets)]
        if missing:
            raise InputError(f"OpenID Connect is not set up. [auth] in secrets.toml lacks {listed(missing)}.")
        if len(secrets["cookie_secret"]) < _SHORTEST_COOKIE_SECRET:
            raise InputError(
                f"cookie_secret in secrets.toml needs {_SHORTEST_COOKIE_SECRET} or more random characters."
            )

    def user(self, cookies: Mapping[str, str]) -> User | None:
        claims = streamlit_private.signed_claims(cookies)
        if not (claims.get("is_logged_in") and claims.get("sub")):
            return None
        # Unlike an email address, this pair is never given to someone else.
        owner = fingerprint(claims.get("iss"), claims["sub"])
        return User(owner, owner, claims.get("name") or claims.get("email") or "")

    def sign_in_page(self) -> Response:
        return notice("Sign in with your organisation's account.", 401, form="login")

    async def sign_in(self, request: Request) -> Response:
        return RedirectResponse(streamlit_private.login_address(), 303)

    def sign_out(self) -> Response:
        return RedirectResponse("/auth/logout", 303)


class OwnFilesOnly:
    """A download, an upload address or a session works only for a user to whom the server has sent it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # Only the server's event loop uses it, so it needs no lock.
        self._grants: LRUCache[str | tuple[str, str], str] = LRUCache(_GRANTS_KEPT)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("user"):
            return await self._app(scope, receive, send)
        owner = scope["user"].owner
        if scope["type"] == "http":
            allowed = self._may_fetch(owner, scope["path"])
            handler = self._app if allowed else notice("There is nothing at this address.", 404)
            return await handler(scope, receive, send)
        session = streamlit_private.session_to_resume(Headers(scope=scope))
        if session and not self._claim(session, owner):
            return await WebSocketClose(1008)(scope, receive, send)

        async def send_and_grant(message: Message) -> None:
            self._grant(owner, message.get("bytes") or b"")
            await send(message)

        return await self._app(scope, receive, send_and_grant)

    def _may_fetch(self, owner: str, path: str) -> bool:
        match path.split("/"):
            case ["", "media", *_]:
                return (owner, path) in self._grants
            case ["", "_stcore", "upload_file", session, *_]:
                return self._claim(session, owner)
        return True

    def _claim(self, session: str, owner: str) -> bool:
        return self._grants.setdefault(session, owner) == owner

    def _grant(self, owner: str, payload: bytes) -> None:
        session, addresses = streamlit_private.handed_out(payload)
        if session:
            self._claim(session, owner)
        for address in addresses:
            self._grants[owner, address] = owner


def _login_secrets() -> Mapping[str, Any]:
    try:
        return st.secrets.get("auth", {})
    except FileNotFoundError as error:  # also for a file that is not TOML
        raise InputError(f"OpenID Connect is not set up. {error}") from None
